// The disk, through lib/files.js. Emscripten's own way to it has no locks, links or times finer than a millisecond.
#include <cstdint>
#include <new>
#include <utility>

#include "celmill/base/diagnostic.h"
#include "celmill/base/file_system.h"
#include "packaging/npm/module/host.h"

namespace celmill {
namespace {

using node::val;
using node::view_of;

const val& files() {
    static const val object = node::host()["files"];
    return object;
}

/// Each function there gives its result, or a string that says why it failed.
template <class... Arguments>
val call(const char* function, const Path& path, Arguments&&... arguments) {
    return files().call<val>(function, view_of(path.native()), std::forward<Arguments>(arguments)...);
}

val was_read(const Path& path, val result) {
    if (!result.isString()) return result;
    fail_at(path.generic_string(), Rule::unreadable, "cannot read it: " + result.as<std::string>(),
            "check the path and its permissions");
}

val was_written(const Path& path, const std::string& action, val result) {
    if (!result.isString()) return result;
    fail_at(path.generic_string(), Rule::unwritable, "cannot " + action + ": " + result.as<std::string>(),
            "check the path, its permissions and the free space, or choose another with -o");
}

/// Each call into JavaScript is slow, so statuses come as one array of numbers, which is copied at once.
std::vector<FileStatus> to_statuses(const val& array) {
    const auto numbers = emscripten::convertJSArrayToNumberVector<std::int64_t>(array);
    std::vector<FileStatus> statuses;
    for (auto at = numbers.begin(); at != numbers.end(); at += 6) {
        const Stamp stamp{at[1], at[2], at[3], static_cast<std::uint64_t>(at[4]), static_cast<std::uint64_t>(at[5])};
        statuses.push_back({static_cast<FileKind>(at[0]), stamp});
    }
    return statuses;
}

/// As much of the range as the file has, and the file's stamp after that.
std::pair<Bytes, Stamp> read_from(const Path& path, FileRange range) {
    if (!std::in_range<std::ptrdiff_t>(range.size)) throw std::bad_alloc();
    Bytes bytes(range.size, '\0');
    const val read = was_read(path, call("read", path, static_cast<double>(range.offset), view_of(bytes)));
    bytes.resize(read["filled"].as<std::size_t>());
    return {std::move(bytes), to_statuses(read["status"]).front().stamp};
}

class NodeDisk final : public FileSystem {
public:
    FileStatus status(const Path& path) const override { return to_statuses(call("status", path)).front(); }

    std::vector<FolderItem> list(const Path& folder) const override {
        const val listing = was_read(folder, call("list", folder));
        const auto names = listing["names"].as<std::string>();
        const auto links = emscripten::convertJSArrayToNumberVector<std::uint8_t>(listing["links"]);
        std::vector<FolderItem> items;
        std::size_t start = 0;
        for (const FileStatus& status : to_statuses(listing["statuses"])) {
            items.push_back({names.c_str() + start, status, links[items.size()] != 0});
            start += items.back().name.size() + 1;
        }
        return items;
    }

    ChangeSignal watch(std::span<const std::string> folders) const override {
        // The host keeps one watch, so a new one ends the last.
        node::host().call<void>("unwatch");
        for (const std::string& folder : folders) call("watch", folder);
        return [] { return node::host().call<bool>("takeChange"); };
    }

    Bytes read_start(const Path& path, std::int64_t most) const override {
        const val read = was_read(path, call("readStart", path, static_cast<double>(most)));
        const auto size = read["length"].as<double>();
        if (size > PTRDIFF_MAX) throw std::bad_alloc();
        Bytes bytes(static_cast<std::size_t>(size), '\0');
        view_of(bytes).call<void>("set", read);
        return bytes;
    }

    Bytes read_range(const Path& path, const Stamp& stamp, FileRange range) const override {
        auto [bytes, stamp_after] = read_from(path, range);
        if (stamp_after != stamp || std::ssize(bytes) != range.size) fail_changed(path);
        return std::move(bytes);
    }

    Path canonical(const Path& path) const override {
        const val real = call("realPath", path.empty() ? "." : path);
        if (!real.isString()) return real.as<std::string>();
        return path == path.parent_path() ? path : normal_path(canonical(path.parent_path()) / path.filename());
    }

    void write(const Path& path, ByteView bytes) override {
        was_written(path, "write it", call("write", path, view_of(bytes)));
    }

    void append(const Path& path, ByteView bytes) override {
        was_written(path, "write it", call("append", path, view_of(bytes)));
    }

    void write_synced(const Path& path, ByteView bytes, const Path& like) override {
        was_written(path, "write it", call("writeSynced", path, view_of(bytes), view_of(like.native())));
    }

    void sync_folder(const Path& folder) override { call("syncFolder", folder); }

    void prepare_folder(const Path& folder) override {
        was_written(folder, "create the folder", call("makeFolder", folder));
        was_written(folder, "write it", call("checkWritable", folder));
    }

    void rename(const Path& from, const Path& to) override {
        was_written(to, "replace it", call("rename", from, view_of(to.native())));
    }

    void duplicate(const Path& from, const Path& to) override {
        was_written(from, "keep a copy of it", call("duplicate", from, view_of(to.native())));
    }

    bool remove(const Path& path) override { return !call("remove", path).isString(); }

    void touch(const Path& path, const Stamp* like) override {
        was_written(path, "write it", call("touch", path, like != nullptr ? val(like->modified_ns) : val::null()));
    }

    FolderLock lock(const Path& folder) override {
        const val release = was_written(folder, "write it", call("lock", folder));
        if (release.isNull()) return nullptr;
        return {this, [release](const void* /*disk*/) { release(); }};
    }
};

}  // namespace

FileSystem& disk() {
    static NodeDisk instance;
    return instance;
}

}  // namespace celmill
