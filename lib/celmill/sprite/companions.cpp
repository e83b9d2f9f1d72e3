#include "celmill/sprite/companions.h"

#include <set>

namespace celmill {

void change_frames(Sprite& sprite, const std::function<Frames(const Frames&)>& change) {
    sprite.frames = change(sprite.frames);
    for (Companion& companion : sprite.companions) companion.frames = change(companion.frames);
}

void transform_frames(Sprite& sprite, Size size, const std::function<Image(ImageView)>& convert) {
    change_frames(sprite, [&](const Frames& frames) { return frames.transformed(size, convert); });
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
    const Rgba colour = name == "normal" ? rgb(0x8080FF) : Rgba{};
    return {sprite.frames.count(), sprite.size(),
            [size = sprite.size(), colour](int /*index*/) { return Frame::of(Image(size, colour)); }};
}

}  // namespace celmill
