// Reads fonts that place their own glyphs: AngelCode's BMFont, as text or XML, and Adobe's BDF.

#include <algorithm>
#include <charconv>
#include <map>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/import/text_formats.h"
#include "celmill/sprite/sprite.h"

namespace celmill::readers {
namespace {

constexpr int last_code_point = 0x10FFFF;
constexpr int glyph_side = 1024;  ///< also the limit on offsets, advances and the height of a line

[[noreturn]] void fail_font(const std::string& message) {
    fail(Rule::bad_image, message, "correct it, or export the font again");
}

/// Some other writers of BMFont files use fractions, which are rounded.
int font_number(std::string_view text, const std::string& what, int low, int high) {
    std::optional<std::int64_t> value = parse_integer(text);
    if (!value && text.find(',') == std::string_view::npos) {
        if (const std::vector<double> reals = reals_in(text); reals.size() == 1) value = to_pixels(reals[0]);
    }
    if (!value || *value < low || *value > high)
        fail_font(fmt::format("{} must be a number within the limit of {} to {}, not '{}'", what, low, high, text));
    return static_cast<int>(*value);
}

struct FontGlyph {
    int code = -1;  ///< negative for one that is no character
    int advance = 0;
    Region region;  ///< its offset counts from the pen, at the top of the line
};

/// The code page of a font's character codes. Only codes that mean the same in Unicode are read.
struct CodePage {
    std::string name;  ///< empty for Unicode

    bool agrees_with_unicode(int code) const {
        const std::string folded = fold_case(name);
        const bool is_western = folded == "ansi" || folded.ends_with("1252");
        return name.empty() || code < 0x7F || (is_western && code >= 0xA0);
    }
};

/// A sprite with a frame for each glyph, in the order of their characters. The frames have the pen at one place.
AtlasSprite font_sprite(std::vector<FontGlyph> glyphs, int line_height, const CodePage& code_page,
                        Diagnostics& diagnostics) {
    std::erase_if(glyphs, [](const FontGlyph& glyph) { return glyph.code < 0 || glyph.code >> 11 == 0xD800 >> 11; });
    const auto unknown =
        std::erase_if(glyphs, [&](const FontGlyph& glyph) { return !code_page.agrees_with_unicode(glyph.code); });
    if (unknown > 0) {
        diagnostics.push_back(warning(Rule::partly_read,
                                      fmt::format("celmill does not know the code page {}, so it leaves out {}",
                                                  code_page.name, plural(static_cast<int>(unknown), "glyph")),
                                      "export the font with Unicode's numbers"));
    }
    if (glyphs.empty()) fail_font("the font has no glyph of a known character");
    limits::check_frames("the font", count_of(glyphs));
    std::ranges::stable_sort(glyphs, {}, &FontGlyph::code);

    Font font{.space = divide_up(line_height, 4), .line_height = line_height};
    Point end{1, line_height};
    for (FontGlyph& glyph : glyphs) {
        Region& region = glyph.region;
        if (region.rect.empty()) region = {.page = region.page};
        font.offset = {std::min(font.offset.x, region.offset.x), std::min(font.offset.y, region.offset.y)};
        end = {std::max({end.x, glyph.advance, region.offset.x + region.rect.w}),
               std::max(end.y, region.offset.y + region.rect.h)};
        font.characters += static_cast<char32_t>(glyph.code);
        font.widths.push_back(glyph.advance);
        if (glyph.code == ' ') font.space = glyph.advance;
    }
    AtlasSprite sprite;
    for (FontGlyph& glyph : glyphs) {
        Region& region = sprite.frames.emplace_back(std::move(glyph.region));
        region.offset = {region.offset.x - font.offset.x, region.offset.y - font.offset.y};
        region.full = {end.x - font.offset.x, end.y - font.offset.y};
    }
    sprite.metadata.font = std::make_shared<const Font>(std::move(font));
    return sprite;
}

/// A line of BMFont's text form, or an element of its XML form.
struct BmfontTag {
    std::string_view name;
    std::string place;  ///< for messages
    std::map<std::string_view, std::string_view> values;

    std::string_view text(std::string_view key) const { return values.contains(key) ? values.at(key) : ""; }

