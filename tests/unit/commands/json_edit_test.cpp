#include "celmill/commands/json_edit.h"

#include <gmock/gmock.h>

#include "celmill/base/json.h"
#include "celmill/base/text.h"

namespace celmill::test {
namespace {

std::string edited_to(std::string_view file, std::string_view wanted) {
    return with_content(file, parse_json(wanted));
}

}  // namespace

TEST(JsonContent, AValueChangesInPlace) {
    EXPECT_EQ(edited_to(R"({"a" :1.50, /* why */ "b": {"c":2 } })", R"({"a": 1.5, "b": {"c": 3}})"),
              R"({"a" :1.50, /* why */ "b": {"c":3 } })");
}

TEST(JsonContent, ANewMemberFollowsTheLinesAroundIt) {
    EXPECT_EQ(
        edited_to("{\r\n\t\"a\": { \"b\": 1 } // one\r\n}", R"({"a": {"b": 1, "c": {"d": 2}}, "e": {"f": {"g": 3}}})"),
        "{\r\n\t\"a\": { \"b\": 1, \"c\": { \"d\": 2 } }, // one\r\n\t\"e\": {\r\n\t\t\"f\": { \"g\": 3 }\r\n\t}\r\n}");
    EXPECT_EQ(edited_to("{\n  \"a\": 1,\n}", R"({"z": 0, "a": 1, "b": 2})"),
              "{\n  \"z\": 0,\n  \"a\": 1,\n  \"b\": 2,\n}");
}

TEST(JsonContent, AMemberGoesWithItsCommaAndLeavesItsComments) {
    EXPECT_EQ(edited_to(R"({"a": 1, "b": 2, "c": 3})", R"({"b": 2})"), R"({"b": 2})");
    EXPECT_EQ(edited_to("{\n  \"a\": 1,\n  // above\n  \"b\": 2 # beside\n}", R"({"a": 1})"),
              "{\n  \"a\": 1\n  // above\n  # beside\n}");
}

TEST(JsonContent, NothingMovesUpIntoAComment) {
    EXPECT_EQ(edited_to("{\"a\": 1, // one\n\"b\": 2}", R"({"a": 1})"), "{\"a\": 1 // one\n}");
}

TEST(JsonContent, ACommaThatFollowsNoMemberGoes) {
    EXPECT_EQ(edited_to("{,}", R"({"a": 1})"), "{\n  \"a\": 1\n}");
}

TEST(JsonContent, NewSectionsDoNotAllJoinOneLine) {
    const std::string file = R"({"sprites": {"a": {"fps": 1}}})";
    Json wanted = parse_json(file);
    for (int i = 0; i < 50; ++i) wanted["sprites"]["sprite" + std::to_string(i)]["fps"] = i;
    const std::string edited = with_content(file, wanted);
    EXPECT_EQ(parse_json(edited), wanted);
    for (const std::string_view line : split(edited, '\n')) EXPECT_LE(line.size(), 92U) << line;
}

TEST(JsonContent, ALineCommentMayHoldTheStartOfABlockComment) {
    EXPECT_EQ(edited_to("{\n  \"a\": 1 // npc/*\n}", R"({"a": 1, "b": 2})"), "{\n  \"a\": 1, // npc/*\n  \"b\": 2\n}");
}

TEST(JsonContent, ARenamedMemberKeepsItsText) {
    EXPECT_EQ(edited_to(R"({"a": [1,2 /* both */], "b": 3})", R"({"c": [1, 2], "b": 3})"),
              R"({"c": [1,2 /* both */], "b": 3})");
}

}  // namespace celmill::test
