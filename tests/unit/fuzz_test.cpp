#include <gmock/gmock.h>

#include "celmill/base/system.h"
#include "tests/fuzz/targets.h"

namespace celmill::test {

TEST(FuzzTargets, TakeOrRefuseTheSamplesAndEveryPastFinding) {
    const std::string root = CELMILL_ROOT;
    std::vector<std::string> files{"/samples/art/ball.png", "/samples/art/flame.txt", "/samples/celmill.json",
                                   "/samples/scene.txt"};
    if (status_of(root + "/tests/fuzz/findings").kind == FileKind::folder) {
        for (const FolderEntry& file : list_folder(root + "/tests/fuzz/findings"))
            files.push_back("/tests/fuzz/findings/" + file.name);
    }
    for (const fuzz::Target& target : fuzz::targets()) {
        for (const std::string& file : files)
            EXPECT_NO_THROW(fuzz::run(target.name, read_file(root + file))) << target.name << file;
    }
}

}  // namespace celmill::test
