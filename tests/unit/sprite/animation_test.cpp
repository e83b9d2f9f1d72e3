#include "celmill/sprite/animation.h"

#include <gmock/gmock.h>

#include "celmill/sprite/playback.h"
#include "tests/unit/pictures.h"

namespace celmill::test {

using testing::ElementsAre;

TEST(Rate, IsAnExactFraction) {
    EXPECT_EQ(Rate::parse("7.5"), Rate(15, 2));
    EXPECT_EQ(Rate::parse("60000/2002"), Rate(30000, 1001));
    for (const char* text : {"0", "-1", "1/0", "fast", "1.2.3", ""})
        EXPECT_EQ(rule_of([&] { Rate::parse(text); }), "bad-rate") << text;
}

TEST(FrameList, TakesRangesInEitherDirection) {
    EXPECT_THAT(parse_frames("8-10, 3,2-1"), ElementsAre(8, 9, 10, 3, 2, 1));
}

TEST(TimedAnimation, TakesTheLongestStepThatIsExact) {
    const Animation animation = timed_animation(std::array{0, 1}, std::array{Delay{1, 6}, Delay{1, 4}});
    EXPECT_EQ(animation.rate, Rate(12));
    EXPECT_THAT(animation.holds(), ElementsAre(2, 3));
}

TEST(TimedAnimation, RoundsToMillisecondsWhenNoStepFits) {
    const Animation animation = timed_animation(std::array{0, 1}, std::array{Delay{7, 97}, Delay{8, 89}});
    EXPECT_THAT(durations(animation.entries, animation.rate), ElementsAre(72, 90));
}

TEST(Playback, EqualsWideArithmeticAtAnyTime) {
    Random random(3);
    for (int run = 0; run < 2000; ++run) {
        const int den = random.between(1, random.coin() ? 3 : 1'000'000);
        Animation animation{.rate = Rate(random.between(1, den * 1000), den), .mode = static_cast<Mode>(run % 3)};
        for (int left = random.between(1, 6); left > 0; --left)
            animation.entries.push_back({left, run % 2 == 0 ? 1 : random.between(1, 5)});
        const std::vector<int> shown = unrolled(animation.cycle());
        const std::uint32_t ms = random.bits() >> random.between(0, 31);
        const std::int64_t step = std::int64_t{ms} * animation.rate.num() / (animation.rate.den() * std::int64_t{1000});
        const std::int64_t place =
            animation.mode == Mode::once ? std::min(step, std::ssize(shown) - 1) : step % std::ssize(shown);
        ASSERT_EQ(Playback(animation).frame_at(ms), shown[place]) << run;
    }
}

}  // namespace celmill::test
