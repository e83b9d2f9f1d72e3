#include "celmill/import/engines/godot.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"

namespace celmill::engine::godot {
namespace {

/// Of the keys, frames and nodes that one file makes the reader visit. Instances multiply them.
constexpr int most_visits = 1 << 18;
constexpr int bytes_of_a_visit = 128;
constexpr int most_project_frames = 1 << 20;
constexpr double slowest_speed = 1e-3;

/// Such as a cell that lies in a texture's margin. Godot shows nothing for it.
bool is_blank(const Area& area) {
    return area.rect && area.rect->empty();
}

/// Gathers the cuts and the animations of all files.
class Gatherer {
public:
    explicit Gatherer(std::span<const FileSummary> summaries) : files_(summaries, data_.diagnostics) {}

    EngineData run() {
        for (const Document& file : files_.all()) read_scene(file, 0);
        for (const Document& file : files_.all()) read_file(file, Tag::resource, &Gatherer::read_resource);
        for (const Area& area : shown_whole_) {
            if (!cut_pictures_.contains(area.picture)) add_area(area);
        }
        for (const EngineClip& clip : data_.clips) {
            for (const ClipFrame& frame : clip.frames) cut_pictures_.erase(frame.area ? frame.area->picture : "");
        }
        for (const Area& area : data_.areas) {
            if (area.cells.area() > 1 && cut_pictures_.contains(area.picture))
                files_.say_once(area.place.file, "scripts, which may animate a sheet here",
                                "state those animations in celmill.json");
        }
        return std::move(data_);
    }

private:
    /// A fault costs the rest of the file.
    void read_file(const Document& file, Tag tag, void (Gatherer::*read)(const Object&)) {
        visits_ = 0;
        played_.clear();
        for (const Section& section : file.sections) {
            if (section.tag != tag) continue;
            try {
                (this->*read)({&file, &section});
            } catch (const Error& error) {
                Diagnostic& said = data_.diagnostics.emplace_back(
                    warning(Rule::partly_read, error.what(), "the animations from here on are left out"));
                said.stated_at = error.diagnostic().stated_at;
                if (said.stated_at.empty()) said.stated_at = {file.path, section.line};
                said.file = said.stated_at.file;
                return;
            }
        }
    }

    void visit(std::size_t count) {
        visits_ += count;
        if (visits_ > most_visits) fail(Rule::limit, fmt::format("it has over {} keys and frames", most_visits));
    }

    std::vector<Value> items_of(const Value& value) {
        visit(value.text.size() / bytes_of_a_visit);
        return value.items();
    }

    /// The scenes that it instances come first, so that an animation belongs to the scene that first has it.
    void read_scene(const Document& scene, int depth) {
        if (depth == deepest_nesting || !read_scenes_.insert(&scene).second) return;
        for (const Section& section : scene.sections) {
            if (const Document* const inner = files_.instance_of({&scene, &section})) read_scene(*inner, depth + 1);
        }
        read_file(scene, Tag::node, &Gatherer::read_node);
    }

    /// Whether a section does more than place an instance: which way it faces, and at which frame it starts.
    static bool changes_art(const Section& section) {
        static const std::vector<std::string_view> placing =
            words("instance script material frame frame_coords animation flip_h flip_v unique_name_in_owner");
        return std::ranges::any_of(section.properties,
                                   [](const Property& each) { return std::ranges::count(placing, each.key) == 0; });
    }

    void read_node(const Object& own) {
        const Document& scene = *own.file;
        const Node node = files_.node(scene, own.section->id);
        if (node.type() == "AnimationPlayer") {
            players_[&scene].push_back(node.path);
            read_player(scene, node);
        }
        if (!changes_art(*own.section)) return;
        if (node.is_animated_sprite()) {
            read_sprite_frames(files_.resource(node.get("sprite_frames", "frames")), &node);
        } else if (node.is_sprite()) {
            read_sprite(node);
        } else {
            return read_control(node);
        }
        // The players of the scenes that it comes from, or that this one inherits, now show other pictures.
        for (const Node& each : {node, files_.node(scene, "")}) {
            for (const Node::Layer& layer : std::span(each.layers).subspan(1)) {
                if (layer.object.file == &scene) continue;
                for (const std::string& path : players_[layer.object.file])
                    read_player(scene, files_.node(scene, layer.root + path));
            }
        }
    }

