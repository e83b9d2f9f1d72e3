#include "celmill/export/job.h"

#include <utility>

#include <fmt/format.h>

#include "celmill/atlas/pages.h"
#include "celmill/export/nine_slice.h"
#include "celmill/image/png.h"
#include "celmill/sprite/companions.h"

namespace celmill {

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
    for (const Sprite* original : sprites) {
        const Size size = scaled_size(original->size(), scale);
        limits::check_pictures(fmt::format("'{}{}'", original->name, made->variant_suffix()), size.w, size.h,
                               original->frames.count(), options.atlas.max_pixels);
        Sprite& scaled = made->scaled_sprites_.emplace_back(*original);
        resample(scaled, size);
        if (scaled.frames.decoded_bytes() <= most_held_bytes) scaled.frames = scaled.frames.held(workers);
        made->sprites.push_back(&scaled);
    }
    return *variants_.emplace_back(std::move(made));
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

std::vector<std::string> Job::companion_names() const {
    return celmill::companion_names(sprites);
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
        for (const std::string& companion : companion_names())
            add(encode_companion_pages(laid_out, sprites, companion, options.atlas, workers), companion);
        // Huge pages are made again if another format asks, rather than held twice.
        constexpr std::size_t most_kept_bytes = 16 << 20;
        if (bytes <= most_kept_bytes) pages_ = pages;
    }
    for (NamedBytes& page : pages) exported.add(name_in(folder, page.name), std::move(page.bytes));
    return laid_out;
}

}  // namespace celmill
