#include <utility>

#include "celmill/device/device_sprite.h"
#include "celmill/export/writers.h"

namespace celmill {

void write_bin(Job& job, Exported& exported) {
    const Sprite& sprite = job.sprite();
    // Nothing in a bare file could say that it is compressed.
    DeviceOptions options = job.options.device;
    if (std::exchange(options.compress, false)) {
        exported.diagnostics.push_back(sprite.about(
            note(Rule::ignored_setting, "a bin file is always plain; --compress is for header, c and micropython")));
    }
    DeviceSprite device = to_device(sprite, options, job.workers);
    if (device.ink.lights_background) exported.diagnostics.push_back(lit_background_note(sprite));
    if (options.layout == Layout::lvgl) {
        const std::size_t length = frame_bytes(sprite.size(), options.layout);
        Bytes images;
        for (std::size_t at = 0; at < device.data.size(); at += length)
            images.append(lvgl_file_header(sprite.size())).append(device.data, at, length);
        device.data = std::move(images);
    }
    exported.add(file_stem(sprite.name) + ".bin", std::move(device.data));
    if (options.mask) exported.add(file_stem(sprite.name) + ".mask.bin", std::move(device.mask));
}

}  // namespace celmill
