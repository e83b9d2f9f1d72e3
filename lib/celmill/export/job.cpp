#include "celmill/export/job.h"

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "celmill/atlas/atlas.h"
#include "celmill/export/engine.h"
#include "celmill/image/png.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

/// The lowest and the highest scale that the art was drawn at.
std::ranges::minmax_result<double> art_scales(SpriteList sprites) {
    return std::ranges::minmax(std::views::transform(sprites, [](const Sprite* each) { return each->origin.scale; }));
}

/// A stand-in to lay out, with two opposite corners just visible enough for trimming to keep them.
Sprite untrimmable(Sprite sprite, int trim_alpha) {
    const Size size = sprite.size();
    sprite.frames = Frames(sprite.frames.count(), size, [frames = sprite.frames, size, trim_alpha](int index) {
        Image image = Image::copy_of(frames.at(index).pixels);
        for (Rgba* corner : {&image.at(0, 0), &image.at(size.w - 1, size.h - 1)})
            corner->a = std::max(corner->a, static_cast<std::uint8_t>(trim_alpha));
        return Frame::of(std::move(image));
    });
    return sprite;
}

/// `lay_out`, but no 9-slice is trimmed: engines measure its borders from the edges of the packed rectangle.
Atlas lay_out_with_whole_nine_slices(SpriteList sprites, const AtlasOptions& options, Diagnostics& diagnostics,
                                     Workers& workers) {
    std::deque<Sprite> stand_ins;
    std::vector<const Sprite*> to_place;
    for (const Sprite* sprite : sprites) {
        to_place.push_back(has_nine_slice(*sprite) ? &stand_ins.emplace_back(untrimmable(*sprite, options.trim_alpha))
                                                   : sprite);
    }
    return lay_out(to_place, options, diagnostics, workers);
}

}  // namespace

const DeviceSprite& Job::device() {
    plain_device();
    if (!std::exchange(has_tried_compression_, true))
        compress_if_asked(*device_, sprite().size(), options.device, workers);
    return *device_;
}

const DeviceSprite& Job::plain_device() {
    if (!device_) {
        DeviceOptions plain = options.device;
        plain.compress = false;
        device_ = to_device(sprite(), plain, workers);
    }
    return *device_;
}

const DeviceSprite& Job::one_bit_device() {
    // A layout with a header may refuse a large sprite, and its driver's limits do not matter here.
    if (is_one_bit(options.device.layout) && layout_info(options.device.layout).data_header == nullptr)
        return plain_device();
    if (!one_bit_device_) {
        DeviceOptions one_bit = options.device;
        one_bit.layout = Layout::ssd1306;
        one_bit.compress = false;
        one_bit_device_ = to_device(sprite(), one_bit, workers);
    }
    return *one_bit_device_;
}

const Atlas& Job::atlas(Diagnostics& diagnostics) {
    if (!atlas_) {
        atlas_ = options.trims_nine_slices
                     ? lay_out(sprites, options.atlas, diagnostics, workers)
                     : lay_out_with_whole_nine_slices(sprites, options.atlas, diagnostics, workers);
    }
    return *atlas_;
}

Job& Job::variant(Scale scale) {
    if (scale.is_one()) return *this;
    for (const std::unique_ptr<Job>& known : variants_) {
        if (known->options.variant == scale) return *known;
    }
    auto made = std::make_unique<Job>(name, std::vector<const Sprite*>(), options, workers);
    made->options.variant = scale;
    for (const Sprite* original : sprites) made->add_resized(*original, scaled_size(original->size(), scale));
    return *variants_.emplace_back(std::move(made));
}

Sprite& Job::add_resized(const Sprite& original, Size size) {
    limits::check_pictures(fmt::format("'{}{}'", original.name, variant_suffix()), size.w, size.h,
                           original.frames.count(), options.atlas.max_pixels);
    Sprite& scaled = scaled_sprites_.emplace_back(original);
    resample(scaled, size);
    if (scaled.frames.decoded_bytes() <= most_held_bytes) scaled.frames = scaled.frames.held(workers);
    sprites.push_back(&scaled);
    return scaled;
}

Job& Job::laid_out_with(bool default_extrusion, bool trimmed_nine_slices) {
    ExportOptions wanted = options;
    wanted.atlas.extrudes_by_default = default_extrusion && !options.atlas.padding && !options.atlas.extrude;
    wanted.trims_nine_slices = trimmed_nine_slices || !options.atlas.trim ||
                               std::ranges::none_of(sprites, [](const Sprite* each) { return has_nine_slice(*each); });
    const auto is_wanted = [&](const Job& job) {
        return job.options.atlas == wanted.atlas && job.options.trims_nine_slices == wanted.trims_nine_slices;
    };
    if (is_wanted(*this)) return *this;
    for (const std::unique_ptr<Job>& known : other_layouts_) {
        if (is_wanted(*known)) return *known;
    }
    return *other_layouts_.emplace_back(std::make_unique<Job>(name, sprites, std::move(wanted), workers));
}

Job& Job::at_one_scale() {
    const auto [lowest, highest] = art_scales(sprites);
    if (lowest == highest) return *this;
    if (at_one_scale_) return *at_one_scale_;
    auto made = std::make_unique<Job>(name, std::vector<const Sprite*>(), options, workers);
    for (const Sprite* original : sprites) {
        const double factor = highest / original->origin.scale;
        const Point corner = rounded_point(original->size().w * factor, original->size().h * factor);
        made->add_resized(*original, {corner.x, corner.y}).origin.scale = highest;
    }
    at_one_scale_ = std::move(made);
    return *at_one_scale_;
}

double Job::scale() const {
    const auto [lowest, highest] = art_scales(sprites);
    return options.variant.factor() * (lowest == highest ? lowest : 1);
}

std::string Job::variant_suffix() const {
    return options.variant.is_one() ? "" : fmt::format("@{}x", decimal(options.variant.factor(), 6));
}

std::string Job::stem(std::string_view companion) const {
    return fmt::format("{}{}{}{}", file_stem(name), companion.empty() ? "" : "_", companion, variant_suffix());
}

std::string Job::page_stem(int page, std::string_view companion) const {
    return atlas_ && atlas_->pages.size() > 1 ? stem(companion) + "." + std::to_string(page) : stem(companion);
}

Bytes Job::png_of(ImageView image) const {
    return options.atlas.optimize ? encode_optimized_png(image, workers) : encode_png(image);
}

const Atlas& Job::add_pages(std::string_view folder, Exported& exported) {
    const Atlas& laid_out = atlas(exported.diagnostics);
    std::vector<NamedBytes> pages = pages_;
    if (pages.empty()) {
        std::size_t bytes = 0;
        const auto add = [&](std::vector<Bytes> files, std::string_view companion) {
            for (int page = 0; page < count_of(files); ++page) {
                bytes += files[page].size();
                pages.push_back({page_file(page, companion), std::move(files[page])});
            }
        };
        add(encode_pages(laid_out, sprites, options.atlas, workers), {});
        for (const std::string& companion : companion_names(sprites))
            add(encode_companion_pages(laid_out, sprites, companion, options.atlas, workers), companion);
        // Huge pages are made again if another format asks, rather than held twice.
        constexpr std::size_t most_kept_bytes = 16 << 20;
        if (bytes <= most_kept_bytes) pages_ = pages;
    }
    for (NamedBytes& page : pages) exported.add(name_in(folder, page.name), std::move(page.bytes));
    return laid_out;
}

}  // namespace celmill
