#include "celmill/image/reduce_colours.h"

#include <algorithm>
#include <climits>
#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace celmill {
namespace {

TEST(NearestColour, IsTheFirstOfTheClosestThatAreNotClear) {
    std::mt19937 random(1);
    // Few levels make ties, clear colours and the largest distances.
    for (const unsigned step : {1, 51, 255}) {
        const auto level = [&] { return static_cast<int>(random() % (255 / step + 1) * step); };
        for (const int count : {1, 15, 16, 17, 100, 256}) {
            std::vector<Rgba> colours(count, rgb(0));
            for (int i = 1; i < count; ++i) colours[i] = rgba(level(), level(), level(), level());
            NearestColour nearest(colours);
            for (int round = 0; round < 300; ++round) {
                const Rgba wanted = rgba(level(), level(), level(), std::max(1, level()));
                const auto closest = std::ranges::min_element(
                    colours, {}, [&](Rgba each) { return each.a == 0 ? INT_MAX : perceived_distance(each, wanted); });
                ASSERT_EQ(nearest.index_of(wanted), closest - colours.begin());
            }
        }
    }
}

}  // namespace
}  // namespace celmill
