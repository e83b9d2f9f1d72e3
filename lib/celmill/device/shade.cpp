#include "celmill/device/shade.h"

#include <algorithm>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace celmill {
namespace {

/// How strongly each brightness is lit, from 0 to 255. The threshold falls at the middle.
using Tones = std::array<std::uint8_t, 256>;

Tones tones_of(InkChoice ink) {
    Tones tones{};
    for (int luma = 0; luma < 256; ++luma) {
        const int t = ink.threshold;
        const int bright = luma < t ? luma * 128 / t : t == 255 ? 255 : 128 + (luma - t) * 127 / (255 - t);
        tones[luma] = static_cast<std::uint8_t>(ink.ink == Ink::alpha  ? 255
                                                : ink.ink == Ink::dark ? 255 - bright
                                                                       : bright);
    }
    return tones;
}

/// Does what `threshold_frame` does to a row, 16 pixels at a time. Returns how many it has done.
int threshold_blocks([[maybe_unused]] std::span<const Rgba> row, [[maybe_unused]] int threshold,
                     [[maybe_unused]] bool dark, [[maybe_unused]] std::uint8_t* out) {
    int x = 0;
#ifdef __SSE2__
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

/// The place of (x, y) in the 8x8 Bayer matrix, from 0 to 63.
int bayer_rank(int x, int y) {
    int rank = 0;
    for (int bit = 0; bit < 3; ++bit) rank = rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return rank;
}

void round_frame(ImageView frame, const Tones& tones, int top, Dither dither, Bitmap& bitmap) {
    for (int y = 0; y < frame.h(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            const int nudge = dither == Dither::bayer ? (2 * bayer_rank(x, y) + 1) * 255 / 128 : 127;
            const Rgba pixel = frame.at(x, y);
            bitmap.row(y)[x] =
                static_cast<std::uint8_t>(pixel.opaque() ? (tones[pixel.luma()] * top + nudge) / 255 : 0);
        }
    }
}

struct Share {
    Point to;
    int sixteenths;
};

constexpr std::array<Share, 4> floyd_steinberg{{{{1, 0}, 7}, {{-1, 1}, 3}, {{0, 1}, 5}, {{1, 1}, 1}}};
constexpr std::array<Share, 6> atkinson{
    {{{1, 0}, 2}, {{2, 0}, 2}, {{-1, 1}, 2}, {{0, 1}, 2}, {{1, 1}, 2}, {{0, 2}, 2}}};

/// Error diffusion that does not flicker. It takes one row of every frame at a time, and remembers the level that
/// each tone got in each column. A later frame with that tone there takes the same level, and passes on the error.
std::vector<Bitmap> diffuse(const Sprite& sprite, const Tones& tones, int top, std::span<const Share> shares) {
    constexpr std::uint8_t undecided = 0xFF;
    constexpr int reach = 2;
    const Size size = sprite.size();
    const std::size_t stride = size.w + 2 * reach;
    std::vector<Bitmap> bitmaps(sprite.frames.count(), Bitmap(size));
    std::vector<std::vector<std::int16_t>> errors(bitmaps.size(), std::vector<std::int16_t>((reach + 1) * stride));
    std::vector<Tones> decided(size.w);
    for (int y = 0; y < size.h; ++y) {
        for (Tones& column : decided) column.fill(undecided);
        for (std::size_t f = 0; f < bitmaps.size(); ++f) {
            const Frame frame = sprite.frames.at(static_cast<int>(f));
            const auto error_row = [&](int down) { return &errors[f][(y + down) % (reach + 1) * stride + reach]; };
            for (int x = 0; x < size.w; ++x) {
                const Rgba pixel = frame.pixels.at(x, y);
                if (!pixel.opaque()) continue;
                const int tone = tones[pixel.luma()];
                const int wanted = std::clamp(tone + error_row(0)[x] / 16, -128, 383);
                std::uint8_t& level = decided[x][tone];
                // Pure black and white take no error, so outlines and flat areas stay clean.
                const int aim = tone == 0 || tone == 255 ? tone : std::clamp(wanted, 0, 255);
                if (level == undecided) level = static_cast<std::uint8_t>(divide_nearest(aim * top, 255));
                bitmaps[f].row(y)[x] = level;
                for (const Share share : shares) {
                    std::int16_t& error = error_row(share.to.y)[x + share.to.x];
                    error = static_cast<std::int16_t>(error + (wanted - level * 255 / top) * share.sixteenths);
                }
            }
            std::fill_n(error_row(0) - reach, stride, 0);
        }
    }
    return bitmaps;
}

/// Lights the figure's edge, so that a dark one shows on a dark screen. An opaque picture has no edge.
void outline(ImageView frame, int top, Bitmap& bitmap) {
    const Bitmap mask = mask_of(frame);
    if (std::ranges::find(mask.levels, 0) == mask.levels.end()) return;
    const auto is_inside = [&](int x, int y) { return frame.bounds().contains({x, y, 1, 1}) && mask.row(y)[x] != 0; };
    for (int y = 0; y < frame.h(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            const bool is_surrounded =
                is_inside(x - 1, y) && is_inside(x + 1, y) && is_inside(x, y - 1) && is_inside(x, y + 1);
            if (is_inside(x, y) && !is_surrounded) bitmap.row(y)[x] = static_cast<std::uint8_t>(top);
        }
    }
}

}  // namespace

void shade_frames(const Sprite& sprite, const DeviceOptions& options, InkChoice ink, int top, Workers& workers,
                  const std::function<void(int frame, const Bitmap&)>& take) {
    const Tones tones = tones_of(ink);
    std::vector<Bitmap> diffused;
    if (options.dither == Dither::floyd) diffused = diffuse(sprite, tones, top, floyd_steinberg);
    if (options.dither == Dither::atkinson) diffused = diffuse(sprite, tones, top, atkinson);
    workers.for_each(sprite.frames.count(), [&](int index) {
        const Frame decoded = sprite.frames.at(index);
        const ImageView frame = decoded.pixels;
        Bitmap bitmap = diffused.empty() ? Bitmap(frame.size()) : std::move(diffused[index]);
        if (options.dither == Dither::none && top == 1) {
            threshold_frame(frame, ink, bitmap);
        } else if (diffused.empty()) {
            round_frame(frame, tones, top, options.dither, bitmap);
        }
        if (options.outline) outline(frame, top, bitmap);
        take(index, bitmap);
    });
}

std::vector<Bitmap> one_bit_frames(const Sprite& sprite, const DeviceOptions& options, Workers& workers) {
    std::vector<Bitmap> bitmaps(sprite.frames.count());
    shade_frames(sprite, options, choose_ink(sprite, options), 1, workers,
                 [&](int frame, const Bitmap& bitmap) { bitmaps[frame] = bitmap; });
    return bitmaps;
}

Bitmap mask_of(ImageView frame) {
    Bitmap mask(frame.size());
    threshold_frame(frame, {.ink = Ink::alpha}, mask);
    return mask;
}

std::string row_text(const Bitmap& bitmap, int y) {
    std::string text(bitmap.size.w, '.');
    for (int x = 0; x < bitmap.size.w; ++x) {
        if (bitmap.row(y)[x] != 0) text[x] = '#';
    }
    return text;
}

Image to_image(const Bitmap& bitmap, Rgba lit, Rgba unlit) {
    Image image = Image::unfilled(bitmap.size);
    std::ranges::transform(bitmap.levels, image.pixels().begin(),
                           [=](std::uint8_t level) { return level != 0 ? lit : unlit; });
    return image;
}

}  // namespace celmill