    int number(std::string_view key, int low, int high, std::optional<int> if_absent = {}) const {
        if (if_absent && !values.contains(key)) return *if_absent;
        return font_number(trim(text(key)), fmt::format("'{}' of {}", key, place), low, high);
    }
};

/// Parses `name key=value key="some value"`.
BmfontTag bmfont_tag(std::string_view line, int number) {
    const auto take_until = [&](std::string_view stops) {
        const std::string_view taken = line.substr(0, line.find_first_of(stops));
        line.remove_prefix(std::min(taken.size() + 1, line.size()));
        return taken;
    };
    line = trim(line);
    BmfontTag tag{take_until(" \t"), fmt::format("line {}", number)};
    while (!line.empty()) {
        const std::string_view before = trim(take_until("="));
        line = trim(line);
        const bool is_quoted = line.starts_with('"');
        if (is_quoted) line.remove_prefix(1);
        // The last word, since a quote within quotes is not escaped: letter=""".
        tag.values.try_emplace(before.substr(before.find_last_of(" \t") + 1), take_until(is_quoted ? "\"" : " \t"));
    }
    return tag;
}

BmfontTag bmfont_tag(pugi::xml_node node) {
    BmfontTag tag{node.name(), fmt::format("<{}>", node.name())};
    for (const pugi::xml_attribute attribute : node.attributes()) tag.values[attribute.name()] = attribute.value();
    return tag;
}

class BmfontReader {
public:
    void add(const BmfontTag& tag) {
        if (tag.name == "info" && tag.text("unicode") != "1") code_page_.name = tag.text("charset");
        if (tag.name == "common") {
            line_height_ = tag.number("lineHeight", 1, glyph_side);
            is_packed_ = tag.text("packed") == "1";
        }
        if (tag.name == "page") pages_[tag.number("id", 0, UINT8_MAX)] = tag.text("file");
        if (tag.name == "chars") stated_count_ = tag.number("count", 0, last_code_point, 0);
        if (tag.name == "char") add_glyph(tag);
        if (tag.name == "kerning" && tag.text("amount") != "0") has_kerning_ = true;
        if (tag.name == "distanceField")
            fail(Rule::bad_image, "its pages hold distance fields, not glyphs", "export it as a plain bitmap font");
    }

    AtlasFile finish(Diagnostics& diagnostics) {
        if (line_height_ == 0) fail_font("the font has no 'common' with its lineHeight");
        AtlasFile description;
        std::map<int, int> indexes;
        for (const auto& [id, file] : pages_) {
            indexes[id] = count_of(description.images);
            description.images.push_back(file);
        }
        for (FontGlyph& glyph : glyphs_) {
            if (!indexes.contains(glyph.region.page))
                fail_font(fmt::format("{} is on page {}, which is not listed", glyph.region.name, glyph.region.page));
            glyph.region.page = indexes[glyph.region.page];
        }
        // Some writers count one too many.
        if (stated_count_ > count_of(glyphs_) + 1) {
            diagnostics.push_back(warning(
                Rule::partly_read, fmt::format("it states {} characters, but lists {}", stated_count_, glyphs_.size()),
                "export it again if it was cut short, or else correct 'chars count'"));
        }
        if (has_kerning_) UnreadFields{{"kerning"}}.report(diagnostics);
        description.sprites.push_back(font_sprite(std::move(glyphs_), line_height_, code_page_, diagnostics));
        return description;
    }

private:
    void add_glyph(const BmfontTag& tag) {
        limits::check_frames("the font", count_of(glyphs_) + 1);
        const int code = tag.number("id", -1, last_code_point);
        const Region region{.name = fmt::format("char {}", code),
                            .page = tag.number("page", 0, UINT8_MAX, 0),
                            .rect = {tag.number("x", 0, max_side), tag.number("y", 0, max_side),
                                     tag.number("width", 0, glyph_side), tag.number("height", 0, glyph_side)},
                            .offset = {tag.number("xoffset", -glyph_side, glyph_side, 0),
                                       tag.number("yoffset", -glyph_side, glyph_side, 0)}};
        if (is_packed_ && tag.number("chnl", 0, 15, 15) % 15 != 0) {
            fail(Rule::bad_image, "its glyphs are packed into separate colour channels, which celmill does not read",
                 "export it again without 'Pack chars in multiple channels'");
        }
        glyphs_.push_back({code, tag.number("xadvance", 0, glyph_side), region});
    }

    std::vector<FontGlyph> glyphs_;
    std::map<int, std::string> pages_;
    CodePage code_page_;
    int line_height_ = 0;
    int stated_count_ = 0;
    bool is_packed_ = false;
    bool has_kerning_ = false;
};

class BdfReader {
public:
    explicit BdfReader(std::string_view text) : rest_(text) {}

    AtlasFile read(Diagnostics& diagnostics) {
        for (next_line(); words_[0] != "ENDFONT"; next_line()) {
            const std::string_view key = words_[0];
            if (key == "SIZE" && words_.size() > 4 && words_[4] != "1")
                fail(Rule::bad_image, "its glyphs have more than one bit a pixel", "export it as a 1-bit font");
            if (key == "FONTBOUNDINGBOX") font_box_ = box();
            if (key == "FONT_ASCENT") ascent_ = number(1);
            if (key == "FONT_DESCENT") descent_ = number(1);
            if (key.starts_with("CHARSET_") && words_.size() > 1) charset_[key] = trim(words_[1], "\"");
            if (key == "DWIDTH") usual_advance_ = number(1, 0);
            if (key == "STARTCHAR") read_glyph();
        }
        const int line_height = ascent() + descent_.value_or(-font_box_.y);
        if (line_height < 1) fail_font("neither FONT_ASCENT nor FONTBOUNDINGBOX gives the font a height");
        description_.sprites.push_back(font_sprite(std::move(glyphs_), line_height, code_page(), diagnostics));
        return std::move(description_);
    }

private:
    /// Skips blank lines.
    void next_line() {
        for (words_.clear(); words_.empty(); ++line_) {
            if (rest_.empty()) fail_font("the file is cut short: it has no ENDFONT");
            const std::string_view line = rest_.substr(0, rest_.find('\n'));
            rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
            words_ = words(line);
        }
    }

