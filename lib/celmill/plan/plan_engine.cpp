// Turns what Godot and Unity projects say into cuts, pivots and animations.

#include "celmill/plan/plan_engine.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/text.h"
#include "celmill/export/symbol.h"
#include "celmill/plan/plan_group.h"
#include "celmill/sprite/grid.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

using engine::Area;
using engine::ClipFrame;
using engine::EngineClip;

// Cuts

/// The rectangle of the area in a picture of `size`, which it may lie outside.
Rect rect_of(const Area& area, Size size) {
    Rect all = area.rect.value_or(Rect::at({}, size));
    if (area.rect && area.is_from_bottom) all.y = size.h - all.bottom();
    const auto [columns, rows] = enclosing(area.cells, Size{1, 1});
    return {all.x + static_cast<int>(std::int64_t{area.cell % columns} * all.w / columns),
            all.y + static_cast<int>(std::int64_t{area.cell / columns} * all.h / rows), all.w / columns, all.h / rows};
}

/// A frame, named by the path of its picture. Regions that were drawn by hand often pass the picture's edge, and are
/// clear there. Empty if half of the area or more is outside.
std::optional<Region> region_of(const Area& area, Size size) {
    const Rect stated = rect_of(area, size);
    Region region = Region::untrimmed(area.picture, intersection(stated, Rect::at({}, size)));
    if (region.rect.empty() || 2 * region.rect.size().area() <= stated.size().area()) return std::nullopt;
    const auto bounded = [](int length) { return std::clamp(length, -limits::image_side, limits::image_side); };
    region.offset = {region.rect.x - stated.x + std::max(0, bounded(area.margin.x)),
                     region.rect.y - stated.y + std::max(0, bounded(area.margin.y))};
    region.full = {stated.w + bounded(area.margin.w), stated.h + bounded(area.margin.h)};
    region.full = region.unpacked_size();
    if (area.pivot) region.pivot = rounded_point(area.pivot->x * region.full.w, area.pivot->y * region.full.h);
    return region;
}

/// For the worst of the `count` areas that pass a picture's edge. It is a fault if an animation loses a frame by it.
Diagnostic stale_slice(const Area& area, std::size_t count, const ArtFile& picture, Size size) {
    const bool is_lost = !region_of(area, size);
    Diagnostic noted = note_at(
        area.place, Rule::stale_slice,
        fmt::format("{} lies {}outside {}, which is {}{}{}", to_text(rect_of(area, size)), is_lost ? "" : "partly ",
                    picture.name, to_text(size), is_lost ? ", and is left out" : "", and_more(count)),
        "cut the picture again in the engine's editor, or restore its size");
    noted.file = picture.path;
    noted.warns_in_check = is_lost && area.is_played;
    return noted;
}

/// Frames in order, each once.
class FrameList {
public:
    std::vector<Region> regions;

    int add(const Region& region) {
        const auto [known, is_new] = indexes_.try_emplace(key_of(region), count_of(regions));
        if (is_new) regions.push_back(region);
        return known->second;
    }

    std::optional<int> find(const Region& region) const {
        const auto known = indexes_.find(key_of(region));
        return known == indexes_.end() ? std::nullopt : std::optional(known->second);
    }

private:
    using Key = std::tuple<std::string, Rect, Size, Point, bool, bool>;
    static Key key_of(const Region& each) {
        return {each.name, each.rect, each.full, each.offset, each.flip_x, each.flip_y};
    }

    std::map<Key, int> indexes_;
};

/// The parts of the picture that the data shows. The whole of it is none.
std::vector<Region> parts_of(const EnginePicture& picture, Size size) {
    FrameList parts;
    for (const Area& area : picture.areas) {
        const std::optional<Region> region = region_of(area, size);
        if (region && (region->rect.size() != size || region->full != size)) parts.add(*region);
    }
    return std::move(parts.regions);
}

