// The formats `header` and `c`. They differ only in where the definitions go. Also the C that the editor copies.

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/bytes.h"
#include "celmill/base/embedded.h"
#include "celmill/device/layout.h"
#include "celmill/export/device_code.h"
#include "celmill/export/symbol.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/playback.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

/// C code whose arrays stay as bytes until it is printed, since their text is over five times as long.
/// Borrows the bytes.
class CText {
public:
    /// The code without the contents of its arrays. Only append to it.
    std::string code;

    /// Puts the contents of an array at the end of `code`. Each frame starts a line, after `header_bytes` on their own.
    void add_array(ByteView bytes, std::size_t header_bytes, std::size_t frame_bytes) {
        arrays_.push_back({code.size(), header_bytes, frame_bytes, bytes});
    }

    /// Appends to `out`, and flushes `out` to `sink` whenever it grows long.
    void print(std::string& out, const ByteSink& sink) const;

    static void fields(auto& self, auto& visit) { visit(self.arrays_, self.code); }

private:
    struct Array {
        std::size_t place = 0;
        std::size_t header_bytes = 0;
        std::size_t frame_bytes = 0;
        ByteView bytes;

        static void fields(auto& self, auto& visit) {
            visit(self.place, self.header_bytes, self.frame_bytes, self.bytes);
        }
    };

    std::vector<Array> arrays_;
};

constexpr HexStyle c_bytes{.per_line = 16, .line_start = "    ", .before = "0x", .after = ",", .line_end = "\n"};
constexpr std::size_t bytes_at_once = 1024 * c_bytes.per_line;

void CText::print(std::string& out, const ByteSink& sink) const {
    std::size_t printed = 0;
    for (const auto& [place, header_bytes, frame_bytes, bytes] : arrays_) {
        out.append(code, printed, place - printed);
        printed = place;
        append_hex_lines(out, bytes.substr(0, header_bytes), c_bytes);
        const bool numbers_frames = frame_bytes > c_bytes.per_line && frame_bytes < bytes.size();
        for (std::size_t at = header_bytes; at < bytes.size(); at += frame_bytes) {
            if (numbers_frames) out += fmt::format("    /* {} */\n", at / frame_bytes);
            const ByteView frame = bytes.substr(at, frame_bytes);
            for (std::size_t done = 0; done < frame.size(); done += bytes_at_once) {
                append_hex_lines(out, frame.substr(done, bytes_at_once), c_bytes);
                pass_on_if_long(out, sink);
            }
        }
    }
    out.append(code, printed);
}

/// A sprite's part of the files that all sprites share.
struct HeaderPart {
    std::string include_line;
    CText definitions;  ///< empty unless they go in the .c file

    static void fields(auto& self, auto& visit) { visit(self.include_line, self.definitions); }
};

constexpr HexStyle c_table_bytes{.per_line = 20, .line_start = "    ", .before = "0x", .after = ",", .line_end = "\n"};
constexpr std::string_view open_c_linkage = "#ifdef __cplusplus\nextern \"C\" {\n#endif\n";
constexpr std::string_view close_c_linkage = "#ifdef __cplusplus\n}\n#endif\n";

template <class Item>
std::string c_list(const std::vector<Item>& all, std::size_t per_line = 16) {
    const std::span<const Item> items(all);
    if (items.size() <= per_line) return "{" + join(items, ", ") + "}";
    std::string text = "{\n";
    for (std::size_t at = 0; at < items.size(); at += per_line)
        text += "    " + join(items.subspan(at, std::min(per_line, items.size() - at)), ", ") + ",\n";
    return text + "}";
}

std::string c_structs(const NumberRows& rows) {
    std::vector<std::string> structs;
    for (const std::vector<int>& row : rows) structs.push_back(c_list(row));
    return c_list(structs, 4);
}

std::string c_value(Point point) {
    return fmt::format("{{{}, {}}}", point.x, point.y);
}

std::string c_value(Rect rect) {
    return fmt::format("{{{}, {}, {}, {}}}", rect.x, rect.y, rect.w, rect.h);
}

/// In octal, which ends after three digits, wherever a character could end the literal or start a trigraph.
std::string c_string(std::string_view text) {
    return string_literal(text, "\\{:03o}", U"?");
}

