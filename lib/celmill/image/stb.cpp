// JPEG and TGA, through stb_image. This adds the limits, orientation, and an error for a file that ends early.

#include <algorithm>
#include <climits>
#include <cstring>
#include <initializer_list>
#include <new>
#include <utility>

#include <stb_image.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"
#include "celmill/image/readers.h"
#include "celmill/image/transform.h"

namespace celmill {
namespace {

/// How a JPEG asks viewers to show it, as a phone's does: mirrored first, and then turned.
struct Orientation {
    bool flip_x = false;
    bool flip_y = false;
    bool turn_left = false;
};

/// The TIFF structure in the first Exif segment; empty if there is none before the pixels.
ByteView find_exif(ByteView jpeg) {
    constexpr int first_restart = 0xD0;
    constexpr int start_of_scan = 0xDA;
    constexpr int exif_segment = 0xE1;
    constexpr ByteView mark("Exif\0", 5);
    ByteReader reader(jpeg, Endian::big);
    while (true) {
        reader.skip(reader.rest().find('\xFF'));
        reader.skip(reader.rest().find_first_not_of('\xFF'));
        const int marker = reader.u8();
        if (marker == start_of_scan) return {};
        const bool has_no_length = marker <= 1 || (marker >= first_restart && marker < start_of_scan);
        if (has_no_length) continue;
        const ByteView segment = reader.take(reader.u16() - std::size_t{2});
        if (marker == exif_segment && segment.size() > mark.size() && segment.starts_with(mark))
            return segment.substr(mark.size() + 1);
    }
}

/// 1 is upright. Only the first directory counts: the second is the thumbnail's.
std::uint32_t orientation_in(ByteView tiff) {
    constexpr int orientation_tag = 0x0112;
    constexpr int long_type = 4;
    const Endian endian = tiff.starts_with("II") ? Endian::little : Endian::big;
    ByteReader header(tiff, endian);
    header.skip(4);
    ByteReader directory(tiff, endian);
    directory.skip(header.u32());
    for (int left = directory.u16(); left > 0; --left) {
        ByteReader entry(directory.take(12), endian);
        if (entry.u16() != orientation_tag) continue;
        const int type = entry.u16();
        entry.skip(4);
        return type == long_type ? entry.u32() : entry.u16();
    }
    return 1;
}

/// Damaged Exif data counts as upright.
Orientation exif_orientation(ByteView jpeg) {
    std::uint32_t orientation = 1;
    succeeds([&] {
        if (const ByteView tiff = find_exif(jpeg); !tiff.empty()) orientation = orientation_in(tiff);
    });
    const auto is_one_of = [&](std::initializer_list<std::uint32_t> values) {
        return std::ranges::count(values, orientation) > 0;
    };
    return {.flip_x = is_one_of({2, 3, 5, 6}), .flip_y = is_one_of({3, 4, 6, 7}), .turn_left = is_one_of({5, 6, 7, 8})};
}

using namespace std::string_view_literals;

/// Feeds the decoder, and notices when it wants more than there is: stb_image would go on with zeros.
struct StbInput {
    ByteView rest;
    const char* read_ahead = nullptr;
    bool is_truncated = false;

    static int read(void* self, char* out, int wanted) {
        StbInput& input = *static_cast<StbInput*>(self);
        // The first read fills the decoder's own buffer. Only a read into that may fairly come up short.
        if (input.read_ahead == nullptr) input.read_ahead = out;
        const auto given = static_cast<int>(input.rest.copy(out, wanted));
        input.rest.remove_prefix(given);
        if (given == 0 || (given < wanted && out != input.read_ahead)) input.is_truncated = true;
        return given;
    }

    static void skip(void* self, int count) {
        ByteView& rest = static_cast<StbInput*>(self)->rest;
        rest.remove_prefix(std::min<std::size_t>(std::max(count, 0), rest.size()));
    }

    static int at_end(void* self) { return static_cast<StbInput*>(self)->rest.empty() ? 1 : 0; }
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
    StbInput input{.rest = file};
    constexpr stbi_io_callbacks callbacks{StbInput::read, StbInput::skip, StbInput::at_end};
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&callbacks, &input, &size.w, &size.h, &channels, 4), stbi_image_free);
    if (input.is_truncated) fail_damaged("the file is truncated: it ends in the middle of its data");
    if (!pixels) fail_with_reason();
    Image image = Image::unfilled(size);
    std::memcpy(image.pixels().data(), pixels.get(), image.pixels().size_bytes());
    clear_hidden_colour(image.pixels());
    return image;
}

}  // namespace celmill
