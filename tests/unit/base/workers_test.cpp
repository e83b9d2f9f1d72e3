#include "celmill/base/workers.h"

#include <gmock/gmock.h>

#include "tests/unit/pictures.h"

namespace celmill::test {

TEST(Workers, NestedLoopsVisitEachIndexOnce) {
    Workers workers(4);
    std::vector<int> visits(600);
    workers.for_each(3, [&](int outer) { workers.for_each(200, [&](int inner) { ++visits[outer * 200 + inner]; }); });
    EXPECT_THAT(visits, testing::Each(1));
}

TEST(Workers, TheLowestFailureWins) {
    Workers workers(4);
    const auto fail_from_seven = [](int index) {
        if (index >= 7) fail(index == 7 ? Rule::limit : Rule::stale, {});
    };
    for (int run = 0; run < 50; ++run) EXPECT_EQ(rule_of([&] { workers.for_each(100, fail_from_seven); }), "limit");
}

}  // namespace celmill::test
