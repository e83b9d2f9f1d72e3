#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/import/atlas_file.h"
#include "celmill/import/importers.h"
#include "celmill/plan/plan_group.h"

namespace celmill {
namespace {

/// A sprite that is made of an atlas's regions. Its name is whole.
struct RegionSprite {
    AtlasSprite sprite;
    Diagnostics diagnostics;  ///< of its numbering
};

struct RegionFolder {
    std::vector<Stem> stems;
    std::vector<const Region*> regions;
};

void add_region_folder(const std::string& folder, RegionFolder& content, const ArtFile& text, const Project& project,
                       std::vector<RegionSprite>& sprites) {
    auto& [stems, regions] = content;
    std::unordered_set<std::string_view> taken;
    for (const Stem& stem : stems) taken.insert(stem.whole);
    for (const std::vector<int>& group : group_by_number(stems)) {
        const Stem& first = stems[group.front()];
        const std::string name = name_in(folder, first.base);
        const Series setting = group.size() > 1 ? project.resolve(name)->read.series : Series::off;
        if (setting == Series::off ||
            (setting == Series::automatic &&
             numbers_are_sizes(first.number.value_or(0), regions[group.front()]->full,
                               stems[group.back()].number.value_or(0), regions[group.back()]->full))) {
            for (const int index : group)
                sprites.push_back({{.name = name_in(folder, stems[index].whole), .frames = {*regions[index]}}});
            continue;
        }
        RegionSprite& series = sprites.emplace_back();
        series.sprite.name = taken.insert(first.base).second ? name : name_with_frames_suffix(name);
        std::vector<Numbered> members;
        for (const int index : group) members.push_back({stems[index].number.value_or(0), regions[index]->name, &text});
        for (const int kept : check_numbering(members, series.sprite.name, series.diagnostics))
            series.sprite.frames.push_back(*regions[group[kept]]);
    }
}

/// A name from inside a file as a path that goes only downwards.
std::string downward_name(std::string_view stated) {
    const std::string name = normal_name(stated);
    std::vector<std::string> parts;
    for (const std::string_view part : words(name, "/\\")) {
        if (part != "." && part != "..") parts.emplace_back(part);
    }
    return parts.empty() ? "_" : join(parts, "/");
}

/// Groups `regions` as if they were files in `folder`. `text` is the file that lists them.
std::vector<RegionSprite> group_regions(std::span<const Region> regions, const std::string& folder, const ArtFile& text,
                                        const Project& project) {
    std::map<std::string, RegionFolder> folders;
    for (const Region& region : regions) {
        const std::string path = downward_name(region.name);
        const ArtFile file = ArtFile::at(path, {});
        RegionFolder& content = folders[name_in(folder, folder_of(path))];
        content.stems.push_back(
            parse_stem(type_by_extension(file.extension) < FileType::backup ? file.stem() : file.name));
        content.regions.push_back(&region);
    }
    std::vector<RegionSprite> sprites;
    for (auto& [name, content] : folders) add_region_folder(name, content, text, project, sprites);
    return sprites;
}

struct AnimationList {
    const AtlasSprite* stated = nullptr;
    std::vector<const Region*> frames;
    bool is_in_parts = false;  ///< each of several linked files listed its own frames
};

/// Carries out what `description` says of its regions by name. A list of the frames of one sprite becomes an animation
/// of it. Any other list becomes a sprite in `folder`, in place of the sprites that it uses up, unless a
/// section names them.
class AnimationLister {
public:
    AnimationLister(std::vector<RegionSprite>& sprites, const AtlasFile& description, const std::string& folder,
                    const PlanContext& context, Diagnostics& diagnostics)
        : sprites_(sprites), atlas_(description), folder_(folder), context_(context), diagnostics_(diagnostics) {
        for (const Region& region : description.regions) regions_.try_emplace(region.name, &region);
        for (int s = 0; s < count_of(sprites); ++s) {
            const std::vector<Region>& frames = sprites[s].sprite.frames;
            for (int f = 0; f < count_of(frames); ++f) places_.try_emplace(frames[f].name, FramePlace{s, f});
        }
    }

    void run() {
        for (const AtlasSprite& stated : atlas_.sprites) {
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
                each.sprite.name = name_with_frames_suffix(each.sprite.name);
            sprites_.push_back(std::move(each));
        }
    }

private:
    struct FramePlace {
        int sprite = 0;
        int frame = 0;
    };

