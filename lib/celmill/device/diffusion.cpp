#include "celmill/device/diffusion.h"

#include <algorithm>
#include <array>

#include "celmill/device/dither_patterns.h"

namespace celmill {
namespace {

constexpr std::size_t tone_count = 256;
constexpr std::uint8_t unknown_level = 0xFF;

/// A frame in a batch takes 2 bytes a pixel, so up to this many are smaller than the known levels of every pixel.
constexpr int most_frames_in_one_batch = 128;
constexpr int frames_in_a_batch = 16;

}  // namespace

Diffusion::Diffusion(Size size, int frame_count, Dither dither, int top_level)
    : size_(size),
      dither_(dither),
      top_level_(top_level),
      batch_frames_(frame_count <= most_frames_in_one_batch ? frame_count : frames_in_a_batch),
      is_one_batch_(batch_frames_ == frame_count),
      known_(tone_count * size.w * (is_one_batch_ ? 1 : size.h), unknown_level) {}

void Diffusion::diffuse(std::span<ShadedFrame> frames) {
    const std::size_t errors_of_a_frame = std::size_t{error_reach + 1} * (size_.w + 2 * error_reach);
    std::vector<std::int16_t> errors(errors_of_a_frame * frames.size());
    for (int y = 0; y < size_.h; ++y) {
        if (is_one_batch_) std::ranges::fill(known_, unknown_level);
        std::uint8_t* const known = &known_[is_one_batch_ ? 0 : tone_count * size_.w * y];
        for (std::size_t f = 0; f < frames.size(); ++f)
            diffuse_row(frames[f], y, std::span(errors).subspan(f * errors_of_a_frame, errors_of_a_frame), known);
    }
}

void Diffusion::diffuse_row(ShadedFrame& frame, int y, std::span<std::int16_t> errors, std::uint8_t* known) const {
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

}  // namespace celmill
