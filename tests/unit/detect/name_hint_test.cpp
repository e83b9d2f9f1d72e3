#include <gtest/gtest.h>

#include "celmill/detect/detect.h"

namespace celmill::test {

TEST(NameHint, FindsWordsHoweverTheyAreJoined) {
    EXPECT_EQ(hint_in_name("GrassBackground", ""), NameHint::one_frame);
    EXPECT_EQ(hint_in_name("bg2", ""), NameHint::one_frame);
    EXPECT_EQ(hint_in_name("hero spritesheet@2x", ""), NameHint::sheet);
    EXPECT_EQ(hint_in_name("town-tileset-32px-extruded", ""), NameHint::extruded);
}

TEST(NameHint, IgnoresWordsThatOnlyStartAlike) {
    EXPECT_EQ(hint_in_name("animal_stripes", ""), NameHint::none);
    EXPECT_EQ(hint_in_name("tile_0112", ""), NameHint::none);
}

TEST(NameHint, TheFileOutweighsItsFolder) {
    EXPECT_EQ(hint_in_name("trees", "forest/Parallax"), NameHint::one_frame);
    EXPECT_EQ(hint_in_name("rain_sheet", "forest/Parallax"), NameHint::sheet);
    EXPECT_EQ(hint_in_name("owl", "parallax/birds"), NameHint::none);
}

}  // namespace celmill::test
