#include "celmill/device/device_view.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "celmill/base/diagnostic.h"
#include "celmill/device/device_sprite.h"
#include "celmill/device/index_frames.h"
#include "celmill/device/layout.h"

namespace celmill {
namespace {

/// Counts from the end, since a header may come before the first frame.
ByteView packed_frame(ByteView plane, std::size_t bytes, int frames_from_end) {
    return plane.substr(plane.size() - bytes * frames_from_end, bytes);
}

Image grey_picture(const Bitmap& bitmap, int top_level, Rgba unlit) {
    Image image = Image::unfilled(bitmap.size);
    auto level = bitmap.levels.begin();
    for (Rgba& pixel : image.pixels()) {
        const int grey = *level++ * 255 / top_level;
        pixel = grey == 0 ? unlit : rgba(grey, grey, grey);
    }
    return image;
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
    const Packer& masks = *layout_info(mask_layout(layout)).packer;
    const Bitmap mask =
        masks.unpack_levels(packed_frame(device.plain_mask(), masks.frame_bytes(size), frames_from_end), size);
    auto is_drawn = mask.levels.begin();
    for (Rgba& pixel : image.pixels()) {
        if (*is_drawn++ == 0) pixel = undrawn;
    }
    return image;
}

}  // namespace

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
