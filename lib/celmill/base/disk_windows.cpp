#include <algorithm>
#include <chrono>
#include <memory>
#include <set>
#include <system_error>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/api_windows.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/file_system.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

/// Windows counts time in tenths of a microsecond from 1601.
constexpr std::int64_t ticks_before_1970 = 116'444'736'000'000'000;
constexpr std::int64_t ns_per_tick = 100;
constexpr std::int64_t most_bytes_at_once = 1 << 24;

bool is_held(DWORD error) {
    return error == ERROR_SHARING_VIOLATION || error == ERROR_LOCK_VIOLATION;
}

[[noreturn]] void fail_to(std::string_view action, const Path& path, Rule rule, DWORD error, std::string hint) {
    const std::error_code code(static_cast<int>(error), std::system_category());
    fail_at(path.generic_string(), rule,
            fmt::format("cannot {}: {}", action,
                        is_held(error) ? "another program has it open" : code.default_error_condition().message()),
            is_held(error) ? "close it there, and run celmill again" : std::move(hint));
}

[[noreturn]] void fail_to_read(const Path& path, DWORD error = ::GetLastError()) {
    fail_to("read it", path, Rule::unreadable, error, "check the path and its permissions");
}

[[noreturn]] void fail_to_write(const Path& path, std::string_view action = "write it",
                                DWORD error = ::GetLastError()) {
    fail_to(action, path, Rule::unwritable, error,
            "check the path, its permissions and the free space, or choose another with -o");
}

/// For the functions that fill a buffer, or say how large it must be. Empty if it fails.
std::wstring filled_by(const auto& fill) {
    std::wstring text(MAX_PATH, L'\0');
    for (;;) {
        const DWORD size = fill(text.data(), static_cast<DWORD>(text.size()));
        const bool fits = size < text.size();
        text.resize(size + (fits ? 0 : 1));
        if (fits) return text;
    }
}

/// Windows' own function would also drop the dots that a name ends in, and turn "aux.png" into a device.
Path absolute(const Path& path) {
    if (path.is_absolute()) return normal_path(path);
    const std::wstring drive = to_wide(path.root_name().string() + ".");
    const Path current = from_wide(
        filled_by([&](wchar_t* to, DWORD size) { return ::GetFullPathNameW(drive.c_str(), size, to, nullptr); }));
    return normal_path(current / path.string().substr(path.root_name().native().size()));
}

std::string objection_to(const Path& path) {
    for (const Path& part : path) {
        std::string objection =
            part.has_root_path() && part == *path.begin() ? "" : windows_objection_to(part.native());
        if (!objection.empty()) return objection;
    }
    return "";
}

/// In the form that may be longer than 260 characters. Empty, which no call accepts, if no file can have the name.
std::wstring native(const Path& path) {
    if (path.empty() || !objection_to(path).empty()) return L"";
    const std::string full = absolute(path).string();
    return to_wide(replace_all(full.starts_with("//") ? "//?/UNC" + full.substr(1) : "//?/" + full, "/", "\\"));
}

std::wstring native_to_write(const Path& path) {
    if (const std::string objection = objection_to(path); !objection.empty()) {
        fail_at(path.generic_string(), Rule::unwritable, "Windows " + objection,
                "choose another name; a sprite gets one from \"rename\" in celmill.json");
    }
    return native(path);
}

/// Virus scanners, indexers and editors that are saving all hold a file for a moment. Gives the last error.
DWORD patiently(const auto& attempt) {
    using namespace std::chrono_literals;
    for (auto pause = 4ms;; pause *= 2) {
        const DWORD error = attempt();
        if (!is_held(error) || pause > 512ms) return error;
        std::this_thread::sleep_for(pause);
    }
}

DWORD error_unless(bool succeeded) {
    return succeeded ? ERROR_SUCCESS : ::GetLastError();
}

/// An open file or folder, which other programs may still write, rename and delete.
class Handle {
public:
    Handle(const std::wstring& path, DWORD access, DWORD disposition = OPEN_EXISTING, DWORD flags = 0)
        : error_(patiently([&] {
              handle_ = ::CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                      nullptr, disposition, FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr);
              return error_unless(handle_ != INVALID_HANDLE_VALUE);
          })) {}
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() {
        if (error_ == ERROR_SUCCESS) ::CloseHandle(handle_);
    }

    HANDLE get() const { return handle_; }
    DWORD error() const { return error_; }

