#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "celmill/editor/session.h"
#include "tool/edit/http_server.h"

namespace celmill::tool {

/// What the editor's server gives, and to whom: the page's own files and the session's answers, below a secret path.
class EditorSite {
public:
    /// Borrows `session`.
    explicit EditorSite(editor::Session& session);

    /// Call it before the first request.
    void set_port(int port) { port_ = port; }
    std::string address() const;

    // Any thread may call these.
    std::optional<HttpReply> refuse(const HttpRequest& request) const;
    HttpReply answer(const HttpRequest& request);

private:
    editor::Session& session_;
    std::mutex session_mutex_;
    std::string root_;  ///< the secret, between slashes
    int port_ = 0;
};

}  // namespace celmill::tool