/// The margin and the spacing of cells of `length` that start at those places, if they stand at even steps.
std::optional<std::pair<int, int>> gaps_between(std::span<const Region> cells, int Rect::* start, int length) {
    int step = 0;
    for (const Region& cell : cells) step = std::gcd(step, cell.rect.*start - cells[0].rect.*start);
    if (step % length == 0) step = length;
    const int margin = cells[0].rect.*start % step;
    if (step < length || 2 * std::max(margin, step - length) > length) return std::nullopt;
    return std::pair{margin, step - length};
}

std::optional<Grid> grid_through(std::span<const Region> cells) {
    const Size cell = cells[0].rect.size();
    if (std::ranges::any_of(cells, [&](const Region& each) { return each.rect.size() != cell || each.full != cell; }))
        return std::nullopt;
    const auto across = gaps_between(cells, &Rect::x, cell.w);
    const auto down = gaps_between(cells, &Rect::y, cell.h);
    if (!across || !down) return std::nullopt;
    return Grid{cell, {across->first, down->first}, {across->second, down->second}};
}

/// The length of the rows, if the parts are of one size and lie side by side in reading order. Otherwise 0.
int columns_of(std::span<const Region> parts) {
    const Rect first = parts[0].rect;
    const auto columns =
        static_cast<int>(std::ranges::count(parts, first.y, [](const Region& part) { return part.rect.y; }));
    for (int i = 0; i < count_of(parts); ++i) {
        if (parts[i].rect != Rect{first.x + i % columns * first.w, first.y + i / columns * first.h, first.w, first.h})
            return 0;
    }
    return columns;
}

/// The area whose columns and rows divide the whole picture, and that the data names most often.
const Area* usual_division(const EnginePicture& picture, Size size) {
    std::map<Size, int> uses;
    const Area* usual = nullptr;
    for (const Area& area : picture.areas) {
        if (area.cells.area() < 2 || (area.rect && area.rect != Rect::at({}, size))) continue;
        const int count = ++uses[area.cells];
        if (usual == nullptr || count > uses[usual->cells]) usual = &area;
    }
    return usual;
}

/// The frames of a plan, as far as the data may play them: none if a setting or the file itself has made them.
std::vector<Region> frames_of(const SpritePlan& plan, const EngineArt& art) {
    std::vector<Region> frames;
    const auto* sheet = std::get_if<GridCut>(&plan.cut);
    const auto* cut = std::get_if<RegionCut>(&plan.cut);
    for (const PlannedPicture& picture : plan.pictures) {
        const ArtFile& file = picture.file->file();
        const Size size = picture.header.size;
        if (picture.header.frames > 1 || picture.file->options().region) return {};
        if (cut != nullptr) {
            if (plan.pictures.size() > 1 || plan.origin.cell_from != CellFrom::engine) return {};
            frames = cut->regions;
        } else if (sheet != nullptr) {
            const auto [cell, margin, spacing] = sheet->grid;
            const Size shape = grid_shape(size, sheet->grid);
            if (plan.pictures.size() > 1 || shape.area() > limits::frames) return {};
            for (int i = 0; i < shape.area(); ++i) {
                const Point corner{margin.x + i % shape.w * (cell.w + spacing.x),
                                   margin.y + i / shape.w * (cell.h + spacing.y)};
                frames.push_back(Region::untrimmed(file.path, Rect::at(corner, cell)));
            }
        } else {
            // Unity's editor trims a frame that has a file of its own.
            const EnginePicture* known = art.find(file);
            const std::vector<Region> parts = known == nullptr ? std::vector<Region>() : parts_of(*known, size);
            frames.push_back(parts.size() == 1 ? parts[0] : Region::untrimmed(file.path, Rect::at({}, size)));
        }
    }
    return frames;
}

// Animations

/// Gives one plan the clips that it can play, and then the frames, pivot and 9-slices that the data states.
class ClipPlanner {
public:
    ClipPlanner(SpritePlan& plan, const EngineArt& art, Diagnostics& diagnostics)
        : plan_(plan), art_(art), diagnostics_(diagnostics) {
        for (const Region& frame : frames_of(plan, art)) {
            if (own_count_ != plan.count) own_count_ = frames_.add(frame) + 1;
        }
        for (const PlannedPicture& picture : plan.pictures)
            pages_.try_emplace(picture.file->file().path, count_of(pages_));
        for (const PlannedPicture& picture : plan.pictures) {
            const EnginePicture* known = art.find(picture.file->file());
            if (known != nullptr && own_count_ > 0) read_areas(*known, picture.header.size);
        }
    }

