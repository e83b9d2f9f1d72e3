#pragma once

#include <cstdint>
#include <string_view>

/// What celmill refuses, before it takes the memory. The checks throw an `Error` that names the limit.
namespace celmill::limits {

inline constexpr int image_side = 32'768;
inline constexpr std::int64_t default_pixels = std::int64_t{1} << 28;
inline constexpr int frames = 65'535;
inline constexpr int fps = 1'000;
inline constexpr std::int64_t text_bytes = std::int64_t{64} << 20;
inline constexpr int json_depth = 64;
/// Of the variants, companions or templates of a build. Each one writes every atlas again.
inline constexpr std::size_t list_length = 16;

/// Pictures of more pixels than this are decoded one at a time.
inline constexpr std::int64_t huge_pixels = std::int64_t{1} << 26;

/// The limit on a picture file's length, unless its header states pixels that need more.
constexpr std::int64_t picture_bytes(std::int64_t max_pixels) {
    return 2 * (max_pixels > default_pixels ? max_pixels : default_pixels);
}

/// Checks `count` pictures of `w` by `h` against the limits on sides, frames and pixels.
void check_pictures(std::string_view what, std::int64_t w, std::int64_t h, std::int64_t count, std::int64_t max_pixels);
void check_pixels(std::string_view what, std::int64_t pixels, std::int64_t max_pixels);
void check_frames(std::string_view what, std::int64_t count);
void check_list(std::string_view what, std::size_t length);

/// Guessing a cell decodes the picture, which is too much to spend on one so near the limit.
void check_guessable(std::int64_t pixels, std::int64_t max_pixels);

}  // namespace celmill::limits
