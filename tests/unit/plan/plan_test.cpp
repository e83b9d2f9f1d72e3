#include <gmock/gmock.h>

#include "tests/unit/art_in_memory.h"

namespace celmill::test {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(SpriteName, IsThePathWithoutNumberOrSize) {
    ArtInMemory art;
    for (const char* path : {"items/coin_1", "items/coin_2", "run/0", "run/1", "logo"})
        art.put("art/" + std::string(path) + ".png", figure(0));
    art.put("art/bat (16x16).png", sheet_of_figures({3, 1}));
    EXPECT_THAT(art.shapes(),
                ElementsAre("bat: 3 of 16x16", "items/coin: 2 of 16x16", "logo: 1 of 16x16", "run: 2 of 16x16"));
}

TEST(SpriteName, KeepsASizeThatDoesNotFitAndReadsTheFileOnce) {
    ArtInMemory art;
    art.put("art/rock_9x9.png", figure(0));
    EXPECT_THAT(art.shapes(), ElementsAre("rock_9x9: 1 of 16x16"));
    EXPECT_EQ(art.pictures_read, 1);
}

TEST(SpriteName, TakenTwiceIsAnError) {
    ArtInMemory art;
    for (const char* path : {"run/0", "run/1", "run_1", "run_2"})
        art.put("art/" + std::string(path) + ".png", figure(0));
    art.load();
    EXPECT_THAT(art.rules(), ElementsAre("name-clash"));
}

TEST(Series, IsInNumericOrderAndReportsAGap) {
    ArtInMemory art;
    for (const int number : {10, 9, 12}) art.put("art/a" + std::to_string(number) + ".png", figure(number));
    const Sprite sprite = art.load().at("a");
    EXPECT_TRUE(same_pixels(sprite.frames.at(0).pixels, figure(9)));
    EXPECT_TRUE(same_pixels(sprite.frames.at(2).pixels, figure(12)));
    EXPECT_THAT(art.rules(), ElementsAre("frame-gap"));
    EXPECT_EQ(art.pictures_read, 3);
}

TEST(Series, NumberedSheetsAreSpritesOfTheirOwn) {
    ArtInMemory art;
    for (const char* path : {"art/attack1.png", "art/attack2.png"}) art.put(path, sheet_of_figures({12, 2}));
    EXPECT_THAT(art.shapes(), ElementsAre("attack1: 24 of 16x16", "attack2: 24 of 16x16"));
    EXPECT_EQ(art.pictures_read, 2);
    EXPECT_THAT(art.shapes({{"series", "on"}}), ElementsAre("attack: 2 of 192x32"));
    EXPECT_THAT(art.shapes({{"series", "on"}, {"cell", "16"}}), ElementsAre("attack: 48 of 16x16"));
}

TEST(Series, NumberedVariantsOfAPlainNameAreApart) {
    for (const int first : {1, 2}) {
        ArtInMemory art;
        art.put("art/door.png", figure(0));
        for (const int number : {first, first + 1})
            art.put("art/door" + std::to_string(number) + ".png", figure(number));
        EXPECT_EQ(art.load().size(), 3U);
        EXPECT_THAT(art.rules(), IsEmpty());
    }
}

TEST(Series, BesideItsOwnSheetTakesAnotherName) {
    for (const std::string stem : {"art/coin_", "art/coin/"}) {
        ArtInMemory art;
        art.put("art/coin.png", sheet_of_figures({4, 1}));
        for (const int number : {1, 2, 3, 4}) art.put(stem + std::to_string(number) + ".png", figure(number));
        EXPECT_THAT(art.shapes(), ElementsAre("coin: 4 of 16x16", "coin_frames: 4 of 16x16"));
    }
}

TEST(OtherData, BesideAPictureIsPassedOver) {
    for (const auto& [path, text] : Flags{{"art/a.json", "{ Color: { black: { a: 1 } } }"},
                                          {"art/a.json", R"({"pages": 3, "sprites": []})"},
                                          {"art/a.tsx", "export const A = () => <img />;"},
                                          {"art/a.xml", "<font><char id='1'></font>"}}) {
        ArtInMemory art;
        art.put("art/a.png", figure(0));
        art.put(path, text);
        EXPECT_THAT(art.shapes(), ElementsAre("a: 1 of 16x16")) << text;
        EXPECT_THAT(art.rules(), IsEmpty()) << text;
    }
}

TEST(OtherData, AnAtlasThatWasCutShortIsAnError) {
    for (const char* text : {"", R"({ "fra)", R"({"frames": {"a": {"frame": {"x": 0},)"}) {
        ArtInMemory art;
        art.put("art/a.png", figure(0));
        art.put("art/a.json", text);
        art.load();
        EXPECT_THAT(art.rules(), ElementsAre("bad-json")) << text;
    }
}

TEST(Grid, CutsLeftToRightAndThenDownPastTheGaps) {
    ArtInMemory art;
    art.put("art/a.png", sheet_of_figures({3, 2}, {{8, 16}, 1, 2}));
    const Sprite sprite = art.load({{"cell", "8x16"}, {"margin", "1"}, {"spacing", "2"}}).at("a");
    ASSERT_EQ(sprite.frames.count(), 6);
    EXPECT_TRUE(same_pixels(sprite.frames.at(4).pixels, figure(4, {8, 16})));
    EXPECT_EQ(sprite.origin.frames[4].rect, (Rect{11, 19, 8, 16}));
}

TEST(Grid, DropsBlankCellsAtTheEndUnlessTheyAreAskedFor) {
    ArtInMemory art;
    Image sheet = sheet_of_figures({4, 1});
    sheet.fill({32, 0, 32, 16}, {});
    art.put("art/a_16x16.png", sheet);
    EXPECT_THAT(art.shapes(), ElementsAre("a: 2 of 16x16"));
    EXPECT_THAT(art.shapes({{"count", "4"}}), ElementsAre("a: 4 of 16x16"));
    EXPECT_THAT(art.shapes({{"frames", "0-2"}}), ElementsAre("a: 3 of 16x16"));
}

TEST(Grid, ThatLeavesArtOverIsAnError) {
    ArtInMemory art;
    art.put("art/a.png", sheet_of_figures({3, 1}));
    EXPECT_THAT(art.shapes({{"cell", "20x16"}}), IsEmpty());
    EXPECT_THAT(art.rules(), ElementsAre("bad-grid"));
}

TEST(LongClip, IsDecodedAsItsFramesAreAskedFor) {
    constexpr Size size{480, 360};
    ArtInMemory art;
    for (int i = 0; i < 40; ++i) art.put("art/clip_" + std::to_string(i) + ".png", figure(i, size));
    const Sprite sprite = art.load({{"series", "on"}}).at("clip");
    std::weak_ptr<const Image> decoded;
    {
        const Frame frame = sprite.frames.at(20);
        EXPECT_TRUE(same_pixels(frame.pixels, figure(20, size)));
        decoded = frame.owner;
    }
    EXPECT_TRUE(decoded.expired());
}

TEST(Selection, OpensOnlyThePicturesOfItsSprite) {
    ArtInMemory art;
    for (const char* name : {"a_16x16", "b_16x16", "c1", "c2"})
        art.put("art/" + std::string(name) + ".png", sheet_of_figures({2, 1}));
    EXPECT_THAT(art.shapes({{"sprite", "b"}}), ElementsAre("b: 2 of 16x16"));
    EXPECT_EQ(art.pictures_read, 1);
    EXPECT_THAT(art.shapes({{"sprite", "z"}}), IsEmpty());
    EXPECT_THAT(art.rules(), ElementsAre("no-match"));
}

}  // namespace celmill::test
