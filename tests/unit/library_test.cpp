#include <filesystem>
#include <fstream>
#include <iterator>
#include <string_view>
#include <tuple>

#include <gmock/gmock.h>

#include "celmill/celmill.h"

namespace celmill::test {
namespace {

FileMap::mapped_type file_of(std::string_view text) {
    return {text.begin(), text.end()};
}

/// Three frames of 2x2, of which the second is blank, and a project file.
FileMap lamp_files() {
    return {{"art/lamp.pbm", file_of("P1 6 2  1 1 0 0 1 0  1 0 0 0 1 1")},
            {"celmill.json", file_of(R"({"art": ["art"], "sprites": {"lamp": {
                "cell": "2x2", "key-color": "ffffff", "pivot": [0, 2], "boxes": {"hit": [0, 1, 1, 1]},
                "animations": {"glow": {"frames": "0-2", "events": {"2": ["spark", "hum"]}},
                               "left": {"frames": [0], "flip": "x"}}}}})")}};
}

}  // namespace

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

// A structured binding compiles only while the struct has exactly those members, as it has in programs built for 1.0.
TEST(Library, KeepsTheStructsOfItsFirstRelease) {
    const auto [art, project_file, settings] = Options{{"art"}, "a.json", {}};
    const auto [severity, rule, file, text, hint] = Message{"note", "a-rule", "a.png", "what", "how"};
    const auto [succeeded, messages] = Outcome{true, {}};
    const auto [name, frames, holds, rate_num, rate_den, mode] = AnimationData{"walk", {1}, {2}, 3, 4, "once"};
    const auto [sprite, w, h, pixels, animations] = SpriteData{"hero", 5, 6, {}, {}};
    EXPECT_EQ(std::tie(project_file, hint, succeeded, rate_den, h), std::make_tuple("a.json", "how", true, 4, 6));
    static_assert(sizeof(LoadedArt) == sizeof(Outcome) + sizeof(std::vector<SpriteData>));
}

TEST(Library, GivesEachFramesPivotAndBoxesAndEachAnimationsEvents) {
    using testing::ElementsAre, testing::FieldsAre, testing::IsEmpty, testing::Optional;
    const FileMap files = lamp_files();
    const DetailedArt art = load_details({}, &files);
    ASSERT_TRUE(art.succeeded);
    const SpriteDetails& lamp = art.sprites.at(0);
    EXPECT_EQ(lamp.kind, "animation");
    ASSERT_EQ(lamp.geometry.size(), 4U);
    EXPECT_THAT(lamp.geometry[0], FieldsAre(Optional(FieldsAre(0, 2)), ElementsAre(FieldsAre("hit", 0, 1, 1, 1))));
    EXPECT_THAT(lamp.geometry[3], FieldsAre(Optional(FieldsAre(2, 2)), ElementsAre(FieldsAre("hit", 1, 1, 1, 1))));
    EXPECT_THAT(lamp.events, ElementsAre(ElementsAre(FieldsAre(2, "spark"), FieldsAre(2, "hum")), IsEmpty()));
    EXPECT_EQ(load_details({.settings = {{"kind", "tiles"}}}, &files).sprites.at(0).kind, "tiles");
}

TEST(Library, ChecksAndSaysWhereEachFindingIs) {
    FileMap files = lamp_files();
    Options options{.settings = {{"strict", "true"}}};
    const CheckOutcome checked = check_art(options, &files);
    EXPECT_FALSE(checked.succeeded);
    ASSERT_EQ(checked.findings.size(), 1U);
    const Finding& blank = checked.findings[0];
    EXPECT_EQ(std::tie(blank.rule, blank.file, blank.sprite, blank.animation, blank.frame),
              std::make_tuple("blank-frame", "art/lamp.pbm", "lamp", "glow", 1));
    EXPECT_TRUE(check_art({}, &files).succeeded);

    options.settings.emplace("baseline", "accepted.json");
    const CheckOutcome missing = check_art(options, &files);
    EXPECT_FALSE(missing.succeeded);
    EXPECT_EQ(missing.findings.at(0).file, "accepted.json");
}

TEST(Library, BuildsInMemoryWhatItBuildsOnTheDisk) {
    const auto read = [](const std::filesystem::path& path) {
        std::ifstream stream(path, std::ios::binary);
        return FileMap::mapped_type(std::istreambuf_iterator<char>(stream), {});
    };
    const std::filesystem::path out = testing::TempDir() + "celmill_library_memory_test";
    std::filesystem::remove_all(out);
    Options options{.art = {"ball.png"}, .settings = {{"to", "atlas,header"}, {"out", out.string()}}};
    const BuiltFiles built = build_in_memory(options, {{"ball.png", read(CELMILL_ROOT "/samples/art/ball.png")}});
    EXPECT_TRUE(built.succeeded);
    EXPECT_FALSE(std::filesystem::exists(out));

    options.art = {CELMILL_ROOT "/samples/art/ball.png"};
    ASSERT_TRUE(build_art(options).succeeded);
    FileMap written;
    for (const auto& file : std::filesystem::recursive_directory_iterator(out)) {
        if (file.is_regular_file()) written[file.path().lexically_relative(out).generic_string()] = read(file);
    }
    written.erase(".celmill-manifest");
    EXPECT_EQ(built.files, written);
    std::filesystem::remove_all(out);
}

TEST(Library, NamesASeriesThatIsAllThatMemoryHolds) {
    const FileMap files{{"1.pbm", file_of("P1 2 1 1 0")}, {"2.pbm", file_of("P1 2 1 0 1")}};
    const DetailedArt art = load_details({.art = {"."}, .settings = {{"series", "on"}}}, &files);
    ASSERT_TRUE(art.succeeded);
    EXPECT_NE(art.sprites.at(0).name, "");
}

TEST(Library, ReportsEveryBadSettingAndAPathThatIsNoFile) {
    EXPECT_EQ(build_in_memory({.settings = {{"fps", "0"}, {"cell", "big"}}}, lamp_files()).messages.size(), 2U);
    const BuiltFiles built = build_in_memory({.art = {"art"}}, {{"art", {}}, {"art/a.png", {}}});
    EXPECT_FALSE(built.succeeded);
    EXPECT_EQ(built.messages.at(0).file, "art/a.png");
}

}  // namespace celmill::test
