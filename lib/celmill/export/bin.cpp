#include "celmill/export/device_notes.h"
#include "celmill/export/writers.h"

namespace celmill {
namespace {

Bytes with_frame_headers(ByteView frames, std::size_t frame_bytes, ByteView header) {
    Bytes file;
    file.reserve(frames.size() / frame_bytes * (header.size() + frame_bytes));
    for (std::size_t at = 0; at < frames.size(); at += frame_bytes) file.append(header).append(frames, at, frame_bytes);
    return file;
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
    const auto frame_header = layout_info(options.layout).bin_frame_header;
    exported.add(file_stem(sprite.name) + ".bin",
                 frame_header == nullptr
                     ? Bytes(device.plain_data())
                     : with_frame_headers(device.plain_data(), device.frame_bytes, frame_header(sprite.size())));
    if (device.indexed) {
        Bytes palette;
        for (const Rgba colour : device.palette.colours) append_integer(palette, to_rgb565(colour), 2, Endian::little);
        exported.add(file_stem(sprite.name) + ".palette.bin", std::move(palette));
    }
    if (!device.plain_mask().empty()) exported.add(file_stem(sprite.name) + ".mask.bin", Bytes(device.plain_mask()));
}

}  // namespace celmill
