#pragma once

#include <compare>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>

namespace celmill {

/// The part of `std::filesystem::path` that celmill uses, for Windows. There the standard class reads a `std::string`
/// in a code page, and GCC's knows no network share. This one holds UTF-8, with forward slashes.
class WindowsPath {
public:
    class Iterator;

    WindowsPath() = default;
    WindowsPath(std::string_view text);
    WindowsPath(const std::string& text) : WindowsPath(std::string_view(text)) {}
    WindowsPath(const char* text) : WindowsPath(std::string_view(text)) {}

    const std::string& native() const { return text_; }
    std::string string() const { return text_; }
    std::string generic_string() const { return text_; }
    bool empty() const { return text_.empty(); }

    /// "C:", or "//server/share".
    WindowsPath root_name() const { return view().substr(0, root_name_size()); }
    WindowsPath parent_path() const;
    WindowsPath filename() const { return verbatim(view().substr(filename_start())); }
    WindowsPath stem() const { return verbatim(view().substr(0, extension_start()).substr(filename_start())); }
    WindowsPath extension() const { return verbatim(view().substr(extension_start())); }

    bool has_root_path() const { return root_size() > 0; }
    bool has_relative_path() const { return root_size() < text_.size(); }
    bool has_parent_path() const { return filename_start() > 0; }
    bool has_filename() const { return filename_start() < text_.size(); }
    bool is_absolute() const { return root_name_size() > 0 && root_size() > root_name_size(); }

    WindowsPath lexically_normal() const;
    WindowsPath lexically_relative(const WindowsPath& base) const;
    WindowsPath& replace_extension(const WindowsPath& extension = {});
    WindowsPath& operator/=(const WindowsPath& other);

    /// Over the root, as one part, and then each name. A slash at the end adds an empty one.
    Iterator begin() const;
    Iterator end() const;

    friend WindowsPath operator/(WindowsPath folder, const WindowsPath& path) { return folder /= path; }
    friend bool operator==(const WindowsPath&, const WindowsPath&) = default;
    friend std::strong_ordering operator<=>(const WindowsPath& a, const WindowsPath& b) { return a.compare(b); }

private:
    static WindowsPath verbatim(std::string_view text);

    std::string_view view() const { return text_; }
    std::size_t root_name_size() const;
    std::size_t root_size() const;
    std::size_t filename_start() const;
    std::size_t extension_start() const;
    std::strong_ordering compare(const WindowsPath& other) const;

    std::string text_;
};

class WindowsPath::Iterator {
public:
    using iterator_category = std::input_iterator_tag;
    using value_type = WindowsPath;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = WindowsPath;

    Iterator() = default;
    Iterator(const WindowsPath* path, std::size_t start) : path_(path), start_(start) {}

    WindowsPath operator*() const { return verbatim(path_->view().substr(start_, part_end() - start_)); }
    Iterator& operator++();
    bool operator==(const Iterator&) const = default;

private:
    std::size_t part_end() const;

    const WindowsPath* path_ = nullptr;
    std::size_t start_ = std::string::npos;
};

/// Why Windows cannot give a file this name, as in "keeps the name 'aux' for a device". Empty if it can.
std::string windows_objection_to(std::string_view name);

}  // namespace celmill
