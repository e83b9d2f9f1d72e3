#include "celmill/base/glob.h"

#include <gmock/gmock.h>

#include "tests/unit/pictures.h"

namespace celmill::test {

TEST(Glob, StarCrossesFoldersAndSetsMatchOneCharacter) {
    EXPECT_TRUE(glob_matches("ui/*", "ui/icons/a"));
    EXPECT_TRUE(glob_matches("?[a-c][!x]", "猫by"));
    EXPECT_TRUE(glob_matches("run [1]", "run [1]"));
    EXPECT_FALSE(glob_matches("*a*a*a*a*a*a*a*a*b", std::string(200, 'a')));
}

TEST(Glob, EachDoubleStarIsAnyFoldersOrNone) {
    for (const char* name : {"a/b", "z/a/b", "a/x/y/b", "z/a/x/b"})
        EXPECT_TRUE(glob_matches("**/a/**/b", name)) << name;
    for (const char* name : {"za/b", "a/xb"}) EXPECT_FALSE(glob_matches("**/a/**/b", name)) << name;
}

TEST(GlobSet, FindsWhatTryingEachPatternWould) {
    Random random(1);
    const auto made_of = [&](std::vector<std::string_view> pieces) {
        std::string text;
        for (int left = random.between(1, 4); left > 0; --left) text += pieces[random.between(0, count_of(pieces) - 1)];
        return text;
    };
    std::vector<std::string> patterns(200);
    for (std::string& pattern : patterns) pattern = made_of({"a", "ab", "/", "*", "?", "**/", "[ab]", "[", "]", "é"});
    const GlobSet set(patterns);
    for (int i = 0; i < 200; ++i) {
        const std::string name = made_of({"a", "b", "ab", "/", "[", "]", "é"});
        std::vector<int> expected = frame_range(0, count_of(patterns) - 1);
        std::erase_if(expected, [&](int index) { return !glob_matches(patterns[index], name); });
        ASSERT_EQ(set.matching(name), expected) << name;
    }
}

}  // namespace celmill::test
