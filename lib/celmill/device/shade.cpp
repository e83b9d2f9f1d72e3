#include "celmill/device/shade.h"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "celmill/base/vectors.h"
#include "celmill/device/bitmap.h"
#include "celmill/device/device_options.h"
#include "celmill/device/dither_patterns.h"
#include "celmill/device/figure.h"
#include "celmill/image/reduce_colours.h"

namespace celmill {
namespace {

/// One frame on its way through error diffusion.
struct ShadedFrame {
    Bitmap levels;  ///< tones from 0 to 255 before, and levels after; 0 where it is clear
    Bitmap mask;
};

/// Error diffusion that does not flicker. It remembers the level that each tone first got at each pixel. A later frame
/// with that tone there takes the same level, and passes on the error.
class Diffusion {
public:
    /// `dither` is floyd or atkinson.
    Diffusion(Size size, int frame_count, Dither dither, int top_level)
        : size_(size),
          dither_(dither),
          top_level_(top_level),
          batch_frames_(frame_count <= most_frames_in_one_batch ? frame_count : frames_in_a_batch),
          is_one_batch_(batch_frames_ == frame_count),
          known_(tone_count * size.w * (is_one_batch_ ? 1 : size.h), unknown_level) {}

    /// How many frames each call of `diffuse` but the last must take.
    int batch_frames() const { return batch_frames_; }

    /// Takes the next frames, in order.
    void diffuse(std::span<ShadedFrame> frames) {
        const std::size_t errors_of_a_frame = std::size_t{error_reach + 1} * (size_.w + 2 * error_reach);
        std::vector<std::int16_t> errors(errors_of_a_frame * frames.size());
        for (int y = 0; y < size_.h; ++y) {
            if (is_one_batch_) std::ranges::fill(known_, unknown_level);
            std::uint8_t* const known = &known_[is_one_batch_ ? 0 : tone_count * size_.w * y];
            for (std::size_t f = 0; f < frames.size(); ++f)
                diffuse_row(frames[f], y, std::span(errors).subspan(f * errors_of_a_frame, errors_of_a_frame), known);
        }
    }

private:
    static constexpr std::size_t tone_count = 256;
    static constexpr std::uint8_t unknown_level = 0xFF;

    /// A frame in a batch takes 2 bytes a pixel, so up to this many are smaller than the known levels of every pixel.
    static constexpr int most_frames_in_one_batch = 128;
    static constexpr int frames_in_a_batch = 16;

    void diffuse_row(ShadedFrame& frame, int y, std::span<std::int16_t> errors, std::uint8_t* known) const {
        const std::span<const ErrorShare> shares = error_shares(dither_);
        const std::size_t stride = errors.size() / (error_reach + 1);
        std::array<std::int16_t*, error_reach + 1> error_rows{};
        for (int down = 0; down <= error_reach; ++down)
            error_rows[down] = &errors[(y + down) % (error_reach + 1) * stride + error_reach];
        std::uint8_t* const row = frame.levels.row(y);
        const std::uint8_t* const opaque = frame.mask.row(y);
        for (int x = 0; x < size_.w; ++x) {
            const int tone = row[x];
            if (opaque[x] == 0 && tone == 0) continue;
            const int wanted = std::clamp(tone + error_rows[0][x] / 16, -128, 383);
            // Pure black and white take no error, so outlines and flat areas stay clean.
            const int aim = tone == 0 || tone == 255 ? tone : std::clamp(wanted, 0, 255);
            std::uint8_t& level = known[x * tone_count + tone];
            if (level == unknown_level) level = static_cast<std::uint8_t>(divide_nearest(aim * top_level_, 255));
            row[x] = level;
            const int missed = wanted - level * 255 / top_level_;
            for (const ErrorShare share : shares) {
                std::int16_t& error = error_rows[share.to.y][x + share.to.x];
                error = static_cast<std::int16_t>(error + missed * share.sixteenths);
            }
        }
        std::fill_n(error_rows[0] - error_reach, stride, 0);
    }

