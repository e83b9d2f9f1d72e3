#include <algorithm>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include <webp/decode.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"
#include "celmill/image/clip.h"
#include "celmill/image/readers.h"

namespace celmill {
namespace {

void check_webp(VP8StatusCode status) {
    if (status == VP8_STATUS_OK) return;
    if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
    fail_damaged(status == VP8_STATUS_NOT_ENOUGH_DATA ? "the file is truncated: it ends in the middle of its data"
                                                      : "the file is corrupt: it is not a valid WebP");
}

/// `data` is a whole file, or the chunks of one frame.
WebPBitstreamFeatures webp_features(ByteView data) {
    WebPBitstreamFeatures features{};
    check_webp(WebPGetFeatures(unsigned_data(data), data.size(), &features));
    return features;
}

Image decode_webp(ByteView data, Size size) {
    const WebPBitstreamFeatures features = webp_features(data);
    if (size != Size{features.width, features.height})
        fail_damaged("the file is corrupt: a frame is not of the size that it states");
    Image image = Image::unfilled(size);
    WebPDecoderConfig config;
    if (WebPInitDecoderConfig(&config) == 0) fail(Rule::bad_image, "the installed libwebp is of another version");
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {reinterpret_cast<std::uint8_t*>(image.pixels().data()), size.w * int{sizeof(Rgba)},
                            image.pixels().size_bytes()};
    check_webp(WebPDecode(unsigned_data(data), data.size(), &config));
    clear_hidden_colour(image.pixels());
    return image;
}

/// The 16 bytes that start an ANMF chunk.
std::pair<Patch, Delay> read_webp_frame_header(ByteView header) {
    ByteReader fields(header, Endian::little);
    const auto u24 = [&] { return static_cast<int>(fields.integer(3)); };
    const Rect area{2 * u24(), 2 * u24(), 1 + u24(), 1 + u24()};
    const Delay delay = as_browsers_play({u24(), 1000});
    const int flags = fields.u8();
    return {{area, (flags & 2) != 0 ? Patch::Blend::replace : Patch::Blend::over,
             (flags & 1) != 0 ? Patch::Disposal::clear : Patch::Disposal::keep},
            delay};
}

/// Walks the chunks itself: libwebpdemux needs the whole file in memory, and searches for each frame from the first.
Clip open_animated_webp(const std::shared_ptr<const FileBytes>& file, Size size, std::int64_t max_pixels) {
    constexpr int frame_header_bytes = 16;
    FileReader in(*file);
    const auto read_chunk_header = [&] {
        ByteReader fields(in.take(8), Endian::little);
        return std::pair<Bytes, std::int64_t>{Bytes(fields.take(4)), fields.u32()};
    };
    const std::int64_t end = 8 + read_chunk_header().second;
    in.skip(4);
    Clip clip{.size = size, .count = 0};
    std::vector<Patch> patches;
    std::vector<std::pair<FileRange, Size>> frames;
    while (in.position() < end) {
        const auto [name, length] = read_chunk_header();
        const FileRange chunk = in.skip(length);
        if (name == "ANIM" && length >= 6) {
            clip.plays = ByteReader(in.take(FileRange{chunk.offset + 4, 2}), Endian::little).u16();
        } else if (name == "ANMF" && ++clip.count <= limits::frames) {  // The rest are only counted, for the message.
            if (length <= frame_header_bytes) fail_damaged("the file is corrupt: a frame is empty");
            const auto [patch, delay] = read_webp_frame_header(in.take(FileRange{chunk.offset, frame_header_bytes}));
            if (!Rect::at({}, size).contains(patch.area))
                fail_damaged("the file is corrupt: a frame lies outside the picture");
            patches.push_back(patch);
            clip.delays.push_back(delay);
            frames.emplace_back(FileRange{chunk.offset + frame_header_bytes, length - frame_header_bytes},
                                patch.area.size());
        }
        in.go_to(chunk.offset + length + length % 2);
    }
    if (clip.count == 0) fail_damaged("the file is truncated: it has no frames");
    limits::check_pictures("the animation", size.w, size.h, clip.count, max_pixels);
    clip.decode = compose(size, std::move(patches), [file, frames = std::move(frames)](int index) {
        return decode_webp(FileReader(*file).take(frames[index].first), frames[index].second);
    });
    return clip;
}

}  // namespace

bool is_webp(ByteView start) {
    return start.size() >= 12 && start.starts_with("RIFF") && start.substr(8, 4) == "WEBP";
}

Clip open_webp(FileBytes file, std::int64_t max_pixels) {
    // Each kind of WebP states its size within this many bytes.
    constexpr std::int64_t webp_header_bytes = 30;
    const auto bytes = std::make_shared<const FileBytes>(std::move(file));
    const WebPBitstreamFeatures features =
        webp_features(FileReader(*bytes).take(std::min(webp_header_bytes, bytes->size())));
    const Size size{features.width, features.height};
    limits::check_pictures("the picture", size.w, size.h, 1, max_pixels);
    if (features.has_animation != 0) return open_animated_webp(bytes, size, max_pixels);
    return {.size = size,
            .decode = [bytes, size](int) { return decode_webp(FileReader(*bytes).take(bytes->size()), size); }};
}

}  // namespace celmill
