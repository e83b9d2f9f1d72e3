// libFuzzer's way in. CELMILL_FUZZ_TARGET names the target.
#include <cstdlib>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const char* const name = std::getenv("CELMILL_FUZZ_TARGET");
    celmill::fuzz::run(name == nullptr ? "" : name, {data, size});
    return 0;
}