    Size size_;
    Dither dither_;
    int top_level_;
    int batch_frames_;
    bool is_one_batch_;
    std::vector<std::uint8_t> known_;  ///< 256 levels for each pixel; for one row alone if `is_one_batch_`
};

constexpr std::array<Point, 4> four_sides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

Point moved_by(Point from, Point way, int steps = 1) {
    return {from.x + steps * way.x, from.y + steps * way.y};
}

bool is_opaque_at(ImageView frame, Point at) {
    return frame.bounds().contains({at.x, at.y, 1, 1}) && frame.at(at.x, at.y).opaque();
}

/// The square of the change of colour from a pixel to the next; 0 unless both are opaque.
int colour_step(ImageView frame, Point at, Point way) {
    const Point next = moved_by(at, way);
    if (!is_opaque_at(frame, at) || !is_opaque_at(frame, next)) return 0;
    const Rgba a = frame.at(at.x, at.y);
    const Rgba b = frame.at(next.x, next.y);
    return (colour_distance(a, b) + (a.g - b.g) * (a.g - b.g)) / 4;
}

/// Whether the pixel is the darker side of the sharpest step of an edge, or lies in a thin dark line.
bool is_on_edge(ImageView frame, Point at, Point way) {
    constexpr int least_step = 27 * 27;
    constexpr int least_line_depth = 13;
    const Point next = moved_by(at, way);
    const Point before = moved_by(at, way, -1);
    if (!is_opaque_at(frame, next)) return false;
    const auto luma = [&](Point of) { return frame.at(of.x, of.y).luma(); };
    if (is_opaque_at(frame, before) && std::min(luma(before), luma(next)) - luma(at) >= least_line_depth) return true;
    // Of two equal steps, or two equally bright sides, the upper or left one takes the line.
    const int is_forward = way.x + way.y > 0 ? 1 : 0;
    const int step = colour_step(frame, at, way);
    return step >= least_step && luma(at) < luma(next) + is_forward &&
           step >= colour_step(frame, before, way) + is_forward && step > colour_step(frame, next, way) - is_forward;
}

void for_each_edge_pixel(ImageView frame, const auto& visit) {
    for (int y = 0; y < frame.h(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            if (!frame.at(x, y).opaque()) continue;
            const auto way =
                std::ranges::find_if(four_sides, [&](Point each) { return is_on_edge(frame, {x, y}, each); });
            if (way != four_sides.end()) visit(Point{x, y}, *way);
        }
    }
}

/// Whether an opaque neighbour has another level.
bool level_changes_at(ImageView frame, const Bitmap& levels, Point at) {
    return std::ranges::any_of(four_sides, [&](Point way) {
        const Point next = moved_by(at, way);
        return is_opaque_at(frame, next) && levels.row(next.y)[next.x] != levels.row(at.y)[at.x];
    });
}

/// Makes each edge between two colours show in `levels`: as a dark line in a lit area, and a lit one in a dark area.
/// In a dithered picture a line has a lit side too, or it would be lost in the pattern.
void draw_edges(ImageView frame, int top, bool is_dithered, Bitmap& levels) {
    const Bitmap plain = levels;
    const auto lit = static_cast<std::uint8_t>(top);
    if (is_dithered) {
        for_each_edge_pixel(frame, [&](Point at, Point way) { levels.row(at.y + way.y)[at.x + way.x] = lit; });
    }
    for_each_edge_pixel(frame, [&](Point at, Point /*way*/) {
        const bool is_in_the_dark = !is_dithered && plain.row(at.y)[at.x] == 0 && !level_changes_at(frame, plain, at);
        levels.row(at.y)[at.x] = is_in_the_dark ? lit : 0;
    });
}

/// How strongly a pixel is lit, from 0 to 255. The threshold falls at the middle.
class Tones {
public:
    /// With no mask, a soft pixel fades into the unlit ones around it.
    Tones(InkChoice ink, bool has_mask) : has_mask_(has_mask) {
        for (int luma = 0; luma < 256; ++luma) {
            const int t = ink.threshold;
            const int bright = luma < t ? luma * 128 / t : t == 255 ? 255 : 128 + (luma - t) * 127 / (255 - t);
            of_luma_[luma] = ink.ink == Ink::alpha ? 255 : ink.ink == Ink::dark ? 255 - bright : bright;
        }
    }

