#include <gmock/gmock.h>

#include "celmill/base/file_system.h"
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

TEST(FuzzTargets, TakeASoundTemplateAndRefuseAnOpenSection) {
    EXPECT_TRUE(fuzz::run("template", "{{#sprites}}{{name}}{{/sprites}}"));
    EXPECT_FALSE(fuzz::run("template", "{{#sprites}}{{name}}"));
}

}  // namespace celmill::test
