// Unity states a picture's sprites in the .meta file beside it, and each animation in an .anim file. A key of an
// animation names a sprite by the GUID in that .meta file and the sprite's file ID.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <new>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <yaml.h>

#include "celmill/base/archive.h"
#include "celmill/base/file_system.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/import/engines/engine_data.h"
#include "celmill/import/importers.h"
#include "celmill/import/text_file.h"

namespace celmill::engine::unity {
namespace {

constexpr int most_values = 2'000'000;
constexpr int most_sprite_curves = 1'024;
constexpr int most_seconds = 86'400;
constexpr std::string_view meta_ending = ".meta";

/// The file ID of a single sprite. Unity once numbered a sheet's sprites from it, in twos.
constexpr std::int64_t first_sprite_id = 21'300'000;

// YAML

/// What `summarise` turns into an `Error`, once it has the file's name.
struct Fault {
    int line = 1;
    std::string message;
    std::string hint;
    Rule rule = Rule::bad_sidecar;
};

[[noreturn]] void fail_past_limit(int line, int limit, std::string_view what) {
    throw Fault{line, fmt::format("it has more than the limit of {} {}", limit, what), {}, Rule::limit};
}

/// A scalar, a sequence or a mapping.
struct Node {
    std::string key;  ///< in its mapping
    std::string text;
    std::vector<Node> items;
    int line = 1;

    /// An empty node if there is no such member.
    const Node& operator[](std::string_view name) const {
        static const Node absent;
        const auto found = std::ranges::find(items, name, &Node::key);
        return found == items.end() ? absent : *found;
    }

    const Node& at(std::string_view name) const {
        const Node& member = (*this)[name];
        if (member.key.empty()) throw Fault{line, fmt::format("'{}' is missing", name)};
        return member;
    }

    double real(int limit) const {
        const std::optional<double> value = readers::parse_real(text);
        if (value && std::abs(*value) <= limit) return *value;
        throw Fault{line, fmt::format("'{0}' must be a number from -{1} to {1}", key, limit)};
    }

    std::int64_t integer() const {
        if (const std::optional<std::int64_t> value = parse_integer(text)) return *value;
        throw Fault{line, fmt::format("'{}' must be a whole number", key)};
    }

    std::int64_t integer_or(std::int64_t if_absent) const { return key.empty() ? if_absent : integer(); }
};

/// A private-use character, which stands for a "#" that starts no comment.
constexpr std::string_view masked_hash = "\xEE\x80\x80";

/// The same lines without Unity's departures from YAML: its tag handle is declared for the first document only,
/// "stripped" may follow an anchor, and neither an empty key nor a name with " #" has quotes.
std::string standard_yaml(std::string_view text) {
    if (text.starts_with("version https://git-lfs"))
        throw Fault{1, "it is a Git LFS pointer, not the file itself", "fetch it with 'git lfs pull'"};
    std::string yaml;
    yaml.reserve(text.size() + 1);
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (line.starts_with("<<<<<<<")) throw Fault{number, "it has a merge conflict", "resolve the conflict"};
        const std::size_t indent = std::min(line.find_first_not_of(' '), line.size());
        if (line.starts_with("--- ")) {
            yaml += "---";
        } else if (line.substr(indent).starts_with(": ")) {
            yaml.append(indent, ' ').append("''").append(line.substr(indent));
        } else if (line.find(" #", indent) != std::string_view::npos) {
            yaml += replace_all(line, "#", masked_hash);
        } else if (!line.starts_with("%YAML") && !line.starts_with("%TAG")) {
            yaml += line;
        }
        yaml += '\n';
    }
    return yaml;
}

class YamlReader {
public:
    explicit YamlReader(std::string_view text) : yaml_(standard_yaml(text)) {
        if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
        yaml_parser_set_input_string(&parser_, unsigned_data(yaml_), yaml_.size());
    }
    YamlReader(const YamlReader&) = delete;
    YamlReader& operator=(const YamlReader&) = delete;
    ~YamlReader() {
        yaml_event_delete(&event_);
        yaml_parser_delete(&parser_);
    }

