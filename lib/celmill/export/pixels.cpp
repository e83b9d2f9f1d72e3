#include <fmt/core.h>

#include "celmill/base/json.h"
#include "celmill/device/shade.h"
#include "celmill/export/writers.h"

namespace celmill {

void write_pixels(Job& job, Exported& exported) {
    const Sprite& sprite = job.sprite();
    const InkChoice ink = choose_ink(sprite, job.options.device);
    if (ink.lights_background) exported.diagnostics.push_back(lit_background_note(sprite));
    std::vector<std::string> frames(sprite.frames.count());
    shade_frames(sprite, job.options.device, ink, 1, job.workers, [&](int frame, const Bitmap& bitmap) {
        std::string bits(bitmap.levels.size(), '0');
        std::ranges::transform(bitmap.levels, bits.begin(),
                               [](std::uint8_t level) { return static_cast<char>('0' + level); });
        frames[frame] =
            fmt::format(R"({{ "w": {}, "h": {}, "pixel_string": "{}" }})", bitmap.size.w, bitmap.size.h, bits);
    });
    if (frames.size() == 1) exported.add(file_stem(sprite.name) + ".pixels.json", frames[0] + "\n");

    std::string part = fmt::format("  {}: {{", json_string(sprite.name));
    for (std::size_t i = 0; i < frames.size(); ++i)
        part += fmt::format("{}\n    \"{}\": {}", i == 0 ? "" : ",", i + 1, frames[i]);
    exported.parts.push_back({sprite.name, part + "\n  }"});
}

void gather_pixels(std::span<const NamedBytes> parts, std::string_view /*project_name*/, Exported& exported) {
    std::string text = "{";
    for (const NamedBytes& part : parts) text.append(&part == parts.data() ? "\n" : ",\n").append(part.bytes);
    exported.add("pixels.json", std::move(text += "\n}\n"));
}

}  // namespace celmill
