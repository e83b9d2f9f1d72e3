#include "celmill/image/stb.h"

#include <algorithm>
#include <climits>
#include <cstring>
#include <new>
#include <utility>

#include <stb_image.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"
#include "celmill/image/exif.h"
#include "celmill/image/transform.h"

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

Size stated_size(ByteView file) {
    const auto length = static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX));
    Size size;
    int channels = 0;
    if (stbi_info_from_memory(unsigned_data(file), length, &size.w, &size.h, &channels) == 0) fail_with_reason();
    return size;
}

Clip open_with_stb(Bytes file, std::int64_t max_pixels) {
    const Size size = stated_size(file);
    limits::check_pictures("the picture", size.w, size.h, 1, max_pixels);
    constexpr std::int64_t most_pixels_per_byte = 8'256;  // one bit a pixel, deflated at best
    if (size.area() > std::ssize(file) * most_pixels_per_byte) {
        fail_damaged("the file is truncated: it has too little pixel data for the size that it states");
    }
    return {.size = size,
            .decode = [bytes = std::make_shared<const Bytes>(std::move(file))](int) { return stb::decode(*bytes); }};
}

Clip oriented(Clip clip, Orientation how) {
    if (how.turn_left) std::swap(clip.size.w, clip.size.h);
    clip.decode = [as_stored = std::move(clip.decode), how](int index) {
        Image image = as_stored(index);
        if (how.flip_x || how.flip_y) image = flipped(image, how.flip_x, how.flip_y);
        if (how.turn_left) image = turned_left(image);
        return image;
    };
    return clip;
}

/// stb_image refuses a colour map that the pixels do not use, and misreads one that does not start at index 0.
void normalise_colour_map(Bytes& tga) {
    constexpr std::size_t header_bytes = 18;
    ByteReader fields(tga, Endian::little);
    const std::size_t map_start = header_bytes + fields.u8();
    if (fields.u8() == 0) return;
    const bool is_indexed = fields.u8() % 8 == 1;
    const std::size_t first = fields.u16();
    const std::size_t count = fields.u16();
    const std::size_t entry_bytes = (fields.u8() + 7) / 8;
    ByteReader(tga, Endian::little).skip(map_start + count * entry_bytes);
    if (is_indexed) {
        Bytes range;
        append_integer(range, std::min<std::size_t>(first + count, UINT16_MAX) << 16, 4, Endian::little);
        tga.insert(map_start, first * entry_bytes, '\0').replace(3, range.size(), range);
    } else {
        tga.erase(map_start, count * entry_bytes)[1] = 0;
    }
}

}  // namespace

bool is_jpeg(ByteView start) {
    return start.starts_with("\xFF\xD8\xFF");
}

Clip open_jpeg(Bytes file, std::int64_t max_pixels) {
    const Orientation orientation = exif_orientation(file);
    return oriented(open_with_stb(std::move(file), max_pixels), orientation);
}

bool is_tga(ByteView start) {
    return start.size() >= 18 && (start[1] == 0 || start[1] == 1) &&
           "\1\2\3\x09\x0A\x0B"sv.find(start[2]) != ByteView::npos;
}

Size tga_size(ByteView start) {
    ByteReader fields(start, Endian::little);
    fields.skip(12);
    return {fields.u16(), fields.u16()};
}

Clip open_tga(Bytes file, std::int64_t max_pixels) {
    const bool is_right_to_left = (file.at(17) & 0x10) != 0;
    normalise_colour_map(file);
    return oriented(open_with_stb(std::move(file), max_pixels), {.flip_x = is_right_to_left});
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
