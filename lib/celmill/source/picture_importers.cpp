#include <algorithm>
#include <array>
#include <unordered_map>

#include "celmill/base/text.h"
#include "celmill/image/gif.h"
#include "celmill/image/png.h"
#include "celmill/image/pnm.h"
#include "celmill/image/stb.h"
#include "celmill/source/aseprite/aseprite.h"
#include "celmill/source/importers.h"

namespace celmill {
namespace {

struct PictureImporter {
    std::string_view extensions;
    FileType type = FileType::other_picture;
    bool (*recognises)(ByteView start) = nullptr;
    OpenedPicture (*open)(Bytes file, const OpenOptions&) = nullptr;
    bool has_signature = true;
};

template <Clip (*open)(Bytes, std::int64_t)>
OpenedPicture open_clip(Bytes file, const OpenOptions& options) {
    return {.clip = open(std::move(file), options.max_pixels)};
}

constexpr std::array picture_importers{
    PictureImporter{"png", FileType::png, is_png, open_clip<open_png>},
    PictureImporter{"apng", FileType::apng, is_png, open_clip<open_png>},
    PictureImporter{"ase aseprite", FileType::aseprite, is_aseprite, open_aseprite},
    PictureImporter{"gif", FileType::gif, is_gif, open_clip<open_gif>},
    PictureImporter{"jpg jpeg", FileType::jpeg, is_jpeg, open_clip<open_jpeg>},
    PictureImporter{"bmp", FileType::other_picture, is_bmp, open_clip<open_bmp>},
    PictureImporter{"pnm pbm pgm ppm", FileType::other_picture, is_pnm, open_clip<open_pnm>},
    PictureImporter{"tga", FileType::other_picture, is_tga, open_clip<open_tga>, false},
};

constexpr std::array<std::pair<FileType, std::string_view>, 3> unread_types{{
    {FileType::unread_picture, "webp avif heic jxl qoi tif tiff dds ktx pcx"},
    {FileType::editor_document, "psd xcf kra svg ai pxo pyxel piskel clip"},
    {FileType::backup, "bak orig old tmp swp part crdownload"},
}};

const PictureImporter& importer_for(ByteView start) {
    for (const PictureImporter& importer : picture_importers) {
        if (importer.recognises(start)) return importer;
    }
    if (start.empty()) fail_damaged("the file is empty");
    if (start.starts_with("version https://git-lfs")) {
        fail(Rule::bad_image, "the file is a Git LFS pointer, not the picture",
             "fetch the picture with 'git lfs pull'");
    }
    fail(Rule::bad_image, "the file is not a PNG, GIF, Aseprite, BMP, TGA, JPEG or PNM picture",
         "save it as one of those, or leave it out with --exclude");
}

}  // namespace

FileType type_by_extension(std::string_view extension) {
    static const auto types = [] {
        std::unordered_map<std::string_view, FileType> all;
        for (const PictureImporter& importer : picture_importers) {
            for (const std::string_view word : words(importer.extensions)) all[word] = importer.type;
        }
        for (const auto& [type, extensions] : unread_types) {
            for (const std::string_view word : words(extensions)) all[word] = type;
        }
        return all;
    }();
    const auto found = types.find(extension);
    return found == types.end() ? FileType::unknown : found->second;
}

bool has_picture_signature(ByteView start) {
    return std::ranges::any_of(picture_importers, [&](const PictureImporter& importer) {
        return importer.has_signature && importer.recognises(start);
    });
}

void check_is_picture(ByteView start) {
    importer_for(start);
}

OpenedPicture open_picture(Bytes file, const OpenOptions& options) {
    const PictureImporter& importer = importer_for(file);
    return importer.open(std::move(file), options);
}

}  // namespace celmill