    /// Whether each frame of the clip is one of the sprite's.
    bool can_play(const EngineClip& clip) const {
        return own_count_ > 0 && std::ranges::all_of(clip.frames, [&](const ClipFrame& frame) {
                   if (!frame.area) return true;
                   if (!pages_.contains(frame.area->picture)) return false;
                   const std::optional<Region> region = region_in_plan(*frame.area);
                   return !region || frames_.find(*region).value_or(own_count_) < own_count_;
               });
    }

    /// The plan must have the clip's pictures. A clip that cannot be played is left out, with a note.
    void add(const EngineClip& clip) {
        try {
            if (std::optional<Animation> animation = animation_of(clip)) add_animation(std::move(*animation), clip);
        } catch (const Error& error) {
            leave_out(clip, error.what());
        }
    }

    void leave_out(const EngineClip& clip, std::string_view reason) {
        report(note_at(clip.place, Rule::partly_read, fmt::format("'{}' is left out: {}", clip.name, reason)));
    }

    void finish() {
        std::vector<Region>& frames = frames_.regions;
        if (frames.empty()) return;
        const bool is_trimmed =
            !std::holds_alternative<GridCut>(plan_.cut) && std::ranges::any_of(frames, [&](const Region& frame) {
                return frame.rect.empty() || frame.rect.size() != size_of(frame.name) ||
                       frame.full != frame.rect.size();
            });
        const std::vector<Region> stated = frames;
        for (Region& frame : frames) {
            if (frame.flip_x) frame.offset.x = frame.full.w - frame.offset.x - frame.rect.w;
            if (frame.flip_y) frame.offset.y = frame.full.h - frame.offset.y - frame.rect.h;
            frame.page = frame.rect.empty() ? 0 : pages_.at(frame.name);
        }
        const auto first = std::ranges::find_if(stated, [](const Region& frame) { return frame.pivot.has_value(); });
        const bool has_stated_anchor = plan_.settings->read.anchor != ReadOptions().anchor;
        if (first != stated.end() && !has_stated_anchor) plan_.metadata.pivot = align_by_pivots(frames, *first);
        const auto is_as_stated = [](const Region& a, const Region& b) { return a.full == b.full; };
        if (is_trimmed || count_of(frames) > own_count_ || !std::ranges::equal(frames, stated, is_as_stated))
            cut_into_regions();
        add_slices();
        plan_.engine_digest = digest();
    }

private:
    Size size_of(const std::string& picture) const { return plan_.pictures[pages_.at(picture)].header.size; }
    std::optional<Region> region_in_plan(const Area& area) const { return region_of(area, size_of(area.picture)); }

    Size largest_frame() const {
        Size largest;
        for (const Region& frame : frames_.regions) largest = enclosing(largest, frame.full);
        return largest;
    }

    void report(Diagnostic diagnostic) { diagnostics_.emplace_back(std::move(diagnostic)).sprite = plan_.name; }

    void read_areas(const EnginePicture& picture, Size size) {
        std::set<Rect> outside;
        const Area* worst = nullptr;
        int worst_loss = 0;
        for (const Area& area : picture.areas) {
            if (plan_.origin.stated_at.empty()) plan_.origin.stated_at = area.place;
            const std::optional<Region> region = region_of(area, size);
            if (const Rect stated = rect_of(area, size); !region || region->rect != stated) {
                outside.insert(stated);
                const int loss = region ? 1 : area.is_played ? 3 : 2;
                if (loss > worst_loss) std::tie(worst, worst_loss) = std::pair{&area, loss};
            }
            const std::optional<int> index = region ? frames_.find(*region) : std::nullopt;
            if (!index) continue;
            if (!frames_.regions[*index].pivot) frames_.regions[*index].pivot = region->pivot;
            const Rect border = area.border;
            const Rect center{border.x, border.y, region->rect.w - border.w, region->rect.h - border.h};
            if (border != Rect{} && !center.empty()) centers_.try_emplace(*index, center);
        }
        if (worst != nullptr) report(stale_slice(*worst, outside.size(), picture.file, size));
    }

