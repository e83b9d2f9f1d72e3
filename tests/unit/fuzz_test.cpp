#include <gmock/gmock.h>

#include "celmill/base/file_system.h"
#include "celmill/base/text.h"
#include "tests/fuzz/targets.h"

namespace celmill::test {

// A target that refused everything would fuzz cleanly for ever.
TEST(FuzzTargets, TakeASoundFileAndRefuseItsFirstHalf) {
    const std::vector<std::pair<std::string, std::string>> samples{
        {"png", "samples/art/ball.png"}, {"stills", "samples/art/ball.png"}, {"project", "samples/celmill.json"}};
    for (const auto& [target, file] : samples) {
        const Bytes sound = disk().read(Path(CELMILL_ROOT) / file);
        EXPECT_TRUE(fuzz::run(target, sound)) << target;
        EXPECT_FALSE(fuzz::run(target, ByteView(sound).substr(0, sound.size() / 2))) << target;
    }
}

TEST(FuzzTargets, PlayTheClipsOfTheirEngineProjects) {
    for (const std::string engine : {"godot", "unity"}) {
        const std::string sound = disk().read(Path(CELMILL_ROOT) / "tests/fuzz" / (engine + "_project.txt"));
        EXPECT_TRUE(fuzz::run(engine + "-project", sound)) << engine;
        const std::string unlinked = replace_all(replace_all(sound, "ext_resource", "other"), "fileID: ", "fileID: 1");
        EXPECT_TRUE(fuzz::run(engine, unlinked)) << engine;
        EXPECT_FALSE(fuzz::run(engine + "-project", unlinked)) << engine;
    }
}

// Zeros are the code of index 0 over and over, so the table fills and is never cleared.
TEST(FuzzTargets, TakeLzwCodesThatFillTheFrame) {
    const Bytes shape{63, 64, 8, 0};
    EXPECT_TRUE(fuzz::run("gif-codes", shape + Bytes(6000, '\0')));
    EXPECT_FALSE(fuzz::run("gif-codes", shape + Bytes(3000, '\0')));
}

TEST(FuzzTargets, TakeASoundTemplateAndRefuseAnOpenSection) {
    EXPECT_TRUE(fuzz::run("template", "{{#sprites}}{{name}}{{/sprites}}"));
    EXPECT_FALSE(fuzz::run("template", "{{#sprites}}{{name}}"));
}

}  // namespace celmill::test
