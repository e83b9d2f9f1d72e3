#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include "celmill/sprite/playback.h"

namespace celmill::test {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// A screen of 40x20, whose last page is not whole.
class RuntimeColumns : public testing::Test {
protected:
    using Columns = std::array<unsigned, 3>;  ///< page, x and count

    std::vector<Columns> send() {
        runs.clear();
        celmill_send_changes(&screen, &copy, [](unsigned page, unsigned x, const std::uint8_t* bytes, unsigned count) {
            runs.push_back({page, x, count});
            for (unsigned i = 0; i < count; ++i) panel.at(page * 40 + x + i) = bytes[i];
        });
        return runs;
    }

    static inline std::vector<Columns> runs;
    static inline std::array<std::uint8_t, 120> panel;
    std::array<std::uint8_t, 120> buffer{};
    std::array<std::uint8_t, 120> sent{};
    celmill_screen screen{buffer.data(), 40, 20};
    celmill_copy copy{sent.data(), sent.size(), false};
};

TEST_F(RuntimeColumns, EvenABlankFirstFrameIsSentWholeAndThenNothing) {
    EXPECT_THAT(send(), ElementsAre(Columns{0, 0, 40}, Columns{1, 0, 40}, Columns{2, 0, 40}));
    EXPECT_THAT(send(), IsEmpty());
    copy.is_valid = false;
    EXPECT_EQ(send().size(), 3U);
}

TEST_F(RuntimeColumns, EightUnchangedColumnsEndARun) {
    send();
    buffer[42] = buffer[50] = buffer[59] = buffer[79] = buffer[80] = 1;
    EXPECT_THAT(send(), ElementsAre(Columns{1, 2, 9}, Columns{1, 19, 1}, Columns{1, 39, 1}, Columns{2, 0, 1}));
}

TEST_F(RuntimeColumns, PagesThatTheCopyHasNoRoomForAreAlwaysSent) {
    copy.size = 119;
    buffer.fill(7);
    send();
    EXPECT_THAT(send(), ElementsAre(Columns{2, 0, 40}));
    EXPECT_EQ(sent[119], 0);
}

TEST_F(RuntimeColumns, PanelEqualsTheBufferAfterRandomWrites) {
    std::mt19937 random(27);
    panel.fill(0xA5);
    for (int frame = 0; frame < 2000; ++frame) {
        for (auto left = random() % 30; left > 0; --left) buffer.at(random() % 120) = random() % 3 == 0 ? 0x81 : 0;
        send();
        ASSERT_EQ(panel, buffer) << frame;
    }
}

/// A screen of 48x40 in strips of 5 rows, with a map of 8x8 tiles of which some are animated.
class RuntimeRects : public testing::Test {
protected:
    using Window = std::array<int, 4>;  ///< x, y, w and h
    static constexpr int w = 48;
    static constexpr int h = 40;
    using Pixels = std::array<std::uint16_t, std::size_t{w} * h>;

    RuntimeRects() {
        std::ranges::generate(noise, [this] { return static_cast<std::uint8_t>(random()); });
        std::ranges::generate(cells, [this] { return static_cast<std::uint8_t>(std::max(between(-20, 3), 0)); });
        celmill_pool_init(&pool, slots.data(), 12, 0);
        start(12);
    }

    int between(int least, int most) {
        return least + static_cast<int>(random() % static_cast<unsigned>(most - least + 1));
    }

    void start(std::uint16_t shown_count) {
        const celmill_canvas strip{strip_pixels.data(), 0, 0, w, 5, true};
        celmill_changes_init(&changes, &strip, h, shown.data(), shown_count);
        panel.fill(0xA5A5);
    }

    void paint(celmill_canvas* canvas) {
        celmill_fill(canvas, 0x1234);
        if (shown_map != nullptr) celmill_paint_map(canvas, shown_map, view_x, view_y, now_ms);
        if (shown_pool != nullptr) celmill_paint_pool_from(canvas, shown_pool, view_x, view_y);
        celmill_fill_rect(canvas, bar_x, 3, 9, 2, 0xF800);
        celmill_paint_text(canvas, &font, text, 20, 9, CELMILL_OWN_COLORS);
    }

