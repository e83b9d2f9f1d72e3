#include "celmill/sprite/sprite.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include <fmt/format.h>

namespace celmill {

std::string to_text(Rect rect) {
    return fmt::format("{},{} {}", rect.x, rect.y, to_text(rect.size()));
}

std::string to_text(Gap gap) {
    return gap.x == gap.y ? std::to_string(gap.x) : fmt::format("{},{}", gap.x, gap.y);
}

std::string to_text(const Grid& grid) {
    std::string text = to_text(grid.cell);
    if (grid.margin != 0) text += fmt::format(", margin {}", to_text(grid.margin));
    if (grid.spacing != 0) text += fmt::format(", spacing {}", to_text(grid.spacing));
    return text;
}

FrameGeometry Sprite::geometry_of(int frame) const {
    FrameGeometry geometry{pivot, boxes};
    if (frame_geometry.empty()) return geometry;
    const FrameGeometry& own = frame_geometry[frame];
    if (own.pivot) geometry.pivot = own.pivot;
    if (own.boxes.empty()) return geometry;
    std::map<std::string_view, Rect> unplaced;
    for (const Box& box : own.boxes) unplaced[box.name] = box.rect;
    geometry.boxes.clear();
    const auto place_own = [&](const std::string& box_name) {
        const auto found = unplaced.extract(box_name);
        if (found && !found.mapped().empty()) geometry.boxes.push_back({box_name, found.mapped()});
        return !found.empty();
    };
    for (const Box& box : boxes) {
        if (!place_own(box.name)) geometry.boxes.push_back(box);
    }
    for (const Box& box : own.boxes) place_own(box.name);
    return geometry;
}

std::vector<std::string> Sprite::files() const {
    std::vector<std::string> files;
    std::unordered_set<std::string_view> seen;
    const auto add = [&](const std::string& file) {
        if (seen.insert(file).second) files.push_back(file);
    };
    for (const FrameOrigin& frame : origin.frames) add(frame.file);
    for (const std::string& file : origin.others) add(file);
    return files;
}

Diagnostic Sprite::about(Diagnostic diagnostic, std::optional<int> frame) const {
    diagnostic.sprite = name;
    diagnostic.frame = frame;
    if (diagnostic.file.empty())
        diagnostic.file = frame && *frame < count_of(origin.frames) ? origin.frames[*frame].file : origin.file;
    return diagnostic;
}

std::vector<std::vector<int>> rows_of(const Sprite& sprite) {
    const Origin& origin = sprite.origin;
    const int count = sprite.frames.count();
    std::vector<std::vector<int>> rows;
    for (int first = 0; first < count; first += count_of(rows.back())) {
        const int length = rows.size() < origin.row_lengths.size() ? origin.row_lengths[rows.size()]
                           : origin.columns > 0                    ? origin.columns
                                                                   : count;
        rows.push_back(frame_range(first, std::min(first + length, count) - 1));
    }
    return rows;
}

std::vector<int> unplayed_frames(const Sprite& sprite) {
    std::vector<bool> played(sprite.frames.count());
    for (const Animation& animation : sprite.animations) {
        for (const Entry entry : animation.entries) played[entry.frame] = true;
    }
    std::vector<int> frames = frame_range(0, count_of(played) - 1);
    std::erase_if(frames, [&](int frame) { return played[frame]; });
    return frames;
}

std::string full_name(const Sprite& sprite, const Animation& animation, char separator) {
    return animation.name == default_animation ? sprite.name : sprite.name + separator + animation.name;
}

std::string filled_key(std::string_view pattern, const KeyValues& values) {
    const std::array<std::pair<std::string_view, std::string_view>, 5> names{{{"{sprite}", values.sprite},
                                                                              {"{index}", values.index},
                                                                              {"{animation}", values.animation},
                                                                              {"{file}", values.file},
                                                                              {"{stem}", values.stem}}};
    const char* const hint = "a pattern is text with any of {sprite}, {index}, {animation}, {file} and {stem}";
    if (pattern.empty()) fail(Rule::bad_setting, "the pattern is empty", hint);
    std::string key;
    for (std::size_t brace = 0; (brace = pattern.find_first_of("{}")) != std::string_view::npos;) {
        const std::string_view name =
            pattern.substr(brace, std::min(pattern.find('}', brace), pattern.size()) + 1 - brace);
        const auto known = std::ranges::find_if(names, [&](const auto& each) { return each.first == name; });
        if (known == names.end())
            fail(Rule::bad_setting, "'" + std::string(name) + "' is not a name of a pattern", hint);
        key.append(pattern.substr(0, brace)).append(known->second);
        pattern.remove_prefix(brace + name.size());
    }
    return key.append(pattern);
}

std::string name_in(std::string_view folder, std::string_view name) {
    return std::string(folder).append(folder.empty() || name.empty() ? "" : "/").append(name);
}

std::string_view folder_of(std::string_view name) {
    const std::size_t slash = name.rfind('/');
    return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string file_stem(std::string_view name) {
    constexpr std::u32string_view refused = U"/\\:*?\"<>|";
    std::string stem;
    for (const char32_t c : code_points(name)) {
        // A leading dot would hide the file, or climb out of the folder.
        const bool unsafe = is_control(c) || refused.find(c) != std::u32string_view::npos || (c == '.' && stem.empty());
        append_utf8(stem, unsafe ? U'_' : c);
    }
    return stem.empty() ? "_" : stem;
}

std::string file_stem(const Sprite& sprite, const Animation& animation) {
    return file_stem(full_name(sprite, animation, '_'));
}

std::vector<GlyphRun> Font::runs() const {
    std::map<char32_t, int> frames;
    for (int frame = 0; frame < count_of(characters); ++frame) frames.try_emplace(characters[frame], frame);
    std::vector<GlyphRun> found;
    for (const auto& [character, frame] : frames) {
        const bool follows = !found.empty() && found.back().first + found.back().count == character &&
                             found.back().frame + found.back().count == frame;
        if (!follows) found.push_back({character, 0, frame});
        ++found.back().count;
    }
    return found;
}

}  // namespace celmill
