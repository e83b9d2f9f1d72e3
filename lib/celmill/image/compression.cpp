#include "celmill/image/compression.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include <libdeflate.h>
#include <zstd.h>

#include "celmill/base/geometry.h"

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

constexpr ByteView empty_final_block("\x03\0", 2);

/// Raw deflate blocks that end on a whole byte, and that more blocks may follow.
///
/// libdeflate writes only complete streams. In a stream of one block, the first bit is the "final" flag and can be
/// cleared, so the data is compressed in pieces short enough to make one block each. An empty stored block then brings
/// each to a byte boundary. Its 3 header bits are zeros, which may or may not fit in the piece's padding.
Bytes deflate_blocks(std::span<const std::uint8_t> data, int level) {
    const auto compressor = owned(libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    const auto decompressor = owned(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    Bytes scratch(libdeflate_deflate_compress_bound(compressor.get(), data.size()), '\0');
    Bytes blocks;
    for (std::size_t length = data.size(); !data.empty(); length = std::min(length, data.size())) {
        const std::size_t packed =
            libdeflate_deflate_compress(compressor.get(), data.data(), length, scratch.data(), scratch.size());
        if ((scratch[0] & 1) == 0) {
            length = divide_up(length, std::size_t{2});
            continue;
        }
        scratch[0] = static_cast<char>(scratch[0] & ~1);
        Bytes piece = scratch.substr(0, packed).append("\0\0\xFF\xFF", 4);
        const Bytes trial = piece + Bytes(empty_final_block);
        const bool header_fits = libdeflate_deflate_decompress(decompressor.get(), trial.data(), trial.size(),
                                                               scratch.data(), length, nullptr) == LIBDEFLATE_SUCCESS;
        if (!header_fits) piece.insert(packed, 1, '\0');
        blocks += piece;
        data = data.subspan(length);
    }
    return blocks;
}

}  // namespace

bool decompress_exactly(Compression compression, ByteView packed, std::span<std::uint8_t> out) {
    if (compression == Compression::zstd)
        return ZSTD_decompress(out.data(), out.size(), packed.data(), packed.size()) == out.size();
    const auto decompressor = owned(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    const auto unpack = compression == Compression::gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress;
    return unpack(decompressor.get(), packed.data(), packed.size(), out.data(), out.size(), nullptr) ==
           LIBDEFLATE_SUCCESS;
}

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

Bytes DeflateStream::add(std::span<const std::uint8_t> data, int level, bool is_last, Workers& workers) {
    constexpr ByteView zlib_header = "\x78\x01";
    constexpr std::size_t job_bytes = 1 << 16;  // the longest block of level 1
    std::vector<Bytes> jobs(divide_up(data.size(), job_bytes));
    workers.for_each(count_of(jobs), [&](int index) {
        const auto rest = data.subspan(index * job_bytes);
        jobs[index] = deflate_blocks(rest.first(std::min(job_bytes, rest.size())), level);
    });
    Bytes packed(std::exchange(started_, true) ? ByteView() : zlib_header);
    for (const Bytes& blocks : jobs) packed += blocks;
    if (!data.empty()) checksum_ = libdeflate_adler32(checksum_, data.data(), data.size());
    if (is_last) append_integer(packed.append(empty_final_block), checksum_, 4, Endian::big);
    return packed;
}

std::uint32_t crc32(ByteView bytes) {
    return libdeflate_crc32(0, bytes.data(), bytes.size());
}

}  // namespace celmill
