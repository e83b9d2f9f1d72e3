#include "celmill/image/decode.h"

#include <algorithm>
#include <array>

#include "celmill/base/diagnostic.h"
#include "celmill/image/gif.h"
#include "celmill/image/png.h"
#include "celmill/image/pnm.h"
#include "celmill/image/stb.h"

namespace celmill {
namespace {

struct Codec {
    bool (*matches)(ByteView start);
    Clip (*open)(Bytes file, std::int64_t max_pixels);
};

constexpr std::array codecs{Codec{is_png, open_png}, Codec{is_gif, open_gif}, Codec{is_jpeg, open_jpeg},
                            Codec{is_bmp, open_bmp}, Codec{is_pnm, open_pnm}};

}  // namespace

bool has_picture_signature(ByteView start) {
    return std::ranges::any_of(codecs, [&](const Codec& codec) { return codec.matches(start); });
}

Clip open_picture(Bytes file, std::int64_t max_pixels) {
    for (const Codec& codec : codecs) {
        if (codec.matches(file)) return codec.open(std::move(file), max_pixels);
    }
    if (is_tga(file)) return open_tga(std::move(file), max_pixels);
    if (file.empty()) fail_damaged("the file is empty");
    if (file.starts_with("version https://git-lfs")) {
        fail(Rule::bad_image, "the file is a Git LFS pointer, not the picture",
             "fetch the picture with 'git lfs pull'");
    }
    fail(Rule::bad_image, "the file is not a PNG, GIF, Aseprite, BMP, TGA, JPEG or PNM picture",
         "save it as one of those, or leave it out with --exclude");
}

}  // namespace celmill
