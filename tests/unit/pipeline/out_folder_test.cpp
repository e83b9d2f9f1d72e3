#include <gmock/gmock.h>

#include "celmill/base/text.h"
#include "tests/unit/art_in_memory.h"

namespace celmill::test {
namespace {

/// A disk on which one file can be neither replaced nor removed.
class DiskWithALockedFile : public ArtInMemory {
public:
    Path locked;

    void rename(const Path& from, const Path& to) override {
        if (from == locked || to == locked) fail_at(locked.string(), Rule::unwritable, "it is locked");
        ArtInMemory::rename(from, to);
    }

    std::map<std::string, Bytes> outputs() const {
        std::map<std::string, Bytes> all;
        for (const FolderItem& item : list("out")) all[item.name] = read("out" / Path(item.name));
        return all;
    }
};

class DiskThatIgnoresCase : public ArtInMemory {
public:
    Path canonical(const Path& path) const override {
        const Path place = ArtInMemory::canonical(path);
        return is_within(place, "/out") ? Path(fold_case(place.string())) : place;
    }
};

}  // namespace

TEST(OutFolder, IsUnchangedIfAnyFileCannotBeReplacedOrRemovedAndTheNextRunTriesAgain) {
    for (const char* locked : {"out/a.json", "out/c.png", "out/gone.png", "out/.celmill-manifest"}) {
        DiskWithALockedFile art;
        for (const char* path : {"art/a.png", "art/c.png", "art/gone.png"}) art.put(path, figure(0));
        art.build();
        const auto before = art.outputs();
        art.remove("art/gone.png");
        for (const char* path : {"art/a.png", "art/b.png", "art/c.png"}) art.put(path, figure(1));

        art.locked = locked;
        EXPECT_FALSE(art.build({{"fps", "3"}}).succeeded) << locked;
        EXPECT_EQ(art.outputs(), before) << locked;
        art.locked.clear();
        EXPECT_EQ(art.build({{"fps", "3"}}).removed, 2) << locked;
        EXPECT_THAT(art.rules(), testing::IsEmpty());
    }
}

TEST(OutFolder, KeepsAnOutputWhoseNameChangedOnlyInCase) {
    for (const int pose : {0, 1}) {
        DiskThatIgnoresCase art;
        art.put("art/Ball.png", figure(0));
        art.build();
        art.remove("art/Ball.png");
        art.put("art/ball.png", figure(pose));
        EXPECT_TRUE(art.build().succeeded);
        EXPECT_THAT(art.rules(), testing::IsEmpty());
        EXPECT_TRUE(art.is_file("out/ball.png") && art.is_file("out/ball.json"));
    }
}

}  // namespace celmill::test
