#include "celmill/editor/catalogue.h"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/limits.h"

namespace celmill::editor {
namespace {

/// Moves each diagnostic to its item, and leaves those that are about none.
Catalogue::Items items_of(std::vector<SpritePlan> plans, Diagnostics& diagnostics) {
    Catalogue::Items items;
    for (SpritePlan& plan : plans) {
        const auto [place, is_new] = items.try_emplace(plan.name, Item{plan.name, plan.origin.file});
        if (is_new) place->second.plan = std::move(plan);
    }
    for (const Diagnostic& each : diagnostics) {
        if (!each.sprite.empty() && is_failure(each, false))
            items.try_emplace(each.sprite, Item{each.sprite, each.file});
    }
    for (const Diagnostic& each : diagnostics) {
        if (const auto item = items.find(each.sprite); item != items.end()) item->second.diagnostics.push_back(each);
    }
    std::erase_if(diagnostics, [&](const Diagnostic& each) { return items.contains(each.sprite); });
    return items;
}

/// Makes `latest` the file, unless it is the same picture already.
void keep_picture(std::shared_ptr<PictureFile>& latest, std::shared_ptr<PictureFile> file) {
    if (latest && latest->file().digest() == file->file().digest() && latest->options() == file->options()) return;
    latest = std::move(file);
}

const ArtFile* listed_file(std::span<const ArtFolder> folders, const std::string& path) {
    for (const ArtFolder& folder : folders) {
        const auto file = std::ranges::find(folder.files, path, &ArtFile::path);
        if (file != folder.files.end()) return &*file;
    }
    return nullptr;
}

/// A picture that a text file holds has no file to be read from again.
bool is_read_from_its_file(const SpritePlan& plan, const PictureFile& picture) {
    return !plan.text || plan.text->path != picture.file().path;
}

void collect_files(const SpritePlan& plan, std::set<std::string>& used, std::set<std::string>& passed_over) {
    const auto add_pictures = [&](std::span<const PlannedPicture> pictures) {
        for (const PlannedPicture& picture : pictures) {
            if (picture.file) used.insert(picture.file->file().path);
        }
    };
    add_pictures(plan.pictures);
    for (const PlannedCompanion& companion : plan.companions) add_pictures(companion.pictures);
    if (plan.text) used.insert(plan.text->path);
    for (const ArtFile& text : plan.linked_texts) used.insert(text.path);
    const Origin& origin = plan.origin;
    used.insert({origin.file, origin.stated_at.file});
    used.insert(origin.others.begin(), origin.others.end());
    for (const auto& [animation, place] : origin.animations_at) used.insert(place.file);
    passed_over.insert(origin.passed_over.begin(), origin.passed_over.end());
    if (const auto* map = std::get_if<MapCut>(&plan.cut)) {
        for (const std::shared_ptr<PictureFile>& picture : map->pictures) {
            if (picture) used.insert(picture->file().path);
        }
    } else if (const auto* joined = std::get_if<JoinedParts>(&plan.cut)) {
        for (const SpritePlan& part : joined->parts) collect_files(part, used, passed_over);
    }
}

std::vector<NamedAnimation> those_that_load(std::span<const NamedAnimation> animations, const auto& loads) {
    std::vector<NamedAnimation> sound(animations.begin(), animations.end());
    if (loads(sound)) return sound;
    if (animations.size() <= 1) return {};
    sound = those_that_load(animations.first(animations.size() / 2), loads);
    append(sound, those_that_load(animations.subspan(animations.size() / 2), loads));
    return sound;
}

}  // namespace

bool Item::is_doubtful() const {
    return std::ranges::count(diagnostics, Rule::cell_guess, &Diagnostic::rule) > 0;
}

void Catalogue::use(const std::string& draft) {
    if (draft == draft_) return;
    Project project = file_.project_of(draft);
    Inputs inputs = project.inputs();
    inputs.ignore(project.settings().out);
    Diagnostics diagnostics;
    std::vector<ArtFolder> folders = list_art(project, inputs, workers_, diagnostics);
    std::vector<SpritePlan> plans =
        plan_art(project, folders, project.selection_of_flags(), inputs, probe_cache_, workers_, diagnostics);
    diagnostics = project.filtered(as_findings(std::move(diagnostics)));

    items_ = items_of(std::move(plans), diagnostics);
    general_ = std::move(diagnostics);
    in_use_ = {};
    section_keys_.clear();
    for (const auto& each : items_) in_use_.sprites.insert(each.first);
    for (const SpriteSection& section : project.file().sections) {
        section_keys_[section.pattern] = section.pattern;
        if (!section.new_name.empty()) section_keys_.emplace(section.new_name, section.pattern);
    }
    // Count any change that this planning has just read, or the page would never hear of it.
    if (draft_) look_for_changes();
    inputs_digest_ = inputs.digest_then();
    if (inputs_digest_ != inputs_.digest_then()) watch_ = InputWatch(inputs_);
    inputs_ = std::move(inputs);
    folders_ = std::move(folders);
    project_.emplace(std::move(project));
    draft_ = draft;
}

int Catalogue::look_for_changes() {
    const std::uint64_t now = inputs_.digest_now();
    if (std::exchange(inputs_digest_, now) != now) {
        draft_.reset();
        ++changes_;
    }
    return changes_;
}

int Catalogue::poll_for_changes() {
    return watch_.may_have_changed() ? look_for_changes() : changes_;
}

std::string Catalogue::own_section_key(const std::string& name) const {
    const auto stated = section_keys_.find(name);
    return stated != section_keys_.end() ? stated->second : pattern_for_one(name, in_use_);
}

Json Catalogue::files_json() const {
    std::set<std::string> used;
    std::set<std::string> passed_over;
    std::set<std::string> listed;
    std::set<std::string> art;
    for (const auto& [name, item] : items_) {
        if (item.plan) collect_files(*item.plan, used, passed_over);
    }
    for (const Input& input : project_->inputs().all()) used.insert(input.path);
    for (const ArtFolder& folder : folders_) {
        for (const ArtFile& file : folder.files) listed.insert(file.path);
    }
    for (const Path& root : project_->art()) art.insert(root.generic_string());
    used.erase("");
    return Json::object({{"used", used}, {"passed_over", passed_over}, {"listed", listed}, {"art", art}});
}

const Item& Catalogue::item(const std::string& name) const {
    const auto found = items_.find(name);
    if (found == items_.end()) fail(Rule::no_match, fmt::format("there is no sprite '{}'", name));
    return found->second;
}

Catalogue::Items Catalogue::items_under(const Project& project, std::vector<std::string> globs) {
    Inputs inputs(file_.files());
    Diagnostics diagnostics;
    std::vector<SpritePlan> plans =
        plan_art(project, folders_, {.globs = std::move(globs)}, inputs, probe_cache_, workers_, diagnostics);
    return items_of(std::move(plans), diagnostics);
}

Item Catalogue::item_under(const std::string& draft, const std::string& name) {
    Items found = items_under(file_.project_of(draft), {name});
    return found.contains(name) ? std::move(found.at(name)) : Item{name, item(name).file};
}

std::vector<SpriteSummary> Catalogue::siblings_of(const std::string& name) {
    std::vector<const SpritePlan*> near;
    const auto take = [&](auto item, const auto& end) {
        for (int taken = 0; item != end && taken < siblings_each_way; ++item) {
            const std::optional<SpritePlan>& plan = item->second.plan;
            if (!plan || folder_of(plan->name) != folder_of(name)) continue;
            near.push_back(&*plan);
            ++taken;
        }
    };
    take(items_.upper_bound(name), items_.end());
    take(std::reverse_iterator(items_.lower_bound(name)), items_.rend());
    std::vector<SpriteSummary> siblings;
    for (const SpritePlan* plan : near) {
        auto& [known, summary] = summaries_[plan->name];
        const std::uint64_t now = digest_of(plan->digest(), plan->settings->digest);
        if (std::exchange(known, now) != now) {
            summary = summarise_plan(*plan, workers_);
            // An atlas's pages are still needed for its other sprites.
            if (plan->origin.cell_from != CellFrom::atlas) release_pictures(*plan);
        }
        siblings.push_back(summary);
    }
    return siblings;
}

SpritePlan Catalogue::plan_to_load(const Item& item) {
    SpritePlan plan = *item.plan;
    if (plan.pictures.size() != 1 || !is_read_from_its_file(plan, *plan.pictures[0].file)) return plan;
    std::shared_ptr<PictureFile>& file = plan.pictures[0].file;
    keep_picture(latest_picture_, std::make_shared<PictureFile>(file_.files(), file->file(), file->options()));
    file = latest_picture_;
    return plan;
}

std::optional<Frame> Catalogue::sheet_of(const Item& item) {
    if (item.plan && std::holds_alternative<MapCut>(item.plan->cut)) return std::nullopt;
    const ArtFile* file = nullptr;
    OpenOptions options;
    if (!item.plan) {
        file = listed_file(folders_, item.file);
        options = project_->resolve(item.name)->read.open;
    } else if (item.plan->pictures.size() == 1 && item.plan->pictures[0].header.frames == 1) {
        const PictureFile& picture = *item.plan->pictures[0].file;
        if (!picture.options().region) return plan_to_load(item).pictures[0].file->first_frame();
        file = &picture.file();
        options = picture.options();
    }
    if (file == nullptr) return std::nullopt;
    options.region.reset();
    keep_picture(latest_sheet_, std::make_shared<PictureFile>(file_.files(), *file, std::move(options)));
    return latest_sheet_->first_frame();
}

void release_pictures(const SpritePlan& plan) {
    for (const PlannedPicture& picture : plan.pictures) {
        if (is_read_from_its_file(plan, *picture.file)) picture.file->release();
    }
    if (const auto* joined = std::get_if<JoinedParts>(&plan.cut))
        std::ranges::for_each(joined->parts, release_pictures);
}

const Animation* PlainSprite::animation(const std::string& name) const {
    const auto found = std::ranges::find(sprite.animations, name, &Animation::name);
    return found == sprite.animations.end() ? nullptr : &*found;
}

Flip PlainSprite::flip_of(const std::string& animation) const {
    const auto found = std::ranges::find(named, animation, &NamedAnimation::name);
    return found == named.end() ? Flip::none : found->flip.value_or(Flip::none);
}

std::optional<PlainSprite> load_plain(Catalogue& catalogue, const Item& item) {
    if (!item.plan) return std::nullopt;
    SpritePlan plan = catalogue.plan_to_load(item);
    const auto settings = std::make_shared<Settings>(without_moving_frames(*plan.settings));
    plan.settings = settings;
    ReadOptions& options = settings->read;
    PlainSprite plain{.named = options.animations};
    const auto load_with = [&](std::vector<NamedAnimation> animations) {
        for (NamedAnimation& animation : animations) animation.flip.reset();
        options.animations = std::move(animations);
        Diagnostics unused;
        std::optional<Sprite> sprite = try_to_load(plan, catalogue.workers(), unused);
        if (sprite) plain.sprite = std::move(*sprite);
        return sprite.has_value();
    };
    if (load_with(plain.named)) return plain;
    if (plain.named.empty() || !load_with({})) return std::nullopt;
    // Those that play past the last cell need no trial, and halving finds the other broken ones in a few loads.
    const bool keeps_blank_cells = std::exchange(options.keeps_blank_cells, true);
    const int cells = load_with({}) ? plain.sprite.frames.count() : limits::frames;
    options.keeps_blank_cells = keeps_blank_cells;
    std::vector<NamedAnimation> sound = plain.named;
    std::erase_if(sound,
                  [&](const auto& each) { return !each.frames.empty() && std::ranges::max(each.frames) >= cells; });
    sound = those_that_load(sound, load_with);
    for (auto next = sound.begin(); const NamedAnimation& each : plain.named) {
        if (next != sound.end() && next->name == each.name) {
            ++next;
        } else {
            plain.broken.push_back(each.name);
        }
    }
    load_with(std::move(sound));
    return plain;
}

}  // namespace celmill::editor
