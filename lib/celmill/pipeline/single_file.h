#pragma once

#include <functional>

#include "celmill/base/byte_source.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/inputs.h"

/// Outputs that a flag names one by one. What is in their way is treated as in an output folder: an input or source
/// code is an error, and anything else that is not celmill's own is first copied away, with a note.
namespace celmill {

/// Throws the `Error` that writing there would. `output` names what would be written.
void guard_single_file(const Inputs& inputs, const Path& path, std::string_view output);

/// Copies away the file that `bytes` are about to replace, unless `is_own` says that it is an earlier, unedited output.
Diagnostics keep_foreign_file(FileSystem& files, const Path& path, const ByteSource& bytes,
                              const std::function<bool()>& is_own);

/// Does that, and replaces the file.
Diagnostics write_single_file(FileSystem& files, const Path& path, const ByteSource& bytes,
                              const std::function<bool()>& is_own);

/// These guard, sign and write a picture or a page.
Diagnostics write_preview(FileSystem& files, const Path& path, Bytes bytes, const Inputs& inputs);
Diagnostics write_preview(FileSystem& files, const Path& path, ByteSource page, const Inputs& inputs);

}  // namespace celmill
