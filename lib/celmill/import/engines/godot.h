#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "celmill/import/engines/engine_data.h"

/// The parts of the Godot reader: its text format, what an `Animation` does to a node, and references between files.
namespace celmill::engine::godot {

struct Document;

/// The text of a value, which is parsed only when asked. One that is absent, or of another type, gives the default.
struct Value {
    std::string_view text;
    const Document* file = nullptr;
    int line = 0;

    bool is_null() const { return text.empty() || text == "null"; }
    /// A flag is 0 or 1.
    double number(double otherwise = 0) const;
    int integer(int otherwise = 0) const;
    bool flag(bool otherwise = false) const { return number(otherwise ? 1 : 0) != 0; }
    /// Also of a name or a `NodePath`.
    std::string string() const;
    Rect rect() const;
    Size size(Size otherwise = {}) const;
    /// The elements of an array, the arguments of a constructor, or a dictionary's keys and values in turn.
    std::vector<Value> items() const;
    Place place() const;
};

/// The value for `key` among the items of a dictionary.
Value member(const std::vector<Value>& items, std::string_view key);

struct Property {
    std::string key;
    std::string text;
    int line = 0;

    static void fields(auto& self, auto& visit) { visit(self.key, self.text, self.line); }
};

enum class Tag : std::uint8_t { external, resource, node };

/// A heading in brackets, and the properties below it.
struct Section {
    Tag tag = Tag::resource;
    std::string id;  ///< empty for a file's own resource. A node's is its path: "" for the root, then "/Body/Sprite"
    std::string type;
    std::string name;  ///< of a node, or the path of an external resource
    std::string uid;
    int line = 0;
    std::vector<Property> properties;  ///< sorted by key. A node's `instance` is among them

    static void fields(auto& self, auto& visit) {
        visit(self.tag, self.id, self.type, self.name, self.uid, self.line, self.properties);
    }
};

/// What concerns art in a scene, a resource or an `.import` file. The last is read as a resource.
struct Document {
    std::string path;
    std::string uid;
    bool is_godot_3 = false;
    std::vector<Section> sections;  ///< sorted by tag and id

    const Section* find(Tag tag, std::string_view id) const;
    static void fields(auto& self, auto& visit) { visit(self.path, self.uid, self.is_godot_3, self.sections); }
};

/// Throws an `Error` that names the line.
Document parse_document(std::string_view path, std::string_view text);

/// A section, with its file. It may be none, and then has no properties.
struct Object {
    const Document* file = nullptr;
    const Section* section = nullptr;

    bool is(std::string_view type) const { return section != nullptr && section->type == type; }
    Value operator[](std::string_view key) const;
    Value value_of(const Property& property) const { return {property.text, file, property.line}; }
    Place place() const { return {file->path, section->line}; }
};

/// The properties that decide what a node shows, and that a track can set. Those up to `region` choose a frame.
enum class Channel : std::uint8_t {
    frame,
    column,
    row,
    texture,
    atlas_region,
    region,
    has_region,
    columns,
    rows,
    flip_x,
    flip_y,
    animation,
};

/// Godot's name for each `Channel`.
inline constexpr auto channel_names = std::to_array<std::string_view>(
    {"frame", "frame_coords:x", "frame_coords:y", "texture", "texture:region", "region_rect", "region_enabled",
     "hframes", "vframes", "flip_h", "flip_v", "animation"});

/// The property that a track with that `NodePath` sets, if it is `frame_coords` or a channel. Otherwise empty.
std::string tracked_property(const Value& path);

struct Key {
    double time = 0;
    Channel channel = Channel::frame;
    Value value;
    int number = 0;  ///< the value as one, or a step on the way from it to the next key
};

/// A node from `time` on: the latest key of each channel.
struct Pose {
    double time = 0;
    std::array<Key, channel_names.size()> keys;

