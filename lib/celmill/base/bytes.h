#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

/// Binary data: fields, digests, and streams of bytes that may be too long to hold in memory.
namespace celmill {

/// File contents, text or not. A string lets text and binary outputs share one type, with no copy between them.
using Bytes = std::string;
using ByteView = std::string_view;

inline const std::uint8_t* unsigned_data(ByteView bytes) {
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

inline std::uint8_t* unsigned_data(Bytes& bytes) {
    return reinterpret_cast<std::uint8_t*>(bytes.data());
}

enum class Endian : std::uint8_t { little, big };

/// Appends the low `width` bytes of `value`.
void append_integer(Bytes& bytes, std::uint64_t value, int width, Endian endian);

/// A fast 64-bit digest, the same on every machine. It is not cryptographic.
std::uint64_t digest(ByteView bytes, std::uint64_t seed = 0);

/// Reads fields from the front of a binary file. Reading past the end throws an `Error`.
class ByteReader {
public:
    ByteReader(ByteView bytes, Endian endian) : rest_(bytes), endian_(endian) {}

    ByteView take(std::size_t count);
    void skip(std::size_t count) { take(count); }
    ByteView rest() const { return rest_; }

    std::uint8_t u8() { return static_cast<std::uint8_t>(integer(1)); }
    std::uint16_t u16() { return static_cast<std::uint16_t>(integer(2)); }
    std::int16_t i16() { return static_cast<std::int16_t>(integer(2)); }
    std::uint32_t u32() { return static_cast<std::uint32_t>(integer(4)); }
    std::int32_t i32() { return static_cast<std::int32_t>(integer(4)); }
    std::uint64_t integer(std::size_t width);

private:
    ByteView rest_;
    Endian endian_;
};

/// Throws the `Error` for a file whose content is damaged in the way that `fault` says.
[[noreturn]] void fail_damaged(std::string fault);

/// Takes the next piece, which is valid only during the call.
using ByteSink = std::function<void(ByteView piece)>;

/// Hands all its bytes to the sink, in order. Each call gives the same bytes.
using ByteSource = std::function<void(const ByteSink&)>;

/// Long enough to be worth a system call, and short enough to stay in the processor's cache.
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

/// Keeps items of bytes for later. Past `memory_limit` bytes they go to an anonymous temporary file, or stay in memory
/// if that cannot be written. Not thread-safe.
class Spool {
public:
    explicit Spool(std::size_t memory_limit) : memory_left_(memory_limit) {}

    /// Returns the item's number.
    int add(Bytes bytes);

    /// Throws an `Error` if the file cannot be read back.
    Bytes at(int number) const;

private:
    struct Item {
        Bytes held;
        long offset = 0;
        std::size_t size_in_file = 0;
    };

    bool write_out(ByteView bytes);

    std::size_t memory_left_;
    std::vector<Item> items_;
    std::shared_ptr<std::FILE> file_;
    long file_size_ = 0;
};

}  // namespace celmill