    int number(std::size_t index, int low = -glyph_side, int high = glyph_side) const {
        return font_number(index < words_.size() ? words_[index] : "",
                           fmt::format("value {} of {} on line {}", index, words_[0], line_), low, high);
    }

    /// Its y is that of its bottom, counted upwards from the baseline.
    Rect box() const { return {number(3), number(4), number(1, 0), number(2, 0)}; }

    int ascent() const { return ascent_.value_or(font_box_.bottom()); }

    CodePage code_page() {
        const std::string name = fmt::format("{}-{}", charset_["CHARSET_REGISTRY"], charset_["CHARSET_ENCODING"]);
        const std::string folded = fold_case(name);
        const bool is_unicode = folded.starts_with('-') || folded.starts_with("iso10646") ||
                                folded.starts_with("unicode") || folded == "iso8859-1";
        return {is_unicode ? "" : name};
    }

    void read_glyph() {
        limits::check_frames("the font", count_of(glyphs_) + 1);
        std::optional<int> code;
        std::optional<int> advance = usual_advance_;
        std::optional<Rect> bounds;
        for (next_line(); words_[0] != "BITMAP" && words_[0] != "ENDCHAR"; next_line()) {
            if (words_[0] == "ENCODING") code = number(1, -1, last_code_point);
            if (words_[0] == "DWIDTH") advance = number(1, 0);
            if (words_[0] == "BBX") bounds = box();
        }
        if (!code || !advance || !bounds)
            fail_font(fmt::format("the glyph before line {} lacks its ENCODING, DWIDTH or BBX", line_));
        const Region region{.page = count_of(description_.pages),
                            .rect = Rect::at({}, bounds->size()),
                            .offset = {bounds->x, ascent() - bounds->bottom()}};
        // With a clear margin, so that no page is empty, or opaque and so taken to have paper.
        Image page({bounds->w + 1, std::max(bounds->h, 1)});
        for (int y = 0; y < bounds->h && bounds->w > 0; ++y) read_row(page.row(y).first(bounds->w));
        description_.pages.push_back(Frame::of(std::move(page)));
        glyphs_.push_back({*code, *advance, region});
    }

    void read_row(std::span<Rgba> row) {
        next_line();
        const std::string_view digits = words_[0];
        if (digits.size() * 4 < row.size() || digits.find_first_not_of("0123456789ABCDEFabcdef") != std::string::npos)
            fail_font(fmt::format("line {} must be a row of {} in hexadecimal", line_, plural(count_of(row), "pixel")));
        for (std::size_t x = 0; x < row.size(); ++x) {
            unsigned digit = 0;
            std::from_chars(&digits[x / 4], &digits[x / 4] + 1, digit, 16);
            if ((digit >> (3 - x % 4) & 1) != 0) row[x] = rgb(0xFFFFFF);
        }
    }

    std::string_view rest_;
    int line_ = 0;
    std::vector<std::string_view> words_;
    Rect font_box_;
    std::optional<int> ascent_;
    std::optional<int> descent_;
    std::optional<int> usual_advance_;
    std::map<std::string_view, std::string_view> charset_;
    std::vector<FontGlyph> glyphs_;
    AtlasFile description_;
};

bool is_binary_bmfont(const TextFile& file) {
    return file.bytes().starts_with("BMF") && file.bytes().size() > 3 && file.bytes()[3] < '\t';
}

}  // namespace

bool may_be_bmfont(const TextFile& file) {
    if (file.starts_as_xml()) return file.mentions("<font") && file.mentions("<common") && file.mentions("lineHeight");
    return is_binary_bmfont(file) || (!file.starts_as_json() && file.mentions("common lineHeight="));
}

std::optional<AtlasFile> read_bmfont(const TextFile& file, Diagnostics& diagnostics) {
    if (is_binary_bmfont(file)) {
        fail(Rule::bad_image, "it is a BMFont file in the binary form, which celmill does not read",
             "export it again with the font descriptor as text or XML, or leave it out with --exclude");
    }
    BmfontReader reader;
    if (file.starts_as_xml()) {
        const pugi::xml_document document = parse_xml(file);
        if (!document.child("font")) return std::nullopt;
        for (const pugi::xml_node node : document.child("font").children()) {
            reader.add(bmfont_tag(node));
            for (const pugi::xml_node inner : node.children()) reader.add(bmfont_tag(inner));
        }
    } else {
        int number = 0;
        for (const std::string_view line : split(file.text(), '\n')) reader.add(bmfont_tag(line, ++number));
    }
    return reader.finish(diagnostics);
}

bool may_be_bdf(const TextFile& file) {
    const std::string_view text = trim(file.text());
    return text.starts_with("STARTFONT") || (text.starts_with("COMMENT") && file.mentions("\nSTARTFONT"));
}

std::optional<AtlasFile> read_bdf(const TextFile& file, Diagnostics& diagnostics) {
    return BdfReader(file.text()).read(diagnostics);
}

}  // namespace celmill::readers