    /// One mapping with the members of all the documents.
    Node read() {
        Node all;
        while (next() != YAML_STREAM_END_EVENT) {
            if (event_.type == YAML_MAPPING_START_EVENT) append(all.items, read_node(1).items);
        }
        return all;
    }

private:
    int line() const { return static_cast<int>(event_.start_mark.line) + 1; }

    yaml_event_type_t next() {
        yaml_event_delete(&event_);
        if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
        if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
        // A bad character has an offset, and any other fault a line.
        const auto lines_before = parser_.error == YAML_READER_ERROR
                                      ? std::ranges::count(yaml_.substr(0, parser_.problem_offset), '\n')
                                      : static_cast<std::ptrdiff_t>(parser_.problem_mark.line);
        throw Fault{static_cast<int>(lines_before) + 1, fmt::format("it is not valid YAML: {}", parser_.problem)};
    }

    /// The node that the current event starts.
    Node read_node(int depth) {  // NOLINT(misc-no-recursion)
        if (depth > limits::json_depth) fail_past_limit(line(), limits::json_depth, "levels of nesting");
        if (++values_ > most_values) fail_past_limit(line(), most_values, "keys and values");
        Node node{.line = line()};
        if (event_.type == YAML_SCALAR_EVENT) {
            node.text.assign(reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length);
            if (node.text.find(masked_hash) != std::string::npos) node.text = replace_all(node.text, masked_hash, "#");
        } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
            while (next() != YAML_SEQUENCE_END_EVENT) node.items.push_back(read_node(depth + 1));
        } else if (event_.type == YAML_MAPPING_START_EVENT) {
            while (next() != YAML_MAPPING_END_EVENT) {
                Node key = read_node(depth + 1);
                next();
                Node& member = node.items.emplace_back(read_node(depth + 1));
                member.key = std::move(key.text);
                member.line = key.line;
            }
        }
        return node;
    }

    std::string yaml_;
    yaml_parser_t parser_{};
    yaml_event_t event_{};
    int values_ = 0;
};

// Textures

struct Slice {
    std::vector<std::int64_t> ids;  ///< the file IDs that name it, the surest first
    std::optional<Rect> rect;       ///< from the bottom left
    Fraction pivot;
    Rect border;
    int line = 0;

    static void fields(auto& self, auto& visit) { visit(self.ids, self.rect, self.pivot, self.border, self.line); }
};

struct Texture {
    std::string guid;
    bool is_read = false;  ///< not if a package imports it, as for Aseprite's files
    std::vector<Slice> slices;

    static void fields(auto& self, auto& visit) { visit(self.guid, self.is_read, self.slices); }
};

int rounded(double value) {
    return static_cast<int>(std::lround(value));
}

/// Alignments 1 to 8 are the corners and edges row by row, 0 is the centre, and 9 is the stated pivot.
Fraction pivot_of(const Node& alignment, const Node& pivot) {
    constexpr int farthest = 2'000;
    constexpr std::array cells{4, 0, 1, 2, 3, 5, 6, 7, 8};
    const auto index = static_cast<std::uint64_t>(alignment.integer_or(0));
    // The digits after these are a float's noise.
    const auto six_decimals = [](double value) { return std::round(value * 1e6) / 1e6; };
    if (index >= cells.size() && !pivot.items.empty())
        return {six_decimals(pivot.at("x").real(farthest)), six_decimals(1 - pivot.at("y").real(farthest))};
    const auto [row, column] = std::div(cells.at(index < cells.size() ? index : 0), 3);
    return {column / 2.0, row / 2.0};
}

/// Unity's x, y, z and w are the left, bottom, right and top.
Rect border_of(const Node& border) {
    if (border.items.empty()) return {};
    const auto side = [&](std::string_view name) {
        return std::max(0, rounded(border.at(name).real(limits::image_side)));
    };
    return {side("x"), side("w"), side("x") + side("z"), side("w") + side("y")};
}