    void add_area(const Area& area) {
        if (is_blank(area)) return;
        if (area.rect || area.cells.area() > 1) cut_pictures_.insert(area.picture);
        if (known_areas_.insert(digest_of_area(area)).second) data_.areas.push_back(area);
    }

    /// A shader or a script may show only a part of what the node seems to show whole.
    void add_shown(const std::optional<Area>& area, const Node* node = nullptr) {
        if (!area) return;
        if (area->rect || area->cells.area() > 1) return add_area(*area);
        if (node == nullptr || (node->get("material").is_null() && node->get("script").is_null()))
            shown_whole_.push_back(*area);
    }

    void read_sprite(const Node& node) {
        Pose pose = node.pose();
        pose.set({.channel = Channel::frame, .number = 0});
        add_shown(sprite_area(node, pose, {}), &node);
    }

    void read_control(const Node& node) {
        const std::string_view type = node.type();
        if (type.find("Particles") != std::string_view::npos && !node.get("material").is_null())
            cut_pictures_.insert(files_.path_of(node.get("texture")));
        const bool shows_pictures = type.starts_with("Texture") || type.ends_with("Button") ||
                                    type.ends_with("Light2D") || type == "NinePatchRect";
        if (!shows_pictures) return;
        for (const Property& property : node.latest().section->properties) {
            if (property.key.starts_with("texture") || property.key == "icon")
                add_shown(in_region(files_.texture(node.latest().value_of(property)), node.get("region_rect")), &node);
        }
    }

    /// A region of a texture that repeats is a stretch of wall or sky, and no part of the picture.
    bool repeats(const Node& node, const Value& texture) {
        const Document* const import = files_.at(files_.path_of(texture));
        return node.get("texture_repeat").integer() > 1 ||
               (import != nullptr && Object{import, import->find(Tag::resource, "")}["flags/repeat"].flag());
    }

    void add_missing(const std::string& clip, std::string what, const Value& where, bool has_picture = false) {
        if (clip.empty() || where.file == nullptr) return;
        if (known_missing_.insert(digest_of(clip, what, where.file->path, where.line)).second)
            data_.missing.push_back({clip, std::move(what), where.place(), has_picture});
    }

    void check_reference(const std::string& clip, const Value& reference) {
        if (const std::optional<std::string> lost = files_.lost_resource(reference))
            add_missing(clip, "the resource " + *lost, reference);
    }

    std::optional<Area> sprite_area(const Node& node, const Pose& pose, const std::string& clip) {
        const Value& texture = pose[Channel::texture].value;
        const bool has_region = pose[Channel::has_region].number != 0 && !repeats(node, texture);
        const std::optional<Area> whole = files_.texture(texture, pose[Channel::atlas_region].value);
        std::optional<Area> area = in_region(whole, has_region ? pose[Channel::region].value : Value{});
        if (!whole || !area) {
            check_reference(clip, texture);
            return std::nullopt;
        }
        const auto count = [&](Channel channel) { return std::clamp(pose[channel].number, 1, limits::image_side); };
        const Size cells{count(Channel::columns), count(Channel::rows)};
        const bool is_part = area->rect != whole->rect;
        if (is_part || cells.area() > 1) divided_.try_emplace(digest_of_area(*whole), is_part ? Size{} : cells);
        const Key* chosen = &pose[Channel::frame];
        Point at{chosen->number % cells.w, chosen->number / cells.w};
        if (!pose[Channel::column].value.is_null()) at.x = (chosen = &pose[Channel::column])->number;
        if (!pose[Channel::row].value.is_null()) at.y = (chosen = &pose[Channel::row])->number;
        if (!Rect::at({}, cells).contains({at.x, at.y, 1, 1})) {
            add_missing(clip,
                        fmt::format("frame {} of {}, which has {}", std::int64_t{at.y} * cells.w + at.x, area->picture,
                                    plural(cells.area(), "frame")),
                        chosen->value, true);
            return std::nullopt;
        }
        if (cells.area() > 1) area->place = pose[cells.w > 1 ? Channel::columns : Channel::rows].value.place();
        return cell_of(std::move(*area), cells, at.y * cells.w + at.x);
    }

    /// One animation of a `SpriteFrames`.
    struct FrameList {
        std::string name;
        std::vector<Value> members;
        std::vector<Value> frames;
    };

