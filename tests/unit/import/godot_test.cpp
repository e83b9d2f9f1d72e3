#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "celmill/import/engines/engine_data.h"
#include "tests/unit/art_in_memory.h"

namespace celmill::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

engine::EngineData godot_data(const std::map<std::string, std::string>& files) {
    std::vector<engine::FileSummary> summaries;
    for (const auto& [path, text] : files) summaries.push_back({path, engine::godot_reader.summarise(path, text)});
    return engine::godot_reader.link(summaries);
}

std::string area_text(const engine::Area& area) {
    std::string text = area.picture;
    if (area.rect) text += " " + to_text(*area.rect);
    if (area.margin != Rect{}) text += " + " + to_text(area.margin);
    if (area.cells.area() > 1) text += fmt::format("#{}", area.cell);
    return text;
}

/// Such as "walk loop: a.png#0 1/10, a.png#1 flipped 2/10".
std::vector<std::string> clip_texts(const engine::EngineData& data) {
    std::vector<std::string> texts;
    for (const engine::EngineClip& clip : data.clips) {
        std::string text = fmt::format("{} {}:", clip.name, choice_names(clip.mode).at(static_cast<int>(clip.mode)));
        for (const engine::ClipFrame& frame : clip.frames) {
            text += fmt::format(" {}{} {}/{},", frame.area ? area_text(*frame.area) : "nothing",
                                frame.flip_x ? " flipped" : "", frame.delay.num, frame.delay.den);
        }
        texts.push_back(text.substr(0, text.size() - 1));
    }
    return texts;
}

std::string godot_scene(const std::string& body, int format = 3) {
    return fmt::format(R"([gd_scene format={}]
[ext_resource path="res://a.png" id="a"]
[ext_resource path="res://b.png" id="b"]
[ext_resource path="res://base.tscn" id="base"]
{})",
                       format, body);
}

std::string godot_track(std::string_view path, std::string_view times, std::string_view values, int number = 0,
                        int update = 1) {
    return fmt::format(R"(tracks/{0}/path = NodePath("{1}")
tracks/{0}/keys = {{"times": PackedFloat32Array({2}), "update": {4}, "values": [{3}]}}
)",
                       number, path, times, values, update);
}

/// A sprite of 4 by 2 cells, and a player whose "walk" and "RESET" are `animation`.
std::string played_scene(const std::string& animation, const std::string& more_of_player = "", int format = 3) {
    return godot_scene("[sub_resource type=\"Animation\" id=\"w\"]\n" + animation + R"(
[sub_resource type="AnimationLibrary" id="l"]
_data = {&"RESET": SubResource("w"), &"walk": SubResource("w")}
[node name="Hero" type="Node2D"]
[node name="Body" type="Sprite2D" parent="."]
unique_name_in_owner = true
texture = ExtResource("a")
hframes = 4
vframes = 2
frame = 7
flip_h = true
[node name="Player" type="AnimationPlayer" parent="."]
libraries = {&"": SubResource("l")}
)" + more_of_player,
                       format);
}

std::vector<std::string> played(const std::string& animation, const std::string& more_of_player = "", int format = 3) {
    return clip_texts(godot_data({{"hero.tscn", played_scene(animation, more_of_player, format)}}));
}

TEST(GodotReader, SpriteFramesHaveTheirDurationsAndTheirNodesSpeedAndFlip) {
    const std::string frames = R"([gd_resource type="SpriteFrames" format=3]
[ext_resource path="cut.tres" id="c"]
[sub_resource type="AtlasTexture" id="inner"]
atlas = ExtResource("c")
region = Rect2(0, 0, 8, 16)
[resource]
animations = [{"frames": [{"duration": 2.0, "texture": ExtResource("c")}, {"duration": 1.0, "texture": null},
{"duration": 1.0, "texture": SubResource("inner")}], "loop": false, "name": &"hit", "speed": 6.0}])";
    const std::string cut = R"([gd_resource type="AtlasTexture" format=3]
