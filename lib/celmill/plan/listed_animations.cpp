#include "celmill/plan/listed_animations.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/import/description/named_regions.h"
#include "celmill/plan/numbering.h"

namespace celmill {
namespace {

struct AnimationList {
    const DescribedSprite* stated = nullptr;
    std::vector<const Region*> frames;
    bool is_in_parts = false;  ///< each of several linked files listed its own frames
};

class AnimationLister {
public:
    AnimationLister(std::vector<RegionSprite>& sprites, const Description& description, const std::string& folder,
                    const PlanContext& context, Diagnostics& diagnostics)
        : sprites_(sprites), description_(description), folder_(folder), context_(context), diagnostics_(diagnostics) {
        for (const Region& region : description.regions) regions_.try_emplace(region.name, &region);
        for (int s = 0; s < count_of(sprites); ++s) {
            const std::vector<Region>& frames = sprites[s].sprite.frames;
            for (int f = 0; f < count_of(frames); ++f) places_.try_emplace(frames[f].name, Place{s, f});
        }
    }

    void run() {
        for (const DescribedSprite& stated : description_.sprites) {
            if (refers_to_regions(stated)) stated.name.empty() ? add_boxes(stated) : add_list(stated);
        }
        std::vector<RegionSprite> gathered;
        for (const AnimationList& list : lists_) {
            if (!add_to_its_sprite(list)) gathered.push_back({gather(list)});
        }
        std::erase_if(sprites_, [&](const RegionSprite& each) { return is_used_up(each.sprite); });
        std::set<std::string> taken;
        for (const RegionSprite& each : sprites_) taken.insert(fold_case(each.sprite.name));
        for (RegionSprite& each : gathered) {
            while (!taken.insert(fold_case(each.sprite.name)).second)
                each.sprite.name = name_beside_namesake(each.sprite.name);
            sprites_.push_back(std::move(each));
        }
    }

private:
    struct Place {
        int sprite = 0;
        int frame = 0;
    };

    void add_boxes(const DescribedSprite& stated) {
        const auto place = places_.find(stated.frames[0].name);
        if (place == places_.end()) return;
        DescribedSprite& sprite = sprites_[place->second.sprite].sprite;
        if (sprite.metadata.boxes.empty()) sprite.metadata.boxes = stated.metadata.boxes;
        if (sprite.metadata.boxes == stated.metadata.boxes) return;
        Diagnostic differs =
            warning(Rule::partly_read,
                    fmt::format("the frames of '{}' differ in their 9-slice; the first is kept", sprite.name),
                    "a box belongs to the whole sprite; if these are not frames, use --series off");
        differs.sprite = sprite.name;
        diagnostics_.push_back(std::move(differs));
    }

    void add_list(const DescribedSprite& stated) {
        std::vector<const Region*> frames;
        for (const Region& reference : stated.frames) {
            if (const auto region = regions_.find(reference.name); region != regions_.end()) {
                frames.push_back(region->second);
            } else {
                diagnostics_.push_back(warning(Rule::partly_read,
                                               fmt::format("the animation '{}' lists '{}', which is not in the atlas",
                                                           stated.name, reference.name),
                                               "export the atlas again"));
            }
        }
        if (frames.empty()) return;
        const auto [known, is_new] = list_index_.try_emplace(stated.name, lists_.size());
        if (is_new) return lists_.push_back({&stated, std::move(frames)});
        AnimationList& list = lists_[known->second];
        if (list.frames == frames) return;
        append(list.frames, std::move(frames));
        list.is_in_parts = true;
    }

    std::string whole_name(const AnimationList& list) const {
        const std::string_view name = trim(list.stated->name, "_- ");
        return name_in(folder_, downward_name(name));
    }