/// A sheet that was divided by a count has fractions. Its cells get one size wherever that keeps them apart.
Rect rect_of(const Node& rect) {
    const auto pixels = [&](std::string_view name) { return rect.at(name).real(limits::image_side); };
    const auto length = [](double from, double size) {
        return std::min(rounded(size), rounded(from + size) - rounded(from));
    };
    const double x = pixels("x");
    const double y = pixels("y");
    return {rounded(x), rounded(y), length(x, pixels("width")), length(y, pixels("height"))};
}

/// From the tables of Unity 2021 and later, of 2019, and of earlier versions. An upgraded file may have several.
std::map<std::string, std::vector<std::int64_t>> ids_by_name(const Node& importer) {
    std::map<std::string, std::vector<std::int64_t>> ids;
    const auto add = [&](const std::string& name, std::string_view id) {
        if (const std::optional<std::int64_t> number = parse_integer(id)) ids[name].push_back(*number);
    };
    constexpr std::string_view sprite_class = "213";
    for (const Node& row : importer["spriteSheet"]["nameFileIdTable"].items) add(row.key, row.text);
    for (const Node& row : importer["internalIDToNameTable"].items)
        add(row["second"].text, row["first"][sprite_class].text);
    for (const Node& row : importer["fileIDToRecycleName"].items) add(row.text, row.key);
    return ids;
}

std::vector<Slice> sheet_slices(const Node& importer) {
    const Node& sprites = importer["spriteSheet"]["sprites"];
    if (count_of(sprites.items) > limits::frames) fail_past_limit(sprites.line, limits::frames, "sprites");
    auto named = ids_by_name(importer);
    std::vector<Slice> slices;
    for (std::int64_t id_by_order = first_sprite_id; const Node& sprite : sprites.items) {
        std::vector<std::int64_t> ids = std::exchange(named[sprite["name"].text], {});
        if (const std::int64_t own = sprite["internalID"].integer_or(0); own != 0) ids.insert(ids.begin(), own);
        if (ids.empty()) ids.push_back(id_by_order);
        id_by_order += 2;
        const Rect rect = rect_of(sprite.at("rect"));
        if (rect.empty()) continue;
        slices.push_back({std::move(ids), rect, pivot_of(sprite["alignment"], sprite["pivot"]),
                          border_of(sprite["border"]), sprite.line});
    }
    return slices;
}

Texture read_texture(std::string_view text) {
    enum SpriteMode : std::uint8_t { none, single, multiple, polygon };
    enum TextureType : std::int8_t { unstated = -1, advanced = 5, sprite = 8 };
    const Node meta = YamlReader(text).read();
    const Node& importer = meta["TextureImporter"];
    Texture texture{meta.at("guid").text, !importer.key.empty()};
    // A texture keeps its sprite mode when it is given another type.
    const std::int64_t type = importer["textureType"].integer_or(unstated);
    if (type != sprite && type != advanced && type != unstated) return texture;
    const Node& mode = importer["spriteMode"];
    if (mode.integer_or(none) == multiple) {
        texture.slices = sheet_slices(importer);
    } else if (mode.integer_or(none) != none) {
        texture.slices.push_back({.ids = {first_sprite_id},
                                  .pivot = pivot_of(importer["alignment"], importer["spritePivot"]),
                                  .border = border_of(importer["spriteBorder"]),
                                  .line = mode.line});
    }
    return texture;
}

// Clips

struct SpriteKey {
    std::string guid;  ///< empty if nothing shows
    std::int64_t id = 0;
    bool is_imported = true;  ///< from a picture, as opposed to built in or an asset of its own
    int line = 0;

    static void fields(auto& self, auto& visit) { visit(self.guid, self.id, self.is_imported, self.line); }
};

/// A stretch of a curve in which nothing changes.
struct Hold {
    int key = 0;  ///< an index into the curve's keys
    Delay delay;
    bool flip_x = false;
    bool flip_y = false;
    std::vector<std::string> events;

    static void fields(auto& self, auto& visit) {
        visit(self.key, self.delay.num, self.delay.den, self.flip_x, self.flip_y, self.events);
    }
};

