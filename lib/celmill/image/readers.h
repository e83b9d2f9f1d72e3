// The picture formats that are read and never written. Each `is_` function looks at the start of a file.

#pragma once

#include <optional>

#include "celmill/base/bytes.h"
#include "celmill/base/files.h"
#include "celmill/image/clip.h"

namespace celmill {

bool is_bmp(ByteView start);
Size bmp_size(ByteView start);

/// Opens Windows and OS/2 bitmaps: indexed, run-length or with bit masks. stb_image reads no runs, and misplaces the
/// palette or the masks under several of the headers.
Clip open_bmp(Bytes file, std::int64_t max_pixels);

bool is_pnm(ByteView start);
Size pnm_size(ByteView start);

/// Opens PBM, PGM and PPM, plain or raw (P1 to P6). stb_image reads only P5 and P6, and ignores their range.
Clip open_pnm(Bytes file, std::int64_t max_pixels);

bool is_jpeg(ByteView start);
Clip open_jpeg(Bytes file, std::int64_t max_pixels);

/// TGA has no signature, so this says only that the file may be one.
bool is_tga(ByteView start);
Size tga_size(ByteView start);
Clip open_tga(Bytes file, std::int64_t max_pixels);

namespace stb {

/// Decodes a JPEG, a TGA or a still PNG, with no check of limits or of a PNG's checksums.
Image decode(ByteView file);

}  // namespace stb

bool is_webp(ByteView start);

/// Still or animated, lossy or lossless. The frames are composed as a browser shows them, and have the delays that it
/// plays.
Clip open_webp(FileBytes file, std::int64_t max_pixels);

struct Xbm {
    Clip clip;  ///< a set bit is white, and a clear one black
    std::optional<Point> hot_spot;
    bool has_more_data = false;  ///< such as a second bitmap, which is not read
};

/// Any C source that states a width and a height passes, so this says only that the file may be one.
bool is_xbm(ByteView start);

/// Opens an X11 bitmap of bytes or an X10 one of shorts, also as it looks once it is pasted into firmware.
Xbm open_xbm(ByteView file, std::int64_t max_pixels);

}  // namespace celmill
