#include "celmill/detect/islands.h"

#include <algorithm>
#include <cstdlib>

#include <gmock/gmock.h>

#include "celmill/image/components.h"
#include "tests/unit/pictures.h"

namespace celmill {
namespace {

using Bands = std::vector<std::vector<Rect>>;

Image sheet_of_boxes(Size size, const std::vector<Rect>& boxes, Rgba background = {}) {
    Image sheet(size, background);
    for (const Rect box : boxes) sheet.fill(box, rgb(0x208040));
    return sheet;
}

TEST(Islands, BlankPictureHasNone) {
    EXPECT_EQ(find_islands(Image({9, 9}), {}), Bands{});
    EXPECT_EQ(find_islands(Image({9, 9}, rgb(0xFF00FF)), 2), Bands{});
}

TEST(Islands, ComeInBandsOnAnyPlainBackground) {
    const Bands bands{{{1, 6, 10, 10}, {14, 1, 8, 15}, {25, 4, 12, 9}}, {{3, 20, 10, 10}, {20, 18, 10, 10}}};
    for (const Rgba background : {Rgba{}, rgb(0xFF00FF)}) {
        const Image sheet =
            sheet_of_boxes({40, 32}, {bands[0][0], bands[0][1], bands[0][2], bands[1][0], bands[1][1]}, background);
        EXPECT_EQ(find_islands(sheet, {}), bands);
    }
}

TEST(Islands, TallFigureDoesNotMixTheRowsBesideIt) {
    const Image sheet = sheet_of_boxes(
        {40, 24}, {{0, 0, 10, 22}, {12, 0, 10, 10}, {24, 0, 10, 10}, {12, 12, 10, 10}, {24, 12, 10, 10}});
    EXPECT_EQ(find_islands(sheet, {}),
              (Bands{{{0, 0, 10, 22}, {12, 0, 10, 10}, {24, 0, 10, 10}}, {{12, 12, 10, 10}, {24, 12, 10, 10}}}));
}

TEST(Islands, SparksAndShadowsBelongToTheirFigure) {
    const Image sheet = sheet_of_boxes({70, 30}, {{0, 2, 20, 20}, {23, 4, 1, 1}, {40, 2, 20, 20}, {42, 24, 16, 3}});
    EXPECT_EQ(find_islands(sheet, {}), (Bands{{{0, 2, 24, 20}, {40, 2, 20, 25}}}));
    EXPECT_EQ(find_islands(sheet, 0), (Bands{{{0, 2, 20, 20}, {23, 4, 1, 1}, {40, 2, 20, 20}}, {{42, 24, 16, 3}}}));
}

TEST(Islands, SmallFigureAmongPackedOnesIsItsOwn) {
    const Bands bands{{{0, 0, 30, 30}, {32, 0, 30, 30}, {64, 0, 6, 6}}};
    EXPECT_EQ(find_islands(sheet_of_boxes({70, 30}, bands[0]), {}), bands);
}

TEST(Islands, SmallFigureFurtherOffThanTheOthersIsItsOwn) {
    const Bands bands{{{0, 0, 30, 30}, {33, 0, 30, 30}, {70, 0, 4, 4}}};
    EXPECT_EQ(find_islands(sheet_of_boxes({80, 30}, bands[0]), {}), bands);
}

TEST(Islands, LargeSparkBesideItsFigureBelongsToIt) {
    const Image sheet = sheet_of_boxes({130, 30}, {{0, 0, 30, 30}, {33, 4, 8, 8}, {90, 0, 30, 30}});
    EXPECT_EQ(find_islands(sheet, {}), (Bands{{{0, 0, 41, 30}, {90, 0, 30, 30}}}));
}

TEST(Islands, SmallFiguresBesideALoneLargeOneAreTheirOwn) {
    const Bands bands{{{0, 0, 80, 80}, {84, 0, 12, 12}, {100, 0, 12, 12}}};
    EXPECT_EQ(find_islands(sheet_of_boxes({120, 80}, bands[0]), {}), bands);
}

TEST(Islands, WiderPartMustLieNearer) {
    const Image sheet = sheet_of_boxes({150, 30}, {{0, 0, 30, 30}, {36, 0, 3, 3}, {100, 0, 30, 30}, {136, 0, 9, 9}});
    EXPECT_EQ(find_islands(sheet, {}), (Bands{{{0, 0, 39, 30}, {100, 0, 30, 30}, {136, 0, 9, 9}}}));
}

TEST(Islands, GapCountsTheBlankPixelsBetweenParts) {
    const Image sheet = test::drawn({"#..#...#"});
    EXPECT_EQ(find_islands(sheet, 1)[0].size(), 3U);
    EXPECT_EQ(find_islands(sheet, 2), (Bands{{{0, 0, 4, 1}, {7, 0, 1, 1}}}));
    EXPECT_EQ(find_islands(sheet, 2'147'483'647), (Bands{{{0, 0, 8, 1}}}));
}

TEST(Islands, GapJoinsWhatComparingEveryPairOfPixelsWould) {
    test::Random random(1);
    for (int round = 0; round < 300; ++round) {
        Image sheet({24, 24});
        const int gap = random.between(0, 4);
        Components expected;
        std::vector<Point> points;
        for (int i = random.between(1, 200 / (1 + gap * gap)); i > 0; --i) {
            const Point at{random.between(0, 23), random.between(0, 23)};
            sheet.at(at.x, at.y) = rgb(0);
            const int number = expected.add({{at.x, at.y, 1, 1}, 1});
            for (int other = 0; other < number; ++other) {
                if (std::max(std::abs(points[other].x - at.x), std::abs(points[other].y - at.y)) <= gap + 1)
                    expected.join(number, other);
            }
            points.push_back(at);
        }
        std::vector<Rect> wanted;
        std::vector<Rect> found;
        for (const Component& component : expected.roots()) wanted.push_back(component.box);
        for (const auto& band : find_islands(sheet, gap)) found.insert(found.end(), band.begin(), band.end());
        ASSERT_THAT(found, testing::UnorderedElementsAreArray(wanted)) << round;
    }
}

TEST(Islands, MoreThanASpriteHoldsAreRefused) {
    Image sheet({520, 520});
    for (int y = 0; y < sheet.h(); y += 2) {
        for (int x = 0; x < sheet.w(); x += 2) sheet.at(x, y) = rgb(0);
    }
    EXPECT_EQ(test::rule_of([&] { find_islands(sheet, {}); }), "limit");
    EXPECT_EQ(find_islands(sheet, 1), (Bands{{{0, 0, 519, 519}}}));
}

}  // namespace
}  // namespace celmill
