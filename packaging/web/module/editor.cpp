// The editor's session on files in memory, for site/worker.js. wasm/celmill.d.ts has the types.
#include <algorithm>
#include <optional>

#include <emscripten/bind.h>

#include "celmill/base/file_system.h"
#include "celmill/editor/session.h"

namespace celmill {
namespace {

using emscripten::val;

/// Relative paths count from a folder with a name, since a sprite may be named after the folder that it is in.
class DroppedFiles final : public MemoryFileSystem {
public:
    Path canonical(const Path& path) const override { return normal_path(current_ / path); }

    void start_in(const Path& folder) {
        prepare_folder("/" / folder);
        current_ = "/" / folder;
    }

private:
    Path current_ = "/";
};

DroppedFiles files;
std::optional<editor::Session> session;

/// Gives the fault in words, or nothing.
std::string fault_of(const std::function<void()>& work) {
    Diagnostics faults;
    attempt(faults, {}, work);
    if (faults.empty()) return "";
    const Diagnostic& first = faults[0];
    return (first.file.empty() ? "" : first.file + ": ") + first.message +
           (first.hint.empty() ? "" : "; " + first.hint);
}

void start_in(const std::string& folder) {
    files.start_in(folder);
}

std::string add_file(const std::string& path, const val& content) {
    return fault_of([&] {
        Path folder;
        for (const Path& part : Path(path).parent_path()) files.prepare_folder(folder /= part);
        // Converted by Embind, a file too large for the memory would be copied to a null pointer.
        Bytes bytes(content["length"].as<std::size_t>(), '\0');
        val(emscripten::typed_memory_view(bytes.size(), unsigned_data(bytes))).call<void>("set", content);
        files.write(path, bytes);
    });
}

void remove_file(const std::string& path) {
    files.remove(path);
}

std::string open_art(const std::string& art) {
    return fault_of(
        [&] { session.emplace(Request{.art = art.empty() ? std::vector<Path>() : std::vector<Path>{art}}); });
}

std::string answer(const std::string& request, const val& progress) {
    return session->answer(request, [&](int done, int total) { progress(done, total); });
}

/// Calls `take` with the path and the bytes of each file below the folder, but for the hidden ones that a build keeps.
void read_below(const std::string& folder, const val& take) {
    for (const FolderItem& item : files.list(folder)) {
        if (item.name.starts_with(".celmill")) continue;
        const std::string path = (Path(folder) / item.name).string();
        if (item.status.kind == FileKind::folder) {
            read_below(path, take);
        } else {
            const Bytes bytes = files.read(path);
            take(path, emscripten::typed_memory_view(bytes.size(), unsigned_data(bytes)));
        }
    }
}

}  // namespace

FileSystem& disk() {
    return files;
}

EMSCRIPTEN_BINDINGS(editor) {
    emscripten::function("startIn", start_in);
    emscripten::function("addFile", add_file);
    emscripten::function("removeFile", remove_file);
    emscripten::function("openArt", open_art);
    emscripten::function("answer", answer);
    emscripten::function("readBelow", read_below);
}

}  // namespace celmill
