#include <gmock/gmock.h>

#include "celmill/sprite/playback.h"

namespace celmill::test {

class RuntimePool : public testing::Test {
protected:
    RuntimePool() { celmill_pool_init(&pool, slots.data(), CELMILL_POOL_SIZE, 0); }

    celmill_slot* add(int x, int y, celmill_handler handler = nullptr) {
        return celmill_add(&pool, &corner, nullptr, x, y, handler);
    }

    /// 2x2 with a mask: the top left pixel is lit, and the top right one is dark.
    static constexpr std::array<std::uint8_t, 4> planes{1, 0, 1, 1};
    celmill_sprite corner{planes.data(), planes.data() + 2, nullptr, 2, 2, 1, CELMILL_LAYOUT_SSD1306};
    std::array<celmill_slot, CELMILL_POOL_SIZE> slots{};
    celmill_pool pool{};
};

TEST_F(RuntimePool, ReportsBeingFullAndUsesAFreedSlotAfresh) {
    for (int i = 0; i < 32; ++i) ASSERT_NE(add(0, 0), nullptr);
    EXPECT_EQ(add(0, 0), nullptr);
    slots[5].vars.u8[7] = 9;
    celmill_remove(&slots[5]);
    EXPECT_EQ(add(0, 0), &slots[5]);
    EXPECT_EQ(slots[5].vars.u8[7], 0);
}

TEST_F(RuntimePool, UpdateCallsHandlersWhichMayRemoveSlots) {
    const Playback blink({.entries = {{0}, {1}}, .rate = Rate(10)});
    celmill_add(&pool, &corner, &blink.anim(), 0, 0,
                [](celmill_pool* all, celmill_slot*) { celmill_remove(&all->slots[1]); });
    for (int i = 0; i < 2; ++i) add(0, 0, [](celmill_pool*, celmill_slot* slot) { ++slot->x; });
    celmill_update(&pool, 100);
    EXPECT_EQ(slots[0].frame, 1);
    EXPECT_EQ(slots[1].x, 0);
    EXPECT_EQ(slots[2].x, 1);
}

TEST_F(RuntimePool, CollidesByBoxAndThenByShape) {
    const celmill_slot* const upper = add(0, 0);
    celmill_slot* const lower = add(1, 1);
    EXPECT_TRUE(celmill_collide(upper, lower, CELMILL_BOXES));
    EXPECT_FALSE(celmill_collide(upper, lower, CELMILL_PIXELS));
    slots[0].flags = CELMILL_FLIP_Y;
    EXPECT_TRUE(celmill_collide(upper, lower, CELMILL_PIXELS));
    EXPECT_EQ(celmill_hit(&pool, upper, CELMILL_DEADLY, CELMILL_BOXES), nullptr);
    lower->flags = CELMILL_DEADLY;
    EXPECT_EQ(celmill_hit(&pool, upper, CELMILL_DEADLY, CELMILL_BOXES), lower);
    lower->x = 2;
    EXPECT_FALSE(celmill_collide(upper, lower, CELMILL_BOXES));
}

TEST_F(RuntimePool, DrawsBackToFrontAndLeavesTheSlotsInPlace) {
    add(0, 0)->layer = 1;
    add(1, 0);
    add(3, 0);
    add(2, 1)->flags = CELMILL_HIDDEN;
    std::array<std::uint8_t, 4> buffer{9, 9, 9, 9};
    celmill_screen screen{buffer.data(), 4, 8};
    celmill_clear(&screen);
    celmill_draw_pool(&screen, &pool);
    EXPECT_THAT(buffer, testing::ElementsAre(1, 0, 0, 1));
    EXPECT_EQ(slots[0].layer, 1);
}

}  // namespace celmill::test
