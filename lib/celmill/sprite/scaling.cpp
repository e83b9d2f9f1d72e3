#include "celmill/sprite/scaling.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <unordered_set>

#include "celmill/base/limits.h"
#include "celmill/image/transform.h"
#include "celmill/sprite/companions.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

bool is_painted(ImageView frame) {
    constexpr std::size_t most_colours = 128;
    constexpr std::size_t most_alphas = 12;
    std::unordered_set<std::uint32_t> colours;
    std::bitset<256> alphas;
    for (int y = 0; y < frame.h(); ++y) {
        Rgba last{};
        for (const Rgba pixel : frame.row(y)) {
            if (pixel == last) continue;
            last = pixel;
            colours.insert(pixel.bits());
            alphas.set(pixel.a);
        }
        if (colours.size() > most_colours || alphas.count() > most_alphas) return true;
    }
    return false;
}

}  // namespace

Size scaled_size(Size size, Scale scale) {
    const auto side = [&](std::int64_t length) {
        const std::int64_t scaled = scale.is_whole ? divide_up<std::int64_t>(length * scale.up, scale.down)
                                                   : divide_nearest<std::int64_t>(length * scale.up, scale.down);
        return static_cast<int>(std::clamp<std::int64_t>(scaled, 1, INT32_MAX));
    };
    return {side(size.w), side(size.h)};
}

bool looks_painted(const Frames& frames) {
    const int samples = std::min(frames.count(), 8);
    for (int i = 0; i < samples; ++i) {
        if (is_painted(frames.at(i * frames.count() / samples).pixels)) return true;
    }
    return false;
}

void resample(Sprite& sprite, Size size) {
    const Size before = sprite.size();
    if (size == before) return;
    if (sprite.resampling == Resampling::automatic)
        sprite.resampling = looks_painted(sprite.frames) ? Resampling::smooth : Resampling::nearest;
    const bool is_smooth = sprite.resampling == Resampling::smooth;
    const bool shrinks = size.area() < before.area();
    sprite.origin.is_averaged |= is_smooth && shrinks;
    const auto resize = !is_smooth ? sampled : shrinks ? resized : interpolated;
    transform_frames(sprite, size, [resize, size](ImageView frame) { return resize(frame, size); });
    scale_geometry(sprite, before);
}

void scale_geometry(Sprite& sprite, Size before) {
    const Size after = sprite.size();
    move_geometry(sprite, [&](Point point) {
        return rounded_point(1.0 * point.x * after.w / before.w, 1.0 * point.y * after.h / before.h);
    });
}

Point rounded_point(double x, double y) {
    const auto whole = [](double exact) {
        return static_cast<int>(std::clamp<double>(std::round(exact), -limits::image_side, limits::image_side));
    };
    return {whole(x), whole(y)};
}

}  // namespace celmill
