#include "celmill/image/gif.h"

#include <algorithm>
#include <array>
#include <exception>
#include <functional>
#include <memory>
#include <new>
#include <vector>

#include <gif_lib.h>

#include "celmill/base/limits.h"
#include "celmill/image/clip.h"
#include "celmill/image/reduce_colours.h"

namespace celmill {
namespace {

constexpr GraphicsControlBlock no_control{DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};

/// Walks the file's records with giflib's streaming calls. Its one-call reader takes memory for any size it is told.
class GifReader {
public:
    explicit GifReader(const FileBytes& file) : in_(file) {
        int error = 0;
        gif_.reset(DGifOpen(this, read, &error));
        if (!gif_) fail_with(error);
    }
    GifReader(const GifReader&) = delete;
    GifReader& operator=(const GifReader&) = delete;
    ~GifReader() = default;

    Size screen() const { return {gif_->SWidth, gif_->SHeight}; }
    Rect area() const { return {gif_->Image.Left, gif_->Image.Top, gif_->Image.Width, gif_->Image.Height}; }
    const GraphicsControlBlock& control() const { return control_; }
    int plays() const { return plays_; }

    /// Between frames, any reader of the same file can go on from there.
    std::int64_t position() const { return in_.position(); }
    void go_to(std::int64_t position) { in_.go_to(position); }

    /// Moves to the next frame, whose pixels must then be read or skipped.
    bool next_frame() {
        control_ = no_control;
        while (find_record()) {
            GifRecordType record = UNDEFINED_RECORD_TYPE;
            check(DGifGetRecordType(gif_.get(), &record));
            if (record == TERMINATE_RECORD_TYPE) break;
            if (record == IMAGE_DESC_RECORD_TYPE) {
                check(DGifGetImageHeader(gif_.get()));
                return true;
            }
            read_extension();
        }
        return false;
    }

    /// Returns whether they are surely all opaque.
    bool skip_pixels() {
        int code_size = 0;
        GifByteType* block = nullptr;
        check(DGifGetCode(gif_.get(), &code_size, &block));
        while (block != nullptr) check(DGifGetCodeNext(gif_.get(), &block));
        // An index past the end of the palette is clear.
        return control_.TransparentColor == NO_TRANSPARENT_COLOR && palette().BitsPerPixel >= code_size;
    }

    std::vector<Rgba> palette_colours() const {
        const ColorMapObject& map = palette();
        std::vector<Rgba> colours(map.ColorCount);
        for (int i = 0; i < map.ColorCount; ++i) {
            if (i != control_.TransparentColor)
                colours[i] = rgba(map.Colors[i].Red, map.Colors[i].Green, map.Colors[i].Blue);
        }
        return colours;
    }

    Image read_pixels() {
        std::vector<Rgba> colours = palette_colours();
        colours.resize(256);
        Image image = Image::unfilled(area().size());
        std::vector<GifPixelType> indexes(image.w());
        const auto read_rows = [&](int first, int step) {
            for (int y = first; y < image.h(); y += step) {
                check(DGifGetLine(gif_.get(), indexes.data(), image.w()));
                std::ranges::transform(indexes, image.row(y).begin(),
                                       [&](GifPixelType index) { return colours[index]; });
            }
        };
        if (!gif_->Image.Interlace) {
            read_rows(0, 1);
        } else {
            for (const auto& [first, step] : {std::pair{0, 8}, {4, 8}, {2, 4}, {1, 2}}) read_rows(first, step);
        }
        return image;
    }

private:
    struct Close {
        void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
    };

    static int read(GifFileType* gif, GifByteType* out, int wanted) {
        GifReader& reader = *static_cast<GifReader*>(gif->UserData);
        try {
            const ByteView given = reader.in_.take(std::min<std::int64_t>(wanted, reader.in_.left()));
            return static_cast<int>(given.copy(reinterpret_cast<char*>(out), wanted));
        } catch (...) {
            // An exception must not pass through giflib, which is C.
            reader.read_failure_ = std::current_exception();
            return 0;
        }
    }

    /// Some writers leave stray bytes between records, and some leave out the closing one.
    bool find_record() {
        while (in_.left() > 0) {
            if (in_.take(1).find_first_of("!,;") != 0) continue;
            in_.go_to(in_.position() - 1);
            return true;
        }
        return false;
    }

    const ColorMapObject& palette() const {
        const ColorMapObject* map = gif_->Image.ColorMap != nullptr ? gif_->Image.ColorMap : gif_->SColorMap;
        if (map == nullptr) fail_damaged("the file is corrupt: a frame has no palette");
        return *map;
    }

    [[noreturn]] void fail_with(int error) const {
        if (read_failure_) std::rethrow_exception(read_failure_);
        if (error == D_GIF_ERR_NOT_ENOUGH_MEM && in_.left() > 0)
            fail_damaged("the file is corrupt: a palette cannot be read");
        if (in_.left() == 0) fail_damaged("the file is truncated: it ends in the middle of its data");
        const char* cause = GifErrorString(error);
        fail_damaged(std::string("the file is corrupt: ") + (cause != nullptr ? cause : "it is not a valid GIF"));
    }

    void check(int result) const {
        if (result == GIF_ERROR || read_failure_) fail_with(gif_->Error);
    }