    std::vector<Window> send() {
        std::vector<Window> windows;
        Pixels writes{};
        celmill_find_changes(&changes, shown_pool, shown_map, view_x, view_y, now_ms);
        while (celmill_canvas* const strip = celmill_next_strip(&changes)) {
            windows.push_back({strip->x, strip->y, strip->w, strip->h});
            EXPECT_TRUE(strip->x >= 0 && strip->x + strip->w <= w && strip->w * strip->h <= w * 5);
            paint(strip);
            for (int i = 0; i < strip->w * strip->h; ++i) {
                const int at = (strip->y + i / strip->w) * w + strip->x + i % strip->w;
                panel.at(static_cast<std::size_t>(at)) = strip->pixels[i];
                ++writes.at(static_cast<std::size_t>(at));
            }
        }
        EXPECT_LE(std::ranges::max(writes), 1);
        return windows;
    }

    void change_a_slot() {
        celmill_slot& slot = slots.at(static_cast<std::size_t>(between(0, 11)));
        const celmill_sprite* const sprite =
            std::array<const celmill_sprite*, 4>{&small, &twin, &tall, nullptr}.at(random() % 4);
        switch (between(0, 8)) {
            case 0: celmill_add(&pool, sprite, nullptr, between(-12, w), between(-20, h), nullptr); break;
            case 1: celmill_remove(&slot); break;
            case 2: slot.x = static_cast<std::int16_t>(slot.x + between(-3, 3)); break;
            case 3: slot.y = static_cast<std::int16_t>(slot.y + between(-3, 3)); break;
            case 4: slot.frame = static_cast<std::uint16_t>(between(0, 3)); break;
            case 5: slot.flags ^= static_cast<std::uint8_t>(1 << between(0, 7)); break;
            case 6: slot.layer = static_cast<std::int8_t>(between(-1, 1)); break;
            case 7: slot.w = slot.h = 1; break;
            default: slot.sprite = sprite;
        }
    }

    void change_the_scene() {
        for (int left = between(0, 12); left > 0; --left) change_a_slot();
        now_ms += static_cast<std::uint32_t>(between(0, 60));
        switch (between(0, 60)) {
            case 0: view_x = between(-9, 9); break;
            case 1: view_y = between(-9, 9); break;
            case 2: shown_map = between(0, 3) == 0 ? nullptr : &map; break;
            case 3: shown_pool = between(0, 3) == 0 ? nullptr : &pool; break;
            case 4: start(between(0, 3) == 0 ? 7 : 12); break;
            case 5: celmill_find_changes(&changes, nullptr, shown_map, view_x, view_y, now_ms + 70); break;
            case 6:
                celmill_mark(&changes, bar_x, 3, 9, 2);
                bar_x = between(-12, w);
                celmill_mark(&changes, bar_x, 3, 9, 2);
                break;
            case 7:
                celmill_mark_text(&changes, &font, text, 20, 9);
                text = std::array{"", "abc", "c b\na"}.at(random() % 3);
                celmill_mark_text(&changes, &font, text, 20, 9);
                break;
            default: break;
        }
    }

    std::mt19937 random{27};
    std::array<std::uint8_t, 2048> noise{};
    celmill_sprite small{noise.data(), &noise[900], nullptr, 8, 8, 3, CELMILL_LAYOUT_RGB565};
    celmill_sprite twin{&noise[77], nullptr, nullptr, 8, 8, 3, CELMILL_LAYOUT_RGB565};
    celmill_sprite tall{noise.data(), &noise[500], nullptr, 11, 19, 3, CELMILL_LAYOUT_RGB565};

    celmill_glyphs glyphs{'a', 3, 0};
    celmill_font font{&small, &glyphs, nullptr, 1, 6, -2, 3, 7};
    const char* text = "";

