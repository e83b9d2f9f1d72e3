#include "celmill/sprite/kind.h"

#include <atomic>

#include <gtest/gtest.h>

#include "tests/unit/pictures.h"

namespace celmill {
namespace {

Sprite untimed_sprite(std::string name, int count, int columns, const std::function<void(int, Image&)>& draw) {
    Sprite sprite{.name = std::move(name), .frames = Frames(count, {16, 16}, [draw](int index) {
                                               Image image({16, 16});
                                               draw(index, image);
                                               return Frame::of(std::move(image));
                                           })};
    sprite.origin.columns = columns;
    sprite.origin.cell_from = columns > 0 ? CellFrom::pixels : CellFrom::series;
    return sprite;
}

void draw_step(int index, Image& image) {
    image.fill({4, 2, 8, 9}, rgb(0xC04020));
    image.fill({4 + index % 4, 11, 3, 4}, rgb(0x203080));
}

TEST(Kind, NamesSayTheSameHoweverTheirWordsAreJoined) {
    for (const char* name : {"DirtTileset", "dirt_tiles", "DIRT-TILES2", "HUDTiles", "a/dirttileset", "Dirt TileSet"})
        EXPECT_EQ(kind_in_name(name), SpriteKind::tiles) << name;
    EXPECT_EQ(kind_in_name("smallFont8"), SpriteKind::font);
    EXPECT_EQ(kind_in_name("HeroRun"), SpriteKind::animation);
    for (const char* name : {"projectiles", "tiles/torch", "fontaine", "trunk", ""})
        EXPECT_EQ(kind_in_name(name), std::nullopt) << name;
}

TEST(Kind, StatedKindOutranksTimingWhichOutranksTheName) {
    Sprite sprite = untimed_sprite("tiles", 4, 4, draw_step);
    EXPECT_EQ(kind_of(sprite), SpriteKind::tiles);
    sprite.origin.timed = true;
    EXPECT_EQ(kind_of(sprite), SpriteKind::animation);
    sprite.kind = SpriteKind::set;
    EXPECT_EQ(kind_of(sprite), SpriteKind::set);
}

TEST(Kind, PixelsTellTheKindsApart) {
    const auto draw_tile = [](int index, Image& image) { image.fill({0, index % 5, 16, 16}, rgb(index * 0x071323)); };
    const auto draw_glyph = [](int index, Image& image) {
        test::Random random(index);
        for (int i = 0; i < 2; ++i) image.fill({random.between(1, 12), random.between(1, 4), 1, 9}, rgb(0));
        image.fill({2, random.between(1, 13), 10, 1}, rgb(0));
    };
    const auto draw_gem = [](int index, Image& image) { image.fill({3, 3, 9, 9}, rgb(0xE0 << 8 * (index % 3))); };
    EXPECT_EQ(kind_of(untimed_sprite("a", 6, 6, draw_step)), SpriteKind::animation);
    EXPECT_EQ(kind_of(untimed_sprite("a", 64, 8, draw_tile)), SpriteKind::tiles);
    EXPECT_EQ(kind_of(untimed_sprite("a", 96, 16, draw_glyph)), SpriteKind::font);
    EXPECT_EQ(kind_of(untimed_sprite("a", 6, 6, draw_gem)), SpriteKind::set);
    EXPECT_EQ(kind_of(untimed_sprite("a", 1, 1, draw_step)), SpriteKind::set);
}

TEST(Kind, NumberedSwordsAreASetUnlessTheyAttack) {
    const auto draw_sword = [](int index, Image& image) {
        image.fill({7, 1, 2 + index, 10}, rgb(0xC0C0C0));
        image.fill({5, 11, 6, 2}, rgb(0x804000));
    };
    EXPECT_EQ(kind_of(untimed_sprite("sword", 2, 0, draw_sword)), SpriteKind::set);
    EXPECT_EQ(kind_of(untimed_sprite("sword_attack", 2, 0, draw_sword)), SpriteKind::animation);
}

TEST(Kind, LongClipIsOnlySampled) {
    std::atomic<int> decoded = 0;
    const Sprite clip = untimed_sprite("a", 60'000, 0, [&](int index, Image& image) {
        ++decoded;
        draw_step(index, image);
    });
    EXPECT_EQ(kind_of(clip), SpriteKind::animation);
    EXPECT_LE(decoded, 48);
}

TEST(Kind, RowsAreAnimationsUnlessOneRunsOverThem) {
    const auto draw_facing = [](int index, Image& image) {
        draw_step(index % 2, image);
        image.fill({4 + index / 4 * 3, 2, 3, 9}, rgb(0xF0D0A0));
    };
    const auto draw_growing = [](int index, Image& image) { image.fill({1, 1, 2 + index, 2 + index}, rgb(0xF08000)); };
    const auto draw_ragged = [](int index, Image& image) {
        if (index != 3) draw_step(0, image);
    };
    EXPECT_TRUE(rows_look_like_animations(untimed_sprite("a", 12, 4, draw_facing)));
    EXPECT_TRUE(rows_look_like_animations(untimed_sprite("a", 12, 4, draw_ragged)));
    EXPECT_FALSE(rows_look_like_animations(untimed_sprite("a", 12, 4, draw_growing)));
    EXPECT_FALSE(rows_look_like_animations(untimed_sprite("a", 12, 12, draw_facing)));
    EXPECT_FALSE(rows_look_like_animations(untimed_sprite("tiles", 12, 4, draw_facing)));
}

}  // namespace
}  // namespace celmill