[ext_resource path="../a.png" id="a"]
[resource]
atlas = ExtResource("a")
region = Rect2(32, 0, 14, 16)
margin = Rect2(2, 0, 2, 0))";
    const std::string scene = godot_scene(R"([ext_resource path="res://art/frames.tres" id="f"]
[node name="Hero" type="AnimatedSprite2D"]
sprite_frames = ExtResource("f")
speed_scale = 2.0
flip_h = true)");
    const auto data = godot_data({{"art/cut.tres", cut}, {"art/frames.tres", frames}, {"hero.tscn", scene}});
    EXPECT_THAT(clip_texts(data),
                ElementsAre("hit once: a.png 32,0 14x16 + 2,0 2x0 flipped 2/12, nothing flipped 1/12, "
                            "a.png 32,0 6x16 + 2,0 2x0 flipped 1/12"));
    EXPECT_EQ(data.clips.at(0).place.file, "art/frames.tres");
    EXPECT_EQ(data.clips.at(0).place.line, 8);
}

TEST(GodotReader, ACellOrARegionInATexturesMarginShowsNothingForItsTime) {
    const std::string textures = R"([sub_resource type="AtlasTexture" id="trimmed"]
atlas = ExtResource("a")
region = Rect2(0, 0, 16, 16)
margin = Rect2(0, 0, 16, 0)
[node name="Cells" type="Sprite2D" parent="."]
texture = SubResource("trimmed")
hframes = 2
[node name="Region" type="Sprite2D" parent="."]
texture = SubResource("trimmed")
region_enabled = true
)";
    for (const std::string& track :
         {godot_track("Cells:frame", "0, 0.5", "0, 1"),
          godot_track("Region:region_rect", "0, 0.5", "Rect2(0, 0, 16, 16), Rect2(16, 0, 16, 16)")}) {
        const auto data = godot_data({{"hero.tscn", played_scene(track, textures)}});
        EXPECT_THAT(clip_texts(data), ElementsAre("walk once: a.png 0,0 16x16 1/2, nothing 1/2"));
        for (const engine::Area& area : data.areas) EXPECT_FALSE(area.rect && area.rect->empty()) << area_text(area);
    }
}

