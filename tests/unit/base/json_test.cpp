#include "celmill/base/json.h"

#include <gmock/gmock.h>

#include "tests/unit/pictures.h"

namespace celmill::test {

TEST(Json, KeepsTheOrderOfKeysAndAnyText) {
    const std::string text = R"({ "z": [1, 2.5, null, true], "a": "\"\\\u001b猫" })";
    EXPECT_EQ(Json::parse(text).dump_line(), text);
}

TEST(Json, CommentMarksInsideStringsAreText) {
    EXPECT_EQ(Json::parse(R"(["a//b,]", /* c */ "#",])").dump_line(), R"(["a//b,]", "#"])");
}

TEST(Json, DepthHasALimit) {
    const auto nested = [](std::size_t depth) {
        return rule_of([=] { Json::parse(std::string(depth, '[') + std::string(depth, ']')); });
    };
    EXPECT_EQ(nested(64), "");
    EXPECT_EQ(nested(65), "limit");
}

TEST(Json, WrongKindOrRangeIsAnError) {
    const Json json = Json::parse(R"({"a": 1.5, "b": 18446744073709551615})");
    for (const char* key : {"a", "b", "c"}) EXPECT_EQ(rule_of([&] { json.integer_at(key, 0, 9); }), "bad-json");
}

}  // namespace celmill::test
