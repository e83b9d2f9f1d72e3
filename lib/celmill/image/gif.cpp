#include "celmill/image/gif.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <exception>
#include <memory>
#include <tuple>
#include <vector>

#include <gif_lib.h>

#include "celmill/base/limits.h"
#include "celmill/image/clip.h"

namespace celmill {
namespace {

constexpr GraphicsControlBlock no_control{DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};

constexpr std::size_t lzw_slack = 16;

/// Fills `out` from LZW codes, or returns false. Both `packed` and `out` must have `lzw_slack` bytes after their ends.
bool unpack_lzw(ByteView packed, int code_size, std::span<std::uint8_t> out) {
    // A code stands for a part of what is already written.
    struct Part {
        std::size_t start;
        std::size_t length;
    };
    std::array<Part, gif::most_codes> parts;  // NOLINT(*-member-init): each is written before it is read
    const int reset = 1 << code_size;
    int next = reset + 2;
    int bits = code_size + 1;
    Part last{};
    for (std::size_t bit = 0, at = 0; at < out.size();) {
        if (bit + bits > 8 * packed.size()) return false;
        const auto* const bytes = reinterpret_cast<const std::uint8_t*>(packed.data()) + bit / 8;
        const int code = (bytes[0] | bytes[1] << 8 | bytes[2] << 16) >> bit % 8 & ((1 << bits) - 1);
        bit += bits;
        if (code == reset) {
            std::tie(next, bits, last) = std::tuple(reset + 2, code_size + 1, Part{});
            continue;
        }
        if (last.length > 0 && next < gif::most_codes) parts[next++] = {last.start, last.length + 1};
        if (next >= 1 << bits && next < gif::most_codes) ++bits;
        last = {at, 1};
        if (code < reset) {
            out[at++] = static_cast<std::uint8_t>(code);
            continue;
        }
        if (code == reset + 1 || code >= next) return false;
        last.length = std::min(parts[code].length, out.size() - at);
        const std::uint8_t* const from = &out[parts[code].start];
        if (last.length <= lzw_slack) {
            std::memmove(&out[at], from, lzw_slack);
        } else {
            std::memmove(&out[at], from, last.length);
        }
        // The newest code ends with the first byte that it writes.
        out[at + last.length - 1] = from[last.length - 1];
        at += last.length;
    }
    return true;
}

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
        int code_size = 0;
        GifByteType* block = nullptr;
        Bytes packed;
        for (check(DGifGetCode(gif_.get(), &code_size, &block)); block != nullptr;
             check(DGifGetCodeNext(gif_.get(), &block)))
            packed.append(reinterpret_cast<const char*>(block) + 1, block[0]);
        packed.append(lzw_slack, '\0');
        const std::size_t count = image.pixels().size();
        const auto indexes = std::make_unique_for_overwrite<std::uint8_t[]>(count + lzw_slack);
        if (!unpack_lzw({packed.data(), packed.size() - lzw_slack}, code_size, {indexes.get(), count}))
            fail_damaged("the file is corrupt: the pixels of a frame cannot be unpacked");
        auto read_rows = [&, row = indexes.get()](int first, int step) mutable {
            for (int y = first; y < image.h(); y += step, row += image.w()) {
                std::transform(row, row + image.w(), image.row(y).begin(),
                               [table = colours.data()](std::uint8_t index) { return table[index]; });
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

}  // namespace celmill
