#pragma once

#include <cstdint>
#include <string_view>

namespace celmill {

/// What a file's extension promises. It decides only which files are looked at, and which of several under one
/// stem is read: the pictures come richest first. The content decides how a file is decoded.
enum class FileType : std::uint8_t {
    aseprite,
    apng,
    gif,
    png,
    other_picture,
    jpeg,
    unread_picture,  ///< a picture in a format that celmill does not read
    editor_document,
    backup,
    unknown,
};

FileType type_by_extension(std::string_view leaf);

constexpr bool names_a_picture(FileType type) {
    return type <= FileType::jpeg;
}

}  // namespace celmill
