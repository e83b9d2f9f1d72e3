#include "celmill/detect/sheet_stats.h"

#include <gmock/gmock.h>

#include "tests/unit/pictures.h"

namespace celmill::test {

TEST(SheetStats, GivesTheSameAnswersInLittleMemory) {
    Random random(1);
    for (int run = 0; run < 40; ++run) {
        const Image image = random.image({random.between(1, 70), random.between(1, 70)},
                                         std::array{run % 2 == 0 ? Rgba{} : rgb(0), rgb(0xFF0000), rgb(0x00FF00)});
        detect::SheetStats whole(image, {.likeness_sample = 500});
        detect::SheetStats sparse(image, {.likeness_sample = 500, .huge_pixels = 0});
        for (int i = 0; i < 30; ++i) {
            const Point at{random.between(0, image.w() - 1), random.between(0, image.h() - 1)};
            const Rect area{at.x, at.y, random.between(1, image.w() - at.x), random.between(1, image.h() - at.y)};
            EXPECT_EQ(sparse.drawn_in(area), whole.drawn_in(area));
            EXPECT_EQ(sparse.likeness(i % 2, i), whole.likeness(i % 2, i));
        }
        EXPECT_EQ(sparse.lines(1).changed, whole.lines(1).changed);
    }
}

TEST(SheetStats, CountsWhatEveryPixelShowsThoughItSkipsBlankOnes) {
    Random random(2);
    for (int run = 0; run < 60; ++run) {
        // From nearly solid to nearly blank.
        std::vector<Rgba> colours(1 + run * run / 20);
        colours.insert(colours.end(), {rgb(0xFF0000), rgb(0x00FF00)});
        Image image = random.image({random.between(2, 100), random.between(2, 40)}, colours);
        image.row(0)[0] = {};
        detect::SheetStats stats(image, {});
        for (const int axis : {0, 1}) {
            const auto at = [&](int line, int i) {
                return axis == 0 ? stats.tone_at(line, i) : stats.tone_at(i, line);
            };
            const detect::Lines& lines = stats.lines(axis);
            for (int line = 0; line < lines.length(); ++line) {
                std::array<int, 6> counts{};
                auto& [drawn, joined, changed, unlike, straight, busy] = counts;
                for (int i = 0, in_a_row = 0; i < stats.lines(1 - axis).length(); ++i) {
                    const int here = at(line, i);
                    const int before = at(std::max(0, line - 1), i);
                    drawn += here != 0;
                    joined += line > 0 && here * before != 0;
                    changed += here * before != 0 && here != before;
                    unlike += here != before;
                    in_a_row = here == before ? 0 : in_a_row + 1;
                    straight += i % 8 == 7 && in_a_row >= 8;
                    busy += here != at(line, std::max(0, i - 1));
                }
                ASSERT_THAT(counts, testing::ElementsAre(lines.drawn[line], lines.joined[line], lines.changed[line],
                                                         lines.unlike[line], lines.straight[line], lines.busy[line]));
            }
        }
    }
}

}  // namespace celmill::test
