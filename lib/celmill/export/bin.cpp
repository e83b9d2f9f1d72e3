#include "celmill/device/layout.h"
#include "celmill/export/device_code.h"
#include "celmill/export/writers.h"

namespace celmill {
namespace {

/// Each frame as a whole image file, without the padding that aligns it in memory.
Bytes lvgl_files(const Sprite& sprite, ByteView frames, const LvglFormat& format) {
    const Bytes header = format.file_header(sprite.size());
    Bytes files;
    files.reserve(frames.size() + header.size() * sprite.frames.count());
    for (std::size_t at = 0; at < frames.size(); at += frames.size() / sprite.frames.count())
        files.append(header).append(frames, at, format.image_bytes(sprite.size()));
    return files;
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
    const auto lvgl_format = layout_info(options.layout).lvgl_format;
    exported.add(file_stem(sprite.name) + ".bin",
                 lvgl_format == nullptr ? Bytes(device.plain_data())
                                        : lvgl_files(sprite, device.plain_data(), lvgl_format(device.palette.colours)));
    if (!device.masked_copy.empty())
        exported.add(file_stem(sprite.name) + ".i2.bin", lvgl_files(sprite, device.masked_copy, lvgl_i2));
    if (device.indexed) {
        Bytes palette;
        for (const Rgba colour : device.palette.colours) append_integer(palette, to_rgb565(colour), 2, Endian::little);
        exported.add(file_stem(sprite.name) + ".palette.bin", std::move(palette));
    }
    if (!device.plain_mask().empty()) exported.add(file_stem(sprite.name) + ".mask.bin", Bytes(device.plain_mask()));
}

}  // namespace celmill
