#include "celmill/pipeline/manifest.h"

#include <gmock/gmock.h>

namespace celmill::test {

TEST(Manifest, ComesBackWholeOrNotAtAll) {
    const Diagnostic gap{.severity = Severity::warning, .rule = Rule::frame_gap, .frame = 2};
    const Bytes cache = serialise(BuildCache{.records = {{.key = 7, .diagnostics = {gap}}}});
    const Bytes bytes =
        serialise(Manifest{{.name = "a", .files = {{.outputs = {{.path = "a/b.png"}}}}, .cache = cache}});
    EXPECT_EQ(parse_cache(parse_manifest(bytes).value().at(0).cache).records.at(0).diagnostics.at(0), gap);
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
        EXPECT_TRUE(parse_cache(serialise(BuildCache{.records = {{.outputs = {{.path = path}}}}})).records.empty());
    }
}

}  // namespace celmill::test