private:
    HANDLE handle_ = INVALID_HANDLE_VALUE;
    DWORD error_;
};

FileStatus status_of(const Handle& file, const Path& path) {
    if (file.error() != ERROR_SUCCESS) return {};
    BY_HANDLE_FILE_INFORMATION info{};
    FILE_BASIC_INFO times{};
    if (::GetFileType(file.get()) != FILE_TYPE_DISK || !::GetFileInformationByHandle(file.get(), &info) ||
        !::GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times))
        return {.kind = FileKind::other};
    const auto joined = [](DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; };
    const auto nanoseconds = [](LARGE_INTEGER time) {
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.QuadPart - ticks_before_1970) * ns_per_tick);
    };
    // FAT keeps no time of change, and some network drives number no files.
    const std::uint64_t index = joined(info.nFileIndexHigh, info.nFileIndexLow);
    return {(info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::folder : FileKind::file,
            {.size = static_cast<std::int64_t>(joined(info.nFileSizeHigh, info.nFileSizeLow)),
             .modified_ns = nanoseconds(times.LastWriteTime),
             .changed_ns = nanoseconds(times.ChangeTime.QuadPart != 0 ? times.ChangeTime : times.LastWriteTime),
             .device = info.dwVolumeSerialNumber,
             .inode = index != 0 ? index : digest(fold_case(absolute(path).native()))}};
}

/// As much of the range as the file has.
Bytes read_from(const Handle& file, const Path& path, FileRange range) {
    if (file.error() != ERROR_SUCCESS) fail_to_read(path, file.error());
    Bytes bytes(range.size, '\0');
    LARGE_INTEGER start{};
    start.QuadPart = range.offset;
    if (!::SetFilePointerEx(file.get(), start, nullptr, FILE_BEGIN)) fail_to_read(path);
    std::int64_t filled = 0;
    for (DWORD got = 1; got > 0 && filled < range.size; filled += got) {
        const auto wanted = static_cast<DWORD>(std::min(range.size - filled, most_bytes_at_once));
        if (!::ReadFile(file.get(), bytes.data() + filled, wanted, &got, nullptr)) fail_to_read(path);
    }
    bytes.resize(filled);
    return bytes;
}

/// A rename that fails does not say whether the file is held or forbidden; asking to delete it does.
DWORD obstacle_to_replacing(const std::wstring& path) {
    return Handle(path, DELETE, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT).error();
}

void write_to(const Handle& file, const Path& path, ByteView bytes) {
    if (file.error() != ERROR_SUCCESS) fail_to_write(path, "write it", file.error());
    for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
        const auto size = static_cast<DWORD>(std::min<std::int64_t>(std::ssize(bytes), most_bytes_at_once));
        if (!::WriteFile(file.get(), bytes.data(), size, &written, nullptr)) fail_to_write(path);
    }
}

/// Copies the access list and the hidden attribute, as far as the drive has them.
void copy_permissions(const std::wstring& from, const std::wstring& to) {
    const DWORD attributes = ::GetFileAttributesW(from.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) return;
    if ((attributes & FILE_ATTRIBUTE_HIDDEN) != 0) ::SetFileAttributesW(to.c_str(), FILE_ATTRIBUTE_HIDDEN);
    DWORD size = 0;
    ::GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
    Bytes descriptor(size, '\0');
    if (::GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, descriptor.data(), size, &size))
        ::SetFileSecurityW(to.c_str(), DACL_SECURITY_INFORMATION, descriptor.data());
}

class Disk final : public FileSystem {
public:
    FileStatus status(const Path& path) const override {
        return status_of(Handle(native(path), FILE_READ_ATTRIBUTES), path);
    }