    void add_boxes(const AtlasSprite& stated) {
        const auto place = places_.find(stated.frames[0].name);
        if (place == places_.end()) return;
        AtlasSprite& sprite = sprites_[place->second.sprite].sprite;
        if (sprite.metadata.boxes.empty()) sprite.metadata.boxes = stated.metadata.boxes;
        if (sprite.metadata.boxes == stated.metadata.boxes) return;
        Diagnostic differs =
            warning(Rule::partly_read,
                    fmt::format("the frames of '{}' differ in their 9-slice; the first is kept", sprite.name),
                    "a box belongs to the whole sprite; if these are not frames, use --series off");
        differs.sprite = sprite.name;
        diagnostics_.push_back(std::move(differs));
    }

    void add_list(const AtlasSprite& stated) {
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

    Animation played(std::string name, const AtlasSprite& sprite, std::span<const int> frames,
                     const ArtMetadata& stated) const {
        const ArtSettings& defaults = context_.project.settings().read.defaults;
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
        animation.authorship.is_mode_stated = stated.plays == 1 || defaults.mode;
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
        AtlasSprite& sprite = sprites_[*owners.begin()].sprite;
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

    AtlasSprite gather(const AnimationList& list) {
        AtlasSprite sprite{.name = whole_name(list)};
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

    bool is_used_up(const AtlasSprite& sprite) const {
        return std::ranges::all_of(sprite.frames, [&](const Region& frame) { return used_.contains(frame.name); }) &&
               !animated_.contains(sprite.name) && !context_.project.has_section(sprite.name);
    }

    std::vector<RegionSprite>& sprites_;
    const AtlasFile& atlas_;
    const std::string& folder_;
    const PlanContext& context_;
    Diagnostics& diagnostics_;
    std::map<std::string_view, const Region*> regions_;
    std::map<std::string, FramePlace> places_;
    std::vector<AnimationList> lists_;
    std::map<std::string_view, std::size_t> list_index_;
    std::map<std::string, std::map<std::string, int>> animation_names_;
    std::set<std::string_view> used_;
    std::set<std::string> animated_;
};

bool is_linked(const FileGroup& group) {
    return !group.pictures.empty() && group.pictures[0].described_by;
}

/// "pony" for pony-0.json and pony-1.json. For an atlas of one file, that file's own name.
std::string atlas_name(const FileGroup& group) {
    if (!is_linked(group)) return group.name;
    std::string_view shared = group.text->stem();
    for (const Picture& page : group.pictures) {
        const std::string_view stem = page.described_by->stem();
        shared = shared.substr(0, std::ranges::mismatch(shared, stem).in1 - shared.begin());
    }
    if (shared == group.text->stem()) return group.name;
    shared = shared.substr(0, shared.find_last_not_of("0123456789") + 1);
    shared = shared.substr(0, shared.find_last_not_of(" _-.") + 1);
    const bool is_whole = !shared.empty() && normal_name(shared) == shared;
    return is_whole ? name_in(folder_of(group.name), shared) : group.name;
}

/// Takes the pivots that the frames state, in the sprite's padded frame. The first is the sprite's. A frame that states
/// none has that of the frame before, since Adobe Animate writes only the first of a run.
void add_region_pivots(std::span<const Region> frames, Anchor anchor, ArtMetadata& metadata) {
    Size largest;
    for (const Region& frame : frames) largest = enclosing(largest, frame.frame_size());
    std::optional<Point> pivot;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (const std::optional<Point> stated = frames[i].pivot) {
            const Point corner = anchored(frames[i].frame_size(), largest, anchor);
            pivot = Point{corner.x + stated->x, corner.y + stated->y};
        }
        if (!metadata.pivot) metadata.pivot = pivot;
        if (pivot == metadata.pivot) continue;
        metadata.frame_geometry.resize(frames.size());
        metadata.frame_geometry[i].pivot = pivot;
    }
}

class AtlasPlanner {
public:
    AtlasPlanner(const FileGroup& group, const PlanContext& context, Plans& plans)
        : group_(group),
          atlas_(*group.atlas),
          context_(context),
          plans_(plans),
          name_(atlas_name(group)),
          folder_(name_ == group.name ? group.folder : name_),
          max_pixels_(context.project.resolve(group.name)->read.open.max_pixels) {}

    void plan() {
        const int earlier = count_of(plans_.sprites);
        add_sprites();
        // Not even the sprites that came before the limit are loaded.
        for (; frame_pixels_ > max_pixels_ && count_of(plans_.sprites) > earlier; plans_.sprites.pop_back())
            plans_.known_names.push_back(plans_.sprites.back().name);
        limits::check_pixels("the atlas, unpacked,", frame_pixels_, max_pixels_);
    }

private:
    void add_sprites() {
        const std::vector<AtlasSprite>& sprites = atlas_.sprites;
        // An export of several documents or layers also offers itself whole, for a section that names it so.
        const bool offers_whole = sprites.size() > 1 && sprites[0].name.empty() && !refers_to_regions(sprites[0]);
        if (offers_whole && context_.project.has_section(group_.name))
            return add(group_.name, std::string(folder_of(group_.name)), sprites[0]);

        const std::string_view folder = atlas_.is_ours ? folder_of(name_) : name_;
        for (const AtlasSprite& sprite : std::span(sprites).subspan(offers_whole ? 1 : 0)) {
            if (refers_to_regions(sprite)) continue;
            add(sprite.name.empty() ? name_ : name_in(folder, downward_name(sprite.name)), folder_, sprite);
        }
        add_regions_as_files();
    }

    /// All the sprites share the pages, so that each is decoded once.
    void open_pages() {
        for (const Frame& page : atlas_.pages)
            pages_.push_back({std::make_shared<PictureFile>(*group_.text, page), {page.pixels.size()}});
        const OpenOptions options{
            .key_color = atlas_.key_color, .premultiplied = atlas_.premultiplied, .max_pixels = max_pixels_};
        std::int64_t pixels = 0;
        for (const Picture& picture : group_.pictures) {
            pages_.push_back(PictureProbe(context_.probes, picture.file, options).take_for_plan());
            pixels += pages_.back().header.size.area();
        }
        // A list of pages can name one picture any number of times.
        limits::check_pixels("the atlas", pixels, max_pixels_);
    }

    /// A tile of a collection that states no rectangle is its whole picture, at the size that the file has now.
    void fill_in_tile_sizes(AtlasSprite& tile) const {
        for (Region& region : tile.frames) {
            if (!region.is_whole_page) continue;
            region.full = pages_[region.page].header.size;
            region.rect = Rect::at({}, region.full);
            // The pivot counts from the bottom of the first frame.
            if (tile.metadata.pivot && &region == tile.frames.data()) tile.metadata.pivot->y += region.full.h;
        }
    }

    void add(const std::string& name, const std::string& folder, AtlasSprite described) {
        if (!context_.is_wanted(name)) return plans_.known_names.push_back(name);
        if (pages_.empty()) open_pages();
        fill_in_tile_sizes(described);
        for (const Region& region : described.frames) {
            const Size full = region.unpacked_size();
            limits::check_pictures("a frame", full.w, full.h, 1, max_pixels_);
            frame_pixels_ += full.area();
        }
        // Past the limit the frames are only counted, for the message.
        if (frame_pixels_ > max_pixels_) return;
        attempt(plans_.diagnostics, group_.path(),
                [&] { plans_.sprites.push_back(plan_of(name, folder, std::move(described))); });
    }

    SpritePlan plan_of(const std::string& name, const std::string& folder, AtlasSprite described) const {
        SpritePlan plan{.name = name,
                        .folder = folder,
                        .text = group_.text,
                        .metadata = std::move(described.metadata),
                        .origin = {.file = group_.path(), .cell_from = CellFrom::atlas, .columns = described.columns},
                        .settings = context_.project.resolve(name)};
        const ReadOptions& options = plan.settings->read;
        if (is_linked(group_) && !described.frames.empty()) {
            plan.text = group_.pictures[described.frames[0].page].described_by;
            plan.origin.file = plan.text->path;
        }
        for (const Picture& page : group_.pictures) {
            append(plan.origin.passed_over, page.passed_over);
            if (!page.described_by || page.described_by->path == plan.text->path) continue;
            plan.linked_texts.push_back(*page.described_by);
            plan.origin.others.push_back(page.described_by->path);
        }
        if (const std::optional<ArtFile>& timing = group_.timing_file) {
            plan.linked_texts.push_back(*timing);
            plan.origin.others.push_back(timing->path);
        }
        plan.origin.scale = atlas_.scale;
        if (described.grid) {
            const ArtSettings& overrides = options.overrides;
            plan.pictures = {pages_[0]};
            plan.cut = GridCut{
                {overrides.cell.value_or(described.grid->cell), overrides.margin.value_or(described.grid->margin),
                 overrides.spacing.value_or(described.grid->spacing)},
                !overrides.cell};
            // Other cells are not the tiles that had those shapes.
            if (overrides.cell && overrides.cell != described.grid->cell) plan.metadata.frame_geometry.clear();
            plan.count = overrides.cell ? overrides.count : first_of(overrides.count, described.count);
        } else {
            plan_regions(std::move(described.frames), plan);
        }
        if (!plan.metadata.tags.empty()) plan.metadata.rate = options.defaults.fps;
        return plan;
    }

    void plan_regions(std::vector<Region> regions, SpritePlan& plan) const {
        if (regions.empty())
            fail(Rule::bad_frame, fmt::format("'{}' has no frames", plan.name), "give it at least one");
        std::map<int, int> own_page;
        ArtMetadata& metadata = plan.metadata;
        for (Region& region : regions) {
            const PlannedPicture& page = pages_[region.page];
            const Rect stored = region.stored_rect();
            if (!Rect::at({}, page.header.size).contains(stored)) {
                fail(Rule::bad_grid,
                     fmt::format("{} at {},{} lies outside {}, which is {}",
                                 region.name.empty() ? "a frame" : "'" + region.name + "'", stored.x, stored.y,
                                 page.file->file().name, to_text(page.header.size)),
                     "export the picture and this file together again");
            }
            const auto [known, is_new] = own_page.try_emplace(region.page, count_of(plan.pictures));
            if (is_new) plan.pictures.push_back(page);
            region.page = known->second;
            if (region.delay) metadata.delays.push_back(*region.delay);
        }
        if (!metadata.pivot) add_region_pivots(regions, plan.settings->read.anchor, metadata);
        if (metadata.delays.size() != regions.size()) metadata.delays.clear();
        plan.cut = RegionCut{std::move(regions)};
    }

    void add_regions_as_files() {
        std::vector<Region> regions = atlas_.regions;
        std::vector<RegionSprite> sprites = take_named_by_sections(regions);
        std::map<std::string, std::string> folders;
        for (const RegionSprite& each : sprites) folders[each.sprite.name] = file_name_of(each.sprite.frames[0]);
        append(sprites, group_regions(regions, name_, *group_.text, context_.project));
        if (std::ranges::any_of(atlas_.sprites, refers_to_regions))
            AnimationLister(sprites, atlas_, name_, context_, plans_.diagnostics).run();
        for (RegionSprite& each : sprites) {
            const auto own = folders.find(each.sprite.name);
            append(plans_.diagnostics, std::move(each.diagnostics));
            const std::string name = each.sprite.name;
            add(name, own != folders.end() ? own->second : folder_, std::move(each.sprite));
        }
    }

    /// The name that the region's own file would have, were it linked to no other.
    std::string file_name_of(const Region& region) const {
        return name_in(folder_of(group_.name), group_.pictures[region.page].described_by->stem());
    }

    /// A section may name a sprite as one of the linked files would make it alone. That sprite stays as it is.
    std::vector<RegionSprite> take_named_by_sections(std::vector<Region>& regions) const {
        std::vector<RegionSprite> named;
        if (!is_linked(group_)) return named;
        std::map<std::string, std::vector<Region>> files;
        for (const Region& region : regions) files[file_name_of(region)].push_back(region);
        std::set<std::pair<int, std::string>> taken;
        for (const auto& [name, own] : files) {
            const ArtFile& text = *group_.pictures[own[0].page].described_by;
            for (RegionSprite& each : group_regions(own, name, text, context_.project)) {
                // The file that has the atlas's name gives its sprites the same names either way.
                if (name == name_ && !has_section_in_another(each.sprite.name, files)) continue;
                if (!context_.project.has_section(each.sprite.name)) continue;
                for (const Region& frame : each.sprite.frames) taken.emplace(frame.page, frame.name);
                named.push_back(std::move(each));
            }
        }
        std::erase_if(regions, [&](const Region& region) { return taken.contains({region.page, region.name}); });
        return named;
    }

    bool has_section_in_another(const std::string& sprite,
                                const std::map<std::string, std::vector<Region>>& files) const {
        return std::ranges::any_of(files, [&](const auto& file) {
            return file.first != name_ && context_.project.has_section(file.first + sprite.substr(name_.size()));
        });
    }

    const FileGroup& group_;
    const AtlasFile& atlas_;
    const PlanContext& context_;
    Plans& plans_;
    std::string name_;
    std::string folder_;  ///< whose atlas its sprites join
    std::int64_t max_pixels_;
    std::vector<PlannedPicture> pages_;
    std::int64_t frame_pixels_ = 0;
};

}  // namespace

void plan_atlas(const FileGroup& group, const PlanContext& context, Plans& plans) {
    AtlasPlanner(group, context, plans).plan();
}

}  // namespace celmill
