#include <fmt/format.h>

#include "celmill/base/embedded.h"
#include "celmill/export/device_code.h"
#include "celmill/export/symbol.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/playback.h"

namespace celmill {
namespace {

std::string_view framebuf_format(Layout layout) {
    if (const std::string_view format = layout_info(layout).framebuf; !format.empty()) return format;
    std::vector<std::string> usable;
    for (const LayoutInfo& other : layouts()) {
        if (!other.framebuf.empty()) usable.emplace_back(other.name);
    }
    fail(Rule::bad_setting, fmt::format("MicroPython's framebuf has no format for the {} layout", name_of(layout)),
         fmt::format("use {} or {}; or --to bin for the bytes alone",
                     join(std::vector(usable.begin(), usable.end() - 1), ", "), usable.back()));
}

std::string tuple(std::span<const int> numbers) {
    return "(" + join(numbers, ", ") + (numbers.size() == 1 ? ",)" : ")");
}

/// Literals that follow each other become one constant, which stays in flash when the module is frozen.
void append_bytes(std::string& text, std::string_view name, ByteView bytes) {
    text += fmt::format("{} = (\n", name);
    append_hex_lines(text, bytes, {24, "    b\"", "\\x", "", "\"\n"});
    text += ")\n";
}

}  // namespace

void write_micropython(Job& job, Exported& exported) {
    const Sprite& sprite = job.sprite();
    const Layout layout = job.options.device.layout;
    const std::string_view format = framebuf_format(layout);
    const DeviceSprite& device = device_with_notes(job, exported.diagnostics);
    const std::string symbol = sprite_symbol(sprite.name, job.options.device.prefix);

    std::vector<std::string> comment = describe_conversion(job, device);
    comment.push_back(fmt::format("To draw a frame: celmill.draw(display, {}, frame, x, y)", symbol));
    for (std::string& line : ascii_art(job)) comment.push_back(std::move(line));
    std::string text;
    for (const std::string& line : comment) text += line.empty() ? "#\n" : "# " + line + "\n";
    text += fmt::format(
        "import framebuf as _framebuf\n\nW = {}\nH = {}\nFRAMES = {}\nFRAME_BYTES = {}\nFORMAT = "
        "_framebuf.{}\nCOMPRESSED = {}\n",
        sprite.size().w, sprite.size().h, sprite.frames.count(), frame_bytes(sprite.size(), layout), format,
        device.compressed ? "True" : "False");
    if (sprite.pivot) text += fmt::format("PIVOT = ({}, {})\n", sprite.pivot->x, sprite.pivot->y);

    const auto claim = [&](std::string name) {
        exported.claims.push_back(fmt::format("the Python name {}.{}", symbol, name));
        return name;
    };
    for (const Box& box : sprite.boxes) {
        text += fmt::format("{} = {}\n", claim(upper_case(identifier_part("box_" + box.name))),
                            tuple(std::array{box.rect.x, box.rect.y, box.rect.w, box.rect.h}));
    }
    text += "\n";
    for (const Animation& animation : sprite.animations) {
        std::string name = identifier_part(animation.name);
        if (name.empty() || is_digit(name[0]) || (is_reserved_word(name) && name != default_animation))
            name = identifier_part("anim_" + animation.name);
        const Playback playback(animation);
        const celmill_anim& anim = playback.anim();
        text += fmt::format("{} = ({}, {}, {}, {}, {}, {})  # {}\n", claim(name), tuple(animation.frames()),
                            animation.has_holds() ? tuple(animation.holds()) : "None", anim.rate_steps, anim.rate_ms,
                            anim.cycle_steps, anim.mode, describe_timing(animation));
    }
    // Room for all of it, so that a clip's text is never copied. A byte takes under 5 characters.
    text.reserve(text.size() + 5 * device.bytes() + 256);
    append_bytes(text += "\n", "DATA", device.data);
    if (device.mask.empty()) {
        text += "MASK = None\n";
    } else {
        text += fmt::format("MASK_BYTES = {}\nMASK_FORMAT = _framebuf.{}\n",
                            frame_bytes(sprite.size(), mask_layout(layout)), framebuf_format(mask_layout(layout)));
        append_bytes(text, "MASK", device.mask);
    }
    exported.add(fmt::format("{}/{}.py", job.options.project_name, symbol), std::move(text));
}

void gather_micropython(std::span<const NamedBytes> /*parts*/, std::string_view /*project_name*/, Exported& exported) {
    exported.add("celmill.py", Bytes(embedded::celmill_py));
}

}  // namespace celmill
