#include "celmill/sprite/kind.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "celmill/base/text.h"
#include "celmill/image/components.h"
#include "celmill/image/frames.h"

// tests/kinds/measure.py measures what the thresholds here give.
namespace celmill {
namespace {

/// How alike two frames are, each measure from 0 to 1.
struct Resemblance {
    double shape = 0;    ///< the share of the figures that coincides once their centres do
    double colours = 0;  ///< the share that has the same colours, wherever they are
    double pixels = 0;   ///< the share that has the same colour in the same place
};

/// A frame, thinned out to a size that is quick to compare.
class FrameSample {
public:
    FrameSample(int index, Image pixels, Rgba background) : index_(index), pixels_(std::move(pixels)) {
        for (int y = 0; y < pixels_.h(); ++y) {
            for (int x = 0; x < pixels_.w(); ++x) {
                Rgba& pixel = pixels_.at(x, y);
                if (!stands_out(pixel, background)) {
                    pixel = {};
                    continue;
                }
                ++area_;
                centre_x_ += x;
                centre_y_ += y;
                ++colour_counts_[pixel.r / 32 * 64 + pixel.g / 32 * 8 + pixel.b / 32];
            }
        }
        centre_x_ /= std::max(1, area_);
        centre_y_ /= std::max(1, area_);
    }

    int index() const { return index_; }
    bool is_empty() const { return area_ == 0; }

    /// Whether the art runs along a whole side, as it must to meet a neighbouring tile's.
    bool fills_a_side() const {
        const ImageView view = pixels_;
        const auto is_filled = [&](Rect side) {
            int drawn = 0;
            for (int y = side.y; y < side.bottom(); ++y) {
                for (int x = side.x; x < side.right(); ++x) drawn += view.at(x, y).a != 0;
            }
            return 10 * drawn >= 9 * side.size().area();
        };
        const auto [w, h] = view.size();
        return is_filled({0, 0, w, 1}) || is_filled({0, h - 1, w, 1}) || is_filled({0, 0, 1, h}) ||
               is_filled({w - 1, 0, 1, h});
    }

    /// The share of the art that has its commonest colour.
    double main_colour_share() const { return static_cast<double>(std::ranges::max(colour_counts_)) / area_; }

    Resemblance resemblance_to(const FrameSample& other) const {
        Resemblance found = overlap_with(other, {static_cast<int>(std::lround(other.centre_x_ - centre_x_)),
                                                 static_cast<int>(std::lround(other.centre_y_ - centre_y_))});
        // A limb that moves shifts the centre of a body that does not.
        found.pixels = std::max(found.pixels, overlap_with(other, {}).pixels);
        for (std::size_t i = 0; i < colour_counts_.size(); ++i) {
            found.colours += std::min(static_cast<double>(colour_counts_[i]) / area_,
                                      static_cast<double>(other.colour_counts_[i]) / other.area_);
        }
        return found;
    }

private:
    /// With `other` moved back by `shift`. It leaves `colours` at 0.
    Resemblance overlap_with(const FrameSample& other, Point shift) const {
        constexpr int near_colour = 3 * 16 * 16;
        const ImageView own = pixels_;
        const ImageView others = other.pixels_;
        const Rect shared = intersection(own.bounds(), Rect::at({-shift.x, -shift.y}, others.size()));
        int both = 0;
        int same = 0;
        for (int y = shared.y; y < shared.bottom(); ++y) {
            for (int x = shared.x; x < shared.right(); ++x) {
                const Rgba a = own.at(x, y);
                const Rgba b = others.at(x + shift.x, y + shift.y);
                if (a.a == 0 || b.a == 0) continue;
                ++both;
                same += colour_distance(a, b) <= near_colour;
            }
        }
        const double either = area_ + other.area_ - both;
        return {.shape = both / either, .pixels = same / either};
    }

