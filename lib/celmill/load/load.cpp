#include "celmill/load/load.h"

#include <algorithm>

#include "celmill/load/steps.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

constexpr std::int64_t most_cached_bytes = 20 << 20;

/// Adds what the picture file itself says, if the sprite is that one file.
void add_own_metadata(SpritePlan& plan, Diagnostics& diagnostics) {
    const CellFrom from = plan.origin.cell_from;
    if (from == CellFrom::atlas || from == CellFrom::series || from == CellFrom::engine) return;
    const std::shared_ptr<const OpenedPicture> picture = plan.pictures[0].file->open();
    ArtMetadata& metadata = plan.metadata;
    if (picture->clip.count > 1 || picture->is_document) {
        metadata.delays = picture->clip.delays;
        metadata.plays = picture->clip.plays;
        metadata.states_plays = !picture->is_document;
    }
    metadata.tags = picture->metadata.tags;
    metadata.pivot = first_of(picture->metadata.pivot, metadata.pivot);
    append(metadata.boxes, picture->metadata.boxes);
    metadata.frame_geometry = picture->metadata.frame_geometry;
    append(diagnostics, picture->diagnostics);
}

/// Counts the places of the frames from the corner of their files, and the file's own pivot and boxes from the
/// region's.
void account_for_region(Sprite& sprite, Rect region) {
    for (FrameOrigin& frame : sprite.origin.frames) {
        const Rect within = frame.rect.value_or(Rect::at({}, region.size()));
        frame.rect = Rect::at({region.x + within.x, region.y + within.y}, within.size());
    }
    shift_geometry(sprite, {-region.x, -region.y});
}

/// Has the sprite's frames tell the listener whenever one is read.
void report_reading(Sprite& sprite, const StepListener& listener) {
    if (!listener || sprite.frames.count() == 1) return;
    sprite.frames =
        Frames(sprite.frames.count(), sprite.size(), [frames = sprite.frames, name = sprite.name, listener](int index) {
            listener({name, "frame", index + 1, frames.count()});
            return frames.at(index);
        });
}

void read_parts(Sprite& sprite, SpritePlan& plan, Workers& workers, Diagnostics& diagnostics) {
    auto& joined = std::get<JoinedParts>(plan.cut);
    std::vector<Sprite> parts(joined.parts.size());
    std::vector<Diagnostics> reported(parts.size());
    workers.for_each(count_of(parts), [&](int i) {
        const std::string file = joined.parts[i].origin.file;
        const std::string name = joined.parts[i].name;
        attempt(reported[i], file, [&] { parts[i] = load_sprite(std::move(joined.parts[i]), workers, reported[i]); });
        if (has_failure(reported[i]))
            throw Error(*std::ranges::find(reported[i], Severity::error, &Diagnostic::severity));
        for (Diagnostic& each : reported[i]) each.earlier_names.push_back(name);
    });
    for (Diagnostics& each : reported) append(diagnostics, std::move(each));
    plan.metadata = join_parts(sprite, std::move(parts), joined.animations, plan.settings->read, diagnostics);
}

void read_pictures(Sprite& sprite, SpritePlan& plan, Workers& workers, Diagnostics& diagnostics) {
    const ReadOptions& options = plan.settings->read;
    add_own_metadata(plan, diagnostics);
    sprite.pivot = plan.metadata.pivot;
    sprite.boxes = plan.metadata.boxes;
    if (plan.text) sprite.origin.others.push_back(plan.text->path);

    pad_frames(sprite, cut_frames(plan, sprite.origin, workers, diagnostics), options, diagnostics);
    for (const PlannedCompanion& companion : plan.companions) {
        for (const PlannedPicture& picture : companion.pictures)
            sprite.origin.others.push_back(picture.file->file().path);
    }
    sprite.frame_geometry = std::move(plan.metadata.frame_geometry);
    if (!sprite.frame_geometry.empty()) sprite.frame_geometry.resize(sprite.frames.count());
    if (const std::optional<Rect> region = plan.pictures[0].file->options().region) account_for_region(sprite, *region);
    std::vector<Rgba>& palette = sprite.origin.palette;
    palette = plan.pictures[0].file->open()->clip.palette;
    if (options.open.key_color) std::ranges::replace(palette, *options.open.key_color, Rgba{});
    // The pages of an atlas are shared, so one sprite's key colour is cleared from its frames.
    if (const std::optional<Rgba> key = options.open.key_color;
        key && key != plan.pictures[0].file->options().key_color) {
        sprite.frames = sprite.frames.without_colour(*key);
    }
}

}  // namespace

Sprite load_sprite(SpritePlan plan, Workers& workers, Diagnostics& diagnostics) {
    if (std::holds_alternative<MapCut>(plan.cut)) return load_map(plan, workers, diagnostics);
    const ReadOptions& options = plan.settings->read;
    Sprite sprite{.name = plan.name, .origin = plan.origin, .resampling = options.resampling};
    std::holds_alternative<JoinedParts>(plan.cut) ? read_parts(sprite, plan, workers, diagnostics)
                                                  : read_pictures(sprite, plan, workers, diagnostics);
    if (sprite.origin.grid.cell.w == 0) sprite.origin.grid.cell = sprite.size();
    sprite.kind = first_of(options.overrides.kind, plan.metadata.kind, options.defaults.kind);
    std::optional<Font> font;
    if (plan.is_font()) font = choose_glyphs(sprite, plan, diagnostics);
    const std::vector<FlippedFrame> flips = animate(sprite, std::move(plan.metadata), options, diagnostics);
    const Size drawn_size = sprite.size();
    report_reading(sprite, workers.listener());
    reshape(sprite, flips, options, workers);
    if (font) measure_glyphs(sprite, std::move(*font), drawn_size, options, workers);
    leave_out_frames(sprite, options, workers, diagnostics);
    add_keys(sprite, options);

    if (sprite.frames.decoded_bytes() <= most_held_bytes || sprite.frames.count() == 1) {
        change_frames(sprite, [&](const Frames& frames) { return frames.held(workers); });
    } else if (sprite.size().area() < drawn_size.area()) {
        // A shrunk frame costs far more to make again than to keep.
        sprite.frames = sprite.frames.cached(most_cached_bytes);
    } else {
        return sprite;
    }
    // What is kept no longer goes through the first reader.
    report_reading(sprite, workers.listener());
    return sprite;
}

}  // namespace celmill
