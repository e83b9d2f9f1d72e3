#include "tool/edit/editor_site.h"

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "celmill/base/embedded.h"

namespace celmill::tool {
namespace {

std::string new_secret() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// It takes the same time wherever they differ.
bool starts_with_secret(std::string_view text, std::string_view secret) {
    if (text.size() < secret.size()) return false;
    int differences = 0;
    for (std::size_t i = 0; i < secret.size(); ++i) differences |= text[i] ^ secret[i];
    return differences == 0;
}

HttpReply plain_reply(int status, std::string_view text) {
    return {status, "text/plain; charset=utf-8", fmt::format("{}\n", text)};
}

std::string media_type_of(std::string_view path) {
    return fmt::format("text/{}; charset=utf-8", path.ends_with(".js") ? "javascript" : extension_of(path));
}

}  // namespace

EditorSite::EditorSite(editor::Session& session) : session_(session), root_('/' + new_secret() + '/') {}

std::string EditorSite::address() const {
    return fmt::format("http://127.0.0.1:{}{}editor/page.html", port_, root_);
}

std::optional<HttpReply> EditorSite::refuse(const HttpRequest& request) const {
    constexpr int unstated_port = 80;
    const std::string port = port_ == unstated_port ? "" : fmt::format(":{}", port_);
    // Another site's name may have been pointed at this machine.
    if (request.host != "127.0.0.1" + port && request.host != "localhost" + port)
        return plain_reply(403, "This editor answers only to the name 127.0.0.1.");
    if (request.origin && *request.origin != "http://" + request.host)
        return plain_reply(403, "This editor answers only its own page.");
    if (!starts_with_secret(request.path, root_))
        return plain_reply(403, "Open the address that 'celmill edit' printed. It is a new one each time.");
    if (request.method != "GET" && request.method != "POST") return plain_reply(405, "Use GET or POST.");
    return std::nullopt;
}

HttpReply EditorSite::answer(const HttpRequest& request) {
    const std::string_view path = std::string_view(request.path).substr(root_.size());
    if (request.method == "POST" && path == "editor/request") {
        const std::scoped_lock lock(session_mutex_);
        return {200, "application/json", session_.answer(request.body)};
    }
    const auto file = std::ranges::find(embedded::web_files, path, &embedded::File::path);
    if (request.method != "GET" || file == embedded::web_files.end()) return plain_reply(404, "There is no such page.");
    return {200, media_type_of(path), std::string(file->text)};
}

}  // namespace celmill::tool