/// A file that holds `start`, and then each of `texts`.
ByteSource printed(std::string start, std::vector<CText> texts) {
    return [start = std::move(start), texts = std::move(texts)](const ByteSink& sink) {
        std::string out = start;
        for (const CText& text : texts) text.print(out, sink);
        sink(out);
    };
}

constexpr std::string_view include_runtime = "#include \"../celmill.h\"\n";
constexpr std::string_view include_progmem =
    "#if defined(__AVR__)\n#include <avr/pgmspace.h>\n#elif defined(ARDUINO)\n#include <Arduino.h>\n#endif\n"
    "#ifndef PROGMEM\n#define PROGMEM\n#endif\n";
constexpr std::string_view include_lvgl = "#if __has_include(\"lvgl.h\")\n#include \"lvgl.h\"\n#endif\n";

/// Where a sprite's definitions go.
enum class CodeForm : std::uint8_t { header, c_file, without_runtime };

class SpriteCode {
public:
    SpriteCode(Job& job, CodeForm form, Exported& exported)
        : job_(job),
          sprite_(job.sprite()),
          info_(layout_info(job.options.device.layout)),
          symbol_(sprite_symbol(sprite_.name, job.options.device.prefix)),
          macro_(upper_case(symbol_)),
          device_(device_with_notes(job, exported.diagnostics)),
          event_names_(event_names(sprite_)),
          defined_apart_(form == CodeForm::c_file),
          has_runtime_(form != CodeForm::without_runtime),
          exported_(exported) {}

    void write() {
        write_comment(info_.call);
        header_.code += fmt::format("#ifndef CELMILL_HAS_{0}_{1}\n#define CELMILL_HAS_{0}_{1}\n\n{2}\n",
                                    upper_case(identifier_part(job_.options.project_name)), macro_, include_runtime);
        write_numbers();
        if (defined_apart_) header_.code.append("\n").append(open_c_linkage);
        // The planes' bytes are quicker to digest than their text.
        const std::uint64_t first_digest = digest(header_.code, digest(device_.data, digest(device_.mask)));
        write_planes();
        const std::size_t after_planes = header_.code.size();
        write_sprite();
        for (const Animation& animation : sprite_.animations) write_animation(animation);
        write_event_names();
        for (const Box& box : sprite_.boxes) define("celmill_box", "box_" + box.name, "") += c_value(box.rect) + ";\n";
        if (has_frame_geometry(sprite_)) write_frame_geometry();
        if (sprite_.font) write_font(*sprite_.font);
        if (sprite_.map) write_map(*sprite_.map);
        if (defined_apart_) header_.code.append("\n").append(close_c_linkage);
        if (info_.lvgl_format != nullptr) write_lvgl_images();
        header_.code += fmt::format(
            "\n/* For a build system that watches only the common header. */\n#ifdef CELMILL_INCLUDE_ALL\n#include "
            "\"../{}.h\"\n#endif\n\n#endif\n",
            job_.options.project_name);

        // The digest makes the common header change with any sprite, so a build system need watch only that.
        const std::string path = fmt::format("{}/{}.h", job_.options.project_name, symbol_);
        std::string include_line = fmt::format("#include \"{}\" /* {:08x} */\n", path,
                                               digest(ByteView(header_.code).substr(after_planes), first_digest) >> 32);
        exported_.parts.push_back({sprite_.name, to_archive(HeaderPart{std::move(include_line), std::move(source_)})});
        exported_.add_long(path, printed({}, {std::move(header_)}));
    }

