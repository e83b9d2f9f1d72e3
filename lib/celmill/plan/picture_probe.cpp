#include "celmill/plan/picture_probe.h"

#include <memory>
#include <mutex>

#include "celmill/base/limits.h"
#include "celmill/detect/islands.h"
#include "celmill/sprite/grid.h"

namespace celmill {
namespace {

std::uint64_t identity_of(const ArtFile& file, const OpenOptions& options) {
    std::uint64_t sum = file.digest() + static_cast<std::uint64_t>(options.max_pixels);
    for (const std::string& layer : options.layers) sum = digest(layer, sum);
    if (options.region) sum = digest_of(sum, *options.region);
    return options.key_color ? digest_of(sum, options.key_color->bits()) : sum;
}

std::unique_lock<std::mutex> take_turn(const std::shared_ptr<PictureFile>& file) {
    // For the whole process, as its memory is.
    static std::mutex mutex;
    static std::weak_ptr<PictureFile> latest;
    std::unique_lock turn(mutex);
    if (const std::shared_ptr<PictureFile> other = latest.lock(); other && other != file) other->release();
    latest = file;
    return turn;
}

/// What `observe` makes of the file's first frame. Huge pictures take turns, and only the latest stays decoded.
template <class Observe>
auto observe_pixels(const std::shared_ptr<PictureFile>& file, Size size, Observe observe) {
    const std::unique_lock turn = size.area() > limits::huge_pixels ? take_turn(file) : std::unique_lock<std::mutex>();
    return observe(file->first_frame().pixels);
}

}  // namespace

PictureProbe::PictureProbe(const PlanContext& context, ArtFile file, OpenOptions options)
    : context_(&context),
      identity_(identity_of(file, options)),
      file_(std::make_shared<PictureFile>(context.files, std::move(file), std::move(options))) {}

PictureHeader PictureProbe::header() {
    if (!header_) header_ = ask(Question::header, 0, [this] { return file_->header(); });
    return *header_;
}

bool PictureProbe::fits(const Grid& grid) {
    if (grid_shape(size(), grid).area() == 0) return false;
    return grid_extent(size(), grid) == size() || ask(Question::fits, grid, [&] {
               return observe_pixels(file_, size(), [&](ImageView sheet) { return grid_fits(sheet, grid); });
           });
}

bool PictureProbe::is_cut_by(const Grid& grid) {
    return grid_shape(size(), grid).area() > 1 && fits(grid);
}

int PictureProbe::drawn_cells(const Grid& grid) {
    return ask(Question::drawn_cells, grid, [&] {
        return observe_pixels(file_, size(),
                              [&](ImageView sheet) { return count_to_last_drawn(sheet, cell_rects(sheet, grid)); });
    });
}

std::vector<std::vector<Rect>> PictureProbe::islands(std::optional<int> gap) {
    return ask(Question::islands, gap, [&] {
        return observe_pixels(file_, size(), [&](ImageView sheet) { return find_islands(sheet, gap); });
    });
}

std::optional<Guess> PictureProbe::guess(const Clues& clues) {
    needs_guess_ = true;
    check_guessable();
    return ask(Question::guess, clues.digest(), [&] {
        return observe_pixels(file_, size(), [&](ImageView sheet) { return detect_grid(sheet, clues); });
    });
}

void PictureProbe::check_guessable() {
    const std::int64_t pixels = size().area();
    try {
        limits::check_guessable(pixels, options().max_pixels);
    } catch (const Error& error) {
        fail_at(file_->file().path, error);
    }
}

PlannedPicture PictureProbe::take_for_plan() {
    if (needs_guess_) check_guessable();
    const PictureHeader known = header();
    if (file_->is_open()) {
        const bool is_decoded = file_->is_decoded();
        std::atomic<std::int64_t>& room = is_decoded ? context_->room_for_pixels : context_->room_for_files;
        const std::int64_t pixel_bytes = is_decoded ? known.size.area() * std::int64_t{sizeof(Rgba)} : 0;
        if (room.fetch_sub(file_->file().stamp.size + pixel_bytes) <= 0) file_->release();
    }
    return {file_, known};
}

}  // namespace celmill
