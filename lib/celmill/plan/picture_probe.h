#pragma once

#include "celmill/detect/detect.h"
#include "celmill/plan/plan.h"

namespace celmill {

/// Planning's questions about one picture. It is opened, or decoded, only for one that has no stored answer.
/// Each throws an `Error` if the file cannot be read.
class PictureProbe {
public:
    PictureProbe(const PlanContext& context, ArtFile file, OpenOptions options);

    const OpenOptions& options() const { return file_->options(); }

    PictureHeader header();
    Size size() { return header().size; }

    /// Whether the grid has a cell, and leaves nothing over but blank pixels or gutter.
    bool fits(const Grid& grid);

    /// Whether it fits, and has more than one cell.
    bool is_cut_by(const Grid& grid);

    /// The cells of the grid, without the blank ones at the end.
    int drawn_cells(const Grid& grid);

    /// Refused, from the header, for a picture that is too large.
    std::vector<std::vector<Rect>> islands(std::optional<int> gap);

    std::optional<Guess> guess(const Clues& clues = {});

    /// The picture for a plan, with what has been read of it if there is room.
    /// If a guess was refused, so is this: the plan would rest on an answer that was not given.
    PlannedPicture take_for_plan();

private:
    enum class Question : std::uint8_t { header, fits, drawn_cells, guess, islands };

    void check_guessable();

    template <class Observe>
    auto ask(Question question, const auto& subject, Observe observe) {
        return context_->observations.answer(digest(to_archive(question, subject), identity_), observe);
    }

    const PlanContext* context_;
    std::uint64_t identity_;
    std::shared_ptr<PictureFile> file_;
    std::optional<PictureHeader> header_;
    bool needs_guess_ = false;
};

}  // namespace celmill
