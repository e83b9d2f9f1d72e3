#include <fmt/format.h>

#include "celmill/device/layout.h"
#include "celmill/export/device_code.h"
#include "celmill/export/writers.h"

namespace celmill {
namespace {

/// Each frame as a whole image file, without the padding that aligns it in memory: all in one file, and if `apart` also
/// each in its own, since LVGL loads only the first image of a file.
void add_lvgl_files(const Sprite& sprite, const char* ending, ByteView frames, const LvglFormat& format, bool apart,
                    Exported& exported) {
    const std::string stem = file_stem(sprite.name);
    const int count = sprite.frames.count();
    Bytes all;
    for (int frame = 0; frame < count; ++frame) {
        Bytes file = format.file_header(sprite.size());
        file.append(frames, frames.size() / count * frame, format.image_bytes(sprite.size()));
        all += file;
        if (apart) exported.add(fmt::format("{}.{}.bin", stem, frame), std::move(file));
    }
    exported.add(stem + ending, std::move(all));
}

}  // namespace

void write_bin(Job& job, Exported& exported) {
    const Sprite& sprite = job.sprite();
    const DeviceOptions& options = job.options.device;
    // Nothing in a bare file could say that it is compressed.
    if (options.compress) {
        exported.diagnostics.push_back(
            note(Rule::ignored_setting, "a bin file is always plain; --compress is for header, c and micropython"));
    }
    const DeviceSprite& device = job.plain_device();
    note_conversion(sprite, device, options, exported.diagnostics);
    if (const auto lvgl_format = layout_info(options.layout).lvgl_format) {
        const bool has_copy = !device.masked_copy.empty();
        add_lvgl_files(sprite, ".bin", device.plain_data(), lvgl_format(device.palette.colours), !has_copy, exported);
        if (has_copy) add_lvgl_files(sprite, ".i2.bin", device.masked_copy, lvgl_i2, true, exported);
    } else {
        exported.add(file_stem(sprite.name) + ".bin", Bytes(device.plain_data()));
    }
    if (device.indexed) {
        Bytes palette;
        for (const Rgba colour : device.palette.colours) append_integer(palette, to_rgb565(colour), 2, Endian::little);
        exported.add(file_stem(sprite.name) + ".palette.bin", std::move(palette));
    }
    if (!device.plain_mask().empty()) exported.add(file_stem(sprite.name) + ".mask.bin", Bytes(device.plain_mask()));
}

}  // namespace celmill