    std::vector<FolderItem> list(const Path& path) const override {
        std::wstring pattern = native(path);
        if (pattern.empty()) fail_to_read(path, ERROR_PATH_NOT_FOUND);
        pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
        WIN32_FIND_DATAW found{};
        HANDLE first = ::FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &found, FindExSearchNameMatch, nullptr, 0);
        // The top of an empty drive has not even "." in it.
        if (first == INVALID_HANDLE_VALUE && ::GetLastError() == ERROR_FILE_NOT_FOUND) return {};
        if (first == INVALID_HANDLE_VALUE) fail_to_read(path);
        const std::unique_ptr<void, decltype(&::FindClose)> search(first, &::FindClose);
        std::vector<FolderItem> items;
        do {
            FolderItem item{.name = from_wide(found.cFileName)};
            if (item.name == "." || item.name == "..") continue;
            // A folder's own record of its files may be out of date.
            item.status = status(path / item.name);
            // OneDrive's files are reparse points too.
            item.is_link = (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                           (found.dwReserved0 == 0 || IsReparseTagNameSurrogate(found.dwReserved0));
            items.push_back(std::move(item));
        } while (::FindNextFileW(search.get(), &found));
        if (::GetLastError() != ERROR_NO_MORE_FILES) fail_to_read(path);
        return items;
    }

    /// A watched folder keeps those above it from being renamed, so only the topmost are watched, with all below them.
    ChangeSignal watch(std::span<const std::string> folders) const override {
        constexpr DWORD kinds = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_SIZE |
                                FILE_NOTIFY_CHANGE_LAST_WRITE;
        std::set<std::string> places;
        for (const std::string& folder : folders) places.insert(canonical(folder).generic_string());
        std::vector<Path> topmost;
        std::vector<std::shared_ptr<void>> notices;
        for (const std::string& place : places) {
            if (std::ranges::any_of(topmost, [&](const Path& top) { return is_within(place, top); })) continue;
            HANDLE notice = ::FindFirstChangeNotificationW(native(place).c_str(), TRUE, kinds);
            if (notice == INVALID_HANDLE_VALUE) continue;
            notices.emplace_back(notice, &::FindCloseChangeNotification);
            topmost.emplace_back(place);
        }
        return [notices] {
            bool has_changed = false;
            for (const std::shared_ptr<void>& notice : notices) {
                if (::WaitForSingleObject(notice.get(), 0) != WAIT_OBJECT_0) continue;
                ::FindNextChangeNotification(notice.get());
                has_changed = true;
            }
            return has_changed;
        };
    }

    Bytes read_start(const Path& path, std::int64_t most) const override {
        const Handle file(native(path), GENERIC_READ);
        const FileStatus found = status_of(file, path);
        if (found.kind == FileKind::folder) fail_to_read(path, ERROR_ACCESS_DENIED);
        return read_from(file, path, {0, std::min(found.stamp.size, most)});
    }

    Bytes read_range(const Path& path, const Stamp& stamp, FileRange range) const override {
        const Handle file(native(path), GENERIC_READ);
        Bytes bytes = read_from(file, path, range);
        // After the read, so that a change during it shows too.
        if (status_of(file, path).stamp != stamp || std::ssize(bytes) != range.size) fail_changed(path);
        return bytes;
    }

    /// Also in the case that the disk has, so that two spellings of one place are equal.
    Path canonical(const Path& path) const override {
        const Path full = absolute(path);
        const Handle file(native(full), FILE_READ_ATTRIBUTES);
        if (file.error() != ERROR_SUCCESS)
            return full.has_relative_path() ? canonical(full.parent_path()) / full.filename() : full;
        std::wstring real =
            filled_by([&](wchar_t* to, DWORD size) { return ::GetFinalPathNameByHandleW(file.get(), to, size, 0); });
        // Some RAM disks cannot answer that.
        if (real.empty()) real = native(full);
        const std::wstring spelt =
            filled_by([&](wchar_t* to, DWORD size) { return ::GetLongPathNameW(real.c_str(), to, size); });
        return normal_path(from_wide(spelt.empty() ? real : spelt));
    }

    void write(const Path& path, ByteView bytes) override {
        write_to(Handle(native_to_write(path), GENERIC_WRITE, CREATE_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT), path,
                 bytes);
    }

    void append(const Path& path, ByteView bytes) override {
        write_to(Handle(native_to_write(path), FILE_APPEND_DATA, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT), path,
                 bytes);
    }

    void write_synced(const Path& path, ByteView bytes, const Path& like) override {
        const Handle file(native_to_write(path), GENERIC_WRITE, CREATE_NEW, FILE_FLAG_OPEN_REPARSE_POINT);
        if (file.error() == ERROR_SUCCESS) copy_permissions(native(like), native(path));
        write_to(file, path, bytes);
        if (!::FlushFileBuffers(file.get())) fail_to_write(path);
    }

