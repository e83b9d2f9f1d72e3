#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <new>
#include <vector>

#include <gif_lib.h>

#include "celmill/image/gif.h"
#include "celmill/image/reduce_colours.h"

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

/// What `put` writes, without the last byte of a file, which giflib adds on closing.
Bytes gif_blocks(const std::function<void(GifFileType*)>& put) {
    Bytes blocks;
    std::unique_ptr<GifFileType, Close> gif(EGifOpen(&blocks, write, nullptr));
    if (!gif) throw std::bad_alloc();
    EGifSetGifVersion(gif.get(), true);
    put(gif.get());
    const std::size_t length = blocks.size();
    gif.reset();
    blocks.resize(length);
    return blocks;
}

/// Each frame has a palette of its own, and is cleared before the next. Returns whether nothing was lost.
bool put_frame(GifFileType* gif, ImageView image, Delay delay, Workers& workers) {
    const auto hundredths = static_cast<int>(delay.num * 100 / delay.den);
    const GraphicsControlBlock control{DISPOSE_BACKGROUND, false, hundredths, clear_index};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, count_of(extension), extension.data()));

    bool has_partial_alpha = false;
    Image solid = Image::copy_of(image);
    for (Rgba& pixel : solid.pixels()) {
        has_partial_alpha |= pixel.a != 0 && pixel.a != 255;
        pixel = with_hard_alpha(pixel);
    }
    ChosenColours palette = choose_colours(Frames(std::vector{Frame{solid.view()}}), is_all_opaque(solid) ? 255 : 256,
                                           ColourDepth::rgba8888, workers);
    if (!palette.has_clear()) palette.colours.insert(palette.colours.begin(), Rgba{});
    std::array<GifColorType, 256> colours{};
    std::ranges::transform(palette.colours, colours.begin(), [](Rgba c) { return GifColorType{c.r, c.g, c.b}; });
    const int bits = GifBitSize(count_of(palette.colours));
    const ColorMapObject map{1 << bits, bits, false, colours.data()};
    check(EGifPutImageDesc(gif, 0, 0, image.w(), image.h(), false, &map));

    NearestColour nearest(palette.colours);
    std::vector<GifPixelType> indexes(image.w());
    for (int y = 0; y < image.h(); ++y) {
        std::ranges::transform(solid.row(y), indexes.begin(), [&](Rgba pixel) {
            return static_cast<GifPixelType>(pixel.a == 0 ? clear_index : nearest.index_of(pixel));
        });
        check(EGifPutLine(gif, indexes.data(), count_of(indexes)));
    }
    return palette.is_exact && !has_partial_alpha;
}

}  // namespace

EncodedGif encode_gif(const Frames& frames, std::span<const Delay> delays, int plays, Workers& workers) {
    constexpr int batch_frames = 32;
    constexpr char trailer = ';';
    EncodedGif encoded{.file = gif_blocks([&](GifFileType* gif) {
                           check(EGifPutScreenDesc(gif, frames.size().w, frames.size().h, 8, clear_index, nullptr));
                           if (plays == 0) put_repeat_for_ever(gif);
                       })};
    for (int first = 0; first < frames.count(); first += batch_frames) {
        std::vector<EncodedGif> batch(std::min(batch_frames, frames.count() - first));
        workers.for_each(count_of(batch), [&](int i) {
            batch[i].file = gif_blocks([&](GifFileType* gif) {
                batch[i].exact = put_frame(gif, frames.at(first + i).pixels, delays[first + i], workers);
            });
        });
        for (const EncodedGif& frame : batch) {
            encoded.file += frame.file;
            encoded.exact = encoded.exact && frame.exact;
        }
        // Growing a long file near its end would hold it twice.
        const std::size_t expected = encoded.file.size() / (first + batch.size()) * frames.count();
        if (expected > encoded.file.capacity()) encoded.file.reserve(expected + expected / 2);
    }
    encoded.file += trailer;
    return encoded;
}

}  // namespace celmill
