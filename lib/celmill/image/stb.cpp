#include "celmill/image/stb.h"

#include <climits>
#include <cstring>
#include <new>

#include <stb_image.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"

namespace celmill {
namespace {

using namespace std::string_view_literals;

/// Feeds the decoder, and notices when it wants more than there is: stb_image would go on with zeros.
struct Feed {
    ByteView rest;
    const char* read_ahead = nullptr;
    bool starved = false;

    static int read(void* self, char* out, int wanted) {
        Feed& feed = *static_cast<Feed*>(self);
        // The first read fills the decoder's own buffer. Only a read into that may fairly come up short.
        if (feed.read_ahead == nullptr) feed.read_ahead = out;
        const auto given = static_cast<int>(feed.rest.copy(out, wanted));
        feed.rest.remove_prefix(given);
        if (given == 0 || (given < wanted && out != feed.read_ahead)) feed.starved = true;
        return given;
    }

    static void skip(void* self, int count) {
        ByteView& rest = static_cast<Feed*>(self)->rest;
        rest.remove_prefix(std::min<std::size_t>(std::max(count, 0), rest.size()));
    }

    static int at_end(void* self) { return static_cast<Feed*>(self)->rest.empty() ? 1 : 0; }
};

[[noreturn]] void fail_with_reason() {
    const ByteView reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "no reason given";
    if (reason == "outofmem") throw std::bad_alloc();
    fail_damaged("the file is corrupt, or of a kind that cannot be read (" + std::string(reason) + ")");
}

/// Phones store a picture as the sensor lay, and say in Exif how to turn it.
bool is_turned_by_exif(ByteView jpeg) {
    const std::size_t mark = jpeg.substr(0, 64).find("Exif\0\0"sv);
    if (mark == ByteView::npos) return false;
    const ByteView tags = jpeg.substr(mark + 6, 512);
    const bool little = tags.starts_with("II");
    const std::size_t orientation = tags.find(little ? "\x12\x01\x03\0\x01\0\0\0"sv : "\x01\x12\0\x03\0\0\0\x01"sv);
    if (orientation == ByteView::npos || orientation + 10 > tags.size()) return false;
    return ByteReader(tags.substr(orientation + 8), little ? Endian::little : Endian::big).u16() > 1;
}

Clip open_with_stb(Bytes file, std::int64_t max_pixels) {
    const auto length = static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX));
    Size size;
    int channels = 0;
    if (stbi_info_from_memory(unsigned_data(file), length, &size.w, &size.h, &channels) == 0) fail_with_reason();
    // A top-down BMP states a negative height.
    const std::int64_t height = std::abs(std::int64_t{size.h});
    limits::check_pictures("the picture", size.w, height, 1, max_pixels);
    constexpr std::int64_t most_pixels_per_byte = 8'256;  // one bit a pixel, deflated at best
    if (size.w * height > std::ssize(file) * most_pixels_per_byte) {
        fail_damaged("the file is truncated: it has too little pixel data for the size that it states");
    }
    return {.size = {size.w, static_cast<int>(height)},
            .decode = [bytes = std::make_shared<const Bytes>(std::move(file))](int) { return stb::decode(*bytes); }};
}

}  // namespace

bool is_jpeg(ByteView start) {
    return start.starts_with("\xFF\xD8\xFF");
}

Clip open_jpeg(Bytes file, std::int64_t max_pixels) {
    if (is_turned_by_exif(file)) {
        fail(Rule::bad_image, "the JPEG asks viewers to turn or mirror it, so its pixels are not what the artist saw",
             "save it again upright, or as a PNG");
    }
    return open_with_stb(std::move(file), max_pixels);
}

bool is_bmp(ByteView start) {
    return start.starts_with("BM") && start.size() >= 18 && start.substr(15, 3) == "\0\0\0"sv;
}

Clip open_bmp(Bytes file, std::int64_t max_pixels) {
    return open_with_stb(std::move(file), max_pixels);
}

bool is_tga(ByteView start) {
    return start.size() >= 18 && (start[1] == 0 || start[1] == 1) &&
           "\1\2\3\x09\x0A\x0B"sv.find(start[2]) != ByteView::npos;
}

Clip open_tga(Bytes file, std::int64_t max_pixels) {
    return open_with_stb(std::move(file), max_pixels);
}

Image stb::decode(ByteView file) {
    Size size;
    int channels = 0;
    Feed feed{.rest = file};
    constexpr stbi_io_callbacks callbacks{Feed::read, Feed::skip, Feed::at_end};
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&callbacks, &feed, &size.w, &size.h, &channels, 4), stbi_image_free);
    if (feed.starved) fail_damaged("the file is truncated: it ends in the middle of its data");
    if (!pixels) fail_with_reason();
    Image image = Image::unfilled(size);
    std::memcpy(image.pixels().data(), pixels.get(), image.pixels().size_bytes());
    clear_hidden_colour(image.pixels());
    return image;
}

}  // namespace celmill
