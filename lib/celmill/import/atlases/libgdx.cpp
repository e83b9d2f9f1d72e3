// Reads the .atlas of libGDX and Spine, in the old syntax (xy, size, orig, offset) and the new (bounds, offsets).

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/import/text_formats.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill::readers {
namespace {

/// A line of "key: value, value".
struct GdxField {
    int line = 0;
    std::string_view key;
    std::string_view value;

    /// Throws an `Error` unless it has `count` whole numbers from `low` to `high`.
    std::vector<int> numbers(int count, int low, int high = max_side) const {
        const std::vector<std::string_view> pieces = split(value, ',');
        std::vector<int> values;
        for (const std::string_view piece : pieces) {
            const std::optional<std::int64_t> number = parse_integer(trim(piece));
            if (number && *number >= low && *number <= high) values.push_back(static_cast<int>(*number));
        }
        if (count_of(pieces) == count && count_of(values) == count) return values;
        fail_to_read(Rule::bad_list, fmt::format("line {}: '{}' must be {} within the limit of {} to {}, not '{}'",
                                                 line, key, plural(count, "whole number"), low, high, value));
    }
};

/// A line with no colon, and the fields under it: a page if it follows a blank line or is the first, else a region.
struct GdxBlock {
    int line = 0;
    std::string_view name;
    bool is_page = false;
    std::vector<GdxField> fields;

    const GdxField* find(std::string_view key) const {
        const auto field = std::ranges::find(fields, key, &GdxField::key);
        return field == fields.end() ? nullptr : &*field;
    }
};

std::vector<GdxBlock> gdx_blocks(std::string_view text) {
    std::vector<GdxBlock> blocks;
    bool page_is_next = true;
    int number = 0;
    for (const std::string_view untrimmed : split(text, '\n')) {
        const std::string_view line = trim(untrimmed);
        const std::size_t colon = line.find(':');
        ++number;
        if (line.empty()) {
            page_is_next = true;
        } else if (colon == std::string_view::npos || (page_is_next && !blocks.empty())) {
            blocks.push_back({number, line, std::exchange(page_is_next, false)});
        } else if (!blocks.empty()) {
            blocks.back().fields.push_back({number, trim(line.substr(0, colon)), trim(line.substr(colon + 1))});
        }
    }
    return blocks;
}

struct GdxRegion {
    Region region;
    int index = -1;
    std::vector<Box> boxes;
};

/// What is left of a frame inside borders of left, right, top and bottom.
Rect inside_borders(Size full, std::span<const int> borders) {
    return {borders[0], borders[2], full.w - borders[0] - borders[1], full.h - borders[2] - borders[3]};
}

std::vector<Box> nine_patch_boxes(const GdxBlock& block, Size full) {
    const GdxField* const split_field = block.find("split");
    const GdxField* const pad_field = block.find("pad");
    if (split_field == nullptr && pad_field == nullptr) return {};
    const std::vector<int> splits = split_field != nullptr ? split_field->numbers(4, 0) : std::vector(4, 0);
    std::vector<Box> boxes{{"slice", Rect::at({}, full)}, {"slice.center", inside_borders(full, splits)}};
    if (pad_field != nullptr) {
        std::vector<int> pads = pad_field->numbers(4, -1);
        // A pad of -1 is as wide as that side's split.
        std::ranges::transform(pads, splits, pads.begin(), [](int pad, int own) { return pad < 0 ? own : pad; });
        boxes.push_back({"slice.content", inside_borders(full, pads)});
    }
    return boxes;
}

/// The degrees are anticlockwise.
void set_gdx_rotation(Region& region, const GdxField& field) {
    const int degrees = field.value == "true" ? 90 : field.value == "false" ? 0 : field.numbers(1, 0, 360)[0];
    if (degrees % 90 != 0) {
        fail(Rule::bad_list,
             fmt::format("line {}: '{}' is rotated by {} degrees, and only quarter turns can be undone", field.line,
                         region.name, degrees),
             "export it again without rotation");
    }
    region.turned = degrees == 90 || degrees == 270;
    region.upside_down = degrees == 90 || degrees == 180;
}

class GdxReader {
public:
    explicit GdxReader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    AtlasFile read(std::string_view text) {
        for (const GdxBlock& block : gdx_blocks(text)) {
            if (block.is_page) {
                read_page(block);
            } else {
                by_name_[block.name].push_back(read_region(block));
            }
        }
        if (by_name_.empty())
            fail(Rule::bad_list, "the atlas has no regions", "export it again, or leave it out with --exclude");
        for (auto& [name, frames] : by_name_) {
            if (is_plain_picture(name, frames)) {
                atlas_.regions.push_back(frames[0].region);
            } else {
                add_sprite(name, frames);
            }
        }
        unread_.report(diagnostics_);
        return std::move(atlas_);
    }

private:
    void list_unread(const GdxBlock& block, std::string_view known) {
        for (const GdxField& field : block.fields) unread_.add_unless_known(field.key, known);
    }

    void read_page(const GdxBlock& block) {
        if (block.find("bounds") != nullptr || block.find("xy") != nullptr) {
            fail(Rule::bad_list,
                 fmt::format("line {}: the region '{}' stands where a page's picture is named", block.line, block.name),
                 "a blank line starts a page; remove the one above it");
        }
        const GdxField* const pma = block.find("pma");
        const bool premultiplied = pma != nullptr && pma->value == "true";
        if (atlas_.images.empty()) atlas_.premultiplied = premultiplied;
        if (premultiplied != atlas_.premultiplied) {
            diagnostics_.push_back(warning(
                Rule::partly_read, fmt::format("the page '{}' is read with the 'pma' of the first page", block.name),
                "export all the pages with premultiplied alpha, or none"));
        }
        atlas_.images.emplace_back(block.name);
        if (const GdxField* const scale = block.find("scale")) atlas_.scale = scale_in(scale->value);
        // The last three tell a game how to upload the page.
        list_unread(block, "size pma scale format filter repeat");
    }

    /// Two numbers from the field of the old syntax, or from position `at` in that of the new.
    static std::optional<Point> pair_of(const GdxBlock& block, std::string_view old_key, std::string_view new_key,
                                        int at, int low) {
        const GdxField* const newer = block.find(new_key);
        const GdxField* const field = newer != nullptr ? newer : block.find(old_key);
        if (field == nullptr) return std::nullopt;
        const std::vector<int> values = field->numbers(field == newer ? 4 : 2, low);
        return field == newer ? Point{values[at], values[at + 1]} : Point{values[0], values[1]};
    }

    GdxRegion read_region(const GdxBlock& block) {
        const std::optional<Point> size = pair_of(block, "size", "bounds", 2, 0);
        if (!size) {
            fail_to_read(Rule::bad_list,
                         fmt::format("line {}: the region '{}' has no 'bounds' or 'size'", block.line, block.name));
        }
        const Rect rect = Rect::at(pair_of(block, "xy", "bounds", 0, 0).value_or(Point{}), {size->x, size->y});
        GdxRegion read{Region::untrimmed(std::string(block.name), rect, count_of(atlas_.images) - 1)};
        Region& region = read.region;
        if (const Point full = pair_of(block, "orig", "offsets", 2, -max_side).value_or(Point{});
            full.x > 0 && full.y > 0)
            region.full = {full.x, full.y};
        // The offset, and Spine's origin, count from the bottom left.
        const Point offset = pair_of(block, "offset", "offsets", 0, -max_side).value_or(Point{});
        region.offset = {offset.x, region.full.h - offset.y - rect.h};
        if (const GdxField* const field = block.find("origin")) {
            const std::vector<int> origin = field->numbers(2, -max_side);
            region.pivot = Point{origin[0], std::min(max_side, region.full.h - origin[1])};
        }
        if (const GdxField* const field = block.find("rotate")) set_gdx_rotation(region, *field);
        if (const GdxField* const field = block.find("index")) read.index = field->numbers(1, -1, INT32_MAX)[0];
        read.boxes = nine_patch_boxes(block, region.full);
        if (std::erase_if(read.boxes, [](const Box& box) { return box.rect.empty(); }) > 0)
            unread_.names.insert(fmt::format("borders that fill all of '{}'", block.name));
        list_unread(block, "xy size bounds offset orig offsets origin rotate index split pad");
        return read;
    }

    /// Whether it can be read as a file would be. Not if it might join a series that takes another region's name.
    bool is_plain_picture(std::string_view name, std::span<const GdxRegion> frames) const {
        const std::string_view base = name.substr(0, name.find_last_not_of("0123456789_-./ ") + 1);
        return frames.size() == 1 && frames[0].index < 0 && frames[0].boxes.empty() &&
               (base == name || !by_name_.contains(base));
    }

    void add_sprite(std::string_view name, std::vector<GdxRegion>& frames) {
        // libGDX puts a region with no index last.
        std::ranges::stable_sort(frames, {},
                                 [](const GdxRegion& each) { return std::pair{each.index < 0, each.index}; });
        AtlasSprite& sprite = atlas_.sprites.emplace_back(AtlasSprite{.name = std::string(name)});
        for (const GdxRegion& frame : frames) sprite.frames.push_back(frame.region);
        sprite.metadata.boxes = frames[0].boxes;
        std::vector<FrameGeometry> nine_patches;
        for (const GdxRegion& frame : frames) nine_patches.push_back({.boxes = frame.boxes});
        sprite.metadata.frame_geometry = differences_from(nine_patches[0], nine_patches);
        const auto gap = std::ranges::adjacent_find(frames, [](const GdxRegion& before, const GdxRegion& after) {
            return after.index >= 0 && after.index - before.index > 1;
        });
        if (gap != frames.end())
            diagnostics_.push_back(note(Rule::frame_gap, fmt::format("'{}' has no index {}", name, gap->index + 1)));
    }

    Diagnostics& diagnostics_;
    AtlasFile atlas_{.may_have_timing_file = true};
    std::map<std::string_view, std::vector<GdxRegion>> by_name_;
    UnreadFields unread_;
};

}  // namespace

bool may_be_libgdx_atlas(const TextFile& file) {
    if (file.starts_as_xml()) return false;
    const std::vector<GdxBlock> blocks = gdx_blocks(std::string_view(file.text()).substr(0, 4096));
    if (blocks.empty() || blocks[0].name.find('.') == std::string_view::npos) return false;
    if (blocks[0].find("filter") != nullptr && blocks[0].find("repeat") != nullptr) return true;
    return std::ranges::any_of(blocks, [](const GdxBlock& block) {
        const GdxField* const place = block.find(block.find("size") != nullptr ? "xy" : "bounds");
        return place != nullptr && parse_integer(trim(split(place->value, ',')[0])).has_value();
    });
}

std::optional<AtlasFile> read_libgdx_atlas(const TextFile& file, Diagnostics& diagnostics) {
    return GdxReader(diagnostics).read(file.text());
}

}  // namespace celmill::readers