    const std::vector<FrameList>& lists_of(const Object& sprite_frames) {
        const auto [found, is_new] = frame_lists_.try_emplace(sprite_frames.section);
        for (const Value& each : is_new ? sprite_frames["animations"].items() : std::vector<Value>()) {
            const std::vector<Value> members = each.items();
            found->second.push_back({member(members, "name").string(), members, member(members, "frames").items()});
        }
        visit(found->second.size());
        return found->second;
    }

    /// A frame's area and its relative duration. In Godot 3 a frame is only a texture.
    std::pair<std::optional<Area>, double> listed_frame(const Value& frame, const std::string& clip) {
        const std::vector<Value> members = frame.text.starts_with('{') ? items_of(frame) : std::vector<Value>();
        const Value texture = members.empty() ? frame : member(members, "texture");
        std::optional<Area> area = files_.texture(texture);
        if (!area) check_reference(clip, texture);
        return {std::move(area), std::max(0.0, member(members, "duration").number(1))};
    }

    void read_sprite_frames(const Object& resource, const Node* node) {
        if (!resource.is("SpriteFrames")) return;
        const double scale = node == nullptr ? 1 : node->get("speed_scale").number(1);
        const bool flip_x = node != nullptr && node->get("flip_h").flag();
        const bool flip_y = node != nullptr && node->get("flip_v").flag();
        if (!used_frames_[resource.section].emplace(scale, flip_x, flip_y).second) return;
        for (const FrameList& list : lists_of(resource)) {
            visit(list.frames.size());
            const Value name = member(list.members, "name");
            if (name.is_null()) continue;
            EngineClip clip{.name = list.name, .place = name.place()};
            const int loop = member(list.members, "loop").integer(1);
            clip.mode = loop == 0 ? Mode::once : Mode::loop;
            if (loop == 2) clip.mode = Mode::pingpong;
            std::vector<double> times{0};
            for (const Value& frame : list.frames) {
                auto [area, duration] = listed_frame(frame, clip.name);
                if (area) add_area(*area);
                clip.frames.push_back({std::move(area), {}, flip_x, flip_y});
                times.push_back(times.back() + duration);
            }
            // At a speed of 0, the frames are pictures for a script to choose from.
            const double fps = member(list.members, "speed").number();
            if (fps >= slowest_speed) add_clip(std::move(clip), std::move(times), fps * moving(scale), node);
        }
    }

    /// A node that is saved at a standstill is started by a script.
    static double moving(double speed) { return std::abs(speed) < slowest_speed ? 1 : speed; }

    std::optional<Area> animated_area(const Node& node, const Pose& pose, const std::string& clip) {
        const Object resource = files_.resource(node.get("sprite_frames", "frames"));
        if (!resource.is("SpriteFrames")) return std::nullopt;
        const Value& chosen = pose[Channel::animation].value;
        const std::string name = chosen.is_null() ? std::string(default_animation) : chosen.string();
        const std::vector<FrameList>& lists = lists_of(resource);
        const auto list = std::ranges::find(lists, name, &FrameList::name);
        if (list == lists.end()) add_missing(clip, "the animation " + name, chosen, true);
        if (list == lists.end() || list->frames.empty()) return std::nullopt;
        // Unlike a sprite, it takes the nearest frame that it has.
        const int frame = std::clamp(pose[Channel::frame].number, 0, count_of(list->frames) - 1);
        return listed_frame(list->frames[frame], clip).first;
    }

    /// A player's animations by name: Godot 3 lists them, and Godot 4 has libraries.
    std::vector<std::pair<std::string, Value>> animations_of(const Node& player) {
        std::map<std::string, Value> stated;
        for (const Node::Layer& layer : player.layers) {
            if (layer.object.section == nullptr) continue;
            for (const Property& each : layer.object.section->properties)
                stated.emplace(each.key, layer.object.value_of(each));
        }
        const std::vector<Value> libraries = items_of(player.get("libraries"));
        for (std::size_t i = 0; i + 1 < libraries.size(); i += 2)
            stated.emplace("libraries/" + libraries[i].string(), libraries[i + 1]);
        visit(stated.size());
        std::vector<std::pair<std::string, Value>> found;
        for (const auto& [key, value] : stated) {
            if (key.starts_with("anims/")) found.emplace_back(key.substr(key.find('/') + 1), value);
            if (!key.starts_with("libraries/")) continue;
            const std::vector<Value> items = items_of(files_.resource(value)["_data"]);
            for (std::size_t i = 0; i + 1 < items.size(); i += 2) found.emplace_back(items[i].string(), items[i + 1]);
        }
        return found;
    }

