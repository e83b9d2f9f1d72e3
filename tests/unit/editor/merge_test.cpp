#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "celmill/base/json.h"
#include "celmill/config/project_file.h"
#include "celmill/editor/saved_file.h"

namespace celmill::test {
namespace {

/// Takes and gives what is under "sprites". The conflicts follow it.
std::string merged_sections(std::string_view base, std::string_view mine, std::string_view theirs) {
    const auto project = [](std::string_view sections) { return Json::object({{"sprites", parse_json(sections)}}); };
    std::vector<std::string> conflicts;
    std::string text =
        to_line(editor::merged_project(project(base), project(mine), project(theirs), conflicts)["sprites"]);
    for (const std::string& conflict : conflicts) text += ' ' + conflict;
    return text;
}

std::string merged_walk(std::string_view base, std::string_view mine, std::string_view theirs) {
    const auto sections = [](std::string_view walk) {
        return fmt::format(R"({{"a":{{"animations":{{"walk":{}}}}}}})", walk);
    };
    return merged_sections(sections(base), sections(mine), sections(theirs));
}

/// Keys that one edit sets together, and the ways to set them.
struct MergeTopic {
    std::string object;  ///< a JSON pointer
    std::vector<std::string> keys;
    std::vector<std::string> choices;
};

std::vector<MergeTopic> merge_topics() {
    std::vector<MergeTopic> topics{{"", {"to"}, {"{}", R"({"to": ["header"]})", R"({"to": ["atlas", "pixels"]})"}}};
    for (const std::string section : {"/sprites/a", "/sprites/b"}) {
        topics.push_back(
            {section,
             {"cell", "grid", "rects", "margin", "unconfirmed"},
             {"{}", R"({"cell": "8x8"})", R"({"cell": "4x4", "margin": 1, "unconfirmed": true})", R"({"grid": "2x2"})",
              R"({"rects": [[0, 0, 4, 4]]})", R"({"rects": {"door": [0, 0, 4, 4]}})"}});
        topics.push_back({section, {"pivot"}, {"{}", R"({"pivot": [1, 2]})", R"({"pivot": [3, 4]})"}});
        topics.push_back({section + "/boxes", {"hit"}, {"{}", R"({"hit": [0, 0, 2, 2]})", R"({"hit": null})"}});
        const std::string walk = section + "/animations/walk";
        topics.push_back({walk, {"fps", "ms"}, {"{}", R"({"fps": 5})", R"({"fps": 9})", R"({"ms": 80})"}});
        topics.push_back({walk, {"mode"}, {"{}", R"({"mode": "once"})"}});
        topics.push_back({walk,
                          {"frames", "row", "column", "holds"},
                          {R"({"frames": [0, 1]})", R"({"frames": [1, 0], "holds": [2, 1]})", R"({"frames": "0-2"})",
                           R"({"row": 1})", R"({"column": 0, "frames": [1]})"}});
    }
    return topics;
}

/// With `is_short`, an animation that has only frames is written as those.
Json project_choosing(const std::vector<MergeTopic>& topics, const std::vector<std::size_t>& chosen, bool is_short) {
    Json root = Json::object();
    for (std::size_t i = 0; i < topics.size(); ++i) {
        const Json keys = parse_json(topics[i].choices[chosen[i]]);
        for (const auto& item : keys.items()) root[Json::json_pointer(topics[i].object) / item.key()] = item.value();
    }
    for (Json& section : root["sprites"]) {
        Json& walk = section["animations"]["walk"];
        if (is_short && walk.size() == 1 && walk.contains("frames")) walk = Json(walk["frames"]);
    }
    return root;
}

/// What the project says of a topic, in any order and either form.
nlohmann::json said_of(const Json& root, const MergeTopic& topic) {
    Json object = root.value(Json::json_pointer(topic.object), Json::object());
    if (!object.is_object()) object = Json::object({{"frames", object}});
    nlohmann::json said = nlohmann::json::object();
    for (const std::string& key : topic.keys) {
        if (object.contains(key)) said[key] = to_line(object[key]);
    }
    return said;
}

}  // namespace

TEST(Merge, MyRateMeetsTheirFramesInEitherForm) {
    const std::string both = R"({"a":{"animations":{"walk":{"frames":[2,3],"fps":9}}}})";
    EXPECT_EQ(merged_walk("[0, 1]", R"({"frames": [0, 1], "fps": 9})", "[2, 3]"), both);
    EXPECT_EQ(merged_walk("[0, 1]", "[2, 3]", R"({"frames": [0, 1], "fps": 9})"), both);
    EXPECT_EQ(merged_walk(R"({"frames": "0-1"})", R"({"frames": "0-1", "fps": 9})", "[2, 3]"), both);
}

TEST(Merge, HoldsAndDurationsStayWithTheFramesThatTheyCount) {
    EXPECT_EQ(merged_walk("[0, 1]", R"({"frames": [0, 1], "holds": [2, 1]})", "[0, 1, 2]"),
              R"({"a":{"animations":{"walk":{"frames":[0,1],"holds":[2,1]}}}} sprites.a.animations.walk.frames)");
    EXPECT_EQ(merged_walk("[0, 1]", R"({"frames": [0, 1], "holds": [2, 1]})", R"({"frames": [0, 1], "ms": [9, 5]})"),
              R"({"a":{"animations":{"walk":{"frames":[0,1],"holds":[2,1]}}}} sprites.a.animations.walk.ms)");
}

TEST(Merge, AnAnimationThatTheyRemovedAndIChangedStaysWhole) {
    EXPECT_EQ(merged_sections(R"({"a": {"animations": {"walk": {"row": 1}}}})",
                              R"({"a": {"animations": {"walk": {"row": 1, "fps": 9}}}})", "{}"),
              R"({"a":{"animations":{"walk":{"row":1,"fps":9}}}} sprites.a.animations.walk)");
}

TEST(Merge, MyCutReplacesTheirs) {
    EXPECT_EQ(merged_sections("{}", R"({"a": {"cell": "8x8"}})", R"({"a": {"rects": [[0, 0, 4, 4]], "fps": 3}})"),
              R"({"a":{"fps":3,"cell":"8x8"}} sprites.a.rects)");
}

TEST(Merge, MyAnswerIsNotMarkedAsAGuess) {
    const std::string guess = R"({"a": {"cell": "8x8", "unconfirmed": true}})";
    EXPECT_EQ(merged_sections("{}", R"({"a": {"cell": "8x8"}})", guess), R"({"a":{"cell":"8x8"}})");
    EXPECT_EQ(merged_sections("{}", R"({"{a,b}": {"cell": "4x4"}})", guess),
              R"({"{a,b}":{"cell":"4x4"}} sprites.a.cell)");
    EXPECT_EQ(merged_sections("{}", R"({"a": {"series": "on"}})", R"({"a": {"series": "on", "unconfirmed": true}})"),
              R"({"a":{"series":"on"}})");
}

TEST(Merge, AGlobThatIMovedLastStillWins) {
    EXPECT_EQ(merged_sections(R"({"a*": {"fps": 1}, "*": {"fps": 2}})", R"({"*": {"fps": 2}, "a*": {"fps": 3}})",
                              R"({"a*": {"fps": 1}, "*": {"fps": 4}})"),
              R"({"*":{"fps":4},"a*":{"fps":3}})");
}

TEST(Merge, RandomChangesAreAllKeptOrMineWinsAndTheFileOpens) {
    const std::vector<MergeTopic> topics = merge_topics();
    for (unsigned seed = 0; seed < 300; ++seed) {
        std::mt19937 random(seed);
        std::vector<std::size_t> base(topics.size());
        std::vector<std::size_t> mine = base;
        std::vector<std::size_t> theirs = base;
        std::vector<std::size_t> expected = base;
        bool has_conflict = false;
        for (std::size_t i = 0; i < topics.size(); ++i) {
            const auto any = [&] { return random() % topics[i].choices.size(); };
            base[i] = any();
            mine[i] = random() % 3 == 0 ? any() : base[i];
            theirs[i] = random() % 3 == 0 ? any() : base[i];
            expected[i] = mine[i] != base[i] ? mine[i] : theirs[i];
            has_conflict |= expected[i] != theirs[i] && theirs[i] != base[i];
        }
        std::vector<std::string> conflicts;
        const Json merged = editor::merged_project(project_choosing(topics, base, (seed & 1U) != 0),
                                                   project_choosing(topics, mine, (seed & 2U) != 0),
                                                   project_choosing(topics, theirs, (seed & 4U) != 0), conflicts);
        SCOPED_TRACE(fmt::format("seed {}: {}", seed, to_line(merged)));
        ASSERT_NO_THROW(parse_project_file("celmill.json", to_line(merged)));
        const Json wanted = project_choosing(topics, expected, false);
        for (const MergeTopic& topic : topics) ASSERT_EQ(said_of(merged, topic), said_of(wanted, topic));
        ASSERT_TRUE(has_conflict || conflicts.empty());
    }
}

}  // namespace celmill::test
