#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/file_system.h"
#include "celmill/base/text.h"
#include "celmill/import/engines/godot.h"

namespace celmill::engine::godot {
namespace {

constexpr std::string_view import_ending = ".import";

bool is_picture_path(std::string_view path) {
    return has_ending(path, {"png", "jpg", "jpeg", "webp", "bmp", "tga"});
}

/// The part of `area` that `rect` covers. What it covers of the margin stays margin.
Area part_of(Area area, Rect rect) {
    if (area.rect) {
        rect.x += area.rect->x - area.margin.x;
        rect.y += area.rect->y - area.margin.y;
    }
    const Rect shown = area.rect ? intersection(rect, *area.rect) : rect;
    area.rect = shown;
    area.margin = {shown.x - rect.x, shown.y - rect.y, rect.w - shown.w, rect.h - shown.h};
    return area;
}

void check_nesting(int depth, std::string_view what) {
    if (depth < deepest_nesting) return;
    fail(Rule::limit, fmt::format("its {} contain themselves, or are nested over {} deep", what, deepest_nesting));
}

const Section* section_of(const Value& reference, std::string_view constructor, Tag tag) {
    if (!reference.text.starts_with(constructor)) return nullptr;
    return reference.file->find(tag, trim(reference.text.substr(constructor.size()), "() \""));
}

}  // namespace

bool has_ending(std::string_view path, std::initializer_list<std::string_view> endings) {
    const std::string ending = fold_case(path.substr(path.rfind('.') + 1));
    return std::ranges::count(endings, ending) > 0;
}

bool is_godot_data(std::string_view path) {
    if (path.ends_with(import_ending)) return is_picture_path(path.substr(0, path.size() - import_ending.size()));
    return has_ending(path, {"tscn", "tres"});
}

std::optional<Area> in_region(std::optional<Area> area, const Value& region) {
    const Rect rect = region.rect();
    if (!area || rect.empty()) return area;
    area = part_of(std::move(*area), rect);
    area->place = region.place();
    return area;
}

Area cell_of(Area area, Size cells, int cell) {
    if (area.rect && area.margin != Rect{}) {
        const Size size{(area.rect->w + area.margin.w) / cells.w, (area.rect->h + area.margin.h) / cells.h};
        return part_of(area, Rect::at({cell % cells.w * size.w, cell / cells.w * size.h}, size));
    }
    area.cells = cells;
    area.cell = cell;
    return area;
}

const Object& Node::latest() const {
    const auto found = std::ranges::find_if(layers, [](const Layer& each) { return each.object.section != nullptr; });
    return found->object;
}

Value Node::get(std::string_view key, std::string_view old_key) const {
    for (const Layer& layer : layers) {
        const Value value = layer.object[layer.object.file->is_godot_3 && !old_key.empty() ? old_key : key];
        if (value.file != nullptr) return value;
    }
    return {};
}

Pose Node::pose() const {
    Pose pose;
    for (std::size_t i = 0; i < channel_names.size(); ++i) {
        const Value value = get(channel_names.at(i));
        pose.set({0, static_cast<Channel>(i), value, value.integer()});
    }
    return pose;
}

Documents::Documents(std::span<const FileSummary> summaries, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    for (const FileSummary& each : summaries) all_.push_back(from_archive<Document>(each.summary));
    for (const Document& file : all_) {
        std::string_view path = file.path;
        if (path.ends_with(import_ending)) path.remove_suffix(import_ending.size());
        by_path_.emplace(path, &file);
        if (!file.uid.empty()) path_by_uid_.emplace(file.uid, path);
        for (const Section& each : file.sections) {
            if (Object{&file, &each}["unique_name_in_owner"].flag()) unique_nodes_[{&file, each.name}] = each.id;
        }
    }
}

const Document* Documents::at(std::string_view path) const {
    const auto found = by_path_.find(path);
    return found == by_path_.end() ? nullptr : found->second;
}

std::string Documents::path_of(const Value& reference) {
    const Section* const external = section_of(reference, "ExtResource", Tag::external);
    if (external == nullptr) return {};
    std::string path = external->name;
    const Document* const named = path.starts_with("res://") ? at(path.erase(0, path.find('/') + 2)) : nullptr;
    // A copied file may have the uid of its original, so a path whose file has that uid stands.
    if (named != nullptr && named->uid == external->uid) return path;
    const auto moved = path_by_uid_.find(path.starts_with("uid://") ? path : external->uid);
    if (moved != path_by_uid_.end()) return std::string(moved->second);
    if (path == external->name) path = name_in(folder_of(reference.file->path), path);
    if (path.find("./") != std::string::npos) path = normal_path(path).generic_string();
    if (has_ending(path, {"res", "scn", "anim", "atlastex"}))
        say_once(path, "binary resources", "save them in Godot as .tres or .tscn");
    return path;
}

Object Documents::resource(const Value& reference) {
    if (const Section* const inner = section_of(reference, "SubResource", Tag::resource))
        return {reference.file, inner};
    const Document* const file = at(path_of(reference));
    return {file, file == nullptr ? nullptr : file->find(Tag::resource, "")};
}

Node Documents::node(const Document& scene, const std::string& path) {
    Node node{path};
    std::string root;
    for (const Document* file = &scene; file != nullptr;) {
        check_nesting(count_of(node.layers), "scenes");
        std::string_view inner = std::string_view(path).substr(root.size());
        const Object own{file, file->find(Tag::node, inner)};
        node.layers.push_back({own, root});
        if (own.section != nullptr && !own.section->type.empty() && own["instance"].is_null()) break;
        Object holder = own;
        while (holder["instance"].is_null() && !inner.empty()) {
            inner = inner.substr(0, inner.rfind('/'));
            holder.section = file->find(Tag::node, inner);
        }
        root += inner;
        file = instance_of(holder);
    }
    return node;
}

std::optional<std::string> Documents::follow(const Document& scene, std::optional<std::string> from,
                                             std::string_view path) {
    for (const std::string_view step : words(path, "/")) {
        if (!from || (step == ".." && from->empty())) return std::nullopt;
        if (step == "..") {
            from->resize(from->rfind('/'));
        } else if (step.starts_with('%')) {
            from = unique_node(scene, *from, step.substr(1));
        } else if (step != ".") {
            *from += '/' + std::string(step);
        }
    }
    return from;
}

std::optional<Area> Documents::texture(const Value& reference, const Value& other_region, int depth) {
    check_nesting(depth, "textures");
    if (std::string path = path_of(reference); is_picture_path(path))
        return Area{.picture = std::move(path), .place = reference.place()};
    const Object found = resource(reference);
    if (found.is("PortableCompressedTexture2D") || found.is("ImageTexture"))
        say_once(found.file->path, "pictures that are stored in a scene or a resource",
                 "save them as PNG files, and use those in Godot");
    if (found.is("CanvasTexture")) return texture(found["diffuse_texture"], {}, depth + 1);
    return found.is("AtlasTexture") ? atlas_texture(found, other_region, depth) : std::nullopt;
}

std::optional<Area> Documents::atlas_texture(const Object& atlas, const Value& other_region, int depth) {
    std::optional<Area> area =
        in_region(texture(atlas["atlas"], {}, depth + 1), other_region.is_null() ? atlas["region"] : other_region);
    if (!area) return area;
    const Rect more = atlas["margin"].rect();
    area->margin = {area->margin.x + more.x, area->margin.y + more.y, area->margin.w + more.w, area->margin.h + more.h};
    return area;
}

void Documents::say_once(const std::string& file, std::string_view what, std::string hint) {
    if (!said_.insert(what).second) return;
    diagnostics_.push_back(
        note(Rule::unread_file, fmt::format("celmill does not read Godot's {}", what), std::move(hint)));
    diagnostics_.back().file = file;
}

std::optional<std::string> Documents::lost_resource(const Value& reference) {
    std::string path = path_of(reference);
    if (has_ending(path, {"tres"}) && at(path) == nullptr) return path;
    const bool is_unknown = path.empty() && reference.text.ends_with(')') && resource(reference).section == nullptr;
    return is_unknown ? std::optional(reference.string()) : std::nullopt;
}

std::optional<std::string> Documents::unique_node(const Document& scene, const std::string& from,
                                                  std::string_view name) {
    std::optional<std::string> found;
    for (const std::string& start : {std::string(), from}) {
        for (const Node::Layer& layer : node(scene, start).layers) {
            const auto unique = unique_nodes_.find({layer.object.file, name});
            if (unique != unique_nodes_.end()) found = layer.root + unique->second;
        }
    }
    return found;
}

}  // namespace celmill::engine::godot
