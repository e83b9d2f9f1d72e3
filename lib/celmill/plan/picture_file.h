#pragma once

#include <memory>
#include <mutex>

#include "celmill/import/opened_picture.h"
#include "celmill/plan/list_files.h"

namespace celmill {

/// What a picture file says of itself before any pixel.
struct PictureHeader {
    Size size;
    int frames = 1;
    bool is_document = false;

    bool operator==(const PictureHeader&) const = default;
    static void fields(auto& self, auto& visit) { visit(self.size, self.frames, self.is_document); }
};

/// A picture file that is read when it is first needed. Planning hands it to loading, with what it has kept.
/// Thread-safe. Faults throw an `Error` that names the file.
class PictureFile {
public:
    /// Borrows `files`.
    PictureFile(const FileSystem& files, ArtFile file, OpenOptions options);

    /// For pixels that a text file holds.
    PictureFile(ArtFile file, Frame pixels);

    const ArtFile& file() const { return file_; }
    const OpenOptions& options() const { return options_; }

    // These two keep what they read, until `release`.
    std::shared_ptr<const OpenedPicture> open();
    Frame first_frame();

    /// One of its frames. It uses what is kept, and keeps no more.
    Frame frame(int index);

    PictureHeader header();

    bool is_open() const;
    bool is_decoded() const;
    void release();

private:
    std::shared_ptr<const OpenedPicture> read() const;
    Rect region_in(Size size) const;
    Frame decode(const OpenedPicture& picture, int index) const;

    const FileSystem* files_ = nullptr;
    ArtFile file_;
    OpenOptions options_;
    mutable std::mutex mutex_;
    std::shared_ptr<const OpenedPicture> opened_;
    Frame first_;
};

}  // namespace celmill
