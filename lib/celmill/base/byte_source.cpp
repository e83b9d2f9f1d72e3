#include "celmill/base/byte_source.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace celmill {

ByteSource source_of(ByteView bytes) {
    return [bytes](const ByteSink& sink) { sink(bytes); };
}

Bytes all_bytes(const ByteSource& source) {
    Bytes bytes;
    source([&](ByteView piece) { bytes += piece; });
    return bytes;
}

void pass_on_if_long(Bytes& text, const ByteSink& sink) {
    // A file takes whole pages more quickly.
    const std::size_t whole = text.size() / piece_bytes * piece_bytes;
    if (whole == 0) return;
    sink(ByteView(text).substr(0, whole));
    text.erase(0, whole);
}

SizeAndDigest size_and_digest(const ByteSource& source, const ByteSink& sink) {
    XXH3_state_t state{};
    XXH3_64bits_reset(&state);
    std::int64_t size = 0;
    source([&](ByteView piece) {
        XXH3_64bits_update(&state, piece.data(), piece.size());
        size += std::ssize(piece);
        if (sink) sink(piece);
    });
    return {size, XXH3_64bits_digest(&state)};
}

}  // namespace celmill
