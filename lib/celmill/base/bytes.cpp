#include "celmill/base/bytes.h"

#include <array>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "celmill/base/diagnostic.h"

namespace celmill {

void append_integer(Bytes& bytes, std::uint64_t value, int width, Endian endian) {
    std::array<char, sizeof value> field{};
    for (int i = 0; i < width; ++i)
        field[endian == Endian::little ? i : width - 1 - i] = static_cast<char>(value >> 8 * i);
    bytes.append(field.data(), width);
}

std::uint64_t digest(ByteView bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

ByteView ByteReader::take(std::size_t count) {
    if (count > rest_.size()) fail_damaged("the file is truncated: it ends in the middle of its data");
    const ByteView taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
}

std::uint64_t ByteReader::integer(std::size_t width) {
    const std::uint8_t* bytes = unsigned_data(take(width));
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < width; ++i) value = value << 8 | bytes[endian_ == Endian::big ? i : width - 1 - i];
    return value;
}

void fail_damaged(std::string fault) {
    fail(Rule::bad_image, std::move(fault), "save or copy the file again, or leave it out with --exclude");
}

}  // namespace celmill