    Playback slow{{.entries = {{0}, {1}}, .rate = Rate(5)}};
    Playback quick{{.entries = {{2}, {1}, {0}}, .rate = Rate(12)}};
    std::array<const celmill_anim*, 2> anims{&slow.anim(), &quick.anim()};
    std::array<celmill_tile, 3> tiles{{{1, 0, 0, 0}, {2, 3, 0, 0}, {3, 4, 0, 0}}};
    std::array<std::uint8_t, 98> cells{};
    std::array<celmill_layer, 2> layers{{{0, 0, 0, 7, 7, 1}, {49, -3, 5, 7, 7, 1}}};
    celmill_map map{&small, cells.data(), tiles.data(), layers.data(), anims.data(), 2, 1};

    std::array<celmill_slot, 12> slots{};
    celmill_pool pool{};
    const celmill_pool* shown_pool = &pool;
    const celmill_map* shown_map = nullptr;
    int view_x = 0;
    int view_y = 0;
    int bar_x = 0;
    std::uint32_t now_ms = 0;

    std::array<celmill_shown, 12> shown{};
    std::array<std::uint16_t, std::size_t{w} * 5> strip_pixels{};
    celmill_changes changes{};
    Pixels panel{};
};

TEST_F(RuntimeRects, FirstFrameIsSentWholeAndAStillOneNotAtAll) {
    celmill_slot* const slot = celmill_add(&pool, &small, nullptr, 3, 3, nullptr);
    EXPECT_EQ(send().size(), 8U);
    slot->flags = CELMILL_DEADLY;
    EXPECT_THAT(send(), IsEmpty());
}

TEST_F(RuntimeRects, AStepIsOneRectangleAndAJumpIsTwoClippedOnes) {
    celmill_slot* const slot = celmill_add(&pool, &small, nullptr, 3, 3, nullptr);
    send();
    slot->x = 5;
    EXPECT_THAT(send(), ElementsAre(Window{3, 3, 10, 8}));
    slot->x = 44;
    slot->y = -2;
    EXPECT_THAT(send(), UnorderedElementsAre(Window{5, 3, 8, 8}, Window{44, 0, 4, 6}));
}

TEST_F(RuntimeRects, OnlyTilesWhoseFrameChangedAreSent) {
    cells = {1, 2, 2, 0, 3};
    shown_map = &map;
    send();
    now_ms = 100;
    EXPECT_THAT(send(), ElementsAre(Window{32, 0, 8, 8}));
    now_ms = 200;
    EXPECT_THAT(send(), UnorderedElementsAre(Window{8, 0, 16, 8}, Window{32, 0, 8, 8}));
}

TEST_F(RuntimeRects, ANinthRectangleJoinsTheNearest) {
    send();
    for (int x = 0; x < w; x += 6) celmill_mark(&changes, x, 0, 1, 1);
    celmill_mark(&changes, 12, 2, 1, 1);
    EXPECT_THAT(send(), testing::AllOf(testing::SizeIs(8), testing::Contains(Window{12, 0, 1, 3})));
}

TEST_F(RuntimeRects, MarksOfAnySizeAreClipped) {
    send();
    celmill_mark(&changes, INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX);
    celmill_mark(&changes, 5, 5, -3, 3);
    celmill_mark(&changes, 46, 37, INT32_MAX, INT32_MAX);
    EXPECT_THAT(send(), ElementsAre(Window{46, 37, 2, 3}));
}

TEST_F(RuntimeRects, PanelEqualsAFullRepaintOfRandomScenes) {
    shown_map = &map;
    for (int frame = 0; frame < 3000; ++frame) {
        change_the_scene();
        send();
        Pixels expected{};
        celmill_canvas whole{expected.data(), 0, 0, w, h, true};
        paint(&whole);
        ASSERT_TRUE(panel == expected) << frame;
    }
}

}  // namespace celmill::test
