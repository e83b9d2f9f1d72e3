#pragma once

#include "celmill/base/diagnostic.h"
#include "celmill/base/inputs.h"

/// Outputs that a flag names one by one. What is in their way is treated as in an output folder: an input or source
/// code is an error, and anything else that is not celmill's own is first copied away, with a note.
namespace celmill {

/// Throws the `Error` that writing there would. `output` names what would be written.
void guard_single_file(const Inputs& inputs, const Path& path, std::string_view output);

/// `is_own` says whether some bytes are an earlier, unedited output.
Diagnostics write_single_file(FileSystem& files, const Path& path, ByteView bytes, bool (*is_own)(ByteView));

/// Guards, signs and writes a page or a picture.
Diagnostics write_preview(FileSystem& files, const Path& path, Bytes bytes, const Inputs& inputs);

}  // namespace celmill
