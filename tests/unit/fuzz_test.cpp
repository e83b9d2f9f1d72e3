#include <gmock/gmock.h>

#include "celmill/base/file_system.h"
#include "tests/fuzz/targets.h"

namespace celmill::test {

TEST(FuzzTargets, TakeOrRefuseTheSamplesAndEveryPastFinding) {
    const std::string root = CELMILL_ROOT;
    std::vector<std::string> files{"/samples/art/ball.png",           "/samples/art/flame.txt",
                                   "/samples/celmill.json",           "/samples/scene.txt",
                                   "/tests/fuzz/editor_requests.txt", "/templates/love.lua.mustache"};
    if (disk().status(root + "/tests/fuzz/findings").kind == FileKind::folder) {
        for (const FolderItem& file : disk().list(root + "/tests/fuzz/findings"))
            files.push_back("/tests/fuzz/findings/" + file.name);
    }
    for (const fuzz::Target& target : fuzz::targets()) {
        for (const std::string& file : files)
            EXPECT_NO_THROW(fuzz::run(target.name, disk().read(root + file))) << target.name << file;
    }
}

}  // namespace celmill::test
