#include <gmock/gmock.h>

#include "tests/unit/art_in_memory.h"

namespace celmill::test {

using testing::ElementsAre;
using testing::IsEmpty;

class Rebuild : public testing::Test {
protected:
    Rebuild() {
        // Their cells are detected, and the numbered ones are found to be no series.
        for (const char* name : {"bat", "orc1", "orc2"})
            art.put("art/" + std::string(name) + ".png", sheet_of_figures({12, 2}));
        set_rates(1, 1);
    }

    void set_rates(int bat, int orc2, const std::string& comment = {}) {
        art.put("celmill.json", comment + R"({"art": "art", "to": ["atlas", "header"], "sprites": {"bat": {"fps": )" +
                                    std::to_string(bat) + R"(}, "orc2": {"fps": )" + std::to_string(orc2) + "}}}");
    }

    ArtInMemory art;
};

TEST_F(Rebuild, AfterACommentOpensNoPicture) {
    ASSERT_TRUE(art.build().succeeded);
    EXPECT_EQ(art.pictures_read, 3);
    set_rates(1, 1, "// a comment\n");
    EXPECT_EQ(art.build().written, 0);
    EXPECT_EQ(art.pictures_read, 0);
}

TEST_F(Rebuild, AfterEditingASectionOpensOnlyItsPicture) {
    art.build();
    set_rates(1, 7);
    EXPECT_EQ(art.build().written, 3);  // Its JSON, its header, and the common header.
    EXPECT_EQ(art.pictures_read, 1);
}

TEST_F(Rebuild, OfOneSpriteLeavesTheRestAndKeepsTheCommonHeaderWhole) {
    art.build();
    const Bytes old_bat = art.read("out/bat.json");
    set_rates(7, 7);
    const BuildResult part = art.build({{"sprite", "orc2"}});
    EXPECT_EQ(std::tuple(part.sprites, part.written, part.removed), std::tuple(1, 3, 0));
    EXPECT_EQ(art.read("out/bat.json"), old_bat);
    EXPECT_THAT(art.read("out/sprites.h"), testing::HasSubstr("sprites/bat.h"));
    art.build();
    EXPECT_NE(art.read("out/bat.json"), old_bat);
    EXPECT_EQ(art.pictures_read, 1);
}

TEST_F(Rebuild, OfOneSpriteWithNoManifestStillKeepsTheCommonHeaderWhole) {
    art.build();
    const Bytes whole = art.read("out/sprites.h");
    art.remove("out/.celmill-manifest");
    art.build({{"sprite", "bat"}});
    EXPECT_EQ(art.read("out/sprites.h"), whole);
}

TEST_F(Rebuild, OfOneSpriteMakesItsWholeAtlas) {
    art.build({{"sprite", "bat"}, {"atlas", "all"}});
    EXPECT_THAT(art.read("out/sprites.json"), testing::HasSubstr("orc1"));
    EXPECT_TRUE(art.exists("out/sprites/bat.h"));
    EXPECT_FALSE(art.exists("out/sprites/orc1.h"));
}

TEST(Inputs, ChangeWithWhatARunReadsOrWouldRead) {
    for (const char* path : {"art/a.png", "art/new.png", "pages/page.png", "celmill.json"}) {
        ArtInMemory art;
        art.put("art/a.png", figure(0));
        art.put("pages/page.png", figure(0));
        art.put("art/b.json",
                R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}], "meta": {"image": "../pages/page.png"}})");
        const Inputs inputs = art.build({{"out", "art/out"}, {"depfile", "art/sprites.d"}}).inputs;
        ASSERT_THAT(art.rules(), IsEmpty());
        art.write("art/a.png~", "");
        art.remove("art/a.png~");
        EXPECT_EQ(inputs.digest_now(), inputs.digest_then());
        art.put(path, "changed");
        EXPECT_NE(inputs.digest_now(), inputs.digest_then()) << path;
    }
}

}  // namespace celmill::test
