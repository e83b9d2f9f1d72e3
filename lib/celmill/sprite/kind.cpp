// tests/kinds/measure.py measures what the thresholds here give.
#include "celmill/sprite/kind.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <vector>

#include "celmill/base/text.h"
#include "celmill/sprite/frame_sample.h"

namespace celmill {
namespace {

constexpr int most_sampled_frames = 48;

struct KindWords {
    SpriteKind kind{};
    std::string_view words;
};

/// In order of precedence.
constexpr std::array kind_words{
    KindWords{SpriteKind::font, "font fonts glyphs digits numbers letters alphabet"},
    KindWords{SpriteKind::tiles, "tile tiles tileset tilesets tilesheet tilemap autotile autotiles terrain"},
    KindWords{SpriteKind::set, "icons"},
    KindWords{SpriteKind::animation,
              "anim anims animated animation idle stand walk walking run running jump fall attack atk hit hurt die "
              "death dead fly swim climb spin explode explosion smoke splash effect fx"},
};

/// What games have several of, and seldom animate.
constexpr std::string_view variant_words =
    "sword axe bow dagger spear shield armor armour helmet weapon potion item icon badge card prop rock stone tree "
    "bush "
    "cloud house background level variant";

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

/// What the guess goes by. Medians keep one faulty frame from changing it.
struct KindSignals {
    int drawn_frames = 0;     ///< an estimate, for a long sprite
    double filled_sides = 0;  ///< the share of frames that fill a side
    double main_colour_share = 0;
    Resemblance neighbours;
};

double middle_value(std::vector<double> values) {
    std::ranges::sort(values);
    return values.empty() ? 0 : values[values.size() / 2];
}

KindSignals kind_signals(const Sprite& sprite) {
    const std::vector<int> indexes = frames_to_sample(sprite);
    const std::vector<FrameSample> samples = FrameSample::take(sprite.frames, indexes);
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
            .main_colour_share = middle_value(shares),
            .neighbours = {middle_value(shapes), middle_value(colours), middle_value(pixels)}};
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

std::optional<SpriteKind> kind_in_name(std::string_view name) {
    const std::vector<std::string> own = words_in_name(without_folder(name));
    for (const KindWords& row : kind_words) {
        const std::vector<std::string_view> marks = words(row.words);
        if (std::ranges::find_first_of(own, marks) != own.end()) return row.kind;
        // Some names have no break at all: "dirttileset", "pixelfont".
        const auto ends_in_mark = [&](const std::string& word) {
            return row.kind == SpriteKind::font ? word.ends_with("font")
                                                : row.kind == SpriteKind::tiles && word.ends_with("tileset");
        };
        if (std::ranges::any_of(own, ends_in_mark)) return row.kind;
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
            FrameSample::take(sprite.frames, std::array{first, last - 1, last, rows[i].front()});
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
