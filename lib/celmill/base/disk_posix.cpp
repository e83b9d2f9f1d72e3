#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <memory>
#include <system_error>
#include <utility>

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/inotify.h>
#endif

#include "celmill/base/diagnostic.h"
#include "celmill/base/file_system.h"
#include "celmill/base/geometry.h"
#include "celmill/base/workers.h"

namespace celmill {
namespace {

[[noreturn]] void fail_to_read(const Path& path) {
    fail_at(path.generic_string(), Rule::unreadable, "cannot read it: " + std::generic_category().message(errno),
            "check the path and its permissions");
}

[[noreturn]] void fail_to_write(const Path& path) {
    fail_at(path.generic_string(), Rule::unwritable, "cannot write it: " + std::generic_category().message(errno),
            "check the folder's permissions and free space, or choose another with -o");
}

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(); }

    int get() const { return number_; }
    bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

private:
    int number_;
};

FileStatus to_status(const struct stat& info) {
    const auto nanoseconds = [](timespec time) {
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
    };
#ifdef __APPLE__
    const timespec modified = info.st_mtimespec;
    const timespec changed = info.st_ctimespec;
#else
    const timespec modified = info.st_mtim;
    const timespec changed = info.st_ctim;
#endif
    const FileKind kind = S_ISREG(info.st_mode)   ? FileKind::file
                          : S_ISDIR(info.st_mode) ? FileKind::folder
                                                  : FileKind::other;
    return {kind,
            {info.st_size, nanoseconds(modified), nanoseconds(changed), static_cast<std::uint64_t>(info.st_dev),
             info.st_ino}};
}

/// As much of the range as the file has.
Bytes read_from(const Descriptor& file, const Path& path, FileRange range) {
    Bytes bytes(range.size, '\0');
    std::int64_t filled = 0;
    while (filled < range.size) {
        const ssize_t got = ::pread(file.get(), bytes.data() + filled, range.size - filled, range.offset + filled);
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) fail_to_read(path);
        if (got == 0) break;
        filled += got;
    }
    bytes.resize(filled);
    return bytes;
}

void find_status(int folder, FolderItem& item) {
    struct stat info{};
    int result = ::fstatat(folder, item.name.c_str(), &info, AT_SYMLINK_NOFOLLOW);
    item.is_link = result == 0 && S_ISLNK(info.st_mode);
    if (item.is_link) result = ::fstatat(folder, item.name.c_str(), &info, 0);
    if (result == 0) item.status = to_status(info);
}

std::vector<FolderItem> list_folder(const Path& path, Workers* workers) {
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path.c_str()), &::closedir);
    if (!folder) fail_to_read(path);
    std::vector<FolderItem> items;
    while (const dirent* found = ::readdir(folder.get())) {
        const std::string_view name = found->d_name;
        if (name != "." && name != "..") items.push_back({.name = std::string(name)});
    }
    const int count = count_of(items);
    const int share = workers != nullptr ? 256 : count;
    const auto find_share = [&](int index) {
        for (int i = index * share; i < std::min(count, (index + 1) * share); ++i)
            find_status(::dirfd(folder.get()), items[i]);
    };
    workers != nullptr ? workers->for_each(divide_up(count, share), find_share) : find_share(0);
    return items;
}

Descriptor open_to_write(const Path& path, int flags, mode_t mode = 0666) {
    const int number = ::open(path.c_str(), flags | O_WRONLY | O_CLOEXEC | O_NOFOLLOW, mode);
    if (number < 0) fail_to_write(path);
    return Descriptor(number);
}

void write_all(const Descriptor& file, const Path& path, ByteView bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) fail_to_write(path);
        bytes.remove_prefix(written);
    }
}

void write_file(const Path& path, int flags, ByteView bytes) {
    Descriptor file = open_to_write(path, flags);
    write_all(file, path, bytes);
    if (!file.close()) fail_to_write(path);
}

void check_written(const Path& path, const std::string& action, std::error_code error) {
    if (!error) return;
    fail_at(path.generic_string(), Rule::unwritable, "cannot " + action + ": " + error.message(),
            "check the path, its permissions and the free space, or choose another with -o");
}

/// Standard C++ has no inode, change time or lock, and its streams would hang on a pipe.
class Disk final : public FileSystem {
public:
    FileStatus status(const Path& path) const override {
        struct stat info{};
        return ::stat(path.c_str(), &info) == 0 ? to_status(info) : FileStatus{};
    }

    std::vector<FolderItem> list(const Path& path) const override { return list_folder(path, nullptr); }

    std::vector<FolderItem> list_in_parallel(const Path& path, Workers& workers) const override {
        return list_folder(path, &workers);
    }

