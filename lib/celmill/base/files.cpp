#include "celmill/base/files.h"

#include <filesystem>
#include <random>

#include <fmt/core.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"
#include "celmill/base/path.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

namespace fs = std::filesystem;

void check_written(const std::string& path, std::string_view action, std::error_code error) {
    if (!error) return;
    fail_at(path, Rule::unwritable, fmt::format("cannot {}: {}", action, error.message()),
            "check the path, its permissions and the free space, or choose another with -o");
}

}  // namespace

std::string read_text(const std::string& path) {
    if (status_of(path).stamp.size > limits::text_bytes) {
        fail_at(path, Rule::limit,
                fmt::format("the file is over the limit of {} MiB for a text input", limits::text_bytes >> 20),
                "split it, or leave it out with --exclude");
    }
    return decode_text(read_file(path));
}

void replace_file(const std::string& path, ByteView bytes) {
    if (status_of(path).kind == FileKind::other) {
        fail_at(path, Rule::unwritable, "it is a device or a pipe, not a file", "name an ordinary file");
    }
    create_folders(std::string(parent_of(path)));
    const std::string draft = join_path(parent_of(path), fmt::format(".celmill-{:08x}", std::random_device()()));
    try {
        write_file(draft, bytes, path);
        rename_file(draft, path);
    } catch (const Error&) {
        remove_entry(draft);
        throw;
    }
}

std::vector<std::string> create_folders(const std::string& path) {
    std::vector<std::string> created;
    for (std::string folder = path; !folder.empty() && status_of(folder).kind == FileKind::missing;
         folder = std::string(parent_of(folder))) {
        created.push_back(folder);
    }
    std::error_code error;
    if (!path.empty()) fs::create_directories(path, error);
    check_written(path, "create the folder", error);
    return created;
}

void rename_file(const std::string& from, const std::string& to) {
    std::error_code error;
    fs::rename(from, to, error);
    check_written(to, "replace it", error);
}

void touch_file(const std::string& path) {
    std::error_code error;
    fs::last_write_time(path, fs::file_time_type::clock::now(), error);
    check_written(path, "set its time", error);
}

bool remove_entry(const std::string& path) {
    std::error_code error;
    return fs::remove(path, error);
}

void remove_tree(const std::string& path) {
    std::error_code ignored;
    fs::remove_all(path, ignored);
}

std::string canonical_path(const std::string& path) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path.empty() ? "." : path, error);
    const fs::path resolved = fs::weakly_canonical(absolute, error);
    return normal_path((error ? absolute : resolved).generic_string());
}

std::string relative_path(const std::string& path, const std::string& folder) {
    return fs::path(canonical_path(path)).lexically_relative(canonical_path(folder)).generic_string();
}

}  // namespace celmill
