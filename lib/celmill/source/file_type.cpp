#include "celmill/source/file_type.h"

#include <array>

#include "celmill/base/path.h"

namespace celmill {

FileType type_by_extension(std::string_view leaf) {
    struct Row {
        FileType type;
        std::string_view extensions;
    };
    constexpr std::array rows{
        Row{FileType::png, " png "},
        Row{FileType::aseprite, " ase aseprite "},
        Row{FileType::apng, " apng "},
        Row{FileType::gif, " gif "},
        Row{FileType::other_picture, " bmp tga pnm pbm pgm ppm "},
        Row{FileType::jpeg, " jpg jpeg "},
        Row{FileType::unread_picture, " webp avif heic jxl qoi tif tiff dds ktx pcx "},
        Row{FileType::editor_document, " psd xcf kra svg ai pxo pyxel piskel clip "},
        Row{FileType::backup, " bak orig old tmp swp part crdownload "},
    };
    if (leaf.ends_with('~')) return FileType::backup;
    const std::string word = ' ' + extension_of(leaf) + ' ';
    for (const Row& row : rows) {
        if (row.extensions.find(word) != std::string_view::npos) return row.type;
    }
    return FileType::unknown;
}

}  // namespace celmill
