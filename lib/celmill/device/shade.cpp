#include "celmill/device/shade.h"

#include <algorithm>

#include "celmill/base/vectors.h"
#include "celmill/device/diffusion.h"
#include "celmill/device/dither_patterns.h"
#include "celmill/device/edges.h"
#include "celmill/image/reduce_colours.h"

namespace celmill {
namespace {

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

/// The usual case.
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

void shade_and_mask_frames(const Sprite& sprite, const DeviceOptions& options, InkChoice ink, int top, Workers& workers,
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
        if (options.dither == Dither::none && top == 1) {
            threshold_frame(frame.pixels, ink, shaded.levels);
        } else {
            round_frame(frame.pixels, tones, top, options.dither, shaded.levels);
        }
        finish(index, shaded);
    });
}

void shade_frames(const Sprite& sprite, const DeviceOptions& options, InkChoice ink, int top, Workers& workers,
                  const std::function<void(int frame, const Bitmap&)>& take) {
    shade_and_mask_frames(sprite, options, ink, top, workers,
                          [&](int frame, const Bitmap& levels, const Bitmap& /*mask*/) { take(frame, levels); });
}

Bitmap mask_of(ImageView frame) {
    Bitmap mask(frame.size());
    threshold_frame(frame, {.ink = Ink::alpha}, mask);
    return mask;
}

}  // namespace celmill