    std::uint8_t of(Rgba pixel) const {
        const int alpha = has_mask_ ? with_hard_alpha(pixel).a : pixel.a;
        return static_cast<std::uint8_t>((of_luma_[pixel.luma()] * alpha + 127) / 255);
    }

private:
    std::array<int, 256> of_luma_{};
    bool has_mask_;
};

/// Does what `threshold_frame` does to a row, 16 pixels at a time. Returns how many it has done.
int threshold_blocks([[maybe_unused]] std::span<const Rgba> row, [[maybe_unused]] int threshold,
                     [[maybe_unused]] bool dark, [[maybe_unused]] std::uint8_t* out) {
    int x = 0;
#ifdef CELMILL_VECTORS
    const auto lit = [&](int at) {
        const __m128i pixels = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&row[at]));
        // The sum of Rgba::luma. Green's weight is halved to fit 16 bits, so green itself is doubled.
        const __m128i red_and_blue =
            _mm_madd_epi16(_mm_and_si128(pixels, _mm_set1_epi32(0xFF00FF)), _mm_set1_epi32(7471 << 16 | 19595));
        const __m128i green =
            _mm_madd_epi16(_mm_and_si128(_mm_srli_epi32(pixels, 7), _mm_set1_epi32(0x1FE)), _mm_set1_epi32(38470 / 2));
        const __m128i bright =
            _mm_cmpgt_epi32(_mm_add_epi32(red_and_blue, green), _mm_set1_epi32(threshold * 65536 - 32769));
        return _mm_srli_epi32(_mm_and_si128(pixels, _mm_xor_si128(bright, _mm_set1_epi32(dark ? -1 : 0))), 31);
    };
    for (; x + 16 <= count_of(row); x += 16) {
        _mm_storeu_si128(
            reinterpret_cast<__m128i*>(out + x),
            _mm_packus_epi16(_mm_packs_epi32(lit(x), lit(x + 4)), _mm_packs_epi32(lit(x + 8), lit(x + 12))));
    }
#endif
    return x;
}

/// One bit with no dither, which is the usual case.
void threshold_frame(ImageView frame, InkChoice ink, Bitmap& bitmap) {
    const int threshold = ink.ink == Ink::alpha ? 0 : ink.threshold;
    const bool dark = ink.ink == Ink::dark;
    for (int y = 0; y < frame.h(); ++y) {
        const int done = threshold_blocks(frame.row(y), threshold, dark, bitmap.row(y));
        std::ranges::transform(frame.row(y).subspan(done), bitmap.row(y) + done,
                               [=](Rgba pixel) { return pixel.opaque() && (pixel.luma() >= threshold) != dark; });
    }
}

void round_frame(ImageView frame, const Tones& tones, int top, Dither dither, Bitmap& bitmap) {
    for (int y = 0; y < frame.h(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            const int nudge = dither == Dither::bayer ? (2 * bayer_rank(x, y) + 1) * 255 / 128 : 127;
            bitmap.row(y)[x] = static_cast<std::uint8_t>((tones.of(frame.at(x, y)) * top + nudge) / 255);
        }
    }
}

ShadedFrame tones_of_frame(ImageView frame, const Tones& tones) {
    ShadedFrame shaded{.levels = Bitmap(frame.size()), .mask = mask_of(frame)};
    for (int y = 0; y < frame.h(); ++y) {
        std::ranges::transform(frame.row(y), shaded.levels.row(y), [&](Rgba pixel) { return tones.of(pixel); });
    }
    return shaded;
}

