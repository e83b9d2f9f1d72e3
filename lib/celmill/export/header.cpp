// The formats `header` and `c`. They differ only in where the definitions go.

#include <fmt/core.h>

#include "celmill/base/embedded.h"
#include "celmill/base/system.h"
#include "celmill/export/device_code.h"
#include "celmill/export/symbol.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/playback.h"

namespace celmill {
namespace {

constexpr std::string_view open_c_linkage = "#ifdef __cplusplus\nextern \"C\" {\n#endif\n";
constexpr std::string_view close_c_linkage = "#ifdef __cplusplus\n}\n#endif\n";

/// How to draw a frame, for each layout. {0} is the symbol and {1} the same in capitals.
constexpr auto driver_calls = std::to_array<std::string_view>({
    "celmill_draw(&screen, &{0}_sprite, frame, x, y, 0);",
    "display.drawBitmap(x, y, {0}_data + frame * {1}_FRAME_BYTES, {1}_W, {1}_H, 1);  (Adafruit GFX)",
    "u8g2_DrawXBMP(&u8g2, x, y, {1}_W, {1}_H, {0}_data + frame * {1}_FRAME_BYTES);",
    "Sprites::drawSelfMasked(x, y, {0}_data, frame);  or, with --mask, Sprites::drawExternalMask",
    "lv_image_set_src(image, &{0}_images[frame]);  (include lvgl.h first)",
    "write {0}_data + frame * {1}_FRAME_BYTES to a window of an SSD1322; the left pixel is the high nibble",
    "write {0}_data + frame * {1}_FRAME_BYTES to a window of an SSD1327; the left pixel is the low nibble",
    "tft.drawRGBBitmap(x, y, (const uint16_t *)({0}_data + frame * {1}_FRAME_BYTES), {1}_W, {1}_H);",
    "write {0}_data + frame * {1}_FRAME_BYTES, as it is, to a window of an ST7789 or ILI9341",
});
static_assert(driver_calls.size() == choice_names(Layout{}).size());

std::string number_list(std::span<const int> numbers) {
    constexpr std::size_t per_line = 16;
    if (numbers.size() <= per_line) return "{" + join(numbers, ", ") + "}";
    std::string text = "{\n";
    for (std::size_t at = 0; at < numbers.size(); at += per_line)
        text += "    " + join(numbers.subspan(at, std::min(per_line, numbers.size() - at)), ", ") + ",\n";
    return text + "}";
}

class SpriteCode {
public:
    SpriteCode(Job& job, bool defined_apart, Exported& exported)
        : job_(job),
          sprite_(job.sprite()),
          layout_(job.options.device.layout),
          symbol_(sprite_symbol(sprite_.name, job.options.device.prefix)),
          macro_(upper_case(symbol_)),
          device_(convert_for_code(job, exported.diagnostics)),
          defined_apart_(defined_apart),
          exported_(exported) {}