    void read_player(const Document& scene, const Node& player) {
        visit(1);
        if (!played_.insert(player.path).second) return;
        const Value root_node = player.get("root_node");
        const std::optional<std::string> root =
            files_.follow(scene, player.path, root_node.is_null() ? ".." : root_node.string());
        const double speed = moving(player.get("speed_scale", "playback_speed").number(1));
        for (const auto& [name, reference] : animations_of(player)) {
            const Object animation = files_.resource(reference);
            if (!root || name == "RESET" || !animation.is("Animation")) continue;
            for (const Property& each : animation.section->properties) visit(1 + each.text.size() / bytes_of_a_visit);
            for (const NodeKeys& each : keys_of(animation)) {
                visit(each.keys.size());
                if (const std::optional<std::string> path = files_.follow(scene, root, each.path))
                    play(name, animation, each.keys, files_.node(scene, *path), speed);
            }
        }
    }

    void play(const std::string& name, const Object& animation, const std::vector<Key>& keys, const Node& node,
              double speed) {
        if (node.origin().section == nullptr) return;
        EngineClip clip{.name = name, .mode = mode_of(animation), .place = animation.place()};
        const double length = animation["length"].number(1);
        std::vector<double> times;
        // The way that the node was saved facing is no part of a player's animation.
        Pose rest = node.pose();
        for (const Channel flip : {Channel::flip_x, Channel::flip_y}) rest.set({.channel = flip});
        for (const Pose& pose : poses_of(keys, rest, clip.mode)) {
            std::optional<Area> area =
                node.is_animated_sprite() ? animated_area(node, pose, name) : sprite_area(node, pose, name);
            if (area) add_area(*area);
            // Godot refuses a frame that is not there, so the one before it stays.
            if (!area && !pose[Channel::texture].value.is_null()) continue;
            times.push_back(times.empty() ? 0 : pose.time);
            clip.frames.push_back(
                {std::move(area), {}, pose[Channel::flip_x].number != 0, pose[Channel::flip_y].number != 0});
        }
        times.push_back(length);
        // On the way back, a key takes effect when it is passed, so the last one lasts until the one before it.
        if (clip.mode == Mode::pingpong && times.size() > 2) times.back() = 2 * length - times[times.size() - 3];
        add_clip(std::move(clip), std::move(times), speed, &node);
    }

    void add_clip(EngineClip clip, std::vector<double> times, double speed, const Node* node) {
        limits::check_frames("the animation " + clip.name, count_of(clip.frames));
        for (ClipFrame& frame : clip.frames) {
            if (frame.area && is_blank(*frame.area)) frame.area.reset();
        }
        for (double& time : times) time = std::clamp(time / std::abs(speed), 0.0, 1e6);
        set_delays(clip, times);
        if (speed < 0) std::ranges::reverse(clip.frames);
        if (std::ranges::none_of(clip.frames, [](const ClipFrame& frame) { return frame.area.has_value(); })) return;
        if (node != nullptr) {
            ArchiveWriter content;
            content(clip.name, clip.mode);
            for (const ClipFrame& frame : clip.frames) content(digest_of_look(frame), frame.delay.num, frame.delay.den);
            if (!known_clips_.emplace(node->origin().section, digest(content.bytes)).second) return;
            clip.node = node->latest().section->name;
            // What a scene makes of another scene's animation is its own.
            if (clip.place.file != node->layers[0].object.file->path && has_ending(clip.place.file, {"tscn"}))
                clip.place = node->latest().place();
        }
        count_frames(std::ssize(clip.frames));
        data_.clips.push_back(std::move(clip));
    }

    void count_frames(std::int64_t count) {
        frames_ += count;
        if (frames_ > most_project_frames)
            fail(Rule::limit, fmt::format("the project's animations have over {} frames", most_project_frames));
    }

    /// A texture that a sprite divides is no frame itself: its cells are.
    void read_atlas_texture(const Object& resource) {
        const std::optional<Area> area = files_.atlas_texture(resource);
        const auto divided = area && area->rect ? divided_.find(digest_of_area(*area)) : divided_.end();
        if (divided == divided_.end()) return add_shown(area);
        const Size cells = divided->second;
        visit(static_cast<std::size_t>(cells.area()));
        count_frames(cells.area());
        for (int cell = 0; cell < cells.area(); ++cell) add_area(cell_of(*area, cells, cell));
    }