/// What one renderer shows.
struct Curve {
    std::string node;
    std::vector<SpriteKey> keys;
    std::vector<Hold> holds;
    int line = 0;

    static void fields(auto& self, auto& visit) { visit(self.node, self.keys, self.holds, self.line); }
};

struct AnimationClip {
    bool is_binary = false;
    bool loops = false;
    std::vector<Curve> curves;

    static void fields(auto& self, auto& visit) { visit(self.is_binary, self.loops, self.curves); }
};

/// What happens at one time. A flip turns the sprite over, whichever way it faced.
struct Change {
    std::optional<int> key;
    bool flips_x = false;
    bool flips_y = false;
    std::vector<std::string> events;
};

/// By seconds from the clip's start.
using Changes = std::vector<std::pair<double, Change>>;

/// A curve holds its first value until its first key.
double time_of(const Node& key, const Node& keys, double start) {
    return &key == keys.items.data() ? 0 : key.at("time").real(most_seconds) - start;
}

/// Where the object at `path` is mirrored: by its renderer, or by its own scale or that of an object above it.
void add_flips(Changes& changes, const Node& clip, const std::string& path, double start) {
    const auto add = [&](const Node& curve, bool is_x, const auto& is_mirrored) {
        const Node& keys = curve["curve"]["m_Curve"];
        for (bool mirrored = false; const Node& key : keys.items) {
            if (is_mirrored(key["value"]) == mirrored) continue;
            mirrored = !mirrored;
            changes.emplace_back(time_of(key, keys, start), Change{.flips_x = is_x, .flips_y = !is_x});
        }
    };
    const auto number = [](const Node& value) { return readers::parse_real(value.text).value_or(0); };
    for (const Node& curve : clip["m_FloatCurves"].items) {
        const std::string& attribute = curve["attribute"].text;
        if ((attribute == "m_FlipX" || attribute == "m_FlipY") && curve["path"].text == path)
            add(curve, attribute == "m_FlipX", [&](const Node& value) { return number(value) != 0; });
    }
    for (const Node& curve : clip["m_ScaleCurves"].items) {
        const std::string& scaled = curve["path"].text;
        if (!scaled.empty() && path != scaled && !path.starts_with(scaled + '/')) continue;
        add(curve, true, [&](const Node& scale) { return number(scale["x"]) < 0; });
        add(curve, false, [&](const Node& scale) { return number(scale["y"]) < 0; });
    }
}

/// Steps a second. Times are floats near multiples of the sample rate, or of Unity's default if the rate was changed
/// later. Keys that were stretched lie anywhere, and are read to the millisecond.
double step_rate(const Changes& changes, double length, double sample_rate) {
    for (const double rate : {sample_rate, 60.0}) {
        const auto is_step = [&](double time) { return std::abs(time - std::round(time * rate) / rate) < 2e-4; };
        if (rate >= 0.01 && rate <= limits::fps && is_step(length) &&
            std::ranges::all_of(changes, is_step, &Changes::value_type::first))
            return rate;
    }
    return limits::fps;
}

std::vector<Hold> holds_of(Changes changes, double length, double sample_rate) {
    const double rate = step_rate(changes, length, sample_rate);
    const std::int64_t end = std::max<std::int64_t>(1, std::llround(length * rate));
    const auto delay_of = [per_1000_seconds = std::llround(rate * 1000)](std::int64_t steps) {
        const std::int64_t divisor = std::gcd(steps * 1000, per_1000_seconds);
        return Delay{steps * 1000 / divisor, per_1000_seconds / divisor};
    };
    std::ranges::stable_sort(changes, {}, &Changes::value_type::first);
    std::vector<Hold> holds(1);
    std::int64_t from = 0;
    for (auto& [time, change] : changes) {
        std::int64_t step = std::llround(time * rate);
        // An event at the very end comes with the last step.
        if (step == end && !change.events.empty()) --step;
        if (step >= end) continue;
        if (step > from) {
            holds.back().delay = delay_of(step - std::exchange(from, step));
            holds.push_back({.key = holds.back().key, .flip_x = holds.back().flip_x, .flip_y = holds.back().flip_y});
        }
        Hold& hold = holds.back();
        hold.key = change.key.value_or(hold.key);
        hold.flip_x ^= change.flips_x;
        hold.flip_y ^= change.flips_y;
        append(hold.events, std::move(change.events));
    }
    holds.back().delay = delay_of(end - from);
    return holds;
}

