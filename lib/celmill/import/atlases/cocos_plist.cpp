// Reads the sprite sheets of Cocos2d, formats 0 to 3, as XML property lists.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/import/text_formats.h"

namespace celmill::readers {
namespace {

/// In a <dict>, each <key> is followed by its value.
pugi::xml_node plist_value(pugi::xml_node dict, std::string_view key) {
    for (const pugi::xml_node each : dict.children("key")) {
        if (each.child_value() == key) return each.next_sibling();
    }
    return {};
}

bool plist_flag(pugi::xml_node dict, std::string_view key) {
    const pugi::xml_node value = plist_value(dict, key);
    return std::string_view(value.name()) == "true" || value.text().as_bool();
}

class PlistFrame {
public:
    explicit PlistFrame(pugi::xml_node key) : name_(normal_name(key.child_value())), dict_(key.next_sibling()) {}

    bool has(std::string_view key) const { return !plist_value(dict_, key).empty(); }

    Region region() const {
        Region region = has("textureRect") ? in_format_3() : has("frame") ? in_format_2() : in_format_0();
        if (has("anchor")) {
            const std::vector<double> anchor = numbers("anchor", 2);
            region.pivot = Point{to_pixels(anchor[0] * region.full.w), to_pixels((1 - anchor[1]) * region.full.h)};
        }
        set_triangles(region, reals_in(plist_value(dict_, "verticesUV").child_value()),
                      reals_in(plist_value(dict_, "triangles").child_value()));
        return region;
    }

private:
    [[noreturn]] void fail_field(std::string_view fault) const {
        fail_to_read(Rule::bad_xml, fmt::format("frame '{}' {}", name_, fault));
    }

    std::vector<double> numbers(std::string_view key, int count) const {
        std::vector<double> values = reals_in(plist_value(dict_, key).child_value());
        if (count_of(values) != count)
            fail_field(fmt::format("needs {} in '{}', within the limit of {}", plural(count, "number"), key, max_side));
        return values;
    }

    double number(std::string_view key) const { return numbers(key, 1)[0]; }

    /// `shift` goes from the middle of the frame to the middle of what was kept, with y upwards.
    Region placed(const std::vector<double>& rect, const std::vector<double>& full, const std::vector<double>& shift,
                  bool turned) const {
        if (std::ranges::min(rect) < 0 || std::ranges::min(full) < 0) fail_field("has a negative place or size");
        return {.name = name_,
                .rect = {to_pixels(rect[0]), to_pixels(rect[1]), to_pixels(rect[2]), to_pixels(rect[3])},
                .turned = turned,
                .full = {to_pixels(full[0]), to_pixels(full[1])},
                .offset = {to_pixels(std::floor((full[0] - rect[2]) / 2 + shift[0])),
                           to_pixels(std::floor((full[1] - rect[3]) / 2 - shift[1]))}};
    }

    Region in_format_0() const {
        return placed({number("x"), number("y"), number("width"), number("height")},
                      {std::abs(number("originalWidth")), std::abs(number("originalHeight"))},
                      {number("offsetX"), number("offsetY")}, false);
    }

    /// Format 1 is the same, with nothing rotated.
    Region in_format_2() const {
        Region region =
            placed(numbers("frame", 4), numbers("sourceSize", 2), numbers("offset", 2), plist_flag(dict_, "rotated"));
        // Packers round the offset to whole pixels, which loses the half that an odd border has.
        if (has("sourceColorRect")) {
            const std::vector<double> place = numbers("sourceColorRect", 4);
            const Point exact{to_pixels(place[0]), to_pixels(place[1])};
            if (std::abs(exact.x - region.offset.x) <= 1 && std::abs(exact.y - region.offset.y) <= 1)
                region.offset = exact;
        }
        return region;
    }

    Region in_format_3() const {
        const std::vector<double> place = numbers("textureRect", 4);
        const std::vector<double> size = numbers("spriteSize", 2);
        return placed({place[0], place[1], size[0], size[1]}, numbers("spriteSourceSize", 2),
                      numbers("spriteOffset", 2), plist_flag(dict_, "textureRotated"));
    }

    std::string name_;
    pugi::xml_node dict_;
};

}  // namespace

bool may_be_cocos_plist(const TextFile& file) {
    return file.starts_as_xml() && file.mentions("<plist") && file.mentions("<key>frames</key>") &&
           (file.mentions("<key>sourceSize<") || file.mentions("<key>spriteSourceSize<") ||
            file.mentions("<key>originalWidth<"));
}

std::optional<AtlasFile> read_cocos_plist(const TextFile& file, Diagnostics& /*diagnostics*/) {
    const pugi::xml_document document = parse_xml(file);
    const pugi::xml_node root = document.child("plist").child("dict");
    const pugi::xml_node metadata = plist_value(root, "metadata");
    AtlasFile atlas{.images = {plist_value(metadata, "textureFileName").child_value()},
                    .premultiplied = plist_flag(metadata, "premultiplyAlpha")};
    for (const pugi::xml_node key : plist_value(root, "frames").children("key")) {
        const PlistFrame frame(key);
        Region region = frame.region();
        atlas.regions.push_back(region);
        for (const pugi::xml_node alias : plist_value(key.next_sibling(), "aliases").children("string")) {
            region.name = normal_name(alias.child_value());
            atlas.regions.push_back(region);
        }
    }
    if (atlas.regions.empty()) return std::nullopt;
    return atlas;
}

}  // namespace celmill::readers
