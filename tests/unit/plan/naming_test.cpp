#include "celmill/plan/naming.h"

#include <gmock/gmock.h>

namespace celmill::test {

TEST(Stem, OnlyTheLastNumberCanBeAFrame) {
    EXPECT_EQ(parse_stem("p1_walk03").base, "p1_walk");
    EXPECT_EQ(parse_stem("p1_walk03").number, 3);
    for (const char* name : {"p1_stand", "grass_4x1", "coin (a1)", "99999999999999999999"})
        EXPECT_FALSE(parse_stem(name).number) << name;
}

TEST(Stem, LetterFIsDroppedOnlyAsAWord) {
    EXPECT_EQ(parse_stem("coin_f2").base, "coin");
    EXPECT_EQ(parse_stem("elf2").base, "elf");
}

TEST(Stem, ScreenDensityStaysInTheName) {
    EXPECT_EQ(parse_stem("coin_1@2x").base, "coin@2x");
}

TEST(Stem, GridMayStandAnywhere) {
    const Stem stem = parse_stem("16x24_hero_strip4 copy");
    EXPECT_EQ(stem.grid.cell, (Size{16, 24}));
    EXPECT_EQ(stem.grid.count, 4);
    EXPECT_EQ(stem.plain, "hero copy");
    EXPECT_FALSE(parse_stem("airstrip4").grid.count);
}

}  // namespace celmill::test
