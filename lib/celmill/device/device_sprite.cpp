#include "celmill/device/device_sprite.h"

#include <fmt/core.h>

#include "celmill/device/compress.h"
#include "runtime/celmill.h"

namespace celmill {
namespace {

static_assert(static_cast<int>(Layout::rgb565_be) == CELMILL_LAYOUT_RGB565_BE);

Bytes arduboy_header(const Sprite& sprite) {
    const Size size{sprite.size().w, divide_up(sprite.size().h, 8) * 8};
    if (size.w > 255 || size.h > 255 || sprite.frames.count() > 256) {
        throw Error(sprite.about(
            {.rule = Rule::too_big,
             .message = fmt::format("'{}' has {} of {}; the limit of Arduboy2's Sprites is 256 of 255x248", sprite.name,
                                    plural(sprite.frames.count(), "frame"), to_text(sprite.size())),
             .hint = "shrink it with --fit, split it, or use --layout ssd1306"}));
    }
    return {static_cast<char>(size.w), static_cast<char>(size.h)};
}

/// Room for every frame after `plane`'s header, and a function that any thread may call to fill one.
auto frame_writer(Bytes& plane, const Sprite& sprite, Layout layout) {
    const std::size_t start = plane.size();
    plane.resize(start + frame_bytes(sprite.size(), layout) * sprite.frames.count());
    return [out = plane.data() + start](int frame, ByteView bytes) {
        bytes.copy(out + frame * bytes.size(), bytes.size());
    };
}

}  // namespace

DeviceSprite to_device(const Sprite& sprite, const DeviceOptions& options, Workers& workers) {
    const Layout layout = options.layout;
    const int count = sprite.frames.count();
    DeviceSprite device;
    if (layout == Layout::arduboy) device.data = arduboy_header(sprite);
    const auto write = frame_writer(device.data, sprite, layout);
    if (layout >= Layout::rgb565) {
        workers.for_each(count, [&](int frame) { write(frame, pack_colour(sprite.frames.at(frame).pixels, layout)); });
    } else {
        DeviceOptions shading = options;
        // Grey levels need no threshold; one that is given shifts the middle grey.
        if (!is_one_bit(layout)) shading.threshold = options.threshold.value_or(128);
        device.ink = choose_ink(sprite, shading);
        device.ink.lights_background = device.ink.lights_background && is_one_bit(layout);
        shade_frames(sprite, options, device.ink, is_one_bit(layout) ? 1 : 15, workers,
                     [&](int frame, const Bitmap& bitmap) { write(frame, pack(bitmap, layout)); });
    }
    if (options.mask) {
        const auto write_mask = frame_writer(device.mask, sprite, mask_layout(layout));
        workers.for_each(count, [&](int frame) {
            write_mask(frame, pack(mask_of(sprite.frames.at(frame).pixels), mask_layout(layout)));
        });
    }
    device.raw_bytes = device.bytes();
    if (!options.compress || layout != Layout::ssd1306) return device;

    const auto compress = [&](ByteView plane) {
        return plane.empty() ? Bytes() : compress_plane(plane, frame_bytes(sprite.size(), layout), workers);
    };
    DeviceSprite smaller{device.ink, compress(device.data), compress(device.mask), true, device.raw_bytes};
    return std::move(smaller.bytes() < device.bytes() ? smaller : device);
}

std::int64_t flash_bytes(const Sprite& sprite, const DeviceSprite& device) {
    constexpr std::int64_t sprite_struct = 20;
    constexpr std::int64_t anim_struct = 24;
    std::int64_t bytes = sprite_struct + static_cast<std::int64_t>(device.bytes());
    for (const Animation& animation : sprite.animations)
        bytes += anim_struct + std::ssize(animation.entries) * (animation.has_holds() ? 4 : 2);
    return bytes;
}

}  // namespace celmill
