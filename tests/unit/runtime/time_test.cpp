#include <sstream>

#include <gmock/gmock.h>

#include "celmill/base/files.h"
#include "celmill/sprite/playback.h"
#include "tests/unit/pictures.h"

namespace celmill::test {

TEST(RuntimeTime, PassesTheSharedVectors) {
    int checked = 0;
    for (const Line& line : content_lines(read_text(disk(), CELMILL_ROOT "/tests/timing_vectors.txt"))) {
        const std::vector<std::string_view> fields = words(line.text, " =");
        const auto number = [&](std::size_t field) { return parse_integer(fields[field]).value(); };
        Animation animation{.entries = entries_of(parse_frames(fields[3])),
                            .rate = Rate(1000 * number(1), number(2)),
                            .mode = parse_choice<Mode>(fields[0])};
        for (std::size_t i = 0; i < animation.entries.size(); ++i)
            animation.entries[i].hold = parse_frames(fields[4])[i];
        const Playback playback(animation);
        for (std::size_t field = 5; field < fields.size(); field += 2, ++checked)
            EXPECT_EQ(celmill_frame_at(&playback.anim(), static_cast<std::uint32_t>(number(field))), number(field + 1))
                << line.text << " at " << number(field);
    }
    EXPECT_GT(checked, 50);
}

TEST(RuntimePlayer, NeitherDriftsNorJumpsWhenTheClockWraps) {
    const Playback playback({.entries = entries_of(frame_range(0, 6)), .rate = Rate(30000, 1001)});
    Random random(1);
    constexpr std::uint32_t start = UINT32_MAX - 500;
    celmill_player player{};
    celmill_play(&player, &playback.anim(), start);
    for (std::int64_t ms = 0; ms < std::int64_t{3} << 32; ms += random.between(0, ms < 2000 ? 30 : 9'000'000))
        ASSERT_EQ(celmill_frame(&player, static_cast<std::uint32_t>(start + ms)), ms * 30 / 1001 % 7) << ms;
}

TEST(RuntimePlayer, OnlyAnotherAnimationResetsTheClockAndOnceEnds) {
    const Playback walk({.entries = {{0}, {1}}, .rate = Rate(10)});
    const Playback die({.entries = {{2}, {3}}, .rate = Rate(10), .mode = Mode::once});
    celmill_player player{};
    EXPECT_TRUE(celmill_done(&player, 0));
    celmill_play(&player, &walk.anim(), 0);
    celmill_play(&player, &walk.anim(), 90);
    EXPECT_EQ(celmill_frame(&player, 100), 1);
    EXPECT_FALSE(celmill_done(&player, 200));
    celmill_play(&player, &die.anim(), 250);
    EXPECT_FALSE(celmill_done(&player, 449));
    EXPECT_TRUE(celmill_done(&player, 450));
    EXPECT_EQ(celmill_frame(&player, 9999), 3);
}

TEST(RuntimeClock, LosesNoRemainder) {
    celmill_clock clock{};
    for (std::uint32_t refresh = 1; refresh <= 600; ++refresh) ASSERT_EQ(celmill_tick(&clock, 60), refresh * 1000 / 60);
}

}  // namespace celmill::test
