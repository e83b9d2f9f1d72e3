#include "celmill/qa/preview/preview.h"

#include <atomic>
#include <map>

#include <gmock/gmock.h>

#include "celmill/base/text.h"
#include "celmill/qa/diff/sprite_diff.h"
#include "celmill/qa/preview/panels.h"
#include "celmill/qa/timeline_report.h"
#include "tests/unit/pictures.h"

namespace celmill::test {

/// A sprite at 10 fps whose frames are drawn anew each time they are asked for, and the same with them held.
class OnDemandPreview : public testing::Test {
public:
    OnDemandPreview() {
        lazy.sprite.frames = Frames(3, {3, 2}, [this](int index) {
            ++decoded;
            return Frame::of(index == 0   ? drawn({"#o.", "o.."})
                             : index == 1 ? drawn({"o#o", ".o."})
                                          : drawn({".o#", "..o"}));
        });
        lazy.sprite.animations = {{.entries = entries_of(frame_range(0, 2)), .rate = Rate(10)}};
        lazy.sprite.origin.frames = {{"dot_1.png"}, {"dot_2.png"}, {"dot_3.png"}};
        held = lazy;
        held.sprite.frames = lazy.sprite.frames.held(workers);
        decoded = 0;
    }

    Workers workers{2};
    std::atomic<int> decoded = 0;
    PreviewItem lazy{.sprite = {.name = "dot"}};
    PreviewItem held;
};

TEST_F(OnDemandPreview, FilesAreThoseOfHeldFrames) {
    EXPECT_EQ(contact_sheet({&lazy, 1}), contact_sheet({&held, 1}));
    EXPECT_EQ(preview_gif({&lazy, 1}, workers), preview_gif({&held, 1}, workers));
    EXPECT_EQ(preview_gif(std::vector{lazy, lazy}, workers), preview_gif(std::vector{held, held}, workers));
    const auto page_of = [&](PreviewItem item) {
        PreviewPage page(60, workers);
        page.take_pictures(item);
        return all_bytes(page.finish({&item, 1}, {}));
    };
    EXPECT_EQ(page_of(lazy), page_of(held));
    EXPECT_EQ(timeline_text(lazy.sprite, {}, {}), timeline_text(held.sprite, {}, {}));
}

TEST_F(OnDemandPreview, FilmstripShowsEachFrame) {
    EXPECT_THAT(filmstrip(lazy, workers), testing::EndsWith("#..      .#.      ..#\n"
                                                            "...      ...      ...\n\n"));
}

TEST_F(OnDemandPreview, TerminalDecodesAFrameOnlyAsItComesOn) {
    TerminalPreview preview({&lazy, 1}, {80, 24}, false);
    for (std::uint32_t ms = 0; ms < 200; ms += 8) EXPECT_EQ(preview.lines_at(ms)[2], ms < 100 ? "▀  " : " ▀ ");
    EXPECT_EQ(decoded, 2);
}

TEST_F(OnDemandPreview, DiffDecodesAgainOnlyTheFramesThatChanged) {
    held.sprite.frames = held.sprite.frames.selected({0, 2, 2});
    const Fingerprint before(lazy.sprite, workers);
    const Fingerprint after(held.sprite, workers);
    EXPECT_EQ(decoded, 3);
    const SpriteDiff diff = compare_sprites({&before, &after}, lazy.sprite, held.sprite, workers);
    ASSERT_EQ(diff.changes.size(), 1U);
    EXPECT_THAT(diff.changes[0].frames, testing::ElementsAre(1));
    EXPECT_EQ(decoded, 4);
}

TEST(Label, NoTwoCharactersLookTheSame) {
    std::map<std::uint64_t, char32_t> seen;
    const auto expect_distinct = [&](char32_t first, char32_t last) {
        for (char32_t c = first; c <= last; ++c) {
            std::string text;
            append_utf8(text, c);
            Image image({2 * glyph_pitch.w, 2 * glyph_pitch.h}, theme::panel);
            draw_label(image, {0, 7}, text, theme::text);
            EXPECT_EQ(seen.try_emplace(digest(image), c).first->second, c) << text;
        }
    };
    expect_distinct(' ', 0x4FF);
    expect_distinct(0x1E00, 0x1EFF);
    expect_distinct(0x1F600, 0x1F60F);
}

TEST(Label, AnAccentedLetterIsItsLetterUnderTheAccent) {
    const auto label = [](std::string_view text) {
        Image image({glyph_pitch.w, glyph_pitch.h}, theme::panel);
        draw_label(image, {}, text, theme::text);
        return image;
    };
    Image expected = label("u");
    expected.at(1, 1) = expected.at(3, 1) = theme::text;
    EXPECT_TRUE(same_pixels(label("ü"), expected));
    EXPECT_EQ(label_width("ü猫"), 3 * glyph_pitch.w);
}

}  // namespace celmill::test
