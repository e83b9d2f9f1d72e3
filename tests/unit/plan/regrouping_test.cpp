#include <gmock/gmock.h>

#include "tests/unit/art_in_memory.h"

namespace celmill::test {

TEST(Regrouping, RebuildOpensNoUnchangedPicture) {
    ArtInMemory art;
    for (const int number : {1, 2, 3}) art.put("art/hop_" + std::to_string(number) + "_n.png", figure(number));
    art.put("art/gem_1_n.png", figure(0));
    art.put("art/gem_2_n.png", Image({16, 16}, rgb(0x00FF00)));
    Image panel({8, 8});
    panel.fill({3, 0, 2, 1}, rgb(0));
    panel.fill({1, 1, 6, 6}, rgb(0x0000FF));
    art.put("art/panel.9.png", panel);
    EXPECT_THAT(art.shapes(), testing::ElementsAre("gem_1_n: 1 of 16x16", "gem_2_n: 1 of 16x16", "hop_n: 3 of 16x16",
                                                   "panel: 1 of 6x6"));
    art.build({{"to", "meta"}});
    art.put("art/new.png", figure(0));
    art.build({{"to", "meta"}});
    EXPECT_EQ(art.pictures_read, 1);
}

}  // namespace celmill::test
