#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "celmill/base/file_system.h"
#include "celmill/base/inputs.h"

namespace celmill::test {

class WatchedFiles : public MemoryFileSystem {
public:
    bool tells_of_changes = true;
    mutable int looks = 0;
    mutable std::vector<std::string> watched;

    FileStatus status(const Path& path) const override {
        ++looks;
        return MemoryFileSystem::status(path);
    }

    ChangeSignal watch(std::span<const std::string> folders) const override {
        watched.assign(folders.begin(), folders.end());
        return tells_of_changes ? MemoryFileSystem::watch(folders) : [] { return false; };
    }
};

class ManyInputs : public testing::Test {
protected:
    ManyInputs() {
        files.prepare_folder("art");
        inputs.look_at("celmill.json");
        for (int i = 0; i < 500; ++i) {
            files.write("art/" + std::to_string(i), "drawn");
            inputs.look_at("art/" + std::to_string(i));
        }
    }

    WatchedFiles files;
    Inputs inputs{files};
    InputWatch watch{inputs};
    InputWatch::Clock::time_point now;
};

TEST_F(ManyInputs, AreNotLookedAtUntilTheSystemTellsOfAChange) {
    EXPECT_TRUE(watch.may_have_changed(now)) << "one may have changed before the watch began";
    EXPECT_THAT(files.watched, testing::ElementsAre(".", "art"));
    files.looks = 0;
    EXPECT_FALSE(watch.may_have_changed(now));
    EXPECT_EQ(files.looks, 0);
    files.write("art/499", "drawn again");
    EXPECT_TRUE(watch.may_have_changed(now));
    EXPECT_FALSE(watch.may_have_changed(now));
}

TEST_F(ManyInputs, AreGoneRoundAsTimePassesWhereTheSystemTellsNothing) {
    files.tells_of_changes = false;
    watch.may_have_changed(now);
    EXPECT_FALSE(watch.may_have_changed(now += std::chrono::hours(1)));
    files.write("art/499", "drawn again");
    bool is_noticed = false;
    for (int look = 0; look < 1'000 && !is_noticed; ++look)
        is_noticed = watch.may_have_changed(now += std::chrono::hours(1));
    EXPECT_TRUE(is_noticed);
}

}  // namespace celmill::test
