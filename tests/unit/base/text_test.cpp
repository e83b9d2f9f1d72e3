#include "celmill/base/text.h"

#include <random>

#include <gmock/gmock.h>

#include "celmill/base/file_system.h"

namespace celmill::test {

using namespace std::string_view_literals;

TEST(DecodeText, EveryEncodingGivesTheSameText) {
    for (const std::string_view bytes : {"\xC3\xA9\n"sv, "\xEF\xBB\xBF\xC3\xA9\r\n"sv, "\xE9\r"sv,
                                         "\xFF\xFE\xE9\0\n\0"sv, "\0\xE9\0\n"sv, "\0\0\xFE\xFF\0\0\0\xE9\0\0\0\n"sv})
        EXPECT_EQ(decode_text(bytes), "é\n");
}

TEST(DecodeText, JoinsSurrogates) {
    EXPECT_EQ(decode_text("\xFF\xFE\x3D\xD8\x00\xDE"sv), "\U0001F600");
}

TEST(DecodeText, ReadsLatin1BesideUtf8) {
    EXPECT_EQ(decode_text("\xE9 \xC3\xA9 \xC3"), "é é Ã");
}

TEST(DecodeText, WideTextEndsAtItsFirstFault) {
    for (const std::string_view bytes :
         {"a\0\x3D\xD8"sv, "a\0\x3D\xD8z\0"sv, "a\0\x00\xDE"sv, "\xFF\xFE\0\0a\0\0\0\xFF\xFF\xFF\xFF"sv})
        EXPECT_EQ(decode_text(bytes), "a\uFFFD");
}

TEST(DecodeText, AnyBytesGiveValidText) {
    constexpr std::string_view awkward = "\0\0\0a\x80\xC3\xD8\xDC\xED\xF4\xFE\xFF"sv;
    std::mt19937 random(1);
    for (int round = 0; round < 5000; ++round) {
        std::vector<char> bytes(random() % 12);
        for (char& byte : bytes) byte = awkward[random() % awkward.size()];
        const std::string text = decode_text({bytes.data(), bytes.size()});
        std::string again;
        for (const char32_t c : code_points(text)) append_utf8(again, c);
        ASSERT_EQ(again, text);
    }
}

TEST(ContentLines, KeepsNumbersAndDropsCommentsOutsideQuotes) {
    const std::vector<Line> lines = content_lines("# title\n\n a#b \"c #d\" // e\n");
    ASSERT_EQ(lines.size(), 1U);
    EXPECT_EQ(lines[0].number, 3);
    EXPECT_EQ(lines[0].text, "a#b \"c #d\"");
}

TEST(Printable, SpellsOutControlCharacters) {
    EXPECT_EQ(printable("a\x1b[é\n"), "a\\x1b[é\\x0a");
}

TEST(Path, ExtensionIsNeverANumber) {
    EXPECT_EQ(extension_of("a/b.PNG"), "png");
    EXPECT_EQ(stem_of("walk.001"), "walk.001");
    EXPECT_EQ(normal_path("a/./b/../../../c/"), "../c");
}

TEST(Path, StaysInsideOnlyGoingDown) {
    EXPECT_TRUE(stays_inside("a/b.png"));
    for (const char* path : {"", "/a", "a/../b", ".."}) EXPECT_FALSE(stays_inside(path)) << path;
    EXPECT_FALSE(is_within("/art2", "/art"));
}

TEST(Text, ALongListEndsInHowManyMoreThereAre) {
    const std::vector<std::string> items{"a", "b", "c"};
    EXPECT_EQ(list_first(items, 3), "a, b, c");
    EXPECT_EQ(list_first(items, 2), "a, b and 1 more");
}

}  // namespace celmill::test
