#include "celmill/plan/probe.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <mutex>

#include "celmill/base/files.h"
#include "celmill/base/limits.h"
#include "celmill/detect/islands.h"
#include "celmill/image/components.h"
#include "celmill/sprite/grid.h"

namespace celmill {
namespace {

std::uint64_t identity_of(const ArtFile& file, const OpenOptions& options) {
    std::uint64_t sum = file.digest() + static_cast<std::uint64_t>(options.max_pixels);
    for (const std::string& layer : options.layers) sum = digest(layer, sum);
    if (options.region) sum = digest_of(sum, *options.region);
    return options.key_color ? digest_of(sum, options.key_color->bits()) : sum;
}

/// In the whole process, one huge picture is probed at a time, and only the latest stays decoded.
std::unique_lock<std::mutex> lock_large_decode(const std::shared_ptr<PictureFile>& file) {
    static std::mutex mutex;
    static std::weak_ptr<PictureFile> latest;
    std::unique_lock lock(mutex);
    if (const std::shared_ptr<PictureFile> other = latest.lock(); other && other != file) other->release();
    latest = file;
    return lock;
}

int percent_of(std::int64_t part, std::int64_t whole) {
    return whole == 0 ? 0 : static_cast<int>(100 * part / whole);
}

/// How many pixels of art have each colour, at 16 levels a channel.
class ColourCounts {
public:
    void add(Rgba pixel) { ++counts_[index(pixel.r / 16, pixel.g / 16, pixel.b / 16)]; }

    /// The percentage whose colour, or a neighbouring one, `other` has.
    int found_in(const ColourCounts& other) const {
        std::int64_t found = 0;
        std::int64_t all = 0;
        for (int i = 0; i < count_of(counts_); ++i) {
            all += counts_[i];
            if (counts_[i] > 0 && other.has_near(i)) found += counts_[i];
        }
        return percent_of(found, all);
    }

private:
    /// With an empty level at either end, so that every colour has all its neighbours.
    static constexpr int side = 18;
    static constexpr int index(int r, int g, int b) { return ((r + 1) * side + g + 1) * side + b + 1; }

    bool has_near(int colour) const {
        for (int step = 0; step < 27; ++step) {
            if (counts_[colour + index(step / 9, step / 3 % 3, step % 3) - index(1, 1, 1)] > 0) return true;
        }
        return false;
    }

