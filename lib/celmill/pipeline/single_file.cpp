#include "celmill/pipeline/single_file.h"

#include "celmill/base/files.h"
#include "celmill/pipeline/folder_change.h"
#include "celmill/pipeline/marks.h"

namespace celmill {
namespace {

Diagnostics write_signed(FileSystem& files, const Path& path, const ByteSource& bytes, const Inputs& inputs) {
    guard_single_file(inputs, path, "the preview");
    const FolderLock lock = lock_folder_of(files, path);
    return write_single_file(files, path, bytes, [&] { return is_signed_and_unedited(files, path); });
}

}  // namespace

void guard_single_file(const Inputs& inputs, const Path& path, std::string_view output) {
    inputs.guard(path, output);
    guard_source_code(inputs.files(), path, output);
}

Diagnostics keep_foreign_file(FileSystem& files, const Path& path, const ByteSource& bytes,
                              const std::function<bool()>& is_own) {
    const FileStatus status = files.status(path);
    Diagnostics notes;
    if (status.kind == FileKind::file && status.stamp.size > 0 && !is_own() &&
        size_and_digest(source_of(files, path)) != size_and_digest(bytes)) {
        const Path folder = path.has_parent_path() ? path.parent_path() : ".";
        const Path copy = unused_copy_path(files, folder, path.filename());
        create_folders(files, copy.parent_path());
        files.duplicate(files.canonical(path), copy);
        notes.push_back(replaced_note(path, copy));
    }
    return notes;
}

Diagnostics write_single_file(FileSystem& files, const Path& path, const ByteSource& bytes,
                              const std::function<bool()>& is_own) {
    Diagnostics notes = keep_foreign_file(files, path, bytes, is_own);
    replace_file(files, path, bytes);
    return notes;
}

Diagnostics write_preview(FileSystem& files, const Path& path, Bytes bytes, const Inputs& inputs) {
    return write_signed(files, path, source_of(with_signature(std::move(bytes))), inputs);
}

Diagnostics write_preview(FileSystem& files, const Path& path, ByteSource page, const Inputs& inputs) {
    return write_signed(files, path, with_signature(std::move(page)), inputs);
}

}  // namespace celmill