/// Hands on each frame after error diffusion, which takes them in order.
void diffuse_frames(const Frames& frames, const Tones& tones, int top, Dither dither, Workers& workers,
                    const std::function<void(int, ShadedFrame&)>& take) {
    Diffusion diffusion(frames.size(), frames.count(), dither, top);
    for (int first = 0; first < frames.count(); first += diffusion.batch_frames()) {
        std::vector<ShadedFrame> batch(std::min(diffusion.batch_frames(), frames.count() - first));
        workers.for_each(count_of(batch),
                         [&](int i) { batch[i] = tones_of_frame(frames.at(first + i).pixels, tones); });
        diffusion.diffuse(batch);
        workers.for_each(count_of(batch), [&](int i) { take(first + i, batch[i]); });
    }
}

/// Lights the figure's edge, so that a dark one shows on a dark screen. An opaque picture has no edge.
void outline(const Bitmap& mask, int top, Bitmap& bitmap) {
    const Rect bounds = Rect::at({}, mask.size);
    if (std::ranges::find(mask.levels, 0) == mask.levels.end()) return;
    const auto is_inside = [&](int x, int y) { return bounds.contains({x, y, 1, 1}) && mask.row(y)[x] != 0; };
    for (int y = 0; y < bounds.h; ++y) {
        for (int x = 0; x < bounds.w; ++x) {
            const bool is_surrounded =
                is_inside(x - 1, y) && is_inside(x + 1, y) && is_inside(x, y - 1) && is_inside(x, y + 1);
            if (is_inside(x, y) && !is_surrounded) bitmap.row(y)[x] = static_cast<std::uint8_t>(top);
        }
    }
}

/// Under a mask, what is outside the shape stays dark.
void invert(const Bitmap* mask, int top, Bitmap& bitmap) {
    for (std::size_t i = 0; i < bitmap.levels.size(); ++i) {
        if (mask == nullptr || mask->levels[i] != 0)
            bitmap.levels[i] = static_cast<std::uint8_t>(top - bitmap.levels[i]);
    }
}

}  // namespace

void shade_frames(const Sprite& sprite, const DeviceOptions& options, InkChoice ink, int top, Workers& workers,
                  const TakeShaded& take) {
    const Tones tones(ink, options.mask);
    const bool has_outline = options.outline || ink.draws_edges;
    const auto finish = [&](int index, ShadedFrame& shaded) {
        if (ink.draws_edges)
            draw_edges(sprite.frames.at(index).pixels, top, options.dither != Dither::none, shaded.levels);
        if (has_outline) outline(shaded.mask, top, shaded.levels);
        if (options.invert) invert(options.mask ? &shaded.mask : nullptr, top, shaded.levels);
        take(index, shaded.levels, shaded.mask);
    };
    if (options.dither == Dither::floyd || options.dither == Dither::atkinson) {
        diffuse_frames(sprite.frames, tones, top, options.dither, workers, finish);
        return;
    }
    workers.for_each(sprite.frames.count(), [&](int index) {
        const Frame frame = sprite.frames.at(index);
        ShadedFrame shaded{.levels = Bitmap(sprite.size())};
        if (options.mask || has_outline) shaded.mask = mask_of(frame.pixels);
        if (ink.is_by_contrast) {
            light_by_contrast(frame.pixels, shaded.levels);
        } else if (options.dither == Dither::none && top == 1) {
            threshold_frame(frame.pixels, ink, shaded.levels);
        } else {
            round_frame(frame.pixels, tones, top, options.dither, shaded.levels);
        }
        finish(index, shaded);
    });
}

Bitmap mask_of(ImageView frame) {
    Bitmap mask(frame.size());
    threshold_frame(frame, {.ink = Ink::alpha}, mask);
    return mask;
}

}  // namespace celmill