    std::vector<int> counts_ = std::vector<int>(std::size_t{side} * side * side);
};

Likeness compare_art(ImageView a, ImageView b) {
    constexpr int same_colour = 3 * 16 * 16;
    constexpr int most_samples_across = 256;
    const std::array pictures{a, b};
    const std::array backgrounds{background_of(a), background_of(b)};
    const Size size = enclosing(a.size(), b.size());
    std::array<ColourCounts, 2> colours;
    int either = 0;
    int both = 0;
    int same = 0;
    for (int y = 0; y < size.h; y += divide_up(size.h, most_samples_across)) {
        for (int x = 0; x < size.w; x += divide_up(size.w, most_samples_across)) {
            std::array<Rgba, 2> pixels{};
            int drawn = 0;
            for (int i = 0; i < 2; ++i) {
                pixels[i] = pictures[i].at(x * pictures[i].w() / size.w, y * pictures[i].h() / size.h);
                if (!stands_out(pixels[i], backgrounds[i])) continue;
                colours[i].add(pixels[i]);
                ++drawn;
            }
            either += drawn > 0;
            both += drawn == 2;
            same += drawn == 2 && colour_distance(pixels[0], pixels[1]) <= same_colour;
        }
    }
    const auto [less, more] = std::minmax({colours[0].found_in(colours[1]), colours[1].found_in(colours[0])});
    return {less, percent_of(both, either), percent_of(same, either), more,
            colours[0].found_in(colours[0]) > 0 && colours[1].found_in(colours[1]) > 0};
}

/// The black pixels along one side of a 9-patch.
struct Guide {
    int start = 0;
    int length = 0;  ///< from the first to the last, or the whole side if it has none
    int marks = 0;
};

std::optional<Guide> read_guide(ImageView side) {
    Guide guide{.length = side.w() * side.h()};
    for (int i = 0; i < side.w() * side.h(); ++i) {
        const Rgba pixel = side.at(i % side.w(), i / side.w());
        if (pixel == rgb(0)) {
            if (guide.marks++ == 0) guide.start = i;
            guide.length = i + 1 - guide.start;
        } else if (pixel.opaque() && pixel != rgb(0xFFFFFF) && pixel != rgb(0xFF0000)) {
            // Android takes white for clear, and red marks optical bounds.
            return std::nullopt;
        }
    }
    return guide;
}

std::optional<NinePatch> read_nine_patch(ImageView picture) {
    const int w = picture.w() - 2;
    const int h = picture.h() - 2;
    if (w < 1 || h < 1 || picture.at(0, 0) == rgb(0)) return std::nullopt;
    const std::optional<Guide> top = read_guide(picture.part({1, 0, w, 1}));
    const std::optional<Guide> left = read_guide(picture.part({0, 1, 1, h}));
    const std::optional<Guide> bottom = read_guide(picture.part({1, h + 1, w, 1}));
    const std::optional<Guide> right = read_guide(picture.part({w + 1, 1, 1, h}));
    if (!top || !left || !bottom || !right || top->marks + left->marks + bottom->marks + right->marks == 0)
        return std::nullopt;
    const auto between = [](const Guide& across, const Guide& down) {
        return Rect{across.start, down.start, across.length, down.length};
    };
    const auto has_gaps = [](const Guide& guide) { return guide.marks > 0 && guide.marks < guide.length; };
    NinePatch patch{.center = between(*top, *left), .stretches_in_parts = has_gaps(*top) || has_gaps(*left)};
    if (bottom->marks + right->marks > 0)
        patch.content = between(bottom->marks > 0 ? *bottom : *top, right->marks > 0 ? *right : *left);
    return patch;
}

int count_even_bands(const std::vector<bool>& drawn) {
    std::vector<double> middles;
    for (auto start = std::ranges::find(drawn, true); start != drawn.end();) {
        const auto end = std::find(start, drawn.end(), false);
        middles.push_back(static_cast<double>((start - drawn.begin()) + (end - drawn.begin())) / 2);
        start = std::find(end, drawn.end(), true);
    }
    const double step = static_cast<double>(drawn.size()) / std::max(1, count_of(middles));
    const auto is_uneven = [&](double a, double b) { return std::abs(b - a - step) > step / 4; };
    return std::ranges::adjacent_find(middles, is_uneven) == middles.end() ? std::max(1, count_of(middles)) : 1;
}

Size find_even_bands(ImageView picture) {
    const Rgba background = background_of(picture);
    std::vector<bool> columns(picture.w());
    std::vector<bool> rows(picture.h());
    for (int y = 0; y < picture.h(); ++y) {
        for (int x = 0; x < picture.w(); ++x) {
            if (stands_out(picture.at(x, y), background)) columns[x] = rows[y] = true;
        }
    }
    return {count_even_bands(columns), count_even_bands(rows)};
}

std::vector<Rect> find_parted_glyphs(ImageView sheet) {
    constexpr Rgba magenta = rgb(0xFF00FF);
    std::vector<Rect> glyphs;
    int top = 0;  // of the row of glyphs that y is in
    std::size_t first = 0;
    for (int y = 0; y < sheet.h(); ++y) {
        const auto is_magenta = [&](Rgba pixel) { return pixel == magenta; };
        if (std::ranges::all_of(sheet.row(y), is_magenta)) {
            top = y + 1;
            first = glyphs.size();
            continue;
        }
        if (top == 0 || !std::ranges::equal(sheet.row(y), sheet.row(top), {}, is_magenta, is_magenta)) return {};
        for (int x = 0; y == top && x < sheet.w(); ++x) {
            if (is_magenta(sheet.at(x, y))) continue;
            if (x == 0 || is_magenta(sheet.at(x - 1, y))) glyphs.push_back({x, y, 0, 0});
            ++glyphs.back().w;
        }
        limits::check_frames("the font", count_of(glyphs));
        for (Rect& glyph : std::span(glyphs).subspan(first)) ++glyph.h;
    }
    return glyphs;
}

}  // namespace

ProbeCache::ProbeCache(std::vector<ProbeAnswer> earlier)
    : is_stored_(true), earlier_(std::move(earlier)), is_used_(earlier_.size()) {}

std::optional<ByteView> ProbeCache::find(std::uint64_t question) {
    const auto earlier = std::ranges::lower_bound(earlier_, question, {}, &ProbeAnswer::question);
    if (earlier != earlier_.end() && earlier->question == question) {
        is_used_[earlier - earlier_.begin()].store(true, std::memory_order_relaxed);
        return earlier->answer;
    }
    const std::scoped_lock lock(mutex_);
    const auto added = added_.find(question);
    return added == added_.end() ? std::nullopt : std::optional<ByteView>(added->second);
}

void ProbeCache::add(std::uint64_t question, Bytes&& answer) {
    const std::scoped_lock lock(mutex_);
    added_.try_emplace(question, std::move(answer));
}

std::vector<ProbeAnswer> ProbeCache::sorted(bool with_unused) const {
    std::vector<ProbeAnswer> all;
    all.reserve(earlier_.size() + added_.size());
    for (std::size_t i = 0; i < earlier_.size(); ++i) {
        // An engine's whole project is one long answer, which each edit would add again.
        if (is_used_[i] || (with_unused && earlier_[i].answer.size() < 4096)) all.push_back(earlier_[i]);
    }
    for (const auto& [question, answer] : added_) all.push_back({question, answer});
    if (!added_.empty()) std::ranges::sort(all, {}, &ProbeAnswer::question);
    return all;
}

PictureProbe::PictureProbe(ProbeContext& context, ArtFile file, OpenOptions options)
    : context_(&context),
      identity_(identity_of(file, options)),
      file_(std::make_shared<PictureFile>(context.files, std::move(file), std::move(options))) {}

auto PictureProbe::ask(std::string_view question, const auto& subject, const auto& observe) {
    return context_->cache.answer(digest(to_archive(subject), digest(question, identity_)), observe);
}

/// The cached answer, or what `observe` makes of the first frame.
auto PictureProbe::ask_pixels(std::string_view question, const auto& subject, const auto& observe) {
    return ask(question, subject, [&] {
        const bool is_huge = size().area() > limits::huge_pixels;
        const std::unique_lock lock = is_huge ? lock_large_decode(file_) : std::unique_lock<std::mutex>();
        return observe(file_->first_frame().pixels);
    });
}

PictureHeader PictureProbe::header() {
    if (!header_) header_ = ask("header", 0, [this] { return file_->header(); });
    return *header_;
}

bool PictureProbe::fits(const Grid& grid) {
    if (grid_shape(size(), grid).area() == 0) return false;
    return grid_extent(size(), grid) == size() ||
           ask_pixels("fits", grid, [&](ImageView sheet) { return grid_fits(sheet, grid); });
}

bool PictureProbe::is_cut_by(const Grid& grid) {
    return grid_shape(size(), grid).area() > 1 && fits(grid);
}

int PictureProbe::drawn_cells(const Grid& grid) {
    return ask_pixels("drawn_cells", grid,
                      [&](ImageView sheet) { return count_to_last_drawn(sheet, cell_rects(sheet, grid)); });
}

std::vector<std::vector<Rect>> PictureProbe::islands(std::optional<int> gap) {
    return ask_pixels("islands", gap, [&](ImageView sheet) { return find_islands(sheet, gap); });
}

std::optional<Guess> PictureProbe::guess(const Clues& clues) {
    needs_guess_ = true;
    check_guessable();
    return ask_pixels("guess", clues.digest(), [&](ImageView sheet) { return detect_grid(sheet, clues); });
}

Likeness PictureProbe::likeness_to(const PictureProbe& other) {
    return ask_pixels("likeness", other.identity_,
                      [&](ImageView own) { return compare_art(own, other.file_->first_frame().pixels); });
}

std::optional<NinePatch> PictureProbe::nine_patch() {
    // The guides are black, which may well be the key colour.
    const OpenOptions plain{.max_pixels = options().max_pixels};
    if (options() != plain) return PictureProbe(*context_, file_->file(), plain).nine_patch();
    return ask_pixels("nine_patch", 0, read_nine_patch);
}

std::vector<Rect> PictureProbe::parted_glyphs() {
    return ask_pixels("glyphs", 0, find_parted_glyphs);
}

Size PictureProbe::even_bands() {
    return ask_pixels("bands", 0, find_even_bands);
}

void PictureProbe::check_guessable() {
    const std::int64_t pixels = size().area();
    blaming(file_->file().path, [&] { limits::check_guessable(pixels, options().max_pixels); });
}

PlannedPicture PictureProbe::take_for_plan() {
    if (needs_guess_) check_guessable();
    const PictureHeader known = header();
    if (file_->is_open()) {
        const bool is_decoded = file_->is_decoded();
        std::atomic<std::int64_t>& room = is_decoded ? context_->room_for_pixels : context_->room_for_files;
        const std::int64_t pixel_bytes = is_decoded ? known.size.area() * std::int64_t{sizeof(Rgba)} : 0;
        // A large picture in a small file is nearly blank, and takes longer to keep than to decode again.
        const bool is_cheap = pixel_bytes > 64 * (file_->file().stamp.size + 4096);
        // A diff, which knows files by their content, holds the plans of two projects and loads few of them.
        if (is_cheap || file_->file().content || room.fetch_sub(file_->file().stamp.size + pixel_bytes) <= 0)
            file_->release();
    }
    return {file_, known};
}

}  // namespace celmill
