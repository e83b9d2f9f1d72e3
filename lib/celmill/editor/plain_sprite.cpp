#include "celmill/editor/plain_sprite.h"

#include <algorithm>
#include <utility>

namespace celmill::editor {

const Animation* PlainSprite::animation(const std::string& name) const {
    const auto found = std::ranges::find(sprite.animations, name, &Animation::name);
    return found == sprite.animations.end() ? nullptr : &*found;
}

Flip PlainSprite::flip_of(const std::string& animation) const {
    const auto found = std::ranges::find(named, animation, &NamedAnimation::name);
    return found == named.end() ? Flip::none : found->flip.value_or(Flip::none);
}

std::optional<PlainSprite> load_plain(Catalogue& catalogue, const Item& item) {
    if (!item.plan) return std::nullopt;
    SpritePlan plan = catalogue.plan_to_load(item);
    const auto settings = std::make_shared<Settings>(without_moving_frames(*plan.settings));
    plan.settings = settings;
    ReadOptions& options = settings->read;
    PlainSprite plain{.named = options.animations};
    const auto load_with = [&](std::vector<NamedAnimation> animations) {
        for (NamedAnimation& animation : animations) animation.flip.reset();
        options.animations = std::move(animations);
        Diagnostics unused;
        std::optional<Sprite> sprite = try_to_load(plan, catalogue.workers(), unused);
        if (sprite) plain.sprite = std::move(*sprite);
        return sprite.has_value();
    };
    if (load_with(plain.named)) return plain;
    if (plain.named.empty() || !load_with({})) return std::nullopt;
    std::vector<NamedAnimation> sound;
    for (const NamedAnimation& animation : plain.named)
        load_with({animation}) ? sound.push_back(animation) : plain.broken.push_back(animation.name);
    load_with(std::move(sound));
    return plain;
}

}  // namespace celmill::editor