TEST(GodotReader, AClipOverSeveralPicturesMayStartWithNothing) {
    ArtInMemory art;
    art.put("art/project.godot", "");
    art.put("art/a.png", figure(0));
    art.put("art/b.png", figure(1));
    art.put("art/pop.tscn", godot_scene(R"([sub_resource type="SpriteFrames" id="f"]
animations = [{"frames": [null, ExtResource("a"), ExtResource("b")], "name": "appear", "speed": 5.0}])"));
    const auto sprites = art.load();
    ASSERT_THAT(art.rules(), IsEmpty());
    const Sprite& pop = sprites.at("pop");
    EXPECT_THAT(pop.animations.at(0).frames(), ElementsAre(0, 1, 2));
    EXPECT_TRUE(same_pixels(pop.frames.at(0).pixels, Image({16, 16})));
    EXPECT_TRUE(same_pixels(pop.frames.at(2).pixels, figure(1)));
}

TEST(GodotReader, ANodesPathComesOnlyFromItsParentAndName) {
    const auto data = godot_data({{"hero.tscn", godot_scene(R"([node name="Hero" id="x"]
[node name="Body" type="Sprite2D" parent="." id="y"]
texture = ExtResource("a"))")},
                                  {"other.tscn", godot_scene("[node name=\"Other\" id=\"z\"]\nhframes = 2")}});
    ASSERT_EQ(data.areas.size(), 1U);
    EXPECT_EQ(area_text(data.areas[0]), "a.png");
}

TEST(GodotReader, KeysPastTheEndAreNotShown) {
    EXPECT_THAT(played("length = 0.25\n" + godot_track("Body:frame", "0, 0.0833333, 0.3", "1, 2, 3")),
                ElementsAre("walk once: a.png#1 1/12, a.png#2 2/12"));
}

TEST(GodotReader, BeforeTheFirstKeyALoopShowsItsLastAndAnotherTheNodesOwnFrame) {
    const std::string track = godot_track("Body:frame", "0.25, 0.5", "1, 2");
    EXPECT_THAT(played(track), ElementsAre("walk once: a.png#7 1/4, a.png#1 1/4, a.png#2 2/4"));
    EXPECT_THAT(played("loop_mode = 1\n" + track), ElementsAre("walk loop: a.png#2 1/4, a.png#1 1/4, a.png#2 2/4"));
}

TEST(GodotReader, APingPongTurnsAtItsLastKey) {
    EXPECT_THAT(played("loop_mode = 2\n" + godot_track("Body:frame", "0, 0.5, 1", "0, 1, 2")),
                ElementsAre("walk pingpong: a.png#0 1/2, a.png#1 1/2, a.png#2 1/2"));
}

TEST(GodotReader, AContinuousTrackRoundsDownInGodot3AndToTheNearestIn4) {
    const std::string track = godot_track("Body:frame", "0, 1", "0, 2", 0, 0);
    EXPECT_THAT(played(track, "", 2), ElementsAre("walk once: a.png#0 1/2, a.png#1 1/2, a.png#2 1/2"));
    EXPECT_THAT(played(track), ElementsAre("walk once: a.png#0 1/4, a.png#1 2/4, a.png#2 1/4"));
}

TEST(GodotReader, TracksOfOneNodeActTogether) {
    EXPECT_THAT(
        played(godot_track("Body:frame_coords", "0", "Vector2i(1, 1)") + godot_track("%Body:frame", "0", "0", 9) +
               "tracks/9/enabled = false\n" + godot_track("Body:texture", "0.5", "ExtResource(\"b\")", 1) +
               godot_track("Body:hframes", "0.5", "2", 2) + godot_track("Body:flip_h", "0.5", "true", 3)),
        ElementsAre("walk once: a.png#5 1/2, b.png#3 flipped 1/2"));
}

TEST(GodotReader, APlayerHasItsRootNodeAndItsSpeed) {
    EXPECT_THAT(played(godot_track(".:frame", "0, 0.5", "0, 1"), "root_node = NodePath(\"%Body\")\nspeed_scale = 4.0"),
                ElementsAre("walk once: a.png#0 1/8, a.png#1 1/8"));
}

TEST(GodotReader, AFrameThatIsNotThereIsNamedWithItsLineAndTheOneBeforeStays) {
    const auto data = godot_data({{"hero.tscn", played_scene(godot_track("Body:frame", "0, 0.5", "1, 8"))}});
    EXPECT_THAT(clip_texts(data), ElementsAre("walk once: a.png#1 1/1"));
    ASSERT_EQ(data.missing.size(), 1U);
    EXPECT_EQ(data.missing[0].what, "frame 8 of a.png, which has 8 frames");
    EXPECT_EQ(data.missing[0].place.line, 7);
}

TEST(GodotReader, AnInheritedAnimationIsRepeatedOnlyIfTheChildChangesIt) {
    const std::string child =
        "[node name=\"Child\" instance=ExtResource(\"base\")]\n[node name=\"Body\" parent=\".\"]\n";
    const auto data = godot_data({{"a_same.tscn", godot_scene(child + "hframes = 4")},
                                  {"base.tscn", played_scene(godot_track("Body:frame", "0", "1"))},
                                  {"other.tscn", godot_scene(child + "texture = ExtResource(\"b\")")}});
    ASSERT_THAT(clip_texts(data), ElementsAre("walk once: a.png#1 1/1", "walk once: b.png#1 1/1"));
    EXPECT_EQ(data.clips[0].place.file, "base.tscn");
    EXPECT_EQ(data.clips[1].place.file, "other.tscn");
}

TEST(GodotReader, AUidWinsOverAStalePath) {
    const auto data = godot_data({{"hero.tscn", godot_scene(R"([ext_resource uid="uid://x" path="res://old.png" id="o"]
[node name="Hero" type="TextureRect"]
texture = ExtResource("o"))")},
                                  {"new.png.import", "[remap]\nuid=\"uid://x\"\n"}});
    ASSERT_EQ(data.areas.size(), 1U);
    EXPECT_EQ(area_text(data.areas[0]), "new.png");
}

TEST(GodotReader, APictureThatAScriptAShaderOrParticlesMayCutIsNotKnownToBeWhole) {
    const std::string sprite = "[node name=\"Hero\" type=\"Sprite2D\"]\ntexture = ExtResource(\"a\")\n";
    const auto areas = [&](const std::string& more) {
        return godot_data({{"a.tscn", godot_scene(sprite + more)}}).areas;
    };
    EXPECT_EQ(areas("").size(), 1U);
    EXPECT_THAT(areas("script = ExtResource(\"s\")"), IsEmpty());
    EXPECT_THAT(areas("material = SubResource(\"m\")"), IsEmpty());
    EXPECT_THAT(areas(R"([node name="Dust" type="CPUParticles2D" parent="."]
texture = ExtResource("a")
material = SubResource("m"))"),
                IsEmpty());
}

TEST(GodotReader, TileSetsOfBothVersionsStateTheirGrids) {
    const auto data = godot_data({{"a.tscn", godot_scene(R"([sub_resource type="TileSet" id=1]
3/texture = ExtResource( "a" )
3/region = Rect2( 16, 0, 32, 16 )
3/tile_mode = 1
3/autotile/tile_size = Vector2( 8, 8 )
[sub_resource type="TileSetAtlasSource" id=2]
texture = ExtResource("b")
margins = Vector2i(1, 1)
separation = Vector2i(2, 2))")}});
    ASSERT_EQ(data.tile_grids.size(), 2U);
    EXPECT_EQ(data.tile_grids[0].grid, (Grid{{8, 8}}));
    EXPECT_EQ(data.tile_grids[1].grid, (Grid{{16, 16}, 1, 2}));
}

TEST(GodotReader, BinaryResourcesAreMentionedOnce) {
    const auto data = godot_data({{"a.tscn", godot_scene(R"([ext_resource path="res://x.scn" id="x"]
[ext_resource path="res://y.res" id="y"]
[node name="Hero" type="AnimatedSprite2D"]
sprite_frames = ExtResource("y")
[node name="Pet" parent="." instance=ExtResource("x")])")}});
    ASSERT_EQ(data.diagnostics.size(), 1U);
    EXPECT_THAT(data.diagnostics[0].message, HasSubstr("binary"));
}

TEST(GodotReader, ASceneThatInheritsItselfCostsOnlyItself) {
    const auto data = godot_data({{"base.tscn", godot_scene(R"([node name="Me" instance=ExtResource("base")])")},
                                  {"hero.tscn", played_scene(godot_track("Body:frame", "0", "1"))}});
    ASSERT_EQ(data.diagnostics.size(), 1U);
    EXPECT_EQ(to_text(data.diagnostics[0].stated_at), "base.tscn:5");
    EXPECT_EQ(data.clips.size(), 1U);
}

TEST(GodotReader, DamageIsNamedWithItsLine) {
    for (const std::string& damage :
         {std::string("a = [1, 2\nb = 3"), std::string("a = \"open"), std::string("<<<<<<< HEAD\na = 1"),
          "a = " + std::string(99, '[') + std::string(99, ']')}) {
        Diagnostics said;
        attempt(said, {}, [&] { godot_data({{"a.tscn", godot_scene(damage)}}); });
        ASSERT_EQ(said.size(), 1U) << damage;
        EXPECT_EQ(to_text(said[0].stated_at), "a.tscn:5") << damage;
    }
}

}  // namespace
}  // namespace celmill::test