    int index_;
    Image pixels_;
    int area_ = 0;
    double centre_x_ = 0;
    double centre_y_ = 0;
    std::array<int, 512> colour_counts_{};  ///< by the top three bits of each channel
};

/// Evenly spaced pixels of the frame, its edges among them.
Image thinned(ImageView frame) {
    constexpr int longest_side = 128;
    Image sample = Image::unfilled({std::min(frame.w(), longest_side), std::min(frame.h(), longest_side)});
    for (int y = 0; y < sample.h(); ++y) {
        const std::span<const Rgba> row = frame.row(y * (frame.h() - 1) / std::max(1, sample.h() - 1));
        for (int x = 0; x < sample.w(); ++x) sample.at(x, y) = row[x * (frame.w() - 1) / std::max(1, sample.w() - 1)];
    }
    return sample;
}

/// The background of most of the pictures. A colour that leaves a third of their borders to others is part of the art.
Rgba shared_background(std::span<const Image> images) {
    std::vector<Rgba> backgrounds;
    for (const Image& image : images) backgrounds.push_back(background_of(image));
    const Rgba usual = commonest_colour(std::move(backgrounds));
    int border = 0;
    int drawn = 0;
    for (const Image& image : images) {
        for (const Rgba pixel : border_pixels(image)) {
            ++border;
            drawn += stands_out(pixel, usual);
        }
    }
    return 3 * drawn < border ? usual : Rgba{};
}

/// The frames with those indexes, without the blank ones. Their usual background counts as clear.
std::vector<FrameSample> take_samples(const Frames& frames, std::span<const int> indexes) {
    std::vector<Image> images;
    for (const int index : indexes) images.push_back(thinned(frames.at(index).pixels));
    const Rgba background = shared_background(images);
    std::vector<FrameSample> samples;
    for (std::size_t i = 0; i < images.size(); ++i) samples.emplace_back(indexes[i], std::move(images[i]), background);
    std::erase_if(samples, std::mem_fn(&FrameSample::is_empty));
    return samples;
}

constexpr int most_sampled_frames = 48;

struct KindWords {
    SpriteKind kind{};
    std::string_view words;
    std::string_view ending;  ///< for names with no break at all: "dirttileset", "pixelfont"
};

/// In order of precedence.
constexpr std::array kind_words{
    KindWords{SpriteKind::font, "font fonts glyphs digits numbers letters alphabet", "font"},
    KindWords{SpriteKind::tiles, "tile tiles tileset tilesets tilesheet tilemap autotile autotiles terrain", "tileset"},
    KindWords{SpriteKind::set, "icons"},
    KindWords{SpriteKind::animation,
              "anim anims animated animation idle stand walk walking run running jump fall attack atk hit hurt die "
              "death dead fly swim climb spin explode explosion smoke splash effect fx"},
};

/// Nouns for things that come in several variants and are seldom animated.
constexpr std::string_view variant_words =
    "sword axe bow dagger spear shield armor armour helmet weapon potion item icon badge card prop rock stone tree "
    "bush cloud house background level variant";

/// Whether the name ends in the plural of one of `variant_words`, or numbered files' names end in the word itself.
bool is_named_as_variants(const Sprite& sprite) {
    const std::vector<std::string> own = words_in_name(without_folder(sprite.name));
    const bool is_series = sprite.origin.cell_from == CellFrom::series;
    return !own.empty() && std::ranges::any_of(words(variant_words), [&](std::string_view word) {
        return (is_series && own.back() == word) || own.back() == std::string(word) + 's';
    });
}

/// All of a short sprite's frames, or pairs of neighbours from all along a long one, and from each of its columns.
std::vector<int> frames_to_sample(const Sprite& sprite) {
    const int count = sprite.frames.count();
    if (count <= most_sampled_frames) return frame_range(0, count - 1);
    int step = divide_up(2 * count, most_sampled_frames);
    while (sprite.origin.columns > 0 && std::gcd(step, sprite.origin.columns) > 1) ++step;
    std::vector<int> indexes;
    for (int first = 0; first + 1 < count; first += step) indexes.insert(indexes.end(), {first, first + 1});
    return indexes;
}

/// The measurements that the kind is guessed from. Medians keep one faulty frame from changing it.
struct KindSignals {
    int drawn_frames = 0;     ///< an estimate, for a long sprite
    double filled_sides = 0;  ///< the share of frames that fill a side
    double main_colour_share = 0;
    Resemblance neighbours;
};

double upper_median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.empty() ? 0 : values[values.size() / 2];
}

KindSignals kind_signals(const Sprite& sprite) {
    const std::vector<int> indexes = frames_to_sample(sprite);
    const std::vector<FrameSample> samples = take_samples(sprite.frames, indexes);
    if (samples.empty()) return {};
    const bool has_all = count_of(indexes) == sprite.frames.count();
    std::vector<double> shares;
    std::vector<double> shapes;
    std::vector<double> colours;
    std::vector<double> pixels;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        shares.push_back(samples[i].main_colour_share());
        if (i == 0 || (!has_all && samples[i].index() != samples[i - 1].index() + 1)) continue;
        const Resemblance found = samples[i].resemblance_to(samples[i - 1]);
        shapes.push_back(found.shape);
        colours.push_back(found.colours);
        pixels.push_back(found.pixels);
    }
    const auto filling = static_cast<double>(std::ranges::count_if(samples, &FrameSample::fills_a_side));
    return {.drawn_frames = sprite.frames.count() * count_of(samples) / count_of(indexes),
            .filled_sides = filling / count_of(samples),
            .main_colour_share = upper_median(shares),
            .neighbours = {upper_median(shapes), upper_median(colours), upper_median(pixels)}};
}

bool has_several_rows(const Sprite& sprite) {
    return sprite.origin.columns > 1 && sprite.origin.columns < sprite.frames.count();
}

/// Tiles reach the sides of their cells. So does a film, but its frames are wide or large, or each much like the last.
bool look_like_tiles(const Sprite& sprite, const KindSignals& signals) {
    constexpr int largest_tile = 128;
    const auto [w, h] = sprite.size();
    if (std::max(w, h) > largest_tile) return false;
    if (has_several_rows(sprite) && signals.drawn_frames >= 16)
        return signals.filled_sides >= 0.25 && (w == h || signals.neighbours.pixels < 0.6);
    return w == h && signals.filled_sides >= 0.5 && signals.neighbours.pixels < 0.75;
}