    void write() {
        write_preamble();
        write_macros();
        if (defined_apart_) header_.append("\n").append(open_c_linkage);
        // The planes' bytes are quicker to digest than their text.
        const std::uint64_t first_digest = digest(header_, digest(device_.data, digest(device_.mask)));
        write_plane("data", device_.data, layout_, layout_ == Layout::arduboy ? 2 : 0);
        if (!device_.mask.empty()) write_plane("mask", device_.mask, mask_layout(layout_), 0);
        const std::size_t after_planes = header_.size();
        define("celmill_sprite", "sprite", "") +=
            fmt::format("{{\n    {0}_data, {2}, {3}, {1}_W, {1}_H, {1}_FRAMES, CELMILL_LAYOUT_{4}}};\n", symbol_,
                        macro_, device_.mask.empty() ? "NULL" : symbol_ + "_mask",
                        device_.compressed ? "celmill_unpack" : "NULL", upper_case(identifier_part(name_of(layout_))));
        for (const Animation& animation : sprite_.animations) write_animation(animation);
        for (const Box& box : sprite_.boxes) {
            define("celmill_box", "box_" + box.name, "") +=
                fmt::format("{{{}, {}, {}, {}}};\n", box.rect.x, box.rect.y, box.rect.w, box.rect.h);
        }
        if (defined_apart_) header_.append("\n").append(close_c_linkage);
        if (layout_ == Layout::lvgl) write_lvgl_images();
        header_ += fmt::format(
            "\n/* For a build system that watches only the common header. */\n#ifdef CELMILL_INCLUDE_ALL\n#include "
            "\"../{}.h\"\n#endif\n\n#endif\n",
            job_.options.project_name);

        // The digest makes the common header change with any sprite, so a build system need watch only that.
        const std::string path = fmt::format("{}/{}.h", job_.options.project_name, symbol_);
        exported_.parts.push_back(
            {sprite_.name, fmt::format("#include \"{}\" /* {:08x} */\n", path,
                                       digest(ByteView(header_).substr(after_planes), first_digest) >> 32) +
                               source_});
        exported_.add(path, std::move(header_));
    }

private:
    void write_preamble() {
        std::vector<std::string> lines = describe_conversion(job_, device_);
        lines.push_back("To draw a frame: " +
                        fmt::format(fmt::runtime(driver_calls[static_cast<std::size_t>(layout_)]), symbol_, macro_));
        for (std::string& line : ascii_art(job_)) lines.push_back(std::move(line));
        for (const std::string& line : lines)
            header_.append(&line == lines.data() ? "/*" : " *")
                .append(line.empty() ? "" : " ")
                .append(line)
                .append("\n");
        header_ += fmt::format(
            " */\n#ifndef CELMILL_HAS_{0}_{1}\n#define CELMILL_HAS_{0}_{1}\n\n#include \"../celmill.h\"\n\n",
            upper_case(identifier_part(job_.options.project_name)), macro_);
        if (std::max(device_.data.size(), device_.mask.size()) > INT16_MAX) {
            header_ += fmt::format(
                "#ifdef __AVR__\n#error \"{} is over the limit of 32767 bytes for an AVR array: use --compress or "
                "--fit, or split it\"\n#endif\n\n",
                symbol_);
        }
    }

    void write_macros() {
        const auto macro = [&](std::string_view suffix, std::int64_t value) {
            header_ += fmt::format(fmt::runtime(value < 0 ? "#define {}_{} ({})\n" : "#define {}_{} {}\n"), macro_,
                                   suffix, value);
            exported_.claims.push_back(fmt::format("the C macro {}_{}", macro_, suffix));
        };
        macro("W", sprite_.size().w);
        macro("H", sprite_.size().h);
        macro("FRAMES", sprite_.frames.count());
        macro("FRAME_BYTES", static_cast<std::int64_t>(frame_bytes(sprite_.size(), layout_)));
        if (!device_.mask.empty())
            macro("MASK_BYTES", static_cast<std::int64_t>(frame_bytes(sprite_.size(), mask_layout(layout_))));
        if (device_.compressed) macro("COMPRESSED", 1);
        if (sprite_.pivot) {
            macro("PIVOT_X", sprite_.pivot->x);
            macro("PIVOT_Y", sprite_.pivot->y);
        }
    }

    std::string claim(std::string_view suffix) {
        std::string name = identifier_part(symbol_ + "_" + std::string(suffix));
        // An animation "t" of a sprite "size" would otherwise be size_t.
        if (name == symbol_ || name.ends_with("_t") || is_reserved_word(name)) name += "_anim";
        exported_.claims.push_back("the C symbol " + name);
        return name;
    }

    std::string& definitions() { return defined_apart_ ? source_ : header_; }

    /// Declares a constant and starts its definition. The caller appends the value.
    std::string& define(std::string_view type, std::string_view suffix, std::string_view brackets,
                        std::string_view comment = {}) {
        const std::string name = claim(suffix);
        if (defined_apart_)
            header_ += fmt::format("\n{}extern const {} {}{} CELMILL_FLASH;\n", comment, type, name, brackets);
        // 16-bit pixels are read through a cast, which a Cortex-M0+ allows only at an even address.
        const bool is_aligned = layout_ == Layout::rgb565 && suffix == "data";
        return definitions() +=
               fmt::format("\n{}{}const {} {}{} CELMILL_FLASH{}{} = ", defined_apart_ ? "" : comment,
                           defined_apart_ ? "" : "static ", type, name, brackets,
                           defined_apart_ ? "" : " CELMILL_UNUSED", is_aligned ? " CELMILL_ALIGNED" : "");
    }