    void read_extension() {
        int code = 0;
        GifByteType* block = nullptr;
        check(DGifGetExtension(gif_.get(), &code, &block));
        bool states_repeats = false;
        while (block != nullptr) {
            const ByteView data(reinterpret_cast<const char*>(block) + 1, block[0]);
            if (code == GRAPHICS_EXT_FUNC_CODE && data.size() >= 4) DGifExtensionToGCB(4, block + 1, &control_);
            if (states_repeats && data.size() >= 3 && data[0] == 1) {
                const int repeats = block[2] | block[3] << 8;
                plays_ = repeats == 0 ? 0 : repeats + 1;
            }
            states_repeats = code == APPLICATION_EXT_FUNC_CODE && (data == "NETSCAPE2.0" || data == "ANIMEXTS1.0");
            check(DGifGetExtensionNext(gif_.get(), &block));
        }
    }

    FileReader in_;
    std::exception_ptr read_failure_;
    std::unique_ptr<GifFileType, Close> gif_;
    GraphicsControlBlock control_ = no_control;
    int plays_ = 1;
};

Patch::Disposal disposal_of(int mode) {
    constexpr int old_restore_code = 4;
    if (mode == DISPOSE_PREVIOUS || mode == old_restore_code) return Patch::Disposal::restore;
    return mode == DISPOSE_BACKGROUND ? Patch::Disposal::clear : Patch::Disposal::keep;
}

constexpr int clear_index = 0;

struct CloseGifWriter {
    void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
};

int append_gif_bytes(GifFileType* gif, const GifByteType* bytes, int count) {
    try {
        static_cast<Bytes*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    } catch (const std::bad_alloc&) {
        return 0;  // An exception must not pass through giflib's C frames.
    }
    return count;
}

/// Writing to memory fails only when that runs out.
void check_written(int result) {
    if (result == GIF_ERROR) throw std::bad_alloc();
}

void put_repeat_for_ever(GifFileType* gif) {
    check_written(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
    check_written(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
    check_written(EGifPutExtensionBlock(gif, 3, "\1\0\0"));
    check_written(EGifPutExtensionTrailer(gif));
}

/// What `put` writes, without the last byte of a file, which giflib adds on closing.
Bytes gif_blocks(const std::function<void(GifFileType*)>& put) {
    Bytes blocks;
    std::unique_ptr<GifFileType, CloseGifWriter> gif(EGifOpen(&blocks, append_gif_bytes, nullptr));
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
    check_written(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, count_of(extension), extension.data()));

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
    check_written(EGifPutImageDesc(gif, 0, 0, image.w(), image.h(), false, &map));

    NearestColour nearest(palette.colours);
    std::vector<GifPixelType> indexes(image.w());
    for (int y = 0; y < image.h(); ++y) {
        std::ranges::transform(solid.row(y), indexes.begin(), [&](Rgba pixel) {
            return static_cast<GifPixelType>(pixel.a == 0 ? clear_index : nearest.index_of(pixel));
        });
        check_written(EGifPutLine(gif, indexes.data(), count_of(indexes)));
    }
    return palette.is_exact && !has_partial_alpha;
}

}  // namespace

bool is_gif(ByteView start) {
    return start.starts_with("GIF87a") || start.starts_with("GIF89a");
}

Clip open_gif(FileBytes file, std::int64_t max_pixels) {
    const auto bytes = std::make_shared<const FileBytes>(std::move(file));
    GifReader reader(*bytes);
    Clip clip{.size = reader.screen(), .count = 0};
    std::vector<Patch> patches;
    std::vector<std::int64_t> starts;
    std::int64_t stored_pixels = 0;
    for (std::int64_t start = reader.position(); reader.next_frame(); start = reader.position()) {
        const Rect area = reader.area();
        // Browsers make room for a first frame that is larger than the stated screen.
        if (++clip.count == 1) clip.size = enclosing(clip.size, Size{area.right(), area.bottom()});
        limits::check_pictures("a frame", area.w, area.h, 1, INT64_MAX);
        if (clip.count == 1) clip.palette = reader.palette_colours();
        stored_pixels += area.size().area();
        const Patch::Blend blend = reader.skip_pixels() ? Patch::Blend::replace : Patch::Blend::over;
        // The rest are only counted, for the message.
        if (clip.count > limits::frames) continue;
        patches.push_back({area, blend, disposal_of(reader.control().DisposalMode)});
        starts.push_back(start);
        clip.delays.push_back(as_browsers_play({reader.control().DelayTime, 100}));
    }
    if (clip.count == 0) fail_damaged("the file is truncated: it has no frames");
    limits::check_pictures("the animation", clip.size.w, clip.size.h, clip.count, max_pixels);
    limits::check_pixels("the animation", stored_pixels, max_pixels);
    clip.plays = reader.plays();
    clip.decode = compose(clip.size, std::move(patches), [bytes, starts = std::move(starts)](int index) {
        GifReader frame(*bytes);
        frame.go_to(starts[index]);
        frame.next_frame();
        return frame.read_pixels();
    });
    return clip;
}

EncodedGif encode_gif(const Frames& frames, std::span<const Delay> delays, int plays, Workers& workers) {
    constexpr int batch_frames = 32;
    constexpr char trailer = ';';
    EncodedGif encoded{.file = gif_blocks([&](GifFileType* gif) {
                           check_written(
                               EGifPutScreenDesc(gif, frames.size().w, frames.size().h, 8, clear_index, nullptr));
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
