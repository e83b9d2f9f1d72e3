#include "celmill/base/disjoint_sets.h"

#include <gmock/gmock.h>

namespace celmill::test {

TEST(DisjointSets, AJoinedSetKeepsTheRootOfTheFirst) {
    DisjointSets sets(3);
    EXPECT_EQ(sets.add(), 3);
    sets.join(1, 0);
    sets.join(3, 0);
    sets.join(0, 1);
    EXPECT_THAT((std::vector{sets.root_of(0), sets.root_of(1), sets.root_of(2)}), testing::ElementsAre(3, 3, 2));
    EXPECT_FALSE(sets.is_root(1));
}

}  // namespace celmill::test
