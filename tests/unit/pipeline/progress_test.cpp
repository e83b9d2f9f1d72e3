#include <algorithm>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/unit/art_in_memory.h"

namespace celmill::test {

TEST(Progress, CountsTheFramesWithinOneSprite) {
    ArtInMemory art;
    for (int number = 1; number <= 3; ++number) art.put("art/clip_" + std::to_string(number) + ".png", figure(number));
    std::vector<std::string> said;
    const auto on_sprite = [&](int done, int total) {
        said.push_back(std::to_string(done) + " of " + std::to_string(total));
    };
    const auto on_step = [&](const Step& step) {
        said.push_back(std::string(step.sprite) + " " + std::to_string(step.number) + "/" + std::to_string(step.count));
    };
    ASSERT_TRUE(build(art.project({{"jobs", "1"}, {"to", "header"}}), on_sprite, on_step).succeeded);
    ASSERT_GE(said.size(), 3U);
    EXPECT_THAT(std::vector(said.begin(), said.begin() + 3), testing::ElementsAre("clip 1/3", "clip 2/3", "clip 3/3"));
    EXPECT_GE(std::ranges::count(said, "clip 3/3"), 2) << "once for loading, and again for the export";
    EXPECT_EQ(said.back(), "1 of 1");
}

}  // namespace celmill::test
