#pragma once

#include <cstdint>
#include <string>
#include <string_view>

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

/// A fast 64-bit digest, the same on every machine. It tells accidents apart, not forgeries.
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

}  // namespace celmill
