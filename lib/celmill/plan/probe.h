#pragma once

#include <atomic>

#include "celmill/detect/detect.h"
#include "celmill/plan/probe_cache.h"
#include "celmill/plan/sprite_plan.h"

namespace celmill {

/// What the art of two pictures has in common, in percent.
struct Likeness {
    int colours = 0;  ///< of the art of either, in colours that the other has
    int outline = 0;  ///< of the art of both, where the other has art too
    int pixels = 0;   ///< the same, where the other has that colour there
    int part = 0;     ///< as `colours`, for the picture of which more is found in the other
    bool both_drawn = false;

    static void fields(auto& self, auto& visit) {
        visit(self.colours, self.outline, self.pixels, self.part, self.both_drawn);
    }
};

/// What the guides around a 9-patch say, counted from the corner inside them.
struct NinePatch {
    Rect center;
    std::optional<Rect> content;
    bool stretches_in_parts = false;  ///< the centre then spans them all

    static void fields(auto& self, auto& visit) { visit(self.center, self.content, self.stretches_in_parts); }
};

/// What the probes of one run share. It borrows the files and the cache.
struct ProbeContext {
    const FileSystem& files;
    ProbeCache& cache;

    // Plans hand on what planning has read until these bytes run out. Loading reads the rest again.
    std::atomic<std::int64_t> room_for_files = std::int64_t{16} << 20;
    std::atomic<std::int64_t> room_for_pixels = std::int64_t{24} << 20;
};

/// Planning's questions about one picture. The picture is opened, or decoded, only for a question with no cached
/// answer, and at most once. Each question throws an `Error` if the file cannot be read.
class PictureProbe {
public:
    PictureProbe(ProbeContext& context, ArtFile file, OpenOptions options);

    const OpenOptions& options() const { return file_->options(); }

    PictureHeader header();
    Size size() { return header().size; }

    /// Whether the grid has a cell, and leaves nothing over but blank pixels or gutter.
    bool fits(const Grid& grid);

    /// Whether the grid fits, and has more than one cell.
    bool is_cut_by(const Grid& grid);

    /// The cells of the grid, without the blank ones at the end.
    int drawn_cells(const Grid& grid);

    std::vector<std::vector<Rect>> islands(std::optional<int> gap);

    /// Refused, from the header, for a picture that is too large.
    std::optional<Guess> guess(const Clues& clues = {});

    Likeness likeness_to(const PictureProbe& other);

    /// Empty if the picture's border is not one of guides.
    std::optional<NinePatch> nine_patch();

    /// The glyphs of a sheet that is magenta but for rows of rectangles, as raylib and XNA read it. None for any other.
    std::vector<Rect> parted_glyphs();

    /// How many columns and rows of art stand at even steps, with blank lines between them. 1 where they do not.
    Size even_bands();

    /// The picture for a plan, with what has been read of it if there is room.
    /// If a guess was refused, so is this: the plan would rest on an answer that was not given.
    PlannedPicture take_for_plan();

private:
    auto ask(std::string_view question, const auto& subject, const auto& observe);
    auto ask_pixels(std::string_view question, const auto& subject, const auto& observe);
    void check_guessable();

    ProbeContext* context_;
    std::uint64_t identity_;
    std::shared_ptr<PictureFile> file_;
    std::optional<PictureHeader> header_;
    bool needs_guess_ = false;
};

}  // namespace celmill
