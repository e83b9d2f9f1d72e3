#include "celmill/qa/page.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/embedded.h"
#include "celmill/base/file_system.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/image/png.h"
#include "celmill/qa/timeline.h"
#include "celmill/qa/timeline_report.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

/// An id that comes from the content does not depend on the order of the threads.
std::string resource_id(std::uint64_t content) {
    return fmt::format("r{:016x}", content);
}

/// One item for each frame, or one for all. Boxes are a list, since a name is no safe key in JavaScript.
Json page_geometry_json(const Sprite& sprite) {
    Json frames = Json::array();
    for (int frame = 0; frame < std::max(1, count_of(sprite.frame_geometry)); ++frame) {
        const FrameGeometry geometry = sprite.geometry_of(frame);
        Json boxes = Json::array();
        for (const Box& box : geometry.boxes)
            boxes.push_back(Json::object({{"name", box.name}, {"rect", to_json_list(box.rect)}}));
        frames.push_back(Json::object(
            {{"pivot", geometry.pivot ? point_json(*geometry.pivot) : Json()}, {"boxes", std::move(boxes)}}));
    }
    return frames;
}

Json page_files_json(std::span<const FrameOrigin> frames) {
    const bool is_one_file = std::ranges::count(frames, frames[0].file, &FrameOrigin::file) == count_of(frames);
    Json files = Json::array();
    for (const FrameOrigin& frame : is_one_file ? frames.first(1) : frames) files.push_back(frame.file);
    return files;
}

Json page_timings_json(const Animation& animation, std::span<const Screen> screens) {
    constexpr int most_entries = 1'000;
    Json timings = Json::array();
    for (const Screen& screen : screens) {
        const Timeline timeline(animation, {.refresh = screen.value_or(Refresh()), .on_screen = screen.has_value()});
        const std::optional<ScreenTiming>& on_screen = timeline.screen_timing();
        Json& timing = timings.emplace_back(Json::object());
        timing["lengths"] = timeline.entry_lengths(most_entries);
        timing["summary"] = on_screen ? playback_summary(animation, *on_screen) : "";
    }
    return timings;
}

Json page_animation_json(const Sprite& sprite, const Animation& animation, std::span<const Screen> screens,
                         PageResources& resources) {
    Json cycle = Json::array();
    for (const Entry entry : animation.cycle()) cycle.push_back(entry.frame);
    return Json::object({{"name", animation.name},
                         {"title", title_of(sprite, animation)},
                         {"summary", summary_of(animation)},
                         {"cycle", std::move(cycle)},
                         {"events", event_lists_json(animation.cycle_events())},
                         {"once", animation.mode == Mode::once},
                         {"timings", resources.add_json(page_timings_json(animation, screens))}});
}

std::string_view web_file(std::string_view path) {
    const auto file = std::ranges::find(embedded::web_files, path, &embedded::File::path);
    if (file == embedded::web_files.end()) throw std::logic_error(fmt::format("lib/web has no {}", path));
    return file->text;
}

/// In `text`, which is the file `path`, replaces each relative path between `before` and `after`, and those two, with
/// what `replace` makes of the file that it names.
std::string replace_references(std::string_view text, std::string_view path, std::string_view before,
                               std::string_view after, const std::function<std::string(const std::string&)>& replace) {
    std::string result;
    for (std::size_t at = text.find(before); at != std::string_view::npos; at = text.find(before)) {
        const std::size_t start = at + before.size();
        const std::size_t end = text.find(after, start);
        result += text.substr(0, at);
        result += replace(normal_path(Path(path).parent_path() / text.substr(start, end - start)).generic_string());
        text.remove_prefix(end + after.size());
    }
    return result += text;
}

/// Adds a module and all that it imports to an import map, as data URLs. Nothing can be relative to a data URL, so
/// each is known by its path in lib/web instead.
void add_module(const std::string& path, Json& imports) {
    if (imports.contains(path)) return;
    imports[path] = nullptr;
    const std::string code = replace_references(web_file(path), path, " from \"", "\"", [&](const std::string& other) {
        add_module(other, imports);
        return fmt::format(" from \"{}\"", other);
    });
    std::string url = "data:text/javascript;base64,";
    append_base64(url, code + "//# sourceURL=" + path);
    imports[path] = url;
}

std::string with_styles_and_modules(std::string_view path) {
    const std::string styled = replace_references(
        web_file(path), path, R"(<link rel="stylesheet" href=")", R"(" />)",
        [](const std::string& style) { return fmt::format("<style>\n{}</style>", web_file(style)); });
    return replace_references(styled, path, R"(<script type="module" src=")", R"(">)", [](const std::string& main) {
        Json imports = Json::object();
        add_module(main, imports);
        return fmt::format(R"(<script type="importmap">{{"imports":{}}}</script><script type="module">import "{}";)",
                           to_line(imports), main);
    });
}

void append_resource(std::string& page, std::string_view id, ByteView bytes, bool is_png) {
    if (is_png) {
        page += fmt::format(R"(<script id="{}" type="text/plain">data:image/png;base64,)", id);
        append_base64(page, bytes);
    } else {
        // With no "<" in it, no name can end the script element.
        page += fmt::format(R"(<script id="{}" type="application/json">)", id);
        page += replace_all(bytes, "<", "\\u003c");
    }
    page += "</script>\n";
}

/// Removes each of `folders` where it starts a word.
std::string without_folders(std::string text, std::span<const std::string> folders) {
    for (const std::string& folder : folders) {
        for (std::size_t at = text.find(folder); at != std::string::npos; at = text.find(folder, at + 1)) {
            if (at == 0 || std::string_view(" '\"(").find(text[at - 1]) != std::string_view::npos)
                text.erase(at, folder.size());
        }
    }
    return text;
}

