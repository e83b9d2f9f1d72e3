#pragma once

#include <cstdint>
#include <functional>

#include "celmill/base/bytes.h"

/// Bytes that may be too many to hold, and so are passed on a piece at a time.
namespace celmill {

/// Takes the next piece, which is valid only during the call.
using ByteSink = std::function<void(ByteView piece)>;

/// Hands all its bytes to the sink, in order. Each call gives the same ones.
using ByteSource = std::function<void(const ByteSink&)>;

/// Long enough to be worth a call of the system, and short enough to stay in the processor's cache.
inline constexpr std::size_t piece_bytes = 256 << 10;

/// Borrows `bytes`.
ByteSource source_of(ByteView bytes);

Bytes all_bytes(const ByteSource& source);

/// Moves each whole `piece_bytes` from the start of `text` to the sink.
void pass_on_if_long(Bytes& text, const ByteSink& sink);

struct SizeAndDigest {
    std::int64_t size = 0;
    std::uint64_t digest = 0;  ///< the same as `digest` gives for all the bytes together

    bool operator==(const SizeAndDigest&) const = default;
};

/// Runs the source, into `sink` if there is one.
SizeAndDigest size_and_digest(const ByteSource& source, const ByteSink& sink = {});

}  // namespace celmill
