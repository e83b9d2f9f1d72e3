#pragma once

#include <cstdint>
#include <optional>

#include "celmill/base/workers.h"
#include "celmill/device/compress.h"
#include "celmill/device/device_options.h"
#include "celmill/device/layout.h"
#include "celmill/device/shade.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// A sprite's frames as a device holds them.
struct DeviceSprite {
    InkChoice ink;
    ChosenColours palette;  ///< empty unless the layout is indexed or the options reduce the colours
    std::size_t frame_bytes = 0;
    std::size_t mask_bytes = 0;           ///< of one frame, if there is a mask
    Bytes data;                           ///< frame after frame, after the layout's header if it has one
    Bytes mask;                           ///< empty unless asked for
    bool is_blank = false;                ///< no frame would show anything
    std::optional<int> loses_faint_part;  ///< the first frame whose shadow, glow or the like becomes clear
    bool compressed = false;
    std::optional<IndexedStorage> indexed;  ///< for the runtime's own indexed layout
    Bytes uncompressed_data;                ///< empty unless `data` is compressed, or leaves equal frames out
    Bytes uncompressed_mask;
    Bytes ssd1306_copy;  ///< of the frames of any other 1-bit layout
    Bytes masked_copy;   ///< of `data` and `mask` in one, which firmware holds in their place if its driver needs that

    std::size_t bytes() const { return data.size() + mask.size(); }
    ByteView plain_data() const { return uncompressed_data.empty() ? data : uncompressed_data; }
    ByteView plain_mask() const { return compressed ? uncompressed_mask : mask; }
    std::size_t plain_bytes() const { return plain_data().size() + plain_mask().size(); }

    /// The frames of a 1-bit layout, whichever it is, for `unpack_one_bit`.
    ByteView one_bit_data() const { return ssd1306_copy.empty() ? plain_data() : ssd1306_copy; }
};

/// Converts each frame once, for data and mask, and holds none. Compresses only a layout that allows it, and only if
/// that is smaller. Throws an `Error` if the sprite is past a limit of the layout's driver.
DeviceSprite to_device(const Sprite& art, const DeviceOptions& options, Workers& workers);

/// The last step of `to_device`, for a `device` that was made without it.
void compress_if_asked(DeviceSprite& device, Size size, const DeviceOptions& options, Workers& workers);

/// One frame of `DeviceSprite::one_bit_data`.
Bitmap unpack_one_bit(ByteView data, Size size, int frame);

/// What the sprite takes in a 32-bit firmware image: its pixels, animations and events, its frames' own pivots and
/// boxes, a font's or a map's tables, and their structs.
std::int64_t flash_bytes(const Sprite& sprite, const DeviceSprite& device);

/// The same with every frame's plain bytes, as `bin` holds them.
std::int64_t plain_flash_bytes(const Sprite& sprite, const DeviceSprite& device);

/// How many more `flash_bytes` it would take without --compress.
std::int64_t saved_bytes(const DeviceSprite& device);

struct DeviceView {
    Frames frames;
    std::optional<std::int64_t> flash_bytes;  ///< none if the sprite is past a limit of the layout's driver
};

/// The sprite as a screen shows it, in any layout: each frame is read back from the bytes that a build would write.
/// What the device leaves as it was is `undrawn`: all that is clear or outside a mask, and unlit pixels that the
/// driver passes over. A sprite that its layout cannot hold is shown in the default one.
DeviceView device_view(const Sprite& sprite, DeviceOptions options, Rgba undrawn, Workers& workers);

}  // namespace celmill
