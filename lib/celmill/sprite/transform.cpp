#include "celmill/image/transform.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <set>
#include <unordered_set>

#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

/// One channel of a normal, pointing the other way. A flat surface, at 128, stays as it is.
std::uint8_t opposite(int channel) {
    return static_cast<std::uint8_t>(std::min(256 - channel, 255));
}

Frame with_visible_pixels_changed(const Frame& frame, const auto& change) {
    Image image = Image::copy_of(frame.pixels);
    for (Rgba& pixel : image.pixels()) {
        if (pixel.a != 0) pixel = change(pixel);
    }
    return Frame::of(std::move(image));
}

template <class Item>
void keep_only(std::vector<Item>& items, std::span<const int> indexes) {
    if (items.empty()) return;
    std::vector<Item> kept;
    for (const int index : indexes) kept.push_back(items[index]);
    items = std::move(kept);
}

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

/// Whether the frames have the many colours or the soft edges that pixel art has not. Decodes a few at most.
bool looks_painted(const Frames& frames) {
    const int samples = std::min(frames.count(), 8);
    for (int i = 0; i < samples; ++i) {
        if (is_painted(frames.at(i * frames.count() / samples).pixels)) return true;
    }
    return false;
}

bool is_whole_multiple(Size size, Size of) {
    return size.w % of.w == 0 && size.h == std::int64_t{of.h} * (size.w / of.w);
}

}  // namespace

void change_frames(Sprite& sprite, const std::function<Frames(const Frames&)>& change) {
    sprite.frames = change(sprite.frames);
    for (Companion& companion : sprite.companions) companion.frames = change(companion.frames);
}

void transform_frames(Sprite& sprite, Size size, const std::function<Image(ImageView)>& convert) {
    change_frames(sprite, [&](const Frames& frames) { return frames.transformed(size, convert); });
}

void keep_frames(Sprite& sprite, const std::vector<int>& kept) {
    change_frames(sprite, [&](const Frames& frames) { return frames.selected(kept); });
    keep_only(sprite.origin.frames, kept);
    keep_only(sprite.frame_geometry, kept);
}

void crop_frames(Sprite& sprite, Rect box) {
    change_frames(sprite, [&](const Frames& frames) {
        return Frames(frames.count(), box.size(), [box, frames](int index) { return frames.at(index).part(box); });
    });
}

Frame placed_in(Size size, Frame frame, Point offset) {
    if (frame.pixels.size() == size && offset == Point{}) return frame;
    Image whole(size);
    whole.paste(frame.pixels, offset);
    return Frame::of(std::move(whole));
}

bool is_normal_map(std::string_view companion_name) {
    constexpr auto names =
        std::to_array<std::string_view>({"n", "nrm", "norm", "normal", "normals", "normalmap", "normal_map"});
    return std::ranges::count(names, fold_case(companion_name)) > 0;
}

Frame with_mirrored_normals(const Frame& frame, bool in_x, bool in_y) {
    if (!in_x && !in_y) return frame;
    return with_visible_pixels_changed(frame, [=](Rgba normal) {
        return rgba(in_x ? opposite(normal.r) : normal.r, in_y ? opposite(normal.g) : normal.g, normal.b, normal.a);
    });
}

Frame with_normals_turned_left(const Frame& frame) {
    return with_visible_pixels_changed(
        frame, [](Rgba normal) { return rgba(opposite(normal.g), normal.r, normal.b, normal.a); });
}

void change_normals(Sprite& sprite, const std::function<Frame(const Frame& frame, int index)>& change) {
    for (auto& [name, frames] : sprite.companions) {
        if (!is_normal_map(name)) continue;
        frames = Frames(frames.count(), frames.size(),
                        [before = frames, change](int index) { return change(before.at(index), index); });
    }
}

std::vector<std::string> companion_names(std::span<const Sprite* const> sprites) {
    std::set<std::string> names;
    for (const Sprite* sprite : sprites) {
        for (const Companion& companion : sprite->companions) names.insert(companion.name);
    }
    return {names.begin(), names.end()};
}

Frames companion_frames(const Sprite& sprite, std::string_view name) {
    for (const Companion& companion : sprite.companions) {
        if (companion.name == name) return companion.frames;
    }
    const Rgba colour = is_normal_map(name) ? rgb(0x8080FF) : Rgba{};
    return {sprite.frames.count(), sprite.size(),
            [size = sprite.size(), colour](int /*index*/) { return Frame::of(Image(size, colour)); }};
}

Size scaled_size(Size size, Scale scale) {
    const auto side = [&](std::int64_t length) {
        const auto scaled = divide_nearest<std::int64_t>(length * scale.up, scale.down);
        return static_cast<int>(std::clamp<std::int64_t>(scaled, 1, INT32_MAX));
    };
    return {side(size.w), side(size.h)};
}

void resample(Sprite& sprite, Size size) {
    const Size before = sprite.size();
    if (size == before) return;
    bool is_smooth = sprite.resampling == Resampling::smooth;
    if (sprite.resampling == Resampling::automatic && !is_whole_multiple(size, before)) {
        // Resizing changes the colours, so a later variant goes by the art as it was first judged.
        if (!sprite.origin.is_painted) sprite.origin.is_painted = looks_painted(sprite.frames);
        is_smooth = *sprite.origin.is_painted;
    }
    const bool shrinks = size.area() < before.area();
    resize_frames(sprite, size, !is_smooth ? sampled : shrinks ? resized : interpolated);
}

void resize_frames(Sprite& sprite, Size size, Image (*resize)(ImageView, Size)) {
    const Size before = sprite.size();
    transform_frames(sprite, size, [resize, size](ImageView frame) { return resize(frame, size); });
    move_geometry(sprite, [&](Point point) {
        return rounded_point(1.0 * point.x * size.w / before.w, 1.0 * point.y * size.h / before.h);
    });
}

Point rounded_point(double x, double y) {
    const auto whole = [](double exact) {
        return static_cast<int>(std::clamp<double>(std::round(exact), -limits::image_side, limits::image_side));
    };
    return {whole(x), whole(y)};
}

}  // namespace celmill
