#include "celmill/project/building/single_file.h"

#include "celmill/base/files.h"
#include "celmill/project/building/folder_change.h"
#include "celmill/project/building/marks.h"

namespace celmill {

void guard_single_file(const Inputs& inputs, const Path& path, std::string_view output) {
    inputs.guard(path, output);
    guard_source_code(inputs.files(), path, output);
}

Diagnostics write_single_file(FileSystem& files, const Path& path, ByteView bytes, bool (*is_own)(ByteView)) {
    const Bytes old = files.is_file(path) ? files.read(path) : Bytes();
    Diagnostics notes;
    if (!old.empty() && old != bytes && !is_own(old)) {
        const Path folder = path.has_parent_path() ? path.parent_path() : ".";
        const Path copy = unused_copy_path(files, folder, path.filename());
        replace_file(files, copy, old);
        notes.push_back(replaced_note(path, copy));
    }
    replace_file(files, path, bytes);
    return notes;
}

Diagnostics write_preview(FileSystem& files, const Path& path, Bytes bytes, const Inputs& inputs) {
    guard_single_file(inputs, path, "the preview");
    return write_single_file(files, path, with_signature(std::move(bytes)), is_signed_and_unedited);
}

}  // namespace celmill