    /// Only what a display library takes.
    std::string arrays_for(const DriverCall& call) {
        write_comment(call);
        header_.code +=
            fmt::format("#include <stdint.h>\n{}\n", info_.lvgl_format != nullptr ? include_lvgl : include_progmem);
        write_numbers();
        write_planes();
        if (sprite_.frames.count() > 1) {
            for (const Animation& animation : sprite_.animations) write_cycle(animation);
        }
        if (info_.lvgl_format != nullptr) write_lvgl_images();
        return all_bytes(printed({}, {std::move(header_)}));
    }

private:
    /// Defines an `lv_image_dsc_t` for each frame, for a file that has included lvgl.h.
    void write_lvgl_images() {
        const Size size = sprite_.size();
        const bool is_copy = !device_.masked_copy.empty();
        const LvglFormat& format = is_copy ? lvgl_i2 : info_.lvgl_format(device_.palette.colours);
        header_.code += "\n#ifdef LV_IMAGE_HEADER_MAGIC\n";
        header_.code += has_runtime_ ? fmt::format(
                                           "CELMILL_IMPL_BEGIN_NAMED_FIELDS\n"
                                           "static const lv_image_dsc_t {}[] CELMILL_UNUSED = {{\n",
                                           claim("images"))
                                     : fmt::format("const lv_image_dsc_t {}[] = {{\n", claim("images"));
        // Fields go by name, because the reserved ones differ between LVGL's releases. Before 8, g++ can skip none.
        for (int frame = 0; frame < sprite_.frames.count(); ++frame) {
            header_.code += fmt::format(
                "    {{.header = {{.magic = LV_IMAGE_HEADER_MAGIC, .cf = LV_COLOR_FORMAT_{}, .flags = 0, .w = {}, .h = "
                "{}, "
                ".stride = {}}},\n     .data_size = {}, .data = {} + {}}},\n",
                format.name, size.w, size.h, format.stride(size.w), format.image_bytes(size),
                c_name(is_copy ? "lvgl_i2" : "data"),
                (is_copy ? device_.masked_copy : device_.data).size() / sprite_.frames.count() * frame);
        }
        header_.code += has_runtime_ ? "};\nCELMILL_IMPL_END_NAMED_FIELDS\n#endif\n" : "};\n#endif\n";
    }

    std::vector<std::string> describe_call(const DriverCall& call) const {
        const std::string_view pattern = device_.mask.empty() || call.masked.empty() ? call.plain : call.masked;
        const std::string width = macro_ + (width_owner().empty() ? "_WIDTH" : "_W");
        const std::string height = macro_ + (width_owner().empty() ? "_HEIGHT" : "_H");
        const std::string code =
            fmt::format(fmt::runtime(pattern), symbol_, macro_, width + ", " + height, width, height);
        std::vector<std::string> lines;
        for (const std::string_view line : split(code, '\n'))
            lines.push_back(fmt::format("{:17}{}", lines.empty() ? "To draw a frame:" : "", line));
        if (!call.library.empty()) lines.push_back(fmt::format("That is for {}.", call.library));
        return lines;
    }

    void write_comment(const DriverCall& call) {
        std::vector<std::string> lines = describe_conversion(job_, device_);
        append(lines, describe_call(call));
        append(lines, table_calls(sprite_, symbol_, info_, false));
        append(lines, ascii_art(job_));
        for (const std::string& line : lines)
            header_.code += fmt::format("{}*{}{}\n", &line == lines.data() ? "/" : " ", line.empty() ? "" : " ", line);
        header_.code += " */\n";
    }

    void write_avr_limit() {
        if (std::max(device_.data.size(), device_.mask.size()) > INT16_MAX) {
            header_.code += fmt::format(
                "#ifdef __AVR__\n#error \"{} is over the limit of 32767 bytes for an AVR array: use --compress or "
                "--fit, or split it\"\n#endif\n\n",
                symbol_);
        }
    }

    void write_number(std::string_view suffix, std::int64_t value) {
        const std::string name = fmt::format("{}_{}", macro_, suffix);
        claim_name("macro", name);
        std::string line = fmt::format(fmt::runtime(value < 0 ? "#define {} ({})\n" : "#define {} {}\n"), name, value);
        // The user's program may have such a name as an include guard, or for a size of its own.
        const bool is_like_guard = has_runtime_ && name.ends_with("_H");
        if (is_like_guard)
            line = fmt::format("CELMILL_IMPL_CONSTANT({}, {}, {});\n", value > INT16_MAX ? "long" : "int", name, value);
        const bool gives_way = is_like_guard || name.ends_with("_WIDTH") || name.ends_with("_HEIGHT");
        header_.code += gives_way && has_runtime_ ? fmt::format("#ifndef {}\n{}#endif\n", name, line) : line;
    }