    void prepare_folder(const Path& folder) override {
        const std::wstring name = native_to_write(folder);
        const DWORD error = error_unless(::CreateDirectoryW(name.c_str(), nullptr));
        if (status(folder).kind != FileKind::folder) fail_to_write(folder, "create the folder", error);
        if (Handle(name, FILE_ADD_FILE).error() == ERROR_ACCESS_DENIED)
            fail_to_write(folder, "write it", ERROR_ACCESS_DENIED);
    }

    void rename(const Path& from, const Path& to) override {
        const std::wstring source = native(from);
        const std::wstring target = native_to_write(to);
        const DWORD error = patiently([&]() -> DWORD {
            const DWORD fault = error_unless(::MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING));
            if (fault != ERROR_ACCESS_DENIED) return fault;
            const DWORD attributes = ::GetFileAttributesW(target.c_str());
            if ((attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) != 0) return fault;
            const DWORD obstacle = obstacle_to_replacing(target);
            if (is_held(obstacle)) fail_to_write(to, "replace it", obstacle);
            // Even a reader that allows its deletion keeps a file from being replaced.
            return obstacle == ERROR_SUCCESS ? ERROR_SHARING_VIOLATION : fault;
        });
        if (error != ERROR_SUCCESS) fail_to_write(to, "replace it", error);
    }

    void duplicate(const Path& from, const Path& to) override {
        const std::wstring source = native(from);
        const std::wstring target = native_to_write(to);
        // The second name of a file that is held could not be removed again.
        if (const DWORD obstacle = obstacle_to_replacing(source); is_held(obstacle))
            fail_to_write(from, "replace it", obstacle);
        // FAT has no hard links.
        if (!::CreateHardLinkW(target.c_str(), source.c_str(), nullptr) &&
            !::CopyFileExW(source.c_str(), target.c_str(), nullptr, nullptr, nullptr, COPY_FILE_COPY_SYMLINK))
            fail_to_write(from, "keep a copy of it");
    }

    bool remove(const Path& path) override {
        const std::wstring name = native(path);
        const DWORD attributes = ::GetFileAttributesW(name.c_str());
        if (attributes == INVALID_FILE_ATTRIBUTES) return false;
        if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) return ::RemoveDirectoryW(name.c_str()) != 0;
        if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) ::SetFileAttributesW(name.c_str(), FILE_ATTRIBUTE_NORMAL);
        return patiently([&] { return error_unless(::DeleteFileW(name.c_str())); }) == ERROR_SUCCESS;
    }

    void touch(const Path& path, const Stamp* like) override {
        const auto now = std::chrono::system_clock::now().time_since_epoch();
        const std::int64_t ns = like != nullptr ? like->modified_ns : std::chrono::nanoseconds(now).count();
        const std::int64_t ticks = ns / ns_per_tick + ticks_before_1970;
        const FILETIME time{static_cast<DWORD>(ticks), static_cast<DWORD>(ticks >> 32)};
        const Handle file(native(path), FILE_WRITE_ATTRIBUTES);
        if (file.error() != ERROR_SUCCESS) fail_to_write(path, "write it", file.error());
        if (!::SetFileTime(file.get(), nullptr, nullptr, &time)) fail_to_write(path);
    }

    /// Windows locks no folder, so a mutex stands for it. The thread that takes the lock must release it.
    FolderLock lock(const Path& path) override {
        const FileStatus folder = status(path);
        if (folder.kind == FileKind::missing) return nullptr;
        if (folder.kind != FileKind::folder) fail_to_write(path, "write it", ERROR_DIRECTORY);
        const std::string name = fmt::format("Global\\celmill-{:x}-{:x}", folder.stamp.device, folder.stamp.inode);
        HANDLE mutex = ::CreateMutexW(nullptr, FALSE, to_wide(name).c_str());
        // Another user's mutex may be out of reach. There is still a build, unguarded.
        if (mutex == nullptr) return std::make_shared<int>();
        ::WaitForSingleObject(mutex, INFINITE);
        const FolderLock held(mutex, [](HANDLE each) {
            ::ReleaseMutex(each);
            ::CloseHandle(each);
        });
        return folder.stamp.same_file(status(path).stamp) ? held : nullptr;
    }
};

}  // namespace

FileSystem& disk() {
    static Disk files;
    return files;
}

}  // namespace celmill
