#include "celmill/device/device_sprite.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <utility>

#include "celmill/base/diagnostic.h"
#include "celmill/device/compress.h"
#include "celmill/device/index_frames.h"
#include "celmill/device/layout.h"
#include "celmill/device/packers.h"
#include "celmill/image/transform.h"

namespace celmill {
namespace {

/// Adds room for every frame to the end of some bytes. Any thread may then fill any frame.
class FrameSlots {
public:
    FrameSlots(Bytes& bytes, const Sprite& sprite, std::size_t frame_bytes) : frame_bytes_(frame_bytes) {
        const std::size_t start = bytes.size();
        bytes.resize(start + frame_bytes * sprite.frames.count());
        first_ = unsigned_data(bytes) + start;
    }

    std::uint8_t* at(int frame) const { return first_ + frame * frame_bytes_; }

private:
    std::size_t frame_bytes_;
    std::uint8_t* first_;
};

Bitmap masked_indexes(const Bitmap& levels, const Bitmap& mask) {
    Bitmap indexes(levels.size);
    std::ranges::transform(levels.levels, mask.levels, indexes.levels.begin(), masked_index);
    return indexes;
}

const Packer& mask_packer(Layout layout) {
    return *layout_info(mask_layout(layout)).packer;
}

InkChoice ink_for_layout(const Sprite& sprite, DeviceOptions options, Workers& workers) {
    if (is_one_bit(options.layout)) return choose_ink(sprite, options, workers);
    // Grey levels need no threshold; one that is given shifts the middle grey.
    options.threshold = options.threshold.value_or(128);
    InkChoice ink = choose_ink(sprite, options, workers);
    ink.lights_background = false;
    return ink;
}

void convert_to_indexes(const Sprite& sprite, const DeviceOptions& options, DeviceSprite& device, Workers& workers) {
    const IndexPacker& packer = *layout_info(options.layout).index_packer;
    device.palette = colours_for_device(sprite, options, packer.depth, workers);
    const std::vector<Rgba>& colours = device.palette.colours;
    device.is_blank = device.palette.has_clear() && colours.size() == 1;
    device.frame_bytes = packer.frame_bytes(sprite.size(), colours);
    const FrameSlots data(device.data, sprite, device.frame_bytes);
    index_frames(sprite.frames, device.palette, packer.depth, options.dither, workers,
                 [&](int index, const Bitmap& indexes) { packer.pack(indexes, colours, data.at(index)); });
    for (Rgba& colour : device.palette.colours) colour = at_depth(colour, packer.depth);
    if (&packer != &index_rows) return;
    Bytes distinct = without_equal_frames(device.data, device.frame_bytes, device.indexed.emplace());
    if (!device.indexed->stored.empty()) device.uncompressed_data = std::exchange(device.data, std::move(distinct));
}

/// Whether soft pixels are shown as they look on the black that stands for clear ones. Fixed colours with no black
/// cannot fade into it.
bool blends_on_black(const DeviceOptions& options) {
    const Masking masking = layout_info(options.layout).masking;
    const bool has_clear = masking == Masking::within || (masking == Masking::apart && options.mask);
    return !has_clear && (options.palette.empty() || std::ranges::count(options.palette, 0, to_rgb565) > 0);
}

Image blended_on_black(ImageView frame) {
    Image image = Image::copy_of(frame);
    premultiply(image);
    for (Rgba& pixel : image.pixels()) pixel.a = pixel.a == 0 ? 0 : 255;
    return image;
}

/// Hands on each frame in the colours that the layout and the options leave it.
void visit_colour_frames(const Sprite& sprite, const DeviceOptions& options, DeviceSprite& device, Workers& workers,
                         const std::function<void(int, ImageView)>& take) {
    const Packer& packer = *layout_info(options.layout).packer;
    const Frames frames =
        blends_on_black(options) ? sprite.frames.transformed(sprite.size(), blended_on_black) : sprite.frames;
    if (options.colors || !options.palette.empty()) {
        device.palette = colours_for_device({.frames = frames}, options, packer.depth, workers);
        index_frames(frames, device.palette, packer.depth, options.dither, workers,
                     [&](int index, const Bitmap& indexes) { take(index, to_image(indexes, device.palette.colours)); });
    } else if (options.dither != Dither::none && &packer != &lvgl_argb8888_rows) {
        dither_to_rgb565(frames, packer.depth, options.dither, workers, take);
    } else {
        workers.for_each(frames.count(), [&](int index) { take(index, frames.at(index).pixels); });
    }
}

void convert_to_colours(const Sprite& sprite, DeviceOptions options, DeviceSprite& device, Workers& workers) {
    // Glyphs overlap, and text in one colour takes its shape from the mask.
    if (sprite.font) options.mask = true;
    const LayoutInfo& layout = layout_info(options.layout);
    const Packer& of_mask = mask_packer(options.layout);
    const FrameSlots data(device.data, sprite, device.frame_bytes);
    std::optional<FrameSlots> masks;
    if (options.mask && layout.masking == Masking::apart) masks.emplace(device.mask, sprite, device.mask_bytes);
    visit_colour_frames(sprite, options, device, workers, [&](int index, ImageView frame) {
        layout.packer->pack_colours(frame, data.at(index));
        if (masks) of_mask.pack_levels(mask_of(frame), masks->at(index));
    });
    // With a mask, black is a colour like any other.
    device.is_blank = (masks ? device.mask : device.data).find_first_not_of('\0') == Bytes::npos;
}

void convert_to_levels(const Sprite& sprite, DeviceOptions options, DeviceSprite& device, Workers& workers) {
    const LayoutInfo& layout = layout_info(options.layout);
    const Packer& of_mask = mask_packer(options.layout);
    const Size size = sprite.size();
    std::optional<FrameSlots> data;
    std::optional<FrameSlots> masks;
    std::optional<FrameSlots> masked;
    if (layout.masking == Masking::within) {
        options.mask = true;
        device.frame_bytes = layout.masked_packer->frame_bytes(size, masked_colours);
        masked.emplace(device.data, sprite, device.frame_bytes);
    } else {
        data.emplace(device.data, sprite, device.frame_bytes);
        if (options.mask) masks.emplace(device.mask, sprite, device.mask_bytes);
        if (options.mask && layout.masked_packer != nullptr)
            masked.emplace(device.masked_copy, sprite, layout.masked_packer->frame_bytes(size, masked_colours));
    }
    std::optional<FrameSlots> copy;
    if (is_one_bit(options.layout) && (layout.packer != &bands || layout.data_header != nullptr))
        copy.emplace(device.ssd1306_copy, sprite, bands.frame_bytes(size));

    std::atomic<bool> is_lit = false;
    const auto pack = [&](int index, const Bitmap& levels, const Bitmap& mask) {
        if (data) layout.packer->pack_levels(levels, data->at(index));
        if (masks) of_mask.pack_levels(mask, masks->at(index));
        if (masked) layout.masked_packer->pack(masked_indexes(levels, mask), masked_colours, masked->at(index));
        if (copy) bands.pack_levels(levels, copy->at(index));
        if (!is_lit && std::ranges::any_of(levels.levels, std::identity())) is_lit = true;
    };
    device.ink = ink_for_layout(sprite, options, workers);
    shade_frames(sprite, options, device.ink, layout.packer->top_level, workers, pack);
    device.is_blank = !is_lit;
}

/// Whether the layout makes every pixel either opaque or clear, and neither keeps its alpha nor blends it.
bool has_hard_alpha(const DeviceOptions& options, const DeviceSprite& device) {
    const LayoutInfo& layout = layout_info(options.layout);
    if (layout.index_packer != nullptr) return layout.index_packer->depth == ColourDepth::rgb565;
    if (!device.mask.empty()) return true;
    if (layout.is_colour()) return layout.packer->depth == ColourDepth::rgb565 && !blends_on_black(options);
    return layout.masking == Masking::within || (is_one_bit(options.layout) && options.dither == Dither::none);
}

/// Whether a part of the frame shows but is under half opaque, as a shadow or a glow is. A faint pixel that touches an
/// opaque one is only a soft edge.
bool has_faint_part(ImageView frame) {
    constexpr int least_alpha = 32;
    constexpr int least_pixels = 4;
    constexpr int least_percent = 4;  // of the opaque pixels
    if (is_all_opaque(frame)) return false;
    const auto is_opaque = [](Rgba pixel) { return pixel.opaque(); };
    const auto is_faint = [](Rgba pixel) { return pixel.a >= least_alpha && !pixel.opaque(); };
    std::int64_t faint = 0;
    for (int y = 0; y < frame.h(); ++y) {
        if (std::ranges::none_of(frame.row(y), is_faint)) continue;
        for (int x = 0; x < frame.w(); ++x) {
            if (!is_faint(frame.at(x, y))) continue;
            const int left = std::max(x - 1, 0);
            bool is_edge = false;
            for (int row = std::max(y - 1, 0); row < std::min(y + 2, frame.h()); ++row)
                is_edge |=
                    std::ranges::any_of(frame.row(row).first(std::min(x + 2, frame.w())).subspan(left), is_opaque);
            faint += is_edge ? 0 : 1;
        }
    }
    if (faint < least_pixels) return false;
    std::int64_t opaque = 0;
    for (int y = 0; y < frame.h(); ++y) opaque += std::ranges::count_if(frame.row(y), is_opaque);
    return faint * 100 >= opaque * least_percent;
}

void compress_indexed(DeviceSprite& device, Size size) {
    IndexedStorage storage = *device.indexed;
    Bytes data = compress_rows(device.data, size.w, device.palette.colours.size(), storage);
    if (data.size() >= device.data.size()) return;
    if (device.uncompressed_data.empty()) device.uncompressed_data = std::move(device.data);
    device.data = std::move(data);
    device.indexed = std::move(storage);
    device.compressed = true;
}

/// Counts from the end, since a header may come before the first frame.
ByteView packed_frame(ByteView plane, std::size_t bytes, int frames_from_end) {
    return plane.substr(plane.size() - bytes * frames_from_end, bytes);
}

Image grey_picture(const Bitmap& bitmap, int top_level, Rgba unlit) {
    std::vector<Rgba> greys{unlit};
    for (int level = 1; level <= top_level; ++level) {
        const int grey = level * 255 / top_level;
        greys.push_back(rgba(grey, grey, grey));
    }
    return to_image(bitmap, greys);
}

Image unmasked_picture(const DeviceSprite& device, const LayoutInfo& info, ByteView data, Size size, Rgba unlit) {
    const auto indexed = [&](const IndexPacker& packer, std::span<const Rgba> colours) {
        return to_image(packer.unpack(data, size, colours), colours);
    };
    if (info.index_packer != nullptr) return indexed(*info.index_packer, device.palette.colours);
    if (info.is_colour()) return info.packer->unpack_colours(data, size);
    if (info.masking == Masking::within) return indexed(*info.masked_packer, masked_colours);
    return grey_picture(info.packer->unpack_levels(data, size), info.packer->top_level, unlit);
}

Image unpacked_picture(const DeviceSprite& device, Layout layout, Size size, int frames_from_end, Rgba undrawn) {
    const LayoutInfo& info = layout_info(layout);
    const bool has_mask = !device.plain_mask().empty();
    const bool draws_unlit = has_mask || info.lvgl_format != nullptr;
    Image image = unmasked_picture(device, info, packed_frame(device.plain_data(), device.frame_bytes, frames_from_end),
                                   size, draws_unlit ? rgb(0x000000) : undrawn);
    if (info.masking == Masking::within) {
        Image background(size, undrawn);
        background.draw(image, {});
        return background;
    }
    if (!has_mask) return image;
    const Bitmap mask =
        mask_packer(layout).unpack_levels(packed_frame(device.plain_mask(), device.mask_bytes, frames_from_end), size);
    auto is_drawn = mask.levels.begin();
    for (Rgba& pixel : image.pixels()) {
        if (*is_drawn++ == 0) pixel = undrawn;
    }
    return image;
}

}  // namespace

DeviceSprite to_device(const Sprite& art, const DeviceOptions& options, Workers& workers) {
    // Each frame is looked at when the conversion first reads it, so that none is decoded again for this.
    std::vector<std::atomic<bool>> seen(art.frames.count());
    std::vector<std::uint8_t> is_faint(seen.size());
    Sprite sprite = art;
    sprite.frames = Frames(art.frames.count(), art.size(), [&](int index) {
        Frame frame = art.frames.at(index);
        if (!seen[index].exchange(true) && has_faint_part(frame.pixels)) is_faint[index] = 1;
        return frame;
    });
    const LayoutInfo& layout = layout_info(options.layout);
    DeviceSprite device{.frame_bytes = layout.packer->frame_bytes(sprite.size()),
                        .mask_bytes = mask_packer(options.layout).frame_bytes(sprite.size())};
    if (layout.lvgl_format != nullptr) layout.lvgl_format({}).check_limits(sprite);
    if (layout.data_header != nullptr) device.data = layout.data_header(sprite);
    if (layout.index_packer != nullptr) {
        convert_to_indexes(sprite, options, device, workers);
    } else if (layout.is_colour()) {
        convert_to_colours(sprite, options, device, workers);
    } else {
        convert_to_levels(sprite, options, device, workers);
    }
    if (const auto first = std::ranges::find(is_faint, 1); first != is_faint.end() && has_hard_alpha(options, device))
        device.loses_faint_part = static_cast<int>(first - is_faint.begin());
    compress_if_asked(device, sprite.size(), options, workers);
    return device;
}

void compress_if_asked(DeviceSprite& device, Size size, const DeviceOptions& options, Workers& workers) {
    if (!options.compress || !layout_info(options.layout).compresses) return;
    if (device.indexed) return compress_indexed(device, size);
    const std::size_t each = device.frame_bytes;
    Bytes data = compress_plane(device.data, each, workers);
    Bytes mask = device.mask.empty() ? Bytes() : compress_plane(device.mask, each, workers);
    if (data.size() + mask.size() >= device.bytes()) return;
    device.compressed = true;
    device.uncompressed_data = std::exchange(device.data, std::move(data));
    device.uncompressed_mask = std::exchange(device.mask, std::move(mask));
}

Bitmap unpack_one_bit(ByteView data, Size size, int frame) {
    return bands.unpack_levels(data.substr(frame * bands.frame_bytes(size)), size);
}

DeviceView device_view(const Sprite& sprite, DeviceOptions options, Rgba undrawn, Workers& workers) {
    const auto device = std::make_shared<DeviceSprite>();
    DeviceView view;
    if (succeeds([&] { *device = to_device(sprite, options, workers); })) {
        view.flash_bytes = flash_bytes(sprite, *device);
    } else {
        options.mask = options.mask || layout_info(options.layout).masking == Masking::within;
        options.layout = Layout::ssd1306;
        *device = to_device(sprite, options, workers);
    }
    const int count = sprite.frames.count();
    view.frames = Frames(count, sprite.size(), [=, layout = options.layout, size = sprite.size()](int frame) {
        return Frame::of(unpacked_picture(*device, layout, size, count - frame, undrawn));
    });
    return view;
}

}  // namespace celmill