void hide_folders(Json& json, std::span<const std::string> folders, bool holds_paths) {
    if (json.is_string() && holds_paths) json = without_folders(json.get<std::string>(), folders);
    if (!json.is_structured()) return;
    for (auto item = json.begin(); item != json.end(); ++item) {
        const std::string_view key = json.is_object() ? std::string_view(item.key()) : "";
        hide_folders(*item, folders, holds_paths || key.starts_with("file") || key == "message" || key == "hint");
    }
}

}  // namespace

std::string PageResources::add_picture(ImageView image) {
    const std::string id = resource_id(digest_of(digest(image), image.size()));
    std::unique_lock lock(mutex_);
    const bool is_known = resources_.contains(id) || known_.contains("#" + id);
    lock.unlock();
    return add(id, {is_known ? Bytes() : encode_png(image), true});
}

std::string PageResources::add_json(const Json& json) {
    std::string text = to_line(json);
    const std::string id = resource_id(digest(text));
    return add(id, {std::move(text), false});
}

std::string PageResources::add(const std::string& id, Resource resource) {
    const std::scoped_lock lock(mutex_);
    if (!resources_.contains(id)) resources_[id] = {spool_.add(std::move(resource.bytes)), resource.is_png};
    return "#" + id;
}

void PageResources::for_each(const std::function<void(const std::string& id, const Resource&)>& visit) const {
    for (const auto& [id, kept] : resources_) visit(id, {spool_.at(kept.number), kept.is_png});
}

void append_base64(std::string& text, ByteView bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::size_t out = text.size();
    text.resize(out + (bytes.size() + 2) / 3 * 4);
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < count; ++i) group |= std::uint32_t{unsigned_data(bytes)[at + i]} << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) text[out++] = i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
}

Json page_frames_json(const Frames& frames, PageResources& resources, Workers& workers) {
    constexpr std::int64_t block_pixels = 1 << 20;
    const Size cell = frames.size();
    const auto per_block = static_cast<int>(std::clamp<std::int64_t>(block_pixels / cell.area(), 1, frames.count()));
    // A block is about square, since browsers limit an image's sides.
    const double square = std::sqrt(static_cast<double>(per_block) * cell.h / cell.w);
    const int columns = std::clamp(static_cast<int>(std::ceil(square)), 1, per_block);
    std::vector<std::string> blocks(divide_up(frames.count(), per_block));
    workers.for_each(count_of(blocks), [&](int index) {
        const int first = index * per_block;
        const int count = std::min(per_block, frames.count() - first);
        const auto block_of_several = [&] {
            Image block({columns * cell.w, divide_up(count, columns) * cell.h});
            for (int i = 0; i < count; ++i)
                block.paste(frames.at(first + i).pixels, {i % columns * cell.w, i / columns * cell.h});
            return Frame::of(std::move(block));
        };
        blocks[index] = resources.add_picture((per_block == 1 ? frames.at(first) : block_of_several()).pixels);
    });
    Json json = json_of_integers(
        {{"w", cell.w}, {"h", cell.h}, {"count", frames.count()}, {"columns", columns}, {"per_block", per_block}});
    json["blocks"] = blocks;
    return json;
}

Json page_sprite_json(const Sprite& sprite, std::span<const Screen> screens, PageResources& resources,
                      Workers& workers) {
    Json animations = Json::array();
    for (const Animation& animation : sprite.animations)
        animations.push_back(page_animation_json(sprite, animation, screens, resources));
    Json json = Json::object({{"name", sprite.name}});
    json["frames"] = page_frames_json(sprite.frames, resources, workers);
    json["files"] = page_files_json(sprite.origin.frames);
    json["geometry"] = page_geometry_json(sprite);
    json["animations"] = std::move(animations);
    return json;
}

std::vector<std::string> private_folders(const Path& project_file, std::span<const Path> art, const Inputs& inputs) {
    std::vector<std::string> folders;
    const auto add_folder_of = [&](const Path& file) {
        const std::string path = file.generic_string();
        const bool is_private = file.has_root_path() || path.starts_with("../");
        const auto hides_it = [&](const std::string& folder) { return folder != "/" && path.starts_with(folder); };
        if (is_private && std::ranges::none_of(folders, hides_it))
            folders.push_back(path.substr(0, path.rfind('/') + 1));
    };
    add_folder_of(project_file);
    add_folder_of(normal_path(project_file));
    add_folder_of(inputs.files().canonical(".") / "file");
    for (const Path& root : art) add_folder_of(root);
    for (const Input& input : inputs.all()) add_folder_of(input.path);
    return folders;
}

ByteSource standalone_page(std::string_view path, Json data, std::shared_ptr<const PageResources> resources,
                           std::vector<std::string> hidden_folders) {
    // A folder comes before those above it.
    std::ranges::sort(hidden_folders, std::greater());
    hidden_folders.erase(std::ranges::unique(hidden_folders).begin(), hidden_folders.end());
    hide_folders(data, hidden_folders, false);
    return [frame = with_styles_and_modules(path), data = to_line(data),
            resources = std::move(resources)](const ByteSink& sink) {
        const std::size_t body_end = frame.rfind("</body>");
        std::string page = frame.substr(0, body_end);
        append_resource(page, "data", data, false);
        resources->for_each([&](const std::string& id, const PageResources::Resource& resource) {
            append_resource(page, id, resource.bytes, resource.is_png);
            pass_on_if_long(page, sink);
        });
        sink(page.append(frame, body_end));
    };
}

}  // namespace celmill
