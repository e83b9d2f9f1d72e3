#include <gmock/gmock.h>

#include "celmill/base/files.h"
#include "celmill/base/system.h"
#include "tests/fuzz/targets.h"

namespace celmill::test {

TEST(FuzzTargets, TakeOrRefuseTheSamples) {
    for (const fuzz::Target& target : fuzz::targets()) {
        for (const char* file : {"art/ball.png", "art/flame.txt", "celmill.json", "scene.txt"})
            EXPECT_NO_THROW(fuzz::run(target.name, read_file(CELMILL_ROOT "/samples/" + std::string(file))))
                << target.name << " " << file;
    }
}

TEST(FuzzTargets, EveryPastFindingIsHarmless) {
    const std::string folder = CELMILL_ROOT "/tests/fuzz/findings/";
    for (const FolderEntry& file : list_folder(folder))
        EXPECT_NO_THROW(fuzz::run(file.name.substr(0, file.name.find('.')), read_file(folder + file.name)))
            << file.name;
}

}  // namespace celmill::test
