#include <filesystem>

#include <gmock/gmock.h>

#include "celmill/celmill.h"

namespace celmill::test {

TEST(Library, LoadsArtAndSamplesATimeline) {
    const LoadedArt art = load_art({.project_file = CELMILL_ROOT "/samples/celmill.json",
                                    .settings = {{"sprite", "hero"}, {"animation", "walk"}}});
    ASSERT_TRUE(art.succeeded);
    const SpriteData& hero = art.sprites.at(0);
    EXPECT_EQ(hero.frames.at(9).size(), 16U * 16 * 4);
    EXPECT_EQ(frame_at(hero.animations.at(0), 250), 10);
    EXPECT_EQ(frame_at({.frames = {1}, .rate_num = 0}, 0), std::nullopt);
}

TEST(Library, BuildsAndReportsInsteadOfThrowing) {
    const std::string out = testing::TempDir() + "celmill_library_test";
    Options options{.art = {CELMILL_ROOT "/samples/art/ball.png"}, .settings = {{"out", out}}};
    EXPECT_TRUE(build_art(options).succeeded);
    EXPECT_TRUE(std::filesystem::exists(out + "/ball.json"));
    std::filesystem::remove_all(out);
    options.settings.emplace("fps", "0");
    const Outcome outcome = build_art(options);
    EXPECT_FALSE(outcome.succeeded);
    EXPECT_EQ(outcome.messages.at(0).rule, "bad-rate");
}

}  // namespace celmill::test