    /// What else defines the sprite's `_WIDTH`. Defined first, ours could change the size of that library's screen.
    std::string_view width_owner() const { return other_owner(macro_ + "_WIDTH"); }

    void write_size() {
        if (has_runtime_ || !width_owner().empty()) {
            write_number("W", sprite_.size().w);
            write_number("H", sprite_.size().h);
        }
        if (width_owner().empty()) {
            write_number("WIDTH", sprite_.size().w);
            write_number("HEIGHT", sprite_.size().h);
            return;
        }
        exported_.diagnostics.push_back(
            sprite_.about(note(Rule::format_limit,
                               fmt::format("'{0}' gets no {1}_WIDTH or {1}_HEIGHT, since {2} defines the first",
                                           sprite_.name, macro_, width_owner()),
                               fmt::format("use {0}_W and {0}_H, or give every name a --prefix", macro_))));
    }

    void write_numbers() {
        write_avr_limit();
        write_size();
        write_number("FRAMES", sprite_.frames.count());
        write_number("FRAME_BYTES", static_cast<std::int64_t>(device_.frame_bytes));
        if (device_.indexed) {
            write_number("COLORS", std::ssize(device_.palette.colours));
            write_number("BITS", bits_for_colours(device_.palette.colours.size()));
        }
        if (!device_.mask.empty()) write_number("MASK_BYTES", static_cast<std::int64_t>(device_.mask_bytes));
        if (device_.compressed) write_number("COMPRESSED", 1);
        if (sprite_.pivot) {
            write_number("PIVOT_X", sprite_.pivot->x);
            write_number("PIVOT_Y", sprite_.pivot->y);
        }
        for (int id = 1; id < count_of(event_names_); ++id)
            write_number(upper_case(identifier_part("event_" + event_names_[id])), id);
        for (const auto& [name, value] : map_constants(sprite_)) write_number(upper_case(name), value);
        if (!sprite_.map) return;
        const Size map_size = sprite_.map->size_in_pixels(sprite_.size());
        write_number("MAP_WIDTH", map_size.w);
        write_number("MAP_HEIGHT", map_size.h);
    }

    std::string c_name(std::string_view suffix) const {
        std::string name = identifier_part(symbol_ + "_" + std::string(suffix));
        // An animation "t" of a sprite "size" would otherwise be size_t.
        if (name == symbol_ || name.ends_with("_t") || is_reserved_word(name)) name += "_anim";
        return name;
    }

    std::string claim(std::string_view suffix) {
        std::string name = c_name(suffix);
        claim_name("symbol", name);
        return name;
    }

    void claim_name(std::string_view kind, std::string_view name) {
        exported_.claims.push_back(fmt::format("the C {} {}", kind, name));
        const std::string_view owner = other_owner(name);
        if (owner.empty()) return;
        exported_.diagnostics.push_back(sprite_.about(
            warning(Rule::format_limit,
                    fmt::format("'{}' makes the C name {}, which {} also defines", sprite_.name, name, owner),
                    fmt::format("give every name a --prefix, or rename it; without {}, --allow format-limit", owner))));
    }

    CText& definitions() { return defined_apart_ ? source_ : header_; }

    /// Declares a constant and starts its definition. The caller appends the value.
    std::string& define(std::string_view type, std::string_view suffix, std::string_view brackets,
                        std::string_view comment = {}) {
        const std::string name = claim(suffix);
        // No CELMILL_FLASH here: on the ESP8266 it names another section each time that it is used.
        if (defined_apart_) header_.code += fmt::format("\n{}extern const {} {}{};\n", comment, type, name, brackets);
        const bool is_pixels = type == "uint8_t" && suffix != "mask";
        const std::string_view place =
            is_pixels && info_.lvgl_format != nullptr ? "CELMILL_IMPL_BYTE_FLASH" : "CELMILL_FLASH";
        // 16-bit pixels are read through a cast, which a Cortex-M0+ allows only at an even address.
        const bool is_aligned = is_pixels && (info_.aligned || suffix != "data");
        if (!has_runtime_) {
            const bool is_progmem = type == "uint8_t" && info_.lvgl_format == nullptr;
            return header_.code +=
                   fmt::format("\n{}const {} {}[]{}{} = ", comment, type, name, is_progmem ? " PROGMEM" : "",
                               is_aligned ? " __attribute__((aligned(4)))" : "");
        }
        return definitions().code +=
               fmt::format("\n{}{}const {} {}{} {}{}{} = ", defined_apart_ ? "" : comment,
                           defined_apart_ ? "" : "static ", type, name, brackets, place,
                           defined_apart_ ? "" : " CELMILL_UNUSED", is_aligned ? " CELMILL_ALIGNED" : "");
    }

