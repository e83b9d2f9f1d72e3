#include "celmill/image/decompress.h"

#include <memory>
#include <new>

#include <libdeflate.h>
#include <zstd.h>

namespace celmill {

bool decompress_exactly(Compression compression, ByteView packed, std::span<std::uint8_t> out) {
    if (compression == Compression::zstd)
        return ZSTD_decompress(out.data(), out.size(), packed.data(), packed.size()) == out.size();
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    const auto unpack = compression == Compression::gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress;
    return unpack(decompressor.get(), packed.data(), packed.size(), out.data(), out.size(), nullptr) ==
           LIBDEFLATE_SUCCESS;
}

}  // namespace celmill
