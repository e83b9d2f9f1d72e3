#pragma once

#include <optional>
#include <string>
#include <vector>

#include "celmill/base/files.h"
#include "celmill/import/atlas_file.h"

/// The formats that celmill reads. Each is a row in importers.cpp.
namespace celmill {

/// What a file's extension says it is. It decides only which files are looked at, and which of several under one
/// stem is read: the pictures come richest first. The content decides how a file is decoded.
enum class FileType : std::uint8_t {
    aseprite,
    apng,
    gif,
    png,
    other_picture,
    jpeg,
    xbm,
    unread_picture,  ///< a picture in a format that celmill does not read
    editor_document,
    backup,
    unknown,
};

/// `extension` is in lower case.
FileType type_by_extension(std::string_view extension);

constexpr bool names_a_picture(FileType type) {
    return type <= FileType::xbm;
}

inline bool names_a_picture(std::string_view extension) {
    return names_a_picture(type_by_extension(extension));
}

/// The hint of the error for a picture that Git LFS has not fetched.
inline constexpr std::string_view git_lfs_hint = "fetch the pictures with 'git lfs pull'";

/// As much of a file as the questions about its `start` need.
inline constexpr std::int64_t start_bytes = 8192;

/// As much of a picture file as its header may take, with comments.
inline constexpr std::int64_t header_bytes = 1 << 20;

/// Whether a file that starts so is surely a picture. TGA and XBM have no signature, so they never are.
bool has_picture_signature(ByteView start);

/// Throws an `Error` if the start and the length of a file show that it is no picture, or is past a limit.
void check_worth_reading(ByteView start, std::int64_t file_bytes, std::int64_t max_pixels);

/// Reads a picture's headers, and no pixel. Throws an `Error` if it is none, is damaged, or is past a limit.
OpenedPicture open_picture(FileBytes file, const OpenOptions& options);

/// The extensions of the files that may say something about the picture of the same stem.
const std::vector<std::string>& companion_extensions();

/// Whether atlases, tilesets or fonts usually have that extension.
bool names_an_atlas_file(std::string_view extension);

/// Whether a file that starts so may be an atlas, a tileset or a font, and is worth reading to its end.
bool may_be_atlas_file(ByteView start);

/// Empty if the file is none of the formats that describe pictures. Throws an `Error` if it is a faulty one.
std::optional<AtlasFile> parse_atlas_file(ByteView file, Diagnostics& diagnostics);

/// The distinct opaque colours of a GIMP or JASC palette, a list of RRGGBB or a picture, in their order: 1 to 256 of
/// them. Throws an `Error` for anything else.
std::vector<Rgba> parse_palette(ByteView file);

/// The same, with the file's name in an `Error`.
std::vector<Rgba> read_palette(const FileSystem& files, const Path& path);

}  // namespace celmill