    void read_resource(const Object& resource) {
        if (resource.is("AtlasTexture")) read_atlas_texture(resource);
        if (resource.is("StyleBoxTexture"))
            add_shown(in_region(files_.texture(resource["texture"]), resource["region_rect"]));
        if (!used_frames_.contains(resource.section)) read_sprite_frames(resource, nullptr);
        if (resource.is("TileSet")) read_tiles(resource);
        if (!resource.is("TileSetAtlasSource")) return;
        const Size margin = resource["margins"].size();
        const Size spacing = resource["separation"].size();
        add_grid(resource["texture"],
                 {resource["texture_region_size"].size({16, 16}), {margin.w, margin.h}, {spacing.w, spacing.h}});
    }

    void add_grid(const Value& texture, const Grid& grid) {
        const std::optional<Area> area = files_.texture(texture);
        const int least =
            std::min({grid.cell.w - 1, grid.cell.h - 1, grid.margin.x, grid.margin.y, grid.spacing.x, grid.spacing.y});
        if (!area || area->rect || least < 0 || !known_grids_.emplace(area->picture, grid).second) return;
        cut_pictures_.insert(area->picture);
        data_.tile_grids.push_back({area->picture, grid, texture.place()});
    }

    /// In Godot 3, each tile has a region, which an autotile or an atlas divides. Single tiles may lie on a grid too.
    void read_tiles(const Object& tile_set) {
        struct Tile {
            Value texture;
            Value region;
            Grid grid;
        };
        std::map<std::string_view, std::vector<Tile>> singles;
        for (const Property& property : tile_set.section->properties) {
            if (!property.key.ends_with("/texture")) continue;
            const auto get = [&](const char* key) {
                return tile_set[property.key.substr(0, property.key.find('/') + 1) + key];
            };
            const Rect region = get("region").rect();
            const bool is_single = get("tile_mode").integer() == 0;
            const Size cell = is_single ? region.size() : get("autotile/tile_size").size();
            const int spacing = std::max(0, get("autotile/spacing").integer());
            const Gap margin{region.x % std::max(1, cell.w + spacing), region.y % std::max(1, cell.h + spacing)};
            const Tile tile{get("texture"), get("region"), {cell, margin, spacing}};
            if (is_single) singles[property.text].push_back(tile);
            if (!is_single) add_grid(tile.texture, tile.grid);
        }
        for (const auto& [texture, tiles] : singles) {
            const Tile& first = tiles[0];
            if (tiles.size() > 1 && std::ranges::count(tiles, first.grid, &Tile::grid) == count_of(tiles)) {
                add_grid(first.texture, first.grid);
            } else {
                for (const Tile& tile : tiles) add_shown(in_region(files_.texture(tile.texture), tile.region));
            }
        }
    }

    EngineData data_;
    Documents files_;
    std::size_t visits_ = 0;        ///< for the current file
    std::set<std::string> played_;  ///< the current file's players that are done
    std::int64_t frames_ = 0;
    std::unordered_set<const Document*> read_scenes_;
    std::unordered_map<const Document*, std::vector<std::string>> players_;
    std::unordered_map<const Section*, std::vector<FrameList>> frame_lists_;
    /// The speeds and flips that each `SpriteFrames` was read with.
    std::unordered_map<const Section*, std::set<std::tuple<double, bool, bool>>> used_frames_;
    std::set<std::pair<const Section*, std::uint64_t>> known_clips_;  ///< by where their node is created
    std::set<std::pair<std::string, Grid>> known_grids_;
    std::unordered_set<std::uint64_t> known_areas_;
    std::unordered_set<std::uint64_t> known_missing_;
    std::unordered_set<std::string> cut_pictures_;
    /// The columns and rows of each texture that a sprite divides; none if it shows only a region.
    std::unordered_map<std::uint64_t, Size> divided_;
    std::vector<Area> shown_whole_;  ///< they count only if nothing cuts the picture
};

}  // namespace
}  // namespace celmill::engine::godot

namespace celmill::engine {

const Reader godot_reader{
    .name = "Godot",
    .is_data = godot::is_godot_data,
    .summarise = [](std::string_view path,
                    std::string_view text) { return to_archive(godot::parse_document(path, text)); },
    .link = [](std::span<const FileSummary> files) { return godot::Gatherer(files).run(); },
};

}  // namespace celmill::engine
