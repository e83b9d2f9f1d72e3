#include "celmill/base/json.h"

#include <gmock/gmock.h>

#include "tests/unit/pictures.h"

namespace celmill::test {

TEST(Json, KeepsTheOrderOfKeysAndAnyText) {
    const std::string text = R"({"z":[1,2.5,null,true],"a":"\"\\\u001b\u009b猫","z":0})";
    EXPECT_EQ(to_line(parse_json(text)), text);
}

TEST(Json, CommentMarksInsideStringsAreText) {
    EXPECT_EQ(to_line(parse_json(R"(["a//b,]", /* c */ "#",])")), R"(["a//b,]","#"])");
}

TEST(Json, KeysHaveTheLinesThatTheyStartOn) {
    EXPECT_THAT(json_key_lines("{\"a\": \":\", /* b:\n*/ \"c\"\n: {\n\"d\": 1} # e:\n}"),
                testing::ElementsAre(1, 2, 4));
}

TEST(Json, ACommentThatIsNeverClosedIsAnError) {
    EXPECT_EQ(rule_of([] { parse_json("{} /* note"); }), "bad-json");
}

TEST(Json, WholeNumbersPrintWithNoPoint) {
    EXPECT_EQ(to_line(Json::array({json_number(6), json_number(1.0 / 3), json_number(-0.5)})), "[6,0.333333,-0.5]");
}

TEST(Json, InvalidUtf8IsReplaced) {
    EXPECT_EQ(json_string("a\xFF"), "\"a\uFFFD\"");
}

TEST(Json, DepthHasALimit) {
    const auto nested = [](std::size_t depth) {
        return rule_of([=] { parse_json(std::string(depth, '[') + std::string(depth, ']')); });
    };
    EXPECT_EQ(nested(64), "");
    EXPECT_EQ(nested(65), "limit");
}

TEST(Json, WrongKindOrRangeIsAnError) {
    const Json json = parse_json(R"({"a": 1.5, "b": 18446744073709551615})");
    for (const char* key : {"a", "b", "c"}) EXPECT_EQ(rule_of([&] { integer_at(json, key, 0, 9); }), "bad-json");
}

}  // namespace celmill::test
