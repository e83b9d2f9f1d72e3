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

}  // namespace celmill::test
