#include "celmill/base/windows_path.h"

#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>

namespace celmill::test {
namespace {

std::vector<std::string> parts_in(const auto& path) {
    std::vector<std::string> parts;
    for (const auto& part : path) parts.push_back(part.generic_string());
    return parts;
}

std::vector<std::string> facts_of(auto path) {
    return {path.parent_path().generic_string(),
            path.filename().generic_string(),
            path.stem().generic_string(),
            path.extension().generic_string(),
            path.lexically_normal().generic_string(),
            path.has_root_path() ? "root" : "",
            path.has_relative_path() ? "relative" : "",
            path.has_parent_path() ? "parent" : "",
            path.replace_extension("json").generic_string()};
}

}  // namespace

TEST(WindowsPath, WithNoDriveItIsTheStandardClass) {
    const std::vector<std::string> texts{"",         "/",       ".",    "..",    "a",       "a/",
                                         "/a",       "a/b.png", "a-b",  "./a",   "a/./b",   "a/b/..",
                                         "../../a/", "/../a",   ".hid", "a.b/c", "a/../..", "é.x.y"};
    for (const std::string& text : texts) {
        const WindowsPath own(text);
        const std::filesystem::path standard(text);
        EXPECT_EQ(facts_of(own), facts_of(standard)) << text;
        EXPECT_EQ(parts_in(own), parts_in(standard)) << text;
        for (const std::string& other : texts) {
            EXPECT_EQ((own / other).string(), (standard / other).generic_string()) << text << " and " << other;
            if (own.has_root_path() != WindowsPath(other).has_root_path()) continue;
            EXPECT_EQ(own < WindowsPath(other), standard < std::filesystem::path(other)) << text << " and " << other;
            EXPECT_EQ(own.lexically_relative(other).string(), standard.lexically_relative(other).generic_string())
                << text << " and " << other;
        }
    }
}

TEST(WindowsPath, DrivesAndSharesAreRoots) {
    using ::testing::ElementsAre;
    EXPECT_THAT(parts_in(WindowsPath(R"(C:\art\\a.png)")), ElementsAre("C:/", "art", "a.png"));
    EXPECT_THAT(parts_in(WindowsPath("C:art")), ElementsAre("C:", "art"));
    EXPECT_THAT(parts_in(WindowsPath(R"(\\?\UNC\nas\art\a)")), ElementsAre("//nas/art/", "a"));
    EXPECT_EQ(WindowsPath(R"(\\?\C:\a)").string(), "C:/a");
    EXPECT_EQ(WindowsPath(R"(\\nas\art\..\..\a)").lexically_normal().string(), "//nas/art/a");
    EXPECT_EQ(WindowsPath("//nas/art").parent_path().string(), "//nas/art/");
    EXPECT_EQ((WindowsPath("C:/a") / "/b").string(), "C:/b");
    EXPECT_EQ((WindowsPath("C:/a") / "D:b").string(), "D:b");
    EXPECT_EQ(WindowsPath("C:/a/b").lexically_relative("C:/c").string(), "../a/b");
    EXPECT_TRUE(WindowsPath("C:/a").lexically_relative("D:/a").empty());
    EXPECT_FALSE(WindowsPath("/a").is_absolute());
}

TEST(WindowsPath, DevicesAndSomeCharactersMakeNoName) {
    for (const char* name : {"aux", "Con.png", "nul .a.b", "COM1.h", "lpt²", "a:b", "a?", "a.", "a ", "a\tb"})
        EXPECT_NE(windows_objection_to(name), "") << name;
    for (const char* name : {"auxiliary", "com10", "com", "a.con", "..", ".", ".celmill-manifest", "é [1]"})
        EXPECT_EQ(windows_objection_to(name), "") << name;
}

}  // namespace celmill::test
