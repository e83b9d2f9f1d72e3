#include <algorithm>
#include <mutex>
#include <optional>
#include <random>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/embedded.h"
#include "celmill/config/values.h"
#include "celmill/editor/session.h"
#include "tool/command.h"
#include "tool/console.h"
#include "tool/edit/launch.h"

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

/// What the editor's server serves: the page's own files and the session's answers, below a secret path. Any thread may
/// call `refuse` and `answer`.
class EditorSite {
public:
    /// Borrows `session`.
    explicit EditorSite(editor::Session& session) : session_(session) {}

    /// Call it before the first request.
    void set_port(int port) { port_ = port; }
    std::string address() const { return fmt::format("http://127.0.0.1:{}{}editor/page.html", port_, root_); }

    std::optional<HttpReply> refuse(const HttpRequest& request) const {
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

    HttpReply answer(const HttpRequest& request) {
        const std::string_view path = std::string_view(request.path).substr(root_.size());
        if (request.method == "POST" && path == "editor/request") {
            const std::scoped_lock lock(session_mutex_);
            return {200, "application/json", session_.answer(request.body)};
        }
        const auto file = std::ranges::find(embedded::web_files, path, &embedded::File::path);
        if (request.method != "GET" || file == embedded::web_files.end())
            return plain_reply(404, "There is no such page.");
        return {200, media_type_of(path), std::string(file->text)};
    }

private:
    editor::Session& session_;
    std::mutex session_mutex_;
    std::string root_ = '/' + new_secret() + '/';
    int port_ = 0;
};

/// A browser keeps unsaved changes for each port, so a project asks for the same one every time.
int usual_port(const Path& project_file) {
    constexpr int first = 20'000;
    constexpr int count = 10'000;
    return first + static_cast<int>(digest(disk().canonical(project_file).generic_string()) % count);
}

int stated_port(const std::string& text) {
    try {
        return static_cast<int>(parse_whole(text, 0, UINT16_MAX));
    } catch (const Error& error) {
        fail(Rule::bad_usage, "--port: " + error.diagnostic().message, error.diagnostic().hint);
    }
}

Exit run_edit(const Invocation& invocation) {
    editor::Session session(invocation.request());
    EditorSite site(session);
    const auto announce = [&](int port) {
        site.set_port(port);
        catch_interrupts();
        print(site.address() + '\n');
        const bool is_opened = !invocation.has("no-open") && open_in_browser(site.address());
        print_error(fmt::format("{}; Ctrl-C stops the editor\n",
                                is_opened ? "opening that in your browser" : "open that in a browser"));
    };
    HttpService service{
        .port = invocation.has("port") ? stated_port(invocation.value_of("port")) : usual_port(session.project_file()),
        .most_body_bytes = editor::most_request_bytes,
        .refuse = [&](const HttpRequest& request) { return site.refuse(request); },
        .answer = [&](const HttpRequest& request) { return site.answer(request); },
        .started = announce,
        .should_stop = is_interrupted};
    if (serve_http(service)) return Exit::fine;
    const int taken = std::exchange(service.port, 0);
    if (!invocation.has("port") && serve_http(service)) return Exit::fine;
    fail(Rule::unwritable, fmt::format("cannot listen on port {} of 127.0.0.1", taken),
         "stop the program that has it, or take any free one with --port 0");
}

}  // namespace

Command edit_command() {
    return {.name = "edit",
            .operands = "[ART...]",
            .summary = "correct cells and make animations in a browser, and save them to celmill.json",
            .own_options = {{"project", "FILE", "the project file (default celmill.json)"},
                            {"port", "N",
                             "the port on 127.0.0.1, or 0 for any (default: always the same one for a project)"},
                            {"no-open", "", "print the address, and open no browser"}},
            .main_flags = {"port", "no-open"},
            .examples = {"celmill edit art", "celmill edit --port 8000 --no-open"},
            .run = run_edit};
}

}  // namespace celmill::tool
