#include "celmill/export/symbol.h"

#include <gmock/gmock.h>

namespace celmill::test {

TEST(Symbol, FollowsTheDocumentedRules) {
    EXPECT_EQ(sprite_symbol("Items/ Gold--Coin!", ""), "items_gold_coin");
    EXPECT_EQ(sprite_symbol("猫", ""), "u732b");
    EXPECT_EQ(sprite_symbol("1up", ""), "sprite_1up");
    EXPECT_EQ(sprite_symbol("1up", "Game"), "game_1up");
    EXPECT_EQ(sprite_symbol("class", ""), "sprite_class");
    EXPECT_EQ(sprite_symbol("celmill draw", ""), "sprite_celmill_draw");
}

}  // namespace celmill::test
