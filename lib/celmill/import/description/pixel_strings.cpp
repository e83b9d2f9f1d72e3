// Reads pixel strings: one bare picture, or sprites whose frames have numbers for keys.

#include <map>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/import/description/formats.h"

namespace celmill::description {
namespace {

bool is_picture(const Json& json) {
    return find_member(json, "pixel_string") != nullptr;
}

bool is_sprite(const Json& json) {
    return json.is_object() &&
           std::ranges::any_of(as_object(json, "sprite"), is_picture, &Json::object_t::value_type::second);
}

/// Lit pixels become white, and the rest clear.
Region add_page(const Json& json, std::string_view what, Description& description) {
    const Size size{integer_at(json, "w", 1, limits::image_side), integer_at(json, "h", 1, limits::image_side)};
    const std::string& bits = string_at(json, "pixel_string");
    if (std::ssize(bits) != size.area() || bits.find_first_not_of("01") != std::string::npos) {
        fail(Rule::bad_json,
             fmt::format("{} is {}, so its pixel_string must be {} digits, each 0 or 1; it has {} characters", what,
                         to_text(size), size.area(), bits.size()),
             "correct the string or the size");
    }
    Image image = Image::unfilled(size);
    std::ranges::transform(bits, image.pixels().begin(), [](char bit) { return bit == '1' ? rgb(0xFFFFFF) : Rgba{}; });
    Region region = Region::untrimmed({}, image.bounds());
    region.page = count_of(description.pages);
    description.pages.push_back(Frame::of(std::move(image)));
    return region;
}

void add_sprite(const std::string& name, const Json& json, Description& description, Diagnostics& diagnostics) {
    DescribedSprite sprite{.name = name};
    std::map<std::int64_t, Region> frames;
    if (is_picture(json)) frames[1] = add_page(json, name.empty() ? "the picture" : "'" + name + "'", description);
    const Json::object_t none;
    for (const auto& [key, picture] : is_picture(json) ? none : as_object(json, name)) {
        const std::optional<std::int64_t> number = parse_integer(key);
        const std::string what = fmt::format("frame \"{}\" of '{}'", key, name);
        if (!number || *number < 0 || frames.contains(*number))
            fail(Rule::bad_json, what + " has a key that is no number, or is there twice",
                 "number the frames from \"1\"");
        frames[*number] = add_page(picture, what, description);
    }
    if (frames.empty()) return;
    if (frames.rbegin()->first - frames.begin()->first >= std::ssize(frames)) {
        diagnostics.push_back(warning(Rule::frame_gap, fmt::format("the frame numbers of '{}' have a gap", name),
                                      "add the missing frame, or number them without one"));
    }
    for (auto& [number, region] : frames) sprite.frames.push_back(std::move(region));
    description.sprites.push_back(std::move(sprite));
}

}  // namespace

bool may_be_pixel_strings(const TextFile& file) {
    return file.starts_as_json() && file.mentions("\"pixel_string\"");
}

std::optional<Description> read_pixel_strings(const TextFile& file, Diagnostics& diagnostics) {
    const Json& root = file.json();
    if (!root.is_object()) return std::nullopt;
    Description description{.is_ours = true};
    const Json::object_t& members = as_object(root, "the file");
    const bool keys_are_frames = is_sprite(root) && parse_integer(members.front().first).has_value();
    if (is_picture(root) || keys_are_frames) {
        add_sprite({}, root, description, diagnostics);
    } else if (is_sprite(root) || std::ranges::any_of(members, is_sprite, &Json::object_t::value_type::second)) {
        for (const auto& [name, sprite] : members) add_sprite(name, sprite, description, diagnostics);
    } else {
        return std::nullopt;
    }
    return description;
}

}  // namespace celmill::description
