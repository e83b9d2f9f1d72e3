#include "celmill/export/job.h"

#include <utility>

#include "celmill/atlas/pages.h"
#include "celmill/export/nine_slice.h"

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

std::string Job::page_stem(int page) const {
    return atlas_ && atlas_->pages.size() > 1 ? file_stem(name) + "." + std::to_string(page) : file_stem(name);
}

const Atlas& Job::add_pages(std::string_view folder, Exported& exported) {
    const Atlas& laid_out = atlas(exported.diagnostics);
    std::vector<Bytes> pages = pages_.empty() ? encode_pages(laid_out, sprites, options.atlas, workers) : pages_;
    // Huge pages are made again if another format asks, rather than held twice.
    constexpr std::size_t most_kept_bytes = 16 << 20;
    std::size_t bytes = 0;
    for (const Bytes& page : pages) bytes += page.size();
    if (pages_.empty() && bytes <= most_kept_bytes) pages_ = pages;
    for (int page = 0; page < count_of(pages); ++page)
        exported.add(name_in(folder, page_file(page)), std::move(pages[page]));
    return laid_out;
}

}  // namespace celmill