    void write_plane(std::string_view suffix, ByteView plane, std::size_t bytes_of_a_frame) {
        const std::size_t length = device_.compressed ? plane.size() : bytes_of_a_frame;
        const std::size_t header_bytes =
            device_.compressed || device_.indexed ? 0 : plane.size() - length * sprite_.frames.count();
        define("uint8_t", suffix, defined_apart_ ? fmt::format("[{}]", plane.size()) : "[]") += "{\n";
        definitions().add_array(plane, header_bytes, length);
        definitions().code += "};\n";
    }

    void write_planes() {
        write_plane("data", device_.data, device_.frame_bytes);
        if (!device_.mask.empty()) write_plane("mask", device_.mask, device_.mask_bytes);
        if (!device_.masked_copy.empty())
            write_plane("lvgl_i2", device_.masked_copy, device_.masked_copy.size() / sprite_.frames.count());
    }

    /// An animation for a program that has no player.
    void write_cycle(const Animation& animation) {
        const std::vector<Entry> cycle = animation.cycle();
        const std::vector<int> lengths = durations(cycle, animation.rate);
        const std::string comment = fmt::format("/* {}: the {} in order, and the milliseconds of each. */\n",
                                                describe_timing(animation), plural(count_of(cycle), "frame"));
        define("uint16_t", animation.name + "_frames", "[]", comment) +=
            c_list(Animation{.entries = cycle}.frames()) + ";";
        define(std::ranges::max(lengths) > UINT16_MAX ? "uint32_t" : "uint16_t", animation.name + "_ms", "[]") +=
            c_list(lengths) + ";\n";
    }

    /// Defines an array that only a struct points to, and returns its name.
    std::string write_table(std::string_view type, std::string_view kind, std::ptrdiff_t number,
                            std::string_view list) {
        std::string name = fmt::format("celmill_impl_{}_{}_{}", kind, symbol_, number);
        definitions().code += fmt::format("\nstatic const {} {}[] CELMILL_FLASH = {};", type, name, list);
        return name;
    }

    /// Returns the name of the sprite's `celmill_indexed`.
    std::string write_palette(const IndexedStorage& storage) {
        const std::vector<Rgba>& colours = device_.palette.colours;
        std::vector<std::string> values;
        for (const int turn : {0, 8}) {
            for (const Rgba colour : colours)
                values.push_back(fmt::format("0x{:04x}", std::rotl(to_rgb565(colour), turn)));
        }
        define("uint16_t", "palette", fmt::format("[{}]", values.size()),
               "/* In RGB565, and then the same with their bytes swapped. */\n") += c_list(values, 12) + ";\n";
        const std::string stored =
            storage.stored.empty() ? "NULL" : write_table("uint16_t", "stored", 0, c_list(storage.stored));
        std::string name = "celmill_impl_indexed_" + symbol_;
        definitions().code += fmt::format(
            "\nstatic const celmill_indexed {} CELMILL_FLASH = {{\n    {}, {}, {}, {}_COLORS, {}_BITS, {:d}, {}, "
            "{}}};\n",
            name, c_name("palette"), stored, storage.runs_at, macro_, macro_, device_.palette.has_clear(),
            storage.offset_bytes, storage.run_bits);
        return name;
    }

