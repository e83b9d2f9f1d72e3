#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "celmill/config/project.h"
#include "celmill/pipeline/build.h"

namespace celmill::editor {

inline constexpr std::size_t most_request_bytes = std::size_t{16} << 20;

/// Answers the editor's page. The page holds the draft of the project file and sends it with each request, so a
/// session keeps only what saves time, and several pages can share it. lib/web/editor/types.js declares the requests.
class Session {
public:
    /// Throws an `Error` if the project file is faulty or is for other art, or if the art is not there.
    explicit Session(Request request);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    /// It need not exist yet.
    const Path& project_file() const;

    /// Takes JSON and gives JSON: the answer, or `{"faults": [...]}`. One call at a time. A build tells its progress.
    std::string answer(std::string_view request, Progress progress = {});

    struct State;

private:
    std::unique_ptr<State> state_;
};

}  // namespace celmill::editor
