#include "celmill/base/windows_path.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/text.h"

namespace celmill {

WindowsPath::WindowsPath(std::string_view text) {
    std::string plain = replace_all(text, "\\", "/");
    // The prefix of a long path is added again when the file is opened.
    if (plain.starts_with("//?/"))
        plain.erase(plain.starts_with("//?/UNC/") ? 2 : 0, plain.starts_with("//?/UNC/") ? 6 : 4);
    const bool is_share = plain.size() > 2 && plain.starts_with("//") && plain[2] != '/';
    for (const char c : plain) {
        if (c != '/' || !text_.ends_with('/')) text_ += c;
    }
    if (!is_share) return;
    text_.insert(0, "/");
    if (root_name_size() == text_.size()) text_ += '/';
}

WindowsPath WindowsPath::verbatim(std::string_view text) {
    WindowsPath path;
    path.text_ = text;
    return path;
}

std::size_t WindowsPath::root_name_size() const {
    if (text_.size() >= 2 && is_letter(text_[0]) && text_[1] == ':') return 2;
    if (!text_.starts_with("//")) return 0;
    const std::size_t server_end = text_.find('/', 2);
    return server_end == std::string::npos ? text_.size() : std::min(text_.find('/', server_end + 1), text_.size());
}

std::size_t WindowsPath::root_size() const {
    const std::size_t size = root_name_size();
    return size + (view().substr(size).starts_with('/') ? 1 : 0);
}

std::size_t WindowsPath::filename_start() const {
    return std::max(root_size(), text_.rfind('/') + 1);
}

std::size_t WindowsPath::extension_start() const {
    const std::size_t dot = text_.rfind('.');
    const bool has_none = dot == std::string::npos || dot <= filename_start() || filename() == "..";
    return has_none ? text_.size() : dot;
}

WindowsPath WindowsPath::parent_path() const {
    return verbatim(view().substr(0, filename_start() > root_size() ? filename_start() - 1 : root_size()));
}

WindowsPath WindowsPath::lexically_normal() const {
    if (!has_relative_path()) return *this;
    const bool starts_at_top = root_size() > root_name_size();
    std::vector<std::string> names;
    bool ends_in_slash = false;
    for (const std::string_view name : split(view().substr(root_size()), '/')) {
        const bool can_go_up = !names.empty() && names.back() != "..";
        ends_in_slash = name.empty() || name == "." || name == "..";
        if (name == ".." && can_go_up) names.pop_back();
        if (!ends_in_slash || (name == ".." && !can_go_up && !starts_at_top)) names.emplace_back(name);
    }
    if (ends_in_slash && !names.empty() && names.back() != "..") names.emplace_back();
    const std::string text = text_.substr(0, root_size()) + join(names, "/");
    return verbatim(text.empty() ? "." : text);
}

WindowsPath WindowsPath::lexically_relative(const WindowsPath& base) const {
    if (view().substr(0, root_size()) != base.view().substr(0, base.root_size())) return {};
    auto [rest, base_rest] = std::mismatch(begin(), end(), base.begin(), base.end());
    int ups = 0;
    for (; base_rest != base.end(); ++base_rest) {
        const WindowsPath name = *base_rest;
        ups += name == ".." ? -1 : name.empty() || name == "." ? 0 : 1;
    }
    if (ups < 0) return {};
    std::vector<std::string> names(ups, "..");
    for (; rest != end(); ++rest) names.push_back((*rest).text_);
    const std::string text = join(names, "/");
    return verbatim(text.empty() ? "." : text);
}

WindowsPath& WindowsPath::replace_extension(const WindowsPath& extension) {
    text_.resize(extension_start());
    if (!extension.empty() && !extension.text_.starts_with('.')) text_ += '.';
    text_ += extension.text_;
    return *this;
}

WindowsPath& WindowsPath::operator/=(const WindowsPath& other) {
    const std::size_t other_root = other.root_name_size();
    if (other.is_absolute() || (other_root > 0 && other.root_name() != root_name())) return *this = other;
    const std::string added = other.text_.substr(other_root);
    if (added.starts_with('/')) {
        text_.resize(root_name_size());
    } else if (has_filename()) {
        text_ += '/';
    }
    text_ += added;
    return *this;
}

std::strong_ordering WindowsPath::compare(const WindowsPath& other) const {
    // Part by part, as the standard class does: "a/b" comes before "a-b".
    const auto rank = [](char c) { return c == '/' ? -1 : static_cast<unsigned char>(c); };
    const auto [mine, theirs] = std::ranges::mismatch(text_, other.text_);
    if (mine == text_.end() || theirs == other.text_.end()) return text_.size() <=> other.text_.size();
    return rank(*mine) <=> rank(*theirs);
}

WindowsPath::Iterator WindowsPath::begin() const {
    return empty() ? end() : Iterator(this, 0);
}

WindowsPath::Iterator WindowsPath::end() const {
    return {this, std::string::npos};
}

std::size_t WindowsPath::Iterator::part_end() const {
    return start_ < path_->root_size() ? path_->root_size()
                                       : std::min(path_->text_.find('/', start_), path_->text_.size());
}

WindowsPath::Iterator& WindowsPath::Iterator::operator++() {
    const std::size_t end = part_end();
    start_ = end == path_->text_.size() ? std::string::npos : start_ < path_->root_size() ? end : end + 1;
    return *this;
}

std::string windows_objection_to(std::string_view name) {
    constexpr std::string_view refused = "<>:\"|?*";
    for (const char c : name) {
        if (static_cast<unsigned char>(c) < ' ' || refused.find(c) != std::string_view::npos)
            return fmt::format("allows no '{}' in a name", printable({&c, 1}));
    }
    if (name != "." && name != ".." && (name.ends_with('.') || name.ends_with(' ')))
        return "allows no name that ends in a dot or a space";
    std::string_view stem = name.substr(0, name.find('.'));
    while (stem.ends_with(' ')) stem.remove_suffix(1);
    const std::string word = fold_case(stem);
    const auto is_among = [](std::string_view each, std::string_view list) {
        return std::ranges::count(words(list), each) > 0;
    };
    const bool is_port =
        (word.starts_with("com") || word.starts_with("lpt")) && is_among(word.substr(3), "1 2 3 4 5 6 7 8 9 ¹ ² ³");
    const bool is_device = is_port || (word.size() <= 7 && is_among(word, "con prn aux nul conin$ conout$"));
    return is_device ? fmt::format("keeps the name '{}' for a device", stem) : "";
}

}  // namespace celmill
