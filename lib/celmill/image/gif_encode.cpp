#include <array>
#include <memory>
#include <new>
#include <unordered_map>
#include <utility>

#include <gif_lib.h>

#include "celmill/image/gif.h"
#include "celmill/image/palette.h"

namespace celmill {
namespace {

constexpr int clear_index = 0;

struct Close {
    void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
};

int write(GifFileType* gif, const GifByteType* bytes, int count) {
    try {
        static_cast<Bytes*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    } catch (const std::bad_alloc&) {
        return 0;  // An exception must not pass through giflib's C frames.
    }
    return count;
}

/// Writing to memory fails only when that runs out.
void check(int result) {
    if (result == GIF_ERROR) throw std::bad_alloc();
}

void put_repeat_for_ever(GifFileType* gif) {
    check(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(gif, 3, "\1\0\0"));
    check(EGifPutExtensionTrailer(gif));
}

/// Each frame has a palette of its own, and is cleared before the next. Returns whether nothing was lost.
bool put_frame(GifFileType* gif, const Shown& frame) {
    const auto hundredths = static_cast<int>(frame.delay.num * 100 / frame.delay.den);
    const GraphicsControlBlock control{DISPOSE_BACKGROUND, false, hundredths, clear_index};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, count_of(extension), extension.data()));

    const Quantized palette = quantize(frame.image, 255);
    std::array<GifColorType, 256> colours{};
    std::ranges::transform(palette.colours, colours.begin() + 1, [](Rgba c) { return GifColorType{c.r, c.g, c.b}; });
    const int bits = GifBitSize(count_of(palette.colours) + 1);
    const ColorMapObject map{1 << bits, bits, false, colours.data()};
    // giflib 5.2.1 overwrites the last frame's palette without freeing it.
    GifFreeMapObject(std::exchange(gif->Image.ColorMap, nullptr));
    check(EGifPutImageDesc(gif, 0, 0, frame.image.w(), frame.image.h(), false, &map));

    bool exact = palette.exact;
    std::unordered_map<std::uint32_t, GifPixelType> known;
    std::vector<GifPixelType> indexes(frame.image.w());
    for (int y = 0; y < frame.image.h(); ++y) {
        std::ranges::transform(frame.image.row(y), indexes.begin(), [&](Rgba pixel) {
            exact = exact && (pixel.a == 0 || pixel.a == 255);
            const auto [entry, is_new] = known.try_emplace(pixel.bits(), clear_index);
            if (is_new && pixel.opaque())
                entry->second = static_cast<GifPixelType>(1 + nearest_colour(palette.colours, pixel));
            return entry->second;
        });
        check(EGifPutLine(gif, indexes.data(), count_of(indexes)));
    }
    return exact;
}

}  // namespace

EncodedGif encode_gif(std::span<const Shown> frames, int plays) {
    EncodedGif encoded;
    std::unique_ptr<GifFileType, Close> gif(EGifOpen(&encoded.file, write, nullptr));
    if (!gif) throw std::bad_alloc();
    EGifSetGifVersion(gif.get(), true);
    check(EGifPutScreenDesc(gif.get(), frames.front().image.w(), frames.front().image.h(), 8, clear_index, nullptr));
    if (plays == 0) put_repeat_for_ever(gif.get());
    for (const Shown& frame : frames) encoded.exact = put_frame(gif.get(), frame) && encoded.exact;
    gif.reset();  // Closing writes the last byte.
    return encoded;
}

}  // namespace celmill