/// An alphabet or more of unlike shapes, in one colour.
bool look_like_glyphs(const KindSignals& signals) {
    return signals.drawn_frames >= 26 && signals.drawn_frames <= 512 && signals.main_colour_share >= 0.9 &&
           signals.neighbours.shape < 0.45;
}

bool look_like_motion(const Sprite& sprite, const KindSignals& signals) {
    constexpr int longest_effect = 32;
    constexpr int most_plain_variants = 3;
    const auto [shape, colours, pixels] = signals.neighbours;
    if (is_named_as_variants(sprite)) return pixels >= 0.85 && colours >= 0.95;
    if (sprite.origin.cell_from == CellFrom::series && sprite.frames.count() <= most_plain_variants)
        return pixels >= 0.5 || (colours >= 0.9 && shape >= 0.5);
    // Numbered files are a sign of order in themselves, so their colours may cycle.
    if ((colours >= 0.5 || sprite.origin.cell_from == CellFrom::series) && shape >= 0.35) return true;
    // An effect changes its shape with every frame, but it is short, and keeps its colours or flashes in plain ones.
    const bool flashes = signals.main_colour_share >= 0.9 && shape < 0.35 && signals.drawn_frames > most_plain_variants;
    return signals.drawn_frames <= longest_effect && (colours >= 0.6 || flashes);
}

}  // namespace

std::vector<std::string> words_in_name(std::string_view name) {
    const auto is_capital = [&](std::size_t i) { return name[i] >= 'A' && name[i] <= 'Z'; };
    const auto is_small = [&](std::size_t i) { return i < name.size() && is_letter(name[i]) && !is_capital(i); };
    std::string spaced;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (i > 0 && is_capital(i) && (is_small(i - 1) || is_small(i + 1))) spaced += ' ';
        spaced += is_letter(name[i]) || static_cast<unsigned char>(name[i]) >= 0x80 ? name[i] : ' ';
    }
    const std::string folded = fold_case(spaced);
    const std::vector<std::string_view> found = words(folded);
    return {found.begin(), found.end()};
}

bool has_word_of(std::span<const std::string> own, std::string_view list) {
    return std::ranges::find_first_of(own, words(list)) != own.end();
}

std::optional<SpriteKind> kind_in_name(std::string_view name) {
    const std::vector<std::string> own = words_in_name(without_folder(name));
    for (const KindWords& row : kind_words) {
        if (has_word_of(own, row.words)) return row.kind;
        const auto has_ending = [&](const std::string& word) { return word.ends_with(row.ending); };
        if (!row.ending.empty() && std::ranges::any_of(own, has_ending)) return row.kind;
    }
    return std::nullopt;
}

SpriteKind kind_of(const Sprite& sprite) {
    if (sprite.kind) return *sprite.kind;
    if (sprite.origin.timed) return SpriteKind::animation;
    const std::optional<SpriteKind> named = kind_in_name(sprite.name);
    if (named && named != SpriteKind::animation) return *named;
    if (sprite.frames.count() < 2) return SpriteKind::set;
    const KindSignals signals = kind_signals(sprite);
    if (signals.drawn_frames < 2) return SpriteKind::set;
    if (named) return SpriteKind::animation;
    if (look_like_tiles(sprite, signals)) return SpriteKind::tiles;
    if (look_like_glyphs(signals)) return SpriteKind::font;
    return look_like_motion(sprite, signals) ? SpriteKind::animation : SpriteKind::set;
}

bool rows_look_like_animations(const Sprite& sprite) {
    constexpr std::size_t most_rows = 12;
    std::vector<std::vector<int>> rows = rows_of(sprite);
    rows.resize(std::min(rows.size(), most_rows));
    if (sprite.origin.timed || rows.size() < 2 || sprite.origin.columns == 1 ||
        kind_of(sprite) != SpriteKind::animation)
        return false;
    int breaks = 0;
    for (std::size_t i = 1; i < rows.size(); ++i) {
        const int first = rows[i - 1].front();
        const int last = rows[i - 1].back();
        if (first == last) continue;
        const std::vector<FrameSample> ends =
            take_samples(sprite.frames, std::array{first, last - 1, last, rows[i].front()});
        // An animation that runs on over the rows leaves no cell empty until it is over.
        if (ends.size() < 4) {
            const auto is_drawn = [&](int frame) { return std::ranges::count(ends, frame, &FrameSample::index) > 0; };
            if (is_drawn(first) && !is_drawn(last) && is_drawn(rows[i].front())) return true;
            continue;
        }
        // A row's last frame leads back to its first, or at least not on to the next row.
        const double onward = ends[2].resemblance_to(ends[3]).pixels;
        breaks +=
            onward < ends[2].resemblance_to(ends[0]).pixels || onward < ends[2].resemblance_to(ends[1]).pixels / 2;
    }
    return 2 * breaks >= count_of(rows);
}

}  // namespace celmill
