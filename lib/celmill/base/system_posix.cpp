#include <cerrno>
#include <csignal>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "celmill/base/diagnostic.h"
#include "celmill/base/system.h"

namespace celmill {
namespace {

[[noreturn]] void fail_to_read(const std::string& path) {
    fail_at(path, Rule::unreadable, "cannot read it: " + std::generic_category().message(errno),
            "check the path and its permissions");
}

[[noreturn]] void fail_to_write(const std::string& path) {
    fail_at(path, Rule::unwritable, "cannot write it: " + std::generic_category().message(errno),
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

}  // namespace

FileStatus status_of(const std::string& path) {
    struct stat info{};
    return ::stat(path.c_str(), &info) == 0 ? to_status(info) : FileStatus{};
}

std::vector<FolderEntry> list_folder(const std::string& path) {
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path.c_str()), &::closedir);
    if (!folder) fail_to_read(path);
    std::vector<FolderEntry> entries;
    while (const dirent* found = ::readdir(folder.get())) {
        FolderEntry entry{.name = found->d_name};
        if (entry.name == "." || entry.name == "..") continue;
        struct stat info{};
        int result = ::fstatat(::dirfd(folder.get()), found->d_name, &info, AT_SYMLINK_NOFOLLOW);
        entry.is_link = result == 0 && S_ISLNK(info.st_mode);
        if (entry.is_link) result = ::fstatat(::dirfd(folder.get()), found->d_name, &info, 0);
        if (result == 0) entry.status = to_status(info);
        entries.push_back(std::move(entry));
    }
    return entries;
}

Bytes read_file(const std::string& path, std::int64_t most) {
    // Without O_NONBLOCK, a pipe with a picture's name would hang the build.
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat info{};
    if (file.get() < 0 || ::fstat(file.get(), &info) != 0) fail_to_read(path);
    Bytes bytes(std::min<std::int64_t>(info.st_size, most), '\0');
    std::size_t filled = 0;
    while (filled < bytes.size()) {
        const ssize_t got = ::read(file.get(), bytes.data() + filled, bytes.size() - filled);
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) fail_to_read(path);
        if (got == 0) break;
        filled += got;
    }
    bytes.resize(filled);
    return bytes;
}

void write_file(const std::string& path, ByteView bytes, const std::string& shown_as) {
    Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666));
    if (file.get() < 0) fail_to_write(shown_as);
    while (!bytes.empty()) {
        const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) fail_to_write(shown_as);
        bytes.remove_prefix(written);
    }
    if (!file.close()) fail_to_write(shown_as);
}

void check_writable(const std::string& folder) {
    if (::access(folder.c_str(), W_OK | X_OK) != 0) fail_to_write(folder);
}

FolderLock::FolderLock(const std::string& path)
    : descriptor_(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor_ < 0) {
        if (errno != ENOENT) fail_to_write(path);
        return;
    }
    // A file system with no locks still gets a build, unguarded.
    while (::flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
    struct stat info{};
    holds_ = ::fstat(descriptor_, &info) == 0 && to_status(info).stamp.same_file(status_of(path).stamp);
}

FolderLock::~FolderLock() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

std::optional<Size> terminal_size(Stream stream) {
    winsize size{};
    if (::ioctl(static_cast<int>(stream), TIOCGWINSZ, &size) != 0) return std::nullopt;
    return size.ws_col > 0 && size.ws_row > 0 ? Size{size.ws_col, size.ws_row} : Size{80, 24};
}

int usable_cores() {
#ifdef __linux__
    cpu_set_t cores;
    if (::sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void prepare_process() {
    // Passing a file size limit is then an error to report, like a full disk.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
#ifdef __GLIBC__
    // Each sprite frees what the next one needs. Given back to the kernel, it would be faulted in again.
    ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 256 << 20);
    ::mallopt(M_TOP_PAD, 1 << 20);
#endif
}

void advise_large([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t large_page = std::size_t{2} << 20;
    if (std::align(large_page, large_page, memory, bytes) != nullptr) {
        ::madvise(memory, bytes / large_page * large_page, MADV_HUGEPAGE);
    }
#endif
}

}  // namespace celmill
