#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/json.h"
#include "celmill/export/device_code.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

/// The text around one frame's digits is shorter than this.
constexpr std::size_t most_text_around_digits = 80;

/// A sprite's part of pixels.json. It keeps a bit for each pixel, not a digit, because a build holds all the parts.
struct PixelsPart {
    Size size;
    int count = 0;
    ByteView geometry;  ///< empty, or a line for each frame: the members that follow its pixel string
    ByteView bits;

    static void fields(auto& self, auto& visit) { visit(self.size, self.count, self.geometry, self.bits); }
};

std::string geometry_lines(const Sprite& sprite) {
    if (!has_frame_geometry(sprite)) return {};
    std::vector<std::string> lines;
    for (int frame = 0; frame < sprite.frames.count(); ++frame) {
        const FrameGeometry geometry = sprite.geometry_of(frame);
        lines.push_back(geometry.pivot ? R"(, "pivot": )" + to_line(point_json(*geometry.pivot)) : "");
        lines.back() += R"(, "boxes": )" + to_line(boxes_json(geometry.boxes));
    }
    return join(lines, "\n");
}

void append_pixel_string(std::string& text, const PixelsPart& part, int frame, std::string_view geometry) {
    const Bitmap bitmap = unpack_one_bit(part.bits, part.size, frame);
    text += fmt::format(R"({{ "w": {}, "h": {}, "pixel_string": ")", part.size.w, part.size.h);
    const std::size_t start = text.size();
    text.resize(start + bitmap.levels.size());
    std::ranges::transform(bitmap.levels, &text[start],
                           [](std::uint8_t level) { return static_cast<char>('0' + level); });
    text.append("\"").append(geometry).append(" }");
}

}  // namespace

void write_pixels(Job& job, Exported& exported) {
    const Sprite& sprite = job.sprite();
    const DeviceSprite& device = job.one_bit_device();
    note_conversion(sprite, device, DeviceOptions(), exported.diagnostics);
    const std::string geometry = geometry_lines(sprite);
    const PixelsPart part{sprite.size(), sprite.frames.count(), geometry, device.one_bit_data()};
    exported.parts.push_back({sprite.name, to_archive(part)});
    if (part.count > 1) return;
    std::string text;
    append_pixel_string(text, part, 0, geometry);
    exported.add(file_stem(sprite.name) + ".pixels.json", std::move(text += '\n'));
}

// Written as text, because a JSON tree would be a second copy of a clip's tens of megabytes.
void gather_pixels(std::span<const NamedBytes> parts, std::string_view /*project_name*/, Exported& exported) {
    std::size_t room = 0;
    for (const auto& [name, bytes] : parts) {
        const auto part = from_archive<PixelsPart>(bytes);
        room += json_string(name).size() + part.geometry.size() +
                (part.size.area() + most_text_around_digits) * (part.count + 1);
    }
    std::string text = "{";
    text.reserve(room);
    for (const NamedBytes& named : parts) {
        const auto part = from_archive<PixelsPart>(named.bytes);
        text += fmt::format("{}\n  {}: {{", &named == parts.data() ? "" : ",", json_string(named.name));
        const std::vector<std::string_view> geometry = split(part.geometry, '\n');
        for (int frame = 0; frame < part.count; ++frame) {
            text += fmt::format("{}\n    \"{}\": ", frame == 0 ? "" : ",", frame + 1);
            append_pixel_string(text, part, frame, part.geometry.empty() ? "" : geometry[frame]);
        }
        text += "\n  }";
    }
    exported.add("pixels.json", std::move(text += "\n}\n"));
}

}  // namespace celmill