    std::optional<Animation> animation_of(const EngineClip& clip) {
        std::vector<int> frames;
        std::vector<Delay> delays;
        std::vector<int> entries;  // of each of the clip's frames, or of the next that is kept
        bool is_drawn = false;
        for (const ClipFrame& frame : clip.frames) {
            entries.push_back(count_of(frames));
            std::optional<Region> region = frame.area ? region_in_plan(*frame.area) : Region{};
            if (!region || frame.delay.num <= 0 || frame.delay.den <= 0) continue;
            if (frame.area) {
                if (const std::optional<int> own = frames_.find(*region)) region = frames_.regions[*own];
                region->flip_x = frame.flip_x;
                region->flip_y = frame.flip_y;
                is_drawn = true;
            }
            frames.push_back(frames_.add(*region));
            delays.push_back(frame.delay);
        }
        if (!is_drawn) return std::nullopt;
        Animation animation = timed_animation(frames, delays);
        animation.mode = clip.mode;
        for (const Event& event : clip.events) {
            const int entry = entries[std::clamp(event.entry, 0, count_of(entries) - 1)];
            if (!event.name.empty()) animation.events.push_back({std::min(entry, count_of(frames) - 1), event.name});
        }
        std::ranges::stable_sort(animation.events, {}, &Event::entry);
        if (!clip.name.empty()) animation.name = normal_name(clip.name);
        validate(animation, count_of(frames_.regions));
        return animation;
    }

    /// Another animation of a name, or of one that makes the same C symbol, is told apart by its node or its file.
    void add_animation(Animation animation, const EngineClip& clip) {
        // A header has these constants beside those of the animations.
        static const std::set<std::string> reserved{"data", "mask", "palette", "sprite", "images"};
        if (reserved.contains(identifier_part(animation.name)) || art_.clashes(plan_.name, animation.name))
            animation.name += "_anim";
        const std::string name = animation.name;
        std::vector<Animation>& namesakes = namesakes_[name];
        if (std::ranges::count(namesakes, animation) > 0) return;
        namesakes.push_back(animation);
        const auto is_taken = [&] { return symbols_.contains(identifier_part(animation.name)); };
        if (is_taken()) {
            const bool is_same_file = symbols_.at(identifier_part(name)) == clip.place.file;
            const std::string owner = is_same_file ? clip.node : stem_of(clip.place.file);
            const std::string longer = owner.empty() || owner == name ? name : normal_name(owner) + "_" + name;
            animation.name = longer;
            while (is_taken()) animation.name = unused_name(longer, uses_);
        }
        symbols_.emplace(identifier_part(animation.name), clip.place.file);
        plan_.origin.animations_at.emplace(animation.name, clip.place);
        plan_.metadata.animations.push_back(std::move(animation));
    }

    void cut_into_regions() {
        if (const auto* sheet = std::get_if<GridCut>(&plan_.cut)) {
            plan_.origin.grid = sheet->grid;
            plan_.origin.columns = grid_shape(plan_.pictures[0].header.size, sheet->grid).w;
            plan_.origin.is_reframed = true;
        } else if (count_of(frames_.regions) > own_count_) {
            plan_.origin.columns = 0;
        }
        plan_.count.reset();
        const Size size = largest_frame();
        limits::check_pictures("the padded sprite", size.w, size.h, count_of(frames_.regions),
                               plan_.settings->read.open.max_pixels);
        plan_.cut = RegionCut{.regions = frames_.regions, .sizes_may_differ = true};
    }

