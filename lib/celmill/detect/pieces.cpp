#include "celmill/detect/pieces.h"

#include <algorithm>
#include <tuple>

namespace celmill::detect {
namespace {

constexpr std::size_t most_pieces = 256;

}  // namespace

void PieceFinder::add_row(int y, std::span<const std::uint16_t> tones) {
    runs_.clear();
    auto above = above_.begin();
    const auto is_drawn = [](std::uint16_t tone) { return tone != 0; };
    for (auto at = std::ranges::find_if(tones, is_drawn); at != tones.end();) {
        const auto end = std::find(at, tones.end(), 0);
        Run run{static_cast<int>(at - tones.begin()), static_cast<int>(end - tones.begin()), -1};
        const Piece own{{run.begin, y, run.end - run.begin, 1}, run.end - run.begin};
        while (above != above_.end() && above->end < run.begin) ++above;
        for (auto touching = above; touching != above_.end() && touching->begin <= run.end; ++touching) {
            if (run.piece < 0) run.piece = touching->piece;
            join(run.piece, touching->piece);
        }
        if (run.piece < 0) {
            run.piece = joined_.add();
            open_.emplace_back();
        }
        Piece& piece = open_[joined_.root_of(run.piece)];
        piece = {enclosing(piece.box, own.box), piece.pixels + own.pixels};
        runs_.push_back(run);
        at = std::find_if(end, tones.end(), is_drawn);
    }
    std::swap(above_, runs_);
    if (open_.size() > 2 * above_.size() + most_pieces) close_finished_pieces();
}

std::vector<Piece> PieceFinder::finish() {
    above_.clear();
    close_finished_pieces();
    keep_largest();
    // Against the piece that the middle pixel is in, since the largest may be a backdrop or many that touch.
    std::int64_t rest = 0;
    for (const Piece& piece : closed_) rest += piece.pixels;
    const std::int64_t half = rest / 2;
    const auto usual =
        std::ranges::find_if(closed_, [&](const Piece& piece) { return (rest -= piece.pixels) <= half; });
    const int least = usual == closed_.end() ? 0 : std::min(64, usual->pixels / 8);
    std::erase_if(closed_, [&](const Piece& piece) { return piece.pixels < least; });
    return std::move(closed_);
}

void PieceFinder::join(int a, int b) {
    a = joined_.root_of(a);
    b = joined_.root_of(b);
    if (a == b) return;
    open_[a] = {enclosing(open_[a].box, open_[b].box), open_[a].pixels + open_[b].pixels};
    joined_.join(a, b);
}

void PieceFinder::close_finished_pieces() {
    std::vector<int> new_numbers(open_.size(), -1);
    std::vector<Piece> still_open;
    for (Run& run : above_) {
        const int root = joined_.root_of(run.piece);
        if (new_numbers[root] < 0) {
            new_numbers[root] = count_of(still_open);
            still_open.push_back(open_[root]);
        }
        run.piece = new_numbers[root];
    }
    for (int i = 0; i < count_of(open_); ++i) {
        if (joined_.is_root(i) && new_numbers[i] < 0) closed_.push_back(open_[i]);
    }
    open_ = std::move(still_open);
    joined_ = DisjointSets(count_of(open_));
    if (closed_.size() > 8 * most_pieces) keep_largest();
}

void PieceFinder::keep_largest() {
    std::ranges::sort(closed_, {}, [](const Piece& piece) {
        return std::tuple(-piece.pixels, piece.box.y, piece.box.x, piece.box.w, piece.box.h);
    });
    closed_.resize(std::min(closed_.size(), most_pieces));
}

}  // namespace celmill::detect