    const Key& operator[](Channel channel) const { return keys.at(static_cast<std::size_t>(channel)); }
    void set(const Key& key);
};

/// What an `Animation` does to one node.
struct NodeKeys {
    std::string path;       ///< from the player's root node
    std::vector<Key> keys;  ///< in the order of time
};

Mode mode_of(const Object& animation);

/// The keys within the animation's length, for each node whose frame they choose.
std::vector<NodeKeys> keys_of(const Object& animation);

/// A pose for time 0, and for each later time that has a key. The node is at `rest` before the animation starts.
std::vector<Pose> poses_of(const std::vector<Key>& keys, Pose rest, Mode mode);

std::uint64_t digest_of_area(const Area& area);
/// Of all but its delay.
std::uint64_t digest_of_look(const ClipFrame& frame);

/// Gives each frame the time until the next of `times`, which start at 0 and end with the length, and drops those
/// that get none. Godot stores rounded decimals, so the times are taken for the simplest fractions that are near.
void set_delays(EngineClip& clip, const std::vector<double>& times);

/// Of scenes within scenes, and of textures within textures.
inline constexpr int deepest_nesting = 32;

bool has_ending(std::string_view path, std::initializer_list<std::string_view> endings);
bool is_godot_data(std::string_view path);

/// With no region, all of `area`. The rectangle of a region or a cell is empty if it misses the area's pixels.
std::optional<Area> in_region(std::optional<Area> area, const Value& region);
Area cell_of(Area area, Size cells, int cell);

/// A node as one scene has it.
struct Node {
    /// That scene, and then each that it takes the node from. A scene that says nothing of the node has no section.
    struct Layer {
        Object object;
        std::string root;  ///< the path of that scene's root in the first
    };

    std::string path;
    std::vector<Layer> layers;

    /// Where it is created.
    const Object& origin() const { return layers.back().object; }
    std::string_view type() const { return origin().section != nullptr ? origin().section->type : std::string_view(); }
    bool is_animated_sprite() const { return type().starts_with("AnimatedSprite"); }
    bool is_sprite() const { return type() == "Sprite" || type() == "Sprite2D" || type() == "Sprite3D"; }

    /// Where it was last changed, or created.
    const Object& latest() const;

    /// `old_key` is Godot 3's name for the property.
    Value get(std::string_view key, std::string_view old_key = {}) const;

    Pose pose() const;
};

/// A project's files, and the references between them.
class Documents {
public:
    Documents(std::span<const FileSummary> summaries, Diagnostics& diagnostics);

    const std::vector<Document>& all() const { return all_; }

    /// For a picture, its `.import` file.
    const Document* at(std::string_view path) const;

    /// The file that an `ExtResource` leads to. Empty for any other value.
    std::string path_of(const Value& reference);

    Object resource(const Value& reference);

    /// The scene that a node is an instance of, if any.
    const Document* instance_of(const Object& node) { return at(path_of(node["instance"])); }

    Node node(const Document& scene, const std::string& path);

    /// Follows a `NodePath` from the node at `from`. None if it leaves the scene.
    std::optional<std::string> follow(const Document& scene, std::optional<std::string> from, std::string_view path);

    /// The part of a picture that a texture is. None if it is no picture's, as a gradient is.
    std::optional<Area> texture(const Value& reference, const Value& other_region = {}, int depth = 0);

    std::optional<Area> atlas_texture(const Object& atlas, const Value& other_region = {}, int depth = 0);

    void say_once(const std::string& file, std::string_view what, std::string hint);

    /// What a reference names, if the project does not have it. Whether a picture is there is left to planning.
    std::optional<std::string> lost_resource(const Value& reference);

private:
    /// The innermost scene around `from` that has a node of that unique name decides.
    std::optional<std::string> unique_node(const Document& scene, const std::string& from, std::string_view name);

    Diagnostics& diagnostics_;
    std::vector<Document> all_;
    std::unordered_map<std::string_view, const Document*> by_path_;
    std::unordered_map<std::string_view, std::string_view> path_by_uid_;
    std::map<std::pair<const Document*, std::string_view>, std::string> unique_nodes_;
    std::set<std::string_view> said_;
};

}  // namespace celmill::engine::godot
