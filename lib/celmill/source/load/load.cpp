#include "celmill/source/load/load.h"

#include "celmill/image/transform.h"
#include "celmill/source/load/animate.h"
#include "celmill/source/load/cut.h"
#include "celmill/source/load/prepare.h"

namespace celmill {
namespace {

constexpr std::int64_t most_held_bytes = 16 << 20;
constexpr std::int64_t most_cached_bytes = 20 << 20;

/// Adds what the picture file itself says, if the sprite is that one file.
void add_own_metadata(SpritePlan& plan, Diagnostics& diagnostics) {
    if (plan.origin.cell_from == CellFrom::atlas || plan.origin.cell_from == CellFrom::series) return;
    const std::shared_ptr<const OpenedPicture> picture = plan.pictures[0].file->open();
    ArtMetadata& metadata = plan.metadata;
    if (picture->clip.count > 1 || picture->is_document) {
        metadata.delays = picture->clip.delays;
        metadata.plays = picture->clip.plays;
    }
    metadata.tags = picture->tags;
    metadata.pivot = picture->pivot;
    append(metadata.boxes, picture->boxes);
    append(diagnostics, picture->diagnostics);
}

void apply_geometry_settings(Sprite& sprite, const ReadOptions& options) {
    sprite.pivot = first_of(options.overrides.pivot, sprite.pivot, options.defaults.pivot);
    for (const Box& box : options.boxes) {
        std::erase_if(sprite.boxes, [&](const Box& own) { return own.name == box.name; });
        sprite.boxes.push_back(box);
    }
}

}  // namespace

Sprite load_sprite(SpritePlan plan, Workers& workers, Diagnostics& diagnostics) {
    const ReadOptions& options = plan.options;
    add_own_metadata(plan, diagnostics);
    Sprite sprite{.name = plan.name, .pivot = plan.metadata.pivot, .boxes = plan.metadata.boxes, .origin = plan.origin};
    if (plan.text) sprite.origin.others.push_back(plan.text->path);

    pad_frames(sprite, cut_frames(plan, sprite.origin, workers, diagnostics), options, diagnostics);
    if (sprite.origin.grid.cell.w == 0) sprite.origin.grid.cell = sprite.size();
    // The pages of an atlas are shared, so one sprite's key colour is cleared from its frames.
    if (const std::optional<Rgba> key = options.open.key_color;
        key && key != plan.pictures[0].file->options().key_color) {
        sprite.frames = sprite.frames.transformed(sprite.size(), [key](ImageView frame) {
            Image image = Image::copy_of(frame);
            clear_colour(image, *key);
            return image;
        });
    }
    animate(sprite, std::move(plan.metadata), options, diagnostics);
    const Size drawn_size = sprite.size();
    scale_frames(sprite, options);
    apply_geometry_settings(sprite, options);

    if (sprite.frames.decoded_bytes() <= most_held_bytes || sprite.frames.count() == 1) {
        sprite.frames = sprite.frames.held(workers);
    } else if (sprite.size().area() < drawn_size.area()) {
        // A shrunk frame costs far more to make again than to keep.
        sprite.frames = sprite.frames.cached(most_cached_bytes);
    }
    return sprite;
}

}  // namespace celmill