    ChangeSignal watch([[maybe_unused]] std::span<const std::string> folders) const override {
#ifdef __linux__
        const auto events = std::make_shared<Descriptor>(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
        constexpr std::uint32_t kinds = IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF;
        for (const std::string& folder : folders) ::inotify_add_watch(events->get(), folder.c_str(), kinds);
        return [events] {
            // What does not fit is read by the next call.
            std::array<char, 1 << 16> unused{};
            return ::read(events->get(), unused.data(), unused.size()) > 0;
        };
#else
        return [] { return false; };
#endif
    }

    Bytes read_start(const Path& path, std::int64_t most) const override {
        const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
        struct stat info{};
        if (file.get() < 0 || ::fstat(file.get(), &info) != 0) fail_to_read(path);
        return read_from(file, path, {0, std::min<std::int64_t>(info.st_size, most)});
    }

    Bytes read_range(const Path& path, const Stamp& stamp, FileRange range) const override {
        const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
        if (file.get() < 0) fail_to_read(path);
        Bytes bytes = read_from(file, path, range);
        // After the read, so that a change during it shows too.
        struct stat info{};
        if (::fstat(file.get(), &info) != 0) fail_to_read(path);
        if (to_status(info).stamp != stamp || std::ssize(bytes) != range.size) fail_changed(path);
        return bytes;
    }

    Path canonical(const Path& path) const override {
        std::error_code error;
        const Path absolute = std::filesystem::absolute(path.empty() ? "." : path, error);
        const Path resolved = std::filesystem::weakly_canonical(absolute, error);
        return normal_path(error ? absolute : resolved);
    }

    void write(const Path& path, ByteView bytes) override { write_file(path, O_CREAT | O_TRUNC, bytes); }
    void append(const Path& path, ByteView bytes) override { write_file(path, O_APPEND, bytes); }

    void write_synced(const Path& path, ByteView bytes, const Path& like) override {
        struct stat old{};
        const bool has_old = ::stat(like.c_str(), &old) == 0;
        const Descriptor file = open_to_write(path, O_CREAT | O_EXCL, has_old ? 0600 : 0666);
        if (has_old) {
            // Only root may give a file away, only a member may set its group, and FAT has no modes.
            [[maybe_unused]] const bool has_group = ::fchown(file.get(), old.st_uid, old.st_gid) == 0 ||
                                                    ::fchown(file.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
            ::fchmod(file.get(), old.st_mode & 0777);
        }
        write_all(file, path, bytes);
        // EINVAL is from a file system that cannot sync.
        if (::fsync(file.get()) != 0 && errno != EINVAL) fail_to_write(path);
    }

    void sync_folder(const Path& folder) override {
        ::fsync(Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).get());
    }

    void prepare_folder(const Path& folder) override {
        std::error_code error;
        std::filesystem::create_directory(folder, error);
        check_written(folder, "create the folder", error);
        if (::access(folder.c_str(), W_OK | X_OK) != 0) fail_to_write(folder);
    }

    void rename(const Path& from, const Path& to) override {
        std::error_code error;
        std::filesystem::rename(from, to, error);
        check_written(to, "replace it", error);
    }

    void duplicate(const Path& from, const Path& to) override {
        namespace fs = std::filesystem;
        std::error_code error;
        fs::create_hard_link(from, to, error);
        // FAT has no hard links.
        if (error) fs::copy(from, to, fs::copy_options::copy_symlinks, error);
        check_written(from, "keep a copy of it", error);
    }

    bool remove(const Path& path) override {
        std::error_code error;
        return std::filesystem::remove(path, error);
    }

    void touch(const Path& path, const Stamp* like) override {
        constexpr std::int64_t second = 1'000'000'000;
        const auto now = std::chrono::system_clock::now().time_since_epoch();
        const std::int64_t ns = like != nullptr ? like->modified_ns : std::chrono::nanoseconds(now).count();
        const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {ns / second, ns % second}}};
        if (::utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0) fail_to_write(path);
    }

    FolderLock lock(const Path& path) override {
        auto folder = std::make_shared<Descriptor>(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        if (folder->get() < 0) {
            if (errno != ENOENT) fail_to_write(path);
            return nullptr;
        }
        // A file system with no locks still gets a build, unguarded.
        while (::flock(folder->get(), LOCK_EX) != 0 && errno == EINTR) {
        }
        struct stat info{};
        const bool is_there = ::fstat(folder->get(), &info) == 0 && to_status(info).stamp.same_file(status(path).stamp);
        return is_there ? folder : nullptr;
    }
};

}  // namespace

FileSystem& disk() {
    static Disk files;
    return files;
}

}  // namespace celmill
