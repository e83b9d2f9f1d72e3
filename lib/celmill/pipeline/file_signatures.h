#pragma once

#include <string>

#include "celmill/base/bytes.h"
#include "celmill/base/file_system.h"

/// How celmill recognises its own files by their content.
namespace celmill {

/// Whether the file is C or Python, which celmill always marks.
bool is_source_code(const Path& path);

/// Whether the source file says that celmill made it. It may have been edited since.
bool has_source_mark(const FileSystem& files, const Path& path);

/// Adds a comment with the file's own digest to a PNG, a GIF or a page.
Bytes with_signature(Bytes preview);
ByteSource with_signature(ByteSource page);

/// Whether the file is just as `with_signature` left it.
bool is_signed_and_unedited(const FileSystem& files, const Path& path);

/// Whether the two files say the same: equal pixels in a PNG, or equal values in JSON. Other versions of celmill and
/// of its compressor write those with other bytes.
bool same_content(const Path& name, ByteView ours, ByteView theirs);

/// The ` uid="uid://..."` that Godot 4 adds to the first line of a .tres, and that scenes then refer to. Empty for any
/// other file.
std::string godot_uid(const FileSystem& files, const Path& path);

}  // namespace celmill
