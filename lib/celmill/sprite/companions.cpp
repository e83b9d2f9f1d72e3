#include "celmill/sprite/companions.h"

#include <algorithm>
#include <array>
#include <set>

#include "celmill/base/text.h"

namespace celmill {
namespace {

bool is_normal_map(std::string_view name) {
    constexpr auto names =
        std::to_array<std::string_view>({"n", "nrm", "norm", "normal", "normals", "normalmap", "normal_map"});
    return std::ranges::count(names, fold_case(name)) > 0;
}

}  // namespace

void change_frames(Sprite& sprite, const std::function<Frames(const Frames&)>& change) {
    sprite.frames = change(sprite.frames);
    for (Companion& companion : sprite.companions) companion.frames = change(companion.frames);
}

void transform_frames(Sprite& sprite, Size size, const std::function<Image(ImageView)>& convert) {
    change_frames(sprite, [&](const Frames& frames) { return frames.transformed(size, convert); });
}

void change_normals(Sprite& sprite, int first, const std::function<Rgba(Rgba normal, int frame)>& change) {
    for (auto& [name, frames] : sprite.companions) {
        if (!is_normal_map(name)) continue;
        frames = Frames(frames.count(), frames.size(), [before = frames, first, change](int index) {
            if (index < first) return before.at(index);
            Image image = Image::copy_of(before.at(index).pixels);
            for (Rgba& pixel : image.pixels()) {
                if (pixel.a != 0) pixel = change(pixel, index);
            }
            return Frame::of(std::move(image));
        });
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

}  // namespace celmill
