#include <gmock/gmock.h>

#include "celmill/pipeline/build_state.h"

namespace celmill::test {

TEST(Manifest, ComesBackWholeOrNotAtAll) {
    const Diagnostic gap{.severity = Severity::warning, .rule = Rule::frame_gap, .frame = 2};
    const Bytes cache = serialise(BuildCache{.entries = {{.key = 7, .diagnostics = {gap}}}});
    const Bytes bytes =
        serialise(Manifest{{.name = "a", .files = {{.outputs = {{.path = "a/b.png"}}}}, .cache = cache}});
    EXPECT_EQ(parse_cache(parse_manifest(bytes).value().at(0).cache).entries.at(0).diagnostics.at(0), gap);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        Bytes damaged = bytes;
        damaged[at] ^= 1;
        EXPECT_FALSE(parse_manifest(damaged));
        EXPECT_FALSE(parse_manifest(bytes.substr(0, at)));
    }
}

TEST(Manifest, CannotNameAFileOutsideItsFolder) {
    for (const char* path : {"../art/coin.png", "/coin.png"}) {
        EXPECT_FALSE(parse_manifest(serialise(Manifest{{.files = {{.outputs = {{.path = path}}}}}})));
        EXPECT_TRUE(parse_cache(serialise(BuildCache{.entries = {{.outputs = {{.path = path}}}}})).entries.empty());
    }
}

}  // namespace celmill::test