    /// The first 9-slice is the sprite's, and a frame that has another keeps that.
    void add_slices() {
        if (centers_.empty()) return;
        ArtMetadata& metadata = plan_.metadata;
        const Size largest = largest_frame();
        for (const auto& [index, center] : centers_) {
            const Region& frame = frames_.regions[index];
            const Point corner = anchored(frame.full, largest, plan_.settings->read.anchor);
            const Rect bounds = Rect::at({corner.x + frame.offset.x, corner.y + frame.offset.y}, frame.rect.size());
            const Rect inner = Rect::at({bounds.x + center.x, bounds.y + center.y}, center.size());
            std::vector<Box> boxes{{"slice", bounds}, {"slice.center", inner}};
            if (metadata.boxes.empty()) metadata.boxes = boxes;
            if (boxes == metadata.boxes) continue;
            metadata.frame_geometry.resize(frames_.regions.size());
            metadata.frame_geometry[index].boxes = std::move(boxes);
        }
    }

    /// Of what the data has given the plan, and not of its lines, which any edit of a scene moves.
    std::uint64_t digest() const {
        ArchiveWriter add;
        const Point pivot = plan_.metadata.pivot.value_or(Point{});
        add(plan_.metadata.pivot.has_value(), pivot.x, pivot.y);
        for (const Region& each : frames_.regions)
            add(each.full, each.offset.x, each.offset.y, each.flip_x, each.flip_y);
        for (const auto& [index, center] : centers_) add(index, center);
        for (const Animation& each : plan_.metadata.animations)
            add(each.name, each.frames(), each.holds(), each.rate.num(), each.rate.den(), each.mode, each.events);
        return celmill::digest(add.bytes);
    }

    SpritePlan& plan_;
    const EngineArt& art_;
    Diagnostics& diagnostics_;
    FrameList frames_;
    int own_count_ = 0;                 ///< the frames that the plan had, before mirrored and blank ones
    std::map<std::string, int> pages_;  ///< each picture's place in the plan
    std::map<int, Rect> centers_;       ///< of the frames that are 9-slices
    std::map<std::string, std::vector<Animation>> namesakes_;
    std::map<std::string, std::string> symbols_;  ///< of the animations, with the file that defines each
    std::map<std::string, int> uses_;
};

}  // namespace

SpritePlan EngineArt::plan_clips(const std::string& name, std::span<const EngineClip> clips, const PlanContext& context,
                                 Diagnostics& diagnostics) const {
    SpritePlan plan{.name = name,
                    .folder = std::string(folder_of(name)),
                    .cut = RegionCut{},
                    .origin = {.file = clips[0].place.file, .cell_from = CellFrom::engine},
                    .settings = context.project.resolve(name)};
    OpenOptions options = plan.settings->read.open;
    options.region.reset();
    for (const std::string& picture : pictures_of(clips))
        plan.pictures.push_back(PictureProbe(context.probes, pictures_.at(picture).file, options).take_for_plan());
    plan.origin.stated_at = clips[0].place;
    ClipPlanner planner(plan, *this, diagnostics);
    for (const EngineClip& clip : clips) planner.add(clip);
    planner.finish();
    return plan;
}

