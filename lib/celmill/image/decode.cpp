#include "celmill/image/decode.h"

#include <algorithm>
#include <array>

#include "celmill/base/diagnostic.h"
#include "celmill/base/text.h"
#include "celmill/image/gif.h"
#include "celmill/image/png.h"
#include "celmill/image/pnm.h"
#include "celmill/image/stb.h"

namespace celmill {
namespace {

using namespace std::string_view_literals;

template <Image (*decode)(ByteView, std::int64_t)>
Clip decode_still(ByteView file, std::int64_t max_pixels) {
    Clip clip;
    clip.frames.push_back(decode(file, max_pixels));
    return clip;
}

bool is_bmp(ByteView start) {
    return start.starts_with("BM") && start.size() >= 18 && start.substr(15, 3) == "\0\0\0"sv;
}

bool is_pnm(ByteView start) {
    if (start.size() < 4 || start[0] != 'P' || start[1] < '1' || start[1] > '6') return false;
    const ByteView after = trim(start.substr(2), " \t\r\n");
    return start[2] <= ' ' && !after.empty() && (is_digit(after[0]) || after[0] == '#');
}

bool may_be_tga(ByteView start) {
    return start.size() >= 18 && (start[1] == 0 || start[1] == 1) &&
           "\1\2\3\x09\x0A\x0B"sv.find(start[2]) != ByteView::npos;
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

Image decode_jpeg(ByteView file, std::int64_t max_pixels) {
    if (is_turned_by_exif(file)) {
        fail(Rule::bad_image, "the JPEG asks viewers to turn or mirror it, so its pixels are not what the artist saw",
             "save it again upright, or as a PNG");
    }
    return stb::decode(file, max_pixels);
}

struct Codec {
    bool (*matches)(ByteView start);
    Clip (*decode)(ByteView file, std::int64_t max_pixels);
};

constexpr std::array codecs{
    Codec{[](ByteView start) { return start.starts_with("\x89PNG"); }, decode_png},
    Codec{[](ByteView start) { return start.starts_with("GIF87a") || start.starts_with("GIF89a"); }, decode_gif},
    Codec{[](ByteView start) { return start.starts_with("\xFF\xD8\xFF"); }, decode_still<decode_jpeg>},
    Codec{is_bmp, decode_still<stb::decode>},
    Codec{is_pnm, decode_still<decode_pnm>},
};

}  // namespace

bool has_picture_signature(ByteView start) {
    return std::ranges::any_of(codecs, [&](const Codec& codec) { return codec.matches(start); });
}

Clip decode_picture(ByteView file, std::int64_t max_pixels) {
    for (const Codec& codec : codecs) {
        if (codec.matches(file)) return codec.decode(file, max_pixels);
    }
    if (may_be_tga(file)) return decode_still<stb::decode>(file, max_pixels);
    if (file.empty()) fail_damaged("the file is empty");
    if (file.starts_with("version https://git-lfs")) {
        fail(Rule::bad_image, "the file is a Git LFS pointer, not the picture",
             "fetch the picture with 'git lfs pull'");
    }
    fail(Rule::bad_image, "the file is not a PNG, GIF, Aseprite, BMP, TGA, JPEG or PNM picture",
         "save it as one of those, or leave it out with --exclude");
}

}  // namespace celmill