SpriteKey sprite_key(const Node& value) {
    constexpr int imported = 3;
    const std::int64_t id = value.at("fileID").integer();
    return {id == 0 ? "" : value["guid"].text, id, value["type"].integer_or(imported) == imported, value.line};
}

AnimationClip read_clip(std::string_view text) {
    const auto has = [&](auto part) { return text.find(part) != std::string_view::npos; };
    if (has('\0')) return {.is_binary = true};
    // The clips of 3D models run to many megabytes.
    if (!has("m_Sprite") && has("m_SampleRate")) return {};
    const Node file = YamlReader(text).read();
    const Node& clip = file.at("AnimationClip");
    const Node& settings = clip.at("m_AnimationClipSettings");
    const double start = settings["m_StartTime"].key.empty() ? 0 : settings["m_StartTime"].real(most_seconds);
    const double length = settings.at("m_StopTime").real(most_seconds) - start;
    const double sample_rate = clip.at("m_SampleRate").real(most_values);

    // The events go with the first curve, so that each comes once.
    Changes changes;
    for (const Node& event : clip["m_Events"].items) {
        if (const std::string& name = event["functionName"].text; !name.empty())
            changes.emplace_back(event.at("time").real(most_seconds) - start, Change{.events = {name}});
    }
    AnimationClip read{.loops = settings.at("m_LoopTime").integer() != 0};
    int change_count = 0;
    for (const Node& stated : clip["m_PPtrCurves"].items) {
        const Node& keys = stated["curve"];
        if (stated["attribute"].text != "m_Sprite" || keys.items.empty()) continue;
        if (count_of(read.curves) == most_sprite_curves) fail_past_limit(stated.line, most_sprite_curves, "curves");
        const std::string& path = stated["path"].text;
        Curve& curve = read.curves.emplace_back(Curve{.node = std::string(without_folder(path)), .line = stated.line});
        for (const Node& key : keys.items) {
            changes.emplace_back(time_of(key, keys, start), Change{.key = count_of(curve.keys)});
            curve.keys.push_back(sprite_key(key.at("value")));
        }
        add_flips(changes, clip, path, start);
        change_count += count_of(changes);
        if (change_count > limits::frames) fail_past_limit(stated.line, limits::frames, "keys");
        curve.holds = holds_of(std::exchange(changes, {}), length, sample_rate);
    }
    return read;
}

// The project

class Linker {
public:
    void add_texture(const std::string& path, const Texture& texture) {
        const std::string picture = path.substr(0, path.size() - meta_ending.size());
        // A copied .meta file has its original's GUID until Unity sees it.
        Sprites of_copy;
        const auto [entry, is_new] = textures_.try_emplace(texture.guid, Sprites{picture, texture.is_read});
        Sprites& sprites = is_new ? entry->second : of_copy;
        for (const Slice& slice : texture.slices) {
            sprites.areas[slice.ids.at(0)] = data_.areas.size();
            for (const std::int64_t id : slice.ids) sprites.areas.try_emplace(id, data_.areas.size());
            data_.areas.push_back({.picture = picture,
                                   .rect = slice.rect,
                                   .is_from_bottom = slice.rect.has_value(),
                                   .pivot = slice.pivot,
                                   .border = slice.border,
                                   .place = {path, slice.line}});
        }
    }

    void add_clip(const std::string& path, const AnimationClip& clip) {
        if (clip.is_binary) binary_.push_back(path);
        for (const Curve& curve : clip.curves) {
            if (std::ranges::all_of(curve.keys, [&](const SpriteKey& key) { return is_read(key); })) {
                add_curve(path, curve, clip.loops ? Mode::loop : Mode::once);
            } else if (unread_.empty() || unread_.back() != path) {
                unread_.push_back(path);
            }
        }
    }