    void write_plane(std::string_view suffix, ByteView plane, Layout layout, std::size_t header_bytes) {
        constexpr std::size_t per_line = 16;
        std::string& text = define("uint8_t", suffix, defined_apart_ ? fmt::format("[{}]", plane.size()) : "[]") +=
            "{\n";
        text.reserve(text.size() + plane.size() * 6 + static_cast<std::size_t>(sprite_.frames.count()) * 16 + 4096);
        advise_large(text.data(), text.capacity());
        const auto write_lines = [&](ByteView bytes) {
            append_hex_lines(text, bytes, {per_line, "    ", "0x", ",", "\n"});
        };
        write_lines(plane.substr(0, header_bytes));
        const std::size_t length = device_.compressed ? plane.size() : frame_bytes(sprite_.size(), layout);
        for (std::size_t at = header_bytes; at < plane.size(); at += length) {
            if (length > per_line && length < plane.size()) text += fmt::format("    /* {} */\n", at / length);
            write_lines(plane.substr(at, length));
        }
        text += "};\n";
    }

    void write_animation(const Animation& animation) {
        const auto table = [&](std::string_view kind, std::span<const int> numbers) {
            const std::string name =
                fmt::format("celmill_impl_{}_{}_{}", kind, symbol_, &animation - sprite_.animations.data());
            definitions() +=
                fmt::format("\nstatic const uint16_t {}[] CELMILL_FLASH = {};", name, number_list(numbers));
            return name;
        };
        const std::string frames = table("frames", animation.frames());
        const std::string holds = animation.has_holds() ? table("holds", animation.holds()) : "NULL";
        const Playback playback(animation);
        const celmill_anim& anim = playback.anim();
        define("celmill_anim", animation.name, "", fmt::format("/* {} */\n", describe_timing(animation))) +=
            fmt::format("{{\n    {}, {}, {}, {}, {}, {}, CELMILL_{}}};\n", frames, holds, anim.rate_steps, anim.rate_ms,
                        anim.cycle_steps, anim.count, upper_case(name_of(animation.mode)));
    }

    /// By name, because the reserved fields differ between LVGL's releases.
    void write_lvgl_images() {
        header_ += fmt::format("\n#ifdef LV_IMAGE_HEADER_MAGIC\nstatic const lv_image_dsc_t {}[] CELMILL_UNUSED = {{\n",
                               claim("images"));
        for (int frame = 0; frame < sprite_.frames.count(); ++frame) {
            header_ += fmt::format(
                "    {{.header = {{.magic = LV_IMAGE_HEADER_MAGIC, .cf = LV_COLOR_FORMAT_I1, .w = {1}_W, .h = {1}_H, "
                ".stride = {2}}},\n"
                "     .data_size = {1}_FRAME_BYTES, .data = {0}_data + {3} * {1}_FRAME_BYTES}},\n",
                symbol_, macro_, divide_up(sprite_.size().w, 8), frame);
        }
        header_ += "};\n#endif\n";
    }

    Job& job_;
    const Sprite& sprite_;
    Layout layout_;
    std::string symbol_;
    std::string macro_;
    DeviceSprite device_;
    bool defined_apart_;
    Exported& exported_;
    std::string header_;
    std::string source_;
};

/// A part is the sprite's #include line, and then its definitions if they are apart.
std::size_t include_length(const NamedBytes& part) {
    return part.bytes.find('\n') + 1;
}

}  // namespace

void write_header(Job& job, Exported& exported) {
    SpriteCode(job, false, exported).write();
}

void write_c(Job& job, Exported& exported) {
    SpriteCode(job, true, exported).write();
}

void gather_header(std::span<const NamedBytes> parts, std::string_view project_name, Exported& exported) {
    std::string text = fmt::format(
        "/* Every sprite, and the runtime. Made by celmill. Do not edit. */\n#ifndef CELMILL_ALL_{0}\n#define "
        "CELMILL_ALL_{0}\n\n#include \"celmill.h\"\n\n",
        upper_case(identifier_part(project_name)));
    for (const NamedBytes& part : parts) text.append(part.bytes, 0, include_length(part));
    exported.add(fmt::format("{}.h", project_name), text + "\n#endif\n");
    exported.add("celmill.h", Bytes(embedded::celmill_h));
}

void gather_c(std::span<const NamedBytes> parts, std::string_view project_name, Exported& exported) {
    gather_header(parts, project_name, exported);
    std::string text =
        fmt::format("/* The data of every sprite. Made by celmill. Do not edit. */\n#include \"{}.h\"\n", project_name);
    for (const NamedBytes& part : parts) text.append(part.bytes, include_length(part));
    exported.add(fmt::format("{}.c", project_name), std::move(text));
}

}  // namespace celmill
