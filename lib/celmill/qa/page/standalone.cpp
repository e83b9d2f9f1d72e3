#include "celmill/qa/page/standalone.h"

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/embedded.h"
#include "celmill/base/json.h"
#include "celmill/base/path.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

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