void EngineArt::animate(const PlanContext& context, Plans& plans) const {
    std::map<std::pair<std::string, std::string>, std::string> players;  // the sprite for each file's clip
    std::map<SpritePlan*, ClipPlanner> planners;
    std::map<std::string, SpritePlan*> owners;
    for (SpritePlan& plan : plans.sprites) {
        plan.origin.is_in_engine = !empty() && std::ranges::any_of(plan.pictures, [&](const PlannedPicture& each) {
            return find(each.file->file()) != nullptr || context.is_in_engine_project(each.file->file());
        });
        for (const PlannedPicture& picture : plan.pictures) {
            if (plan.origin.cell_from == CellFrom::atlas || find(picture.file->file()) == nullptr) continue;
            owners.emplace(picture.file->file().path, &plan);
            planners.try_emplace(&plan, plan, *this, plans.diagnostics);
        }
    }
    std::vector<SpritePlan> added;
    for (const auto& [path, file] : clip_files_) {
        std::vector<EngineClip> apart;
        for (const EngineClip& clip : file.clips) {
            const auto owner = owners.find(pictures_of({&clip, 1})[0]);
            if (owner != owners.end() && planners.at(owner->second).can_play(clip)) {
                planners.at(owner->second).add(clip);
                players.try_emplace({path, normal_name(clip.name)}, owner->second->name);
            } else if (owner != owners.end() && owner->second->origin.cell_from == CellFrom::setting &&
                       pictures_of({&clip, 1}).size() == 1) {
                planners.at(owner->second).leave_out(clip, "a setting cuts its picture into other frames");
            } else {
                apart.push_back(clip);
            }
        }
        if (apart.empty()) continue;
        plans.known_names.push_back(file.sprite);
        const std::vector<std::string> played = pictures_of(apart);
        const auto is_named = [&](const std::string& picture) { return context.selection.has_file(picture); };
        if (!context.project.may_be_composed(file.sprite) &&
            (!context.selection.has_name(file.sprite) || std::ranges::none_of(played, is_named)))
            continue;
        attempt(plans.diagnostics, path,
                [&, &name = file.sprite] { added.push_back(plan_clips(name, apart, context, plans.diagnostics)); });
    }
    for (auto& each : planners) attempt(plans.diagnostics, each.first->origin.file, [&] { each.second.finish(); });
    for (Diagnostic each : diagnostics_) {
        if (const auto player = players.find({each.file, each.animation}); player != players.end())
            each.sprite = player->second;
        plans.diagnostics.push_back(std::move(each));
    }
    std::erase_if(added, [](const SpritePlan& plan) { return plan.metadata.animations.empty(); });
    append(plans.sprites, std::move(added));
}

bool plan_engine_cut(const EnginePicture& picture, bool accepts_whole, PictureProbe& probe, SpritePlan& plan) {
    const Size size = probe.size();
    std::vector<Region> parts = parts_of(picture, size);
    const Area* divided = usual_division(picture, size);
    const auto use = [&](auto cut, const Place& place) {
        plan.cut = std::move(cut);
        plan.count = plan.settings->read.overrides.count;
        plan.origin.cell_from = CellFrom::engine;
        plan.origin.stated_at = place;
        return true;
    };
    if (divided != nullptr && size.w % divided->cells.w == 0 && size.h % divided->cells.h == 0)
        return use(GridCut{{rect_of(*divided, size).size()}}, divided->place);
    if (picture.tiles && picture.tiles->grid.cell.area() > 0 && grid_shape(size, picture.tiles->grid).area() > 0) {
        plan.metadata.kind = SpriteKind::tiles;
        return use(GridCut{picture.tiles->grid, true}, picture.tiles->place);
    }
    if (picture.areas.empty()) return false;
    if (divided != nullptr) {
        // Cells that do not divide the picture start where the engine starts them.
        FrameList cells;
        Area cell = *divided;
        for (cell.cell = 0; cell.cell < std::min<std::int64_t>(cell.cells.area(), limits::frames); ++cell.cell) {
            if (const std::optional<Region> region = region_of(cell, size)) cells.add(*region);
        }
        if (count_of(cells.regions) == cell.cells.area()) plan.origin.columns = cell.cells.w;
        if (!cells.regions.empty()) return use(RegionCut{std::move(cells.regions), true}, divided->place);
    }
    if (parts.empty()) return accepts_whole && use(GridCut{{size}}, picture.areas[0].place);
    const auto is_first = [&](const Area& area) {
        return intersection(rect_of(area, size), Rect::at({}, size)) == parts[0].rect;
    };
    const Place& place = std::ranges::find_if(picture.areas, is_first)->place;
    const std::optional<Grid> grid = grid_through(parts);
    // A few things that are picked out of a large picture lie on some grid by chance.
    const int most_cells = picture.is_played ? limits::frames : std::min(limits::frames, 4 * count_of(parts));
    if (grid && grid_shape(size, *grid).area() <= most_cells && probe.fits(*grid))
        return use(GridCut{*grid, true}, place);
    if (grid && picture.is_played) plan.origin.columns = columns_of(parts);
    return use(RegionCut{std::move(parts), true}, place);
}

}  // namespace celmill
