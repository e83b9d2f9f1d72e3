#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "celmill/import/engines/engine_data.h"

namespace celmill::test::unity {
namespace {

using engine::EngineData;
using engine::unity_reader;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

EngineData read(const std::map<std::string, std::string>& files) {
    std::vector<engine::FileSummary> summaries;
    for (const auto& [path, text] : files) summaries.push_back({path, unity_reader.summarise(path, text)});
    return unity_reader.link(summaries);
}

/// "file:line: message".
std::string fault_in(const std::string& path, const std::string& text) {
    Diagnostics faults;
    return attempt(faults, {}, [&] { read({{path, text}}); }) ? ""
                                                              : to_text(faults[0].stated_at) + ": " + faults[0].message;
}

std::string meta(const std::string& importer) {
    return "fileFormatVersion: 2\nguid: aa\nTextureImporter:\n" + importer;
}

/// A sprite of 8x8 pixels in that column.
std::string slice(std::string_view name, int column, std::string_view more = "") {
    return fmt::format("    - name: {}\n      rect: {{x: {}, y: 0, width: 8, height: 8}}\n      {}\n", name, 8 * column,
                       more);
}

std::string sheet(const std::string& slices, const std::string& tables = "") {
    return meta(tables + "  spriteMode: 2\n  spriteSheet:\n    sprites:\n" + slices);
}

/// The sprites have the IDs 1, 2 and 3.
std::string three_sprites() {
    return sheet(slice("a", 0, "internalID: 1") + slice("b", 1, "internalID: 2") + slice("c", 2, "internalID: 3"));
}

std::string curve(std::initializer_list<std::pair<double, std::int64_t>> keys, const std::string& path = "") {
    std::string text = "  - curve:\n";
    for (const auto& [time, id] : keys)
        text += fmt::format("    - time: {}\n      value: {{fileID: {}, guid: aa, type: 3}}\n", time, id);
    return text + "    attribute: m_Sprite\n    path: " + path + "\n";
}

std::string clip(const std::string& curves, double rate, double stop, const std::string& more = "") {
    return fmt::format(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:\n  m_PPtrCurves:\n{}"
        "  m_SampleRate: {}\n  m_AnimationClipSettings:\n    m_StopTime: {}\n    m_LoopTime: 0\n{}",
        curves, rate, stop, more);
}

EngineData with_clip(const std::string& text, const std::string& texture = three_sprites()) {
    return read({{"a.png.meta", texture}, {"walk.anim", text}});
}

/// For each frame its column, or "-" for none; then its flips and its seconds.
std::string played(const EngineData& data, int index = 0) {
    std::string text;
    for (const engine::ClipFrame& frame : data.clips.at(index).frames) {
        text += fmt::format("{}{}{}{}:{}/{}", text.empty() ? "" : " ",
                            frame.area ? std::to_string(frame.area->rect->x / 8) : "-", frame.flip_x ? "x" : "",
                            frame.flip_y ? "y" : "", frame.delay.num, frame.delay.den);
    }
    return text;
}

TEST(UnityTexture, ASingleSpriteIsTheWholePictureWithItsPivotAndBorder) {
    for (const std::string mode : {"1", "3"}) {
        const EngineData data = read({{"ui/a.png.meta", meta("  spriteMode: " + mode +
                                                             "\n  alignment: 9\n  spritePivot: {x: 0.25, y: 0.125}\n"
                                                             "  spriteBorder: {x: 1, y: 2, z: 4, w: 8}\n")}});
        const engine::Area& area = data.areas.at(0);
        EXPECT_EQ(area.picture, "ui/a.png");
        EXPECT_FALSE(area.rect);
        EXPECT_EQ(std::pair(area.pivot->x, area.pivot->y), std::pair(0.25, 0.875));
        EXPECT_EQ(area.border, (Rect{1, 8, 5, 10}));
        EXPECT_EQ(area.place.line, 4);
    }
}

TEST(UnityTexture, AnAlignmentOutranksTheStatedPivot) {
    std::string slices;
    for (int i = 0; i <= 9; ++i) slices += slice("a", i, fmt::format("alignment: {}\n      pivot: {{x: 2, y: 2}}", i));
    std::string pivots;
    for (const engine::Area& area : read({{"a.png.meta", sheet(slices)}}).areas)
        pivots += fmt::format("{:g},{:g} ", area.pivot->x, area.pivot->y);
    EXPECT_EQ(pivots, "0.5,0.5 0,0 0.5,0 1,0 0,0.5 1,0.5 0,1 0.5,1 1,1 2,-1 ");
}

TEST(UnityTexture, ThirdsOfASheetGetOneSizeAndStayInside) {
    const EngineData data =
        read({{"a.png.meta", sheet("    - rect: {x: 341.33334, y: 682.6666, width: 341.33334, height: 341.33334}\n")}});
    EXPECT_EQ(data.areas.at(0).rect, (Rect{341, 683, 341, 341}));
    EXPECT_TRUE(data.areas.at(0).is_from_bottom);
}

TEST(UnityTexture, OneThatIsNoSpriteSaysNothing) {
    for (const char* importer : {"  spriteMode: 0\n", "  spriteMode: 1\n  textureType: 1\n", "  spriteMode: 2\n"})
        EXPECT_THAT(read({{"a.png.meta", meta(importer)}}).areas, IsEmpty()) << importer;
}

TEST(UnityTexture, EveryVersionsTableNamesItsSprites) {
    const std::string slices = slice("a #1", 0) + slice("a #2", 1);
    for (const std::string& texture : {
             sheet(slices, "  fileIDToRecycleName:\n    21300000: a #2\n    21300002: a #1\n"),
             sheet(slices,
                   "  internalIDToNameTable:\n  - first:\n      213: 21300000\n    second: a #2\n"
                   "  - first:\n      213: 21300002\n    second: a #1\n"),
             sheet(slices + "    nameFileIdTable:\n      : 5\n      a #1: 21300002\n      a #2: 21300000\n"),
             sheet(slice("a", 1) + slice("b", 0)),
             sheet(slice("a", 0, "internalID: 21300002") + slice("b", 1, "internalID: 21300000"),
                   "  fileIDToRecycleName:\n    21300000: a\n    21300002: b\n"),
         })
        EXPECT_EQ(played(with_clip(clip(curve({{0, 21300000}, {1, 21300002}}), 1, 2), texture)), "1:1/1 0:1/1")
            << texture;
}

TEST(UnityClip, FloatTimesSnapToTheRate) {
    EXPECT_EQ(played(with_clip(clip(curve({{0, 3}, {0.083333336, 1}, {0.33333334, 2}}), 12, 0.41666666))),
              "2:1/12 0:1/4 1:1/12");
    EXPECT_EQ(played(with_clip(clip(curve({{0, 1}, {0.13333334, 2}}), 7.5, 0.26666668))), "0:2/15 1:2/15");
}

TEST(UnityClip, KeysBetweenSamplesKeepTheirTimes) {
    EXPECT_EQ(played(with_clip(clip(curve({{0, 1}, {0.016666668, 2}}), 10, 0.1))), "0:1/60 1:1/12");
    EXPECT_EQ(played(with_clip(clip(curve({{0, 1}, {0.037, 2}}), 10, 0.1))), "0:37/1000 1:63/1000");
}

TEST(UnityClip, TheFirstKeyShowsFromTheStartAndTheLastOfOneTimeWins) {
    EXPECT_EQ(played(with_clip(clip(curve({{1, 1}, {2, 2}, {2, 3}, {3, 0}, {9, 1}}), 1, 4))), "0:2/1 2:1/1 -:1/1");
}

TEST(UnityClip, EachRendererHasAClipNamedAfterTheFile) {
    std::string text = clip(curve({{0, 1}}) + curve({{0, 2}}, "body/arm"), 1, 1, "  m_Name: old\n");
    EXPECT_EQ(with_clip(text).clips.at(0).mode, Mode::once);
    text.replace(text.find("m_LoopTime: 0"), 13, "m_LoopTime: 1");
    const EngineData data = with_clip(text + "--- !u!1 &2 stripped\nGameObject:\n  m_Name: 'it''s\n\n'\n");
    const engine::EngineClip& arm = data.clips.at(1);
    EXPECT_EQ(std::tuple(arm.name, arm.node, arm.mode, arm.place.line), std::tuple("walk", "arm", Mode::loop, 11));
    EXPECT_EQ(played(data, 1), "1:1/1");
}

TEST(UnityClip, FlipsAndNegativeScalesMirrorOnlyWhatTheyReach) {
    const EngineData data = with_clip(clip(curve({{0, 1}}, "body/arm") + curve({{0, 2}}, "body2"), 1, 3, R"(
  m_FloatCurves:
  - {curve: {m_Curve: [{time: 0, value: 0}, {time: 1, value: 1}]}, attribute: m_FlipX, path: body/arm}
  m_ScaleCurves:
  - {curve: {m_Curve: [{time: 0, value: {x: 1, y: 1}}, {time: 2, value: {x: -1, y: -2}}]}, path: body}
)"));
    EXPECT_EQ(played(data, 0), "0:1/1 0x:1/1 0y:1/1");
    EXPECT_EQ(played(data, 1), "1:3/1");
}

TEST(UnityClip, AnEventStartsAnEntryAtItsOwnTime) {
    const EngineData data = with_clip(clip(curve({{0, 1}, {3, 2}}), 1, 4, R"(
  m_Events: [{time: 4, functionName: Done}, {time: 1, functionName: Step}, {time: 2, functionName: }]
)"));
    EXPECT_EQ(played(data), "0:1/1 0:2/1 1:1/1");
    EXPECT_THAT(data.clips.at(0).events, ElementsAre(Event{1, "Step"}, Event{2, "Done"}));
}

TEST(UnityClip, ASpriteThatIsGoneTakesNoTimeAndIsNamedOnce) {
    const EngineData data = with_clip(clip(curve({{0, 1}, {1, 9}, {2, 9}}), 1, 3));
    EXPECT_EQ(played(data), "0:1/1 -:0/1 -:0/1");
    ASSERT_EQ(data.missing.size(), 1U);
    EXPECT_EQ(std::pair(data.missing[0].what, data.missing[0].place.line),
              std::pair(std::string("a sprite of a.png"), 10));
}

TEST(UnityClip, WhatIsNotReadIsSaidOnceAndIsNotMissing) {
    const std::string binary("\0\0\1\2", 4);
    const EngineData data = read({{"a.anim", binary},
                                  {"b.anim", binary},
                                  {"c.anim", clip(curve({{0, 1}}), 1, 1)},
                                  {"c.ase.meta", "guid: aa\nScriptedImporter: {}\n"}});
    ASSERT_EQ(data.diagnostics.size(), 2U);
    EXPECT_THAT(data.diagnostics[0].message, HasSubstr("binary form are not read: a.anim, b.anim"));
    EXPECT_THAT(data.diagnostics[1].message, HasSubstr("c.anim"));
    EXPECT_THAT(data.missing, IsEmpty());
}

TEST(UnityFiles, AFaultNamesItsLine) {
    EXPECT_EQ(fault_in("a.png.meta", meta("<<<<<<< HEAD\n")), "a.png.meta:4: it has a merge conflict");
    EXPECT_THAT(fault_in("a.png.meta", meta("  a: \x01\n")), HasSubstr("a.png.meta:4: it is not valid YAML"));
    EXPECT_THAT(fault_in("a.png.meta", meta("  a: 1\n b: 2\n")), HasSubstr("a.png.meta:5: it is not valid YAML"));
    EXPECT_EQ(fault_in("a.png.meta", sheet("    - name: a\n")), "a.png.meta:7: 'rect' is missing");
    EXPECT_THAT(fault_in("a.anim", clip(curve({{0, 1}, {1e30, 1}}), 1, 1)), HasSubstr("a.anim:9: 'time' must be"));
    EXPECT_THAT(fault_in("a.anim", "version https://git-lfs.github.com/spec/v1\n"), HasSubstr("Git LFS"));
    EXPECT_EQ(fault_in("a.anim", ""), "a.anim:1: 'AnimationClip' is missing");
}

TEST(UnityFiles, NestingAndCurvesHaveLimits) {
    EXPECT_THAT(fault_in("a.png.meta", "a: " + std::string(100'000, '[')), HasSubstr("limit of 64 levels"));
    std::string curves;
    for (int i = 0; i <= 1024; ++i) curves += curve({{0, 1}});
    EXPECT_THAT(fault_in("a.anim", clip(curves, 1, 1)), HasSubstr("limit of 1024 curves"));
}

TEST(UnityFiles, OnlyClipsAndThePicturesMetaFilesAreOpened) {
    for (const char* path : {"Assets/a.PNG.meta", "Assets/a.psd.meta", "Assets/a.anim"})
        EXPECT_TRUE(unity_reader.is_data(path)) << path;
    for (const char* path : {"Assets/a.cs.meta", "Assets/a.meta", "Assets/a.anim.meta", "Assets/Samples~/a.anim"})
        EXPECT_FALSE(unity_reader.is_data(path)) << path;
}

}  // namespace
}  // namespace celmill::test::unity