    Animation played(std::string name, const DescribedSprite& sprite, std::span<const int> frames,
                     const ArtMetadata& stated) const {
        const ArtSettings defaults = context_.options_for(sprite.name).defaults;
        std::vector<Delay> delays;
        for (const int frame : frames) {
            if (sprite.frames[frame].delay) delays.push_back(*sprite.frames[frame].delay);
        }
        Animation animation = delays.size() == frames.size()
                                  ? timed_animation(frames, delays)
                                  : Animation{.entries = entries_of(frames),
                                              .rate = first_of(stated.rate, defaults.fps).value_or(Rate())};
        animation.name = std::move(name);
        animation.mode = stated.plays == 1 ? Mode::once : defaults.mode.value_or(Mode::loop);
        return animation;
    }

    /// Returns whether all its frames are of one sprite.
    bool add_to_its_sprite(const AnimationList& list) {
        std::set<int> owners;
        std::vector<int> frames;
        for (const Region* region : list.frames) {
            const auto place = places_.find(region->name);
            if (place == places_.end()) return false;
            owners.insert(place->second.sprite);
            frames.push_back(place->second.frame);
        }
        if (owners.size() > 1) return false;
        if (list.is_in_parts) std::ranges::sort(frames);
        DescribedSprite& sprite = sprites_[*owners.begin()].sprite;
        const std::vector<int> all = frame_range(0, count_of(sprite.frames) - 1);
        const ArtMetadata& stated = list.stated->metadata;
        const std::string name = whole_name(list);
        const std::string own_name =
            name.substr(name.starts_with(sprite.name + "/") ? sprite.name.size() + 1 : folder_.size() + 1);
        const bool is_default = name == sprite.name || own_name == default_animation;
        animated_.insert(sprite.name);
        if (is_default && frames == all && !stated.rate && stated.plays == 0) return true;

        std::vector<Animation>& animations = sprite.metadata.animations;
        if (animations.empty()) animations.push_back(played(std::string(default_animation), sprite, all, {}));
        if (is_default) {
            animations[0] = played(animations[0].name, sprite, frames, stated);
        } else {
            animations.push_back(played(unused_name(own_name, animation_names_[sprite.name]), sprite, frames, stated));
        }
        return true;
    }

    DescribedSprite gather(const AnimationList& list) {
        DescribedSprite sprite{.name = whole_name(list)};
        std::map<const Region*, int> index;
        std::vector<int> frames;
        for (const Region* region : list.frames) {
            const auto [known, is_new] = index.try_emplace(region, count_of(sprite.frames));
            if (is_new) sprite.frames.push_back(*region);
            frames.push_back(known->second);
            used_.insert(region->name);
        }
        if (const auto place = places_.find(sprite.frames[0].name); place != places_.end())
            sprite.metadata.boxes = sprites_[place->second.sprite].sprite.metadata.boxes;
        if (list.is_in_parts) {
            diagnostics_.push_back(warning(
                Rule::partly_read,
                fmt::format("several files list a part of '{}', and the parts are played in turn", list.stated->name),
                "number its frames, or list them all in one file"));
        }
        sprite.metadata.animations = {played(std::string(default_animation), sprite, frames, list.stated->metadata)};
        return sprite;
    }

    bool is_used_up(const DescribedSprite& sprite) const {
        return std::ranges::all_of(sprite.frames, [&](const Region& frame) { return used_.contains(frame.name); }) &&
               !animated_.contains(sprite.name) && !context_.options_for(sprite.name).has_exact_section;
    }

    std::vector<RegionSprite>& sprites_;
    const Description& description_;
    const std::string& folder_;
    const PlanContext& context_;
    Diagnostics& diagnostics_;
    std::map<std::string_view, const Region*> regions_;
    std::map<std::string, Place> places_;
    std::vector<AnimationList> lists_;
    std::map<std::string_view, std::size_t> list_index_;
    std::map<std::string, std::map<std::string, int>> animation_names_;
    std::set<std::string_view> used_;
    std::set<std::string> animated_;
};

}  // namespace

void add_listed_animations(std::vector<RegionSprite>& sprites, const Description& description,
                           const std::string& folder, const PlanContext& context, Diagnostics& diagnostics) {
    if (std::ranges::any_of(description.sprites, refers_to_regions))
        AnimationLister(sprites, description, folder, context, diagnostics).run();
}

}  // namespace celmill