    void write_sprite() {
        const std::string mask = device_.indexed        ? "(const uint8_t*)&" + write_palette(*device_.indexed)
                                 : device_.mask.empty() ? "NULL"
                                                        : symbol_ + "_mask";
        const std::string_view unpack = device_.indexed      ? "celmill_indexed_shape"
                                        : device_.compressed ? "celmill_unpack"
                                                             : "NULL";
        define("celmill_sprite", "sprite", "") +=
            fmt::format("{{\n    {}_data, {}, {}, {}, {}, {}_FRAMES, {}}};\n", symbol_, mask, unpack, sprite_.size().w,
                        sprite_.size().h, macro_, info_.constant);
    }

    void write_animation(const Animation& animation) {
        const std::ptrdiff_t number = &animation - sprite_.animations.data();
        const std::string frames = write_table("uint16_t", "frames", number, c_list(animation.frames()));
        const std::string holds =
            animation.has_holds() ? write_table("uint16_t", "holds", number, c_list(animation.holds())) : "NULL";
        const Playback playback(animation);
        const celmill_anim& anim = playback.anim();
        define("celmill_anim", animation.name, "", fmt::format("/* {} */\n", describe_timing(animation))) +=
            fmt::format("{{\n    {}, {}, {}, {}, {}, {}, CELMILL_{}}};\n", frames, holds, anim.rate_steps, anim.rate_ms,
                        anim.cycle_steps, anim.count, upper_case(name_of(animation.mode)));
        if (animation.events.empty()) return;
        const EventTable events = event_table(animation, event_names_);
        const std::string steps = write_table("uint32_t", "steps", number, c_list(events.steps));
        const std::string ids = write_table("uint16_t", "ids", number, c_list(events.ids));
        define("celmill_events", animation.name + "_events", "") +=
            fmt::format("{{\n    &{}, {}, {}, {}}};\n", c_name(animation.name), steps, ids, events.ids.size());
    }

    /// Rows of characters, not pointers, so that on AVR the names are in flash too.
    void write_event_names() {
        if (event_names_.empty()) return;
        std::vector<std::string> literals;
        for (const std::string& name : event_names_) literals.push_back(c_string(name));
        const std::size_t row =
            std::ranges::max(event_names_, {}, [](const std::string& name) { return name.size(); }).size() + 1;
        define("char", "event_names", fmt::format("[{}][{}]", literals.size(), row), "/* By id. */\n") +=
            c_list(literals, 6) + ";\n";
    }

    template <class Value>
    std::string track_value(const Track<Value>& track, std::string_view type, std::string_view kind, int number) {
        std::vector<std::string> values;
        for (const Value value : track.values) values.push_back(c_value(value));
        return fmt::format("{{\n    {}, {}}};\n", write_table(type, kind, number, c_list(values, 6)), values.size());
    }

    void write_frame_geometry() {
        if (const Track<Point> pivots = pivot_track(sprite_); !pivots.values.empty()) {
            const std::string value = track_value(pivots, "celmill_point", "pivots", 0);
            define("celmill_pivots", "frame_pivots", "") += value;
        }
        int number = 0;
        for (const Track<Rect>& track : box_tracks_in_code(sprite_)) {
            const std::string value = track_value(track, "celmill_box", "boxes", number++);
            define("celmill_boxes", track.name, "") += value;
        }
    }

    void write_font(const Font& font) {
        const NumberRows rows = glyph_rows(font);
        const std::string runs = write_table("celmill_glyphs", "glyphs", 0, c_structs(rows));
        const std::string widths =
            font.widths.empty() ? "NULL" : write_table("uint8_t", "widths", 0, c_list(font.widths));
        define("celmill_font", "font", "") +=
            fmt::format("{{\n    &{}, {}, {}, {}, {}, {}, {}, {}}};\n", c_name("sprite"), runs, widths, rows.size(),
                        font.space, font.offset.x, font.offset.y, font.line_height);
    }

    void write_properties(const PropertyTable& table) {
        std::string list = "{\n";
        for (const PropertyTable::List& each : table.lists) {
            for (const auto& [name, value] : *each.properties) {
                const auto* const text = std::get_if<std::string>(&value);
                list += fmt::format("    /* {}{} */\n", quoted_for_comment(name),
                                    text != nullptr ? ": " + quoted_for_comment(*text) : "");
                append_hex_lines(list, property_bytes(name, value), c_table_bytes);
            }
            list += "    0,\n";
        }
        const std::string lists = write_table("uint8_t", "lists", 0, list + "}");
        const std::string owners = write_table("celmill_owner", "owners", 0, c_structs(owner_rows(table)));
        define("celmill_property_table", "properties", "") +=
            fmt::format("{{\n    {}, {}, {}}};\n", owners, lists, table.owners.size());
    }