    EngineData finish() {
        say_once(binary_, "are in Unity's binary form",
                 "set Asset Serialization to Force Text in Unity's Editor settings");
        say_once(unread_, "play sprites from a package's importer or an .asset file", {});
        return std::move(data_);
    }

private:
    struct Sprites {
        std::string picture;
        bool is_read = false;
        std::map<std::int64_t, std::size_t> areas;  ///< by file ID
    };

    bool is_read(const SpriteKey& key) const {
        const auto texture = textures_.find(key.guid);
        return key.guid.empty() || (texture == textures_.end() ? key.is_imported : texture->second.is_read);
    }

    void add_curve(const std::string& path, const Curve& curve, Mode mode) {
        // Unity names a clip after its file, whatever m_Name says.
        EngineClip clip{.name = stem_of(path), .node = curve.node, .mode = mode, .place = {path, curve.line}};
        std::set<std::string_view> missing;
        for (const Hold& hold : curve.holds) {
            for (const std::string& name : hold.events) clip.events.push_back({count_of(clip.frames), name});
            ClipFrame& frame = clip.frames.emplace_back(ClipFrame{{}, hold.delay, hold.flip_x, hold.flip_y});
            const SpriteKey& key = curve.keys.at(hold.key);
            if (key.guid.empty()) continue;
            const auto texture = textures_.find(key.guid);
            const bool has_texture = texture != textures_.end();
            if (has_texture && texture->second.areas.contains(key.id)) {
                frame.area = data_.areas[texture->second.areas.at(key.id)];
                continue;
            }
            frame = {};  // with no delay, so it is left out
            if (missing.insert(key.guid).second) {
                const std::string what =
                    has_texture ? "a sprite of " + texture->second.picture : "the picture with the GUID " + key.guid;
                data_.missing.push_back({clip.name, what, {path, key.line}, has_texture});
            }
        }
        if (std::ranges::any_of(clip.frames, [](const ClipFrame& frame) { return frame.area.has_value(); }))
            data_.clips.push_back(std::move(clip));
    }

    void say_once(const std::vector<std::string>& clips, std::string_view kind, std::string hint) {
        if (clips.empty()) return;
        const std::string message = fmt::format("clips that {} are not read: {}", kind, list_first(clips, 3));
        data_.diagnostics.push_back(note(Rule::unread_file, message, std::move(hint)));
    }

    EngineData data_;
    std::map<std::string, Sprites> textures_;  ///< by GUID
    std::vector<std::string> binary_;
    std::vector<std::string> unread_;
};

bool is_meta(std::string_view path) {
    return path.ends_with(meta_ending);
}

bool is_data(std::string_view path) {
    // Unity passes over hidden names, and folders that end in a tilde.
    if (path.find("/.") != std::string_view::npos || path.find("~/") != std::string_view::npos) return false;
    if (!is_meta(path)) return extension_of(path) == "anim";
    path.remove_suffix(meta_ending.size());
    return type_by_extension(extension_of(path)) <= FileType::editor_document;
}

Bytes summarise(std::string_view path, std::string_view text) {
    try {
        return is_meta(path) ? to_archive(read_texture(text)) : to_archive(read_clip(text));
    } catch (const Fault& fault) {
        fail_at(Place{std::string(path), fault.line}, fault.rule, fault.message, fault.hint);
    }
}

EngineData link(std::span<const FileSummary> files) {
    Linker linker;
    for (const auto& [path, summary] : files) {
        if (is_meta(path)) linker.add_texture(path, from_archive<Texture>(summary));
    }
    for (const auto& [path, summary] : files) {
        if (!is_meta(path)) linker.add_clip(path, from_archive<AnimationClip>(summary));
    }
    return linker.finish();
}

}  // namespace
}  // namespace celmill::engine::unity

namespace celmill::engine {

const Reader unity_reader{"Unity", unity::is_data, unity::summarise, unity::link};

}  // namespace celmill::engine
