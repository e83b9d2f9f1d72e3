#include "celmill/image/deflate.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include <libdeflate.h>

#include "celmill/base/geometry.h"
#include "celmill/image/quick_deflate.h"

namespace celmill {
namespace {

template <class Codec>
std::unique_ptr<Codec, void (*)(Codec*)> owned(Codec* codec, void (*release)(Codec*)) {
    if (codec == nullptr) throw std::bad_alloc();
    return {codec, release};
}

libdeflate_result inflate_into(ByteView packed, std::uint8_t* out, std::size_t room, std::size_t& made) {
    const auto decompressor = owned(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    return libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), out, room, &made);
}

/// Whether a short stretch of indexes has many values, as where colours shade into each other. It looks at a few.
bool is_finely_shaded(std::span<const std::uint8_t> rows) {
    constexpr std::size_t stretches = 13;
    constexpr std::size_t longest = 2048;
    constexpr int most_values = 64;
    const std::size_t step = rows.size() / stretches;
    for (std::size_t i = 0; i < stretches; ++i) {
        std::array<bool, 256> is_used{};
        for (const std::uint8_t index : rows.subspan(i * step, std::min(step, longest))) is_used[index] = true;
        if (std::ranges::count(is_used, true) > most_values) return true;
    }
    return false;
}

constexpr ByteView zlib_header = "\x78\x01";

}  // namespace

void check_inflatable(std::uint64_t packed_bytes, std::uint64_t size) {
    constexpr std::uint64_t best_deflate_ratio = 1032;
    if (size > packed_bytes * best_deflate_ratio) {
        fail_damaged("the file is truncated: it has too little pixel data for the size that it states");
    }
}

void inflate(ByteView packed, std::span<std::uint8_t> out) {
    std::size_t made = 0;
    libdeflate_result result = inflate_into(packed, out.data(), out.size(), made);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
        // Some encoders add a little after the last row, and viewers accept it.
        Bytes roomy(out.size() + out.size() / 4 + 65'536, '\0');
        result = inflate_into(packed, unsigned_data(roomy), roomy.size(), made);
        std::memcpy(out.data(), roomy.data(), out.size());
    }
    if (result != LIBDEFLATE_SUCCESS) fail_damaged("the file is corrupt: its pixel data does not decompress");
    if (made < out.size()) fail_damaged("the file is corrupt: its pixel data ends before the last row");
}

Bytes deflate(std::span<const std::uint8_t> data, int level) {
    const auto compressor = owned(libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), data.size());
    const auto packed = std::make_unique_for_overwrite<char[]>(room);
    return {packed.get(), libdeflate_zlib_compress(compressor.get(), data.data(), data.size(), packed.get(), room)};
}

Bytes deflate_rows(std::span<const std::uint8_t> rows, std::size_t unfiltered_pitch) {
    // libdeflate gives fewer bytes for these. On a small picture it is also about as quick.
    constexpr std::size_t most_for_libdeflate = 32 << 10;
    const bool is_indexed = unfiltered_pitch > 0;
    if (rows.size() <= most_for_libdeflate || (is_indexed && is_finely_shaded(rows)))
        return deflate(rows, is_indexed ? 2 : 1);
    Bytes packed(zlib_header);
    append_deflated(packed, rows, unfiltered_pitch, true);
    append_integer(packed, libdeflate_adler32(1, rows.data(), rows.size()), 4, Endian::big);
    return packed;
}

Bytes DeflateStream::add(std::span<const std::uint8_t> data, bool is_last, Workers& workers) {
    constexpr std::size_t piece = 1 << 19;
    std::vector<Bytes> pieces(std::max<std::size_t>(1, divide_up(data.size(), piece)));
    workers.for_each(count_of(pieces), [&](int index) {
        const auto rest = data.subspan(index * piece);
        append_deflated(pieces[index], rest.first(std::min(piece, rest.size())), 0, is_last && rest.size() <= piece);
    });
    Bytes packed(std::exchange(started_, true) ? ByteView() : zlib_header);
    for (const Bytes& each : pieces) packed += each;
    checksum_ = libdeflate_adler32(checksum_, data.data(), data.size());
    if (is_last) append_integer(packed, checksum_, 4, Endian::big);
    return packed;
}

std::uint32_t crc32(ByteView bytes) {
    return libdeflate_crc32(0, bytes.data(), bytes.size());
}

}  // namespace celmill