    void write_map(const TileMap& map) {
        std::string cells = "NULL";
        std::string tiles = "NULL";
        if (!map.tiles.empty()) {
            std::string list = "{\n";
            append_hex_lines(list, map_cells(map), c_table_bytes);
            cells = write_table("uint8_t", "cells", 0, list + "}");
            tiles = write_table("celmill_tile", "tiles", 0, c_structs(tile_rows(sprite_)));
        }
        const std::string layers = write_table("celmill_layer", "layers", 0, c_structs(layer_rows(map)));
        std::vector<std::string> played;
        for (const Animation& each : std::span(sprite_.animations).subspan(1))
            played.push_back("&" + c_name(each.name));
        const std::string anims =
            played.empty() ? "NULL" : write_table("celmill_anim* const", "anims", 0, c_list(played, 4));
        define("celmill_map", "map", "") +=
            fmt::format("{{\n    &{}, {}, {}, {}, {}, {}, {}}};\n", c_name("sprite"), cells, tiles, layers, anims,
                        map.layers.size(), map.cell_bytes());
        if (!map.properties.empty()) write_properties(property_table(map));
        if (map.objects.empty()) return;
        define("celmill_object", "objects", fmt::format("[{}]", map.objects.size())) +=
            c_structs(object_rows(map)) + ";\n";
    }

    Job& job_;
    const Sprite& sprite_;
    const LayoutInfo& info_;
    std::string symbol_;
    std::string macro_;
    const DeviceSprite& device_;
    std::vector<std::string> event_names_;
    bool defined_apart_;
    bool has_runtime_;
    Exported& exported_;
    CText header_;
    CText source_;
};

}  // namespace

void write_header(Job& job, Exported& exported) {
    SpriteCode(job, CodeForm::header, exported).write();
}

void write_c(Job& job, Exported& exported) {
    SpriteCode(job, CodeForm::c_file, exported).write();
}

std::string standalone_c(Job& job, const DriverCall& call) {
    const DeviceSprite& device = job.device();
    const bool loses_mask = !device.mask.empty() && call.masked.empty() && device.masked_copy.empty();
    const bool needs_runtime =
        call.plain.starts_with("celmill_") || device.compressed || loses_mask || job.sprite().font || job.sprite().map;
    Exported exported;
    if (!needs_runtime) return SpriteCode(job, CodeForm::without_runtime, exported).arrays_for(call);
    write_header(job, exported);
    std::string text = all_bytes(exported.files[0].source);
    return text.replace(text.find(include_runtime), include_runtime.size(), embedded::celmill_h);
}

void gather_header(std::span<const NamedBytes> parts, std::string_view project_name, Exported& exported) {
    std::string text = fmt::format(
        "/* Every sprite, and the runtime. Made by celmill. Do not edit. */\n#ifndef CELMILL_ALL_{0}\n#define "
        "CELMILL_ALL_{0}\n\n#include \"celmill.h\"\n\n",
        upper_case(identifier_part(project_name)));
    for (const NamedBytes& part : parts) text += from_archive<HeaderPart>(part.bytes).include_line;
    exported.add(fmt::format("{}.h", project_name), text + "\n#endif\n");
    exported.add("celmill.h", Bytes(embedded::celmill_h));
}

void gather_c(std::span<const NamedBytes> parts, std::string_view project_name, Exported& exported) {
    gather_header(parts, project_name, exported);
    std::string text =
        fmt::format("/* The data of every sprite. Made by celmill. Do not edit. */\n#include \"{}.h\"\n", project_name);
    std::vector<CText> sources;
    for (const NamedBytes& part : parts) sources.push_back(from_archive<HeaderPart>(part.bytes).definitions);
    exported.add_long(fmt::format("{}.c", project_name), printed(std::move(text), std::move(sources)));
}

}  // namespace celmill
