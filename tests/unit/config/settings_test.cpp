#include <gmock/gmock.h>

#include "tests/unit/art_in_memory.h"

namespace celmill::test {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Precedence, FlagThenExactSectionThenLastGlobThenArtThenTop) {
    ArtInMemory art;
    art.put("art/hero.png", sheet_of_figures({2, 1}));
    const auto fps = [&](const Flags& flags = {}) { return art.load(flags).at("hero").animations[0].rate.num(); };
    const auto with_sections = [&](const std::string& sections) {
        art.put("celmill.json", R"({"art": "art", "fps": 5, "sprites": {)" + sections + "}}");
    };
    EXPECT_EQ(fps(), 6);
    with_sections("");
    EXPECT_EQ(fps(), 5);
    art.put("art/hero.txt", "16 16 2 4");
    EXPECT_EQ(fps(), 4);
    with_sections(R"("*": {"fps": 9}, "h*": {"fps": 3})");
    EXPECT_EQ(fps(), 3);
    with_sections(R"("hero": {"fps": 2}, "h*": {"fps": 3})");
    EXPECT_EQ(fps(), 2);
    EXPECT_EQ(fps({{"fps", "1"}}), 1);
}

TEST(Precedence, CellComesFromASettingThenTheSidecarThenTheNameThenTheTop) {
    ArtInMemory art;
    art.put("celmill.json", R"({"art": "art", "cell": "64x16"})");
    art.put("art/a.png", sheet_of_figures({4, 1}));
    art.put("art/b_32x16.png", sheet_of_figures({4, 1}));
    art.put("art/c_32x16.png", sheet_of_figures({4, 1}));
    art.put("art/c_32x16.txt", "16 16 4 8");
    EXPECT_THAT(art.shapes(), ElementsAre("a: 1 of 64x16", "b: 2 of 32x16", "c: 4 of 16x16"));
    EXPECT_THAT(art.shapes({{"cell", "8x16"}}), ElementsAre("a: 8 of 8x16", "b: 8 of 8x16", "c: 8 of 8x16"));
}

TEST(Provenance, NamesThePlaceWhoseValueCounts) {
    const Project project({.project_file = "celmill.json",
                           .project_text = R"({"art": "art", "fps": 5, "scale": 2, "cell": "8x8", "sprites": {
                               "hero": {"scale": null, "grid": "2x1"}, "*": {"fps": 9, "scale": 3, "crop": true}}})",
                           .flags = {{find_setting("crop"), {"false"}}}});
    const SharedSettings hero = project.resolve("hero");
    EXPECT_EQ(hero->provenance("crop").level, Level::flag);
    EXPECT_EQ(hero->provenance("fps").level, Level::section);
    EXPECT_EQ(hero->provenance("fps").section, 1);
    EXPECT_EQ(hero->provenance("grid").section, 0);
    EXPECT_EQ(hero->provenance("scale").level, Level::top);
    EXPECT_EQ(hero->provenance("cell").level, Level::none);
    EXPECT_EQ(project.resolve("bat"), project.resolve("cat"));
}

TEST(CacheKey, ChangesWithWhatShapesASpriteAndNotWithHowItIsBuilt) {
    const auto key = [](const char* name, const char* value) {
        return Project({.art = {"art"}, .ignores_project_file = true, .flags = {{find_setting(name), {value}}}})
            .settings()
            .digest;
    };
    EXPECT_NE(key("scale", "2"), key("scale", "3"));
    EXPECT_EQ(key("jobs", "2"), key("out", "elsewhere"));
}

TEST(Section, ThatMatchesNothingIsAWarningUnlessAllowed) {
    ArtInMemory art;
    art.put("art/hero.png", figure(0));
    art.put("celmill.json", R"({"art": "art", "sprites": {"her?": {}, "heor": {}, "x*": {}}})");
    art.load();
    ASSERT_THAT(art.rules(), ElementsAre("unmatched-entry", "unmatched-entry"));
    EXPECT_EQ(art.diagnostics[0].hint, "did you mean 'hero'?");
    art.load({{"allow", "unmatched-entry"}});
    EXPECT_THAT(art.rules(), IsEmpty());
}

}  // namespace celmill::test
