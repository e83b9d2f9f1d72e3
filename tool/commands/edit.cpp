#include <utility>

#include <fmt/format.h>

#include "celmill/config/values.h"
#include "celmill/editor/session.h"
#include "tool/command.h"
#include "tool/console.h"
#include "tool/edit/editor_site.h"
#include "tool/edit/launch.h"

namespace celmill::tool {
namespace {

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
        tell(fmt::format("{}; Ctrl-C stops the editor\n",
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
