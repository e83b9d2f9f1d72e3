#include "celmill/import/importers.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/image/gif.h"
#include "celmill/image/png.h"
#include "celmill/image/readers.h"
#include "celmill/import/aseprite/aseprite.h"
#include "celmill/import/text_formats.h"

namespace celmill {
namespace {

struct PictureImporter {
    std::string_view extensions;
    FileType type = FileType::other_picture;
    bool (*recognises)(ByteView start) = nullptr;
    OpenedPicture (*open)(FileBytes file, const OpenOptions&) = nullptr;
    bool has_signature = true;
    Size (*stated_size)(ByteView start) = nullptr;  ///< for a format whose files may be as large as their pixels
    int most_bytes_per_pixel = 0;
    std::int64_t most_bytes = INT64_MAX;
};

template <Clip (*open)(FileBytes, std::int64_t)>
OpenedPicture open_clip(FileBytes file, const OpenOptions& options) {
    return {.clip = open(std::move(file), options.max_pixels)};
}

template <Clip (*open)(Bytes, std::int64_t)>
OpenedPicture open_still(FileBytes file, const OpenOptions& options) {
    return {.clip = open(std::move(file).whole(), options.max_pixels)};
}

OpenedPicture open_xbm_picture(FileBytes file, const OpenOptions& options) {
    Xbm xbm = open_xbm(std::move(file).whole(), options.max_pixels);
    OpenedPicture picture{.clip = std::move(xbm.clip), .metadata = {.pivot = xbm.hot_spot}};
    if (xbm.has_more_data) {
        picture.diagnostics.push_back(
            warning(Rule::partly_read,
                    fmt::format("the XBM holds more than one bitmap of {}, and only the first is read",
                                to_text(picture.clip.size)),
                    "correct its width and height, or give each bitmap a numbered file of its own"));
    }
    return picture;
}

// clang-format off
constexpr std::array picture_importers{
    PictureImporter{.extensions = "png", .type = FileType::png, .recognises = is_png, .open = open_clip<open_png>,
                    .stated_size = png_size, .most_bytes_per_pixel = 9},
    PictureImporter{.extensions = "apng", .type = FileType::apng, .recognises = is_png, .open = open_clip<open_png>},
    PictureImporter{.extensions = "ase aseprite", .type = FileType::aseprite, .recognises = is_aseprite,
                    .open = open_aseprite},
    PictureImporter{.extensions = "gif", .type = FileType::gif, .recognises = is_gif, .open = open_clip<open_gif>},
    PictureImporter{.extensions = "jpg jpeg", .type = FileType::jpeg, .recognises = is_jpeg,
                    .open = open_still<open_jpeg>},
    PictureImporter{.extensions = "webp", .recognises = is_webp, .open = open_clip<open_webp>},
    PictureImporter{.extensions = "bmp", .recognises = is_bmp, .open = open_still<open_bmp>,
                    .stated_size = bmp_size, .most_bytes_per_pixel = 4},
    PictureImporter{.extensions = "pnm pbm pgm ppm", .recognises = is_pnm, .open = open_still<open_pnm>,
                    .stated_size = pnm_size, .most_bytes_per_pixel = 18},
    PictureImporter{.extensions = "xbm", .type = FileType::xbm, .recognises = is_xbm, .open = open_xbm_picture,
                    .has_signature = false, .most_bytes = limits::text_bytes},
    PictureImporter{.extensions = "tga", .recognises = is_tga, .open = open_still<open_tga>, .has_signature = false,
                    .stated_size = tga_size, .most_bytes_per_pixel = 5},
};
// clang-format on

constexpr std::array<std::pair<FileType, std::string_view>, 3> unread_types{{
    {FileType::unread_picture,
     "avif heic jxl qoi tif tiff dds ktx pcx "
     "heif ico cur ani icns xpm xwd wbmp exr hdr pam pfm jp2 j2k jpf jpx jxr mng flc fli iff ilbm lbm sgi ras pict pct "
     "dng ktx2 basis astc pvr pkm vtf"},
    {FileType::editor_document,
     "psd psb xcf kra ora pdn svg svgz ai eps cdr afphoto afdesign procreate sai sai2 mdp pxo pyxel piskel clip gal"},
    {FileType::backup, "bak orig old tmp swp part crdownload"},
}};

const PictureImporter& importer_for(ByteView start) {
    for (const PictureImporter& importer : picture_importers) {
        if (importer.recognises(start)) return importer;
    }
    if (start.empty()) fail_damaged("the file is empty");
    if (start.starts_with("version https://git-lfs")) {
        fail(Rule::bad_image, "the file is a Git LFS pointer, not the picture", std::string(git_lfs_hint));
    }
    fail(Rule::bad_image, "the file is not a PNG, GIF, WebP, Aseprite, BMP, TGA, JPEG, PNM or XBM picture",
         "save it as one of those, or leave it out with --exclude");
}

struct TextImporter {
    std::string_view extension;
    bool (*may_be)(const readers::TextFile& start) = nullptr;
    std::optional<AtlasFile> (*read)(const readers::TextFile&, Diagnostics&) = nullptr;
    bool is_optional = false;
    bool has_picture_files = true;
};

constexpr auto text_importers = std::to_array<TextImporter>({
    {"json", readers::may_be_own_atlas, readers::read_own_atlas},
    {"json", readers::may_be_animate_spritemap, readers::read_animate_spritemap},
    {"json", readers::may_be_packer_json, readers::read_packer_json},
    {.extension = "json", .may_be = readers::may_be_easel_json, .read = readers::read_easel_json, .is_optional = true},
    {"json", readers::may_be_pixel_strings, readers::read_pixel_strings},
    {"xml", readers::may_be_texture_atlas, readers::read_texture_atlas},
    {.extension = "plist",
     .may_be = readers::may_be_cocos_plist,
     .read = readers::read_cocos_plist,
     .is_optional = true},
    {.extension = "atlas",
     .may_be = readers::may_be_libgdx_atlas,
     .read = readers::read_libgdx_atlas,
     .is_optional = true},
    {"tsx", readers::may_be_tileset, readers::read_tileset},
    {.extension = "tsj", .may_be = readers::may_be_json_tileset, .read = readers::read_tileset, .is_optional = true},
    {.extension = "fnt", .may_be = readers::may_be_bmfont, .read = readers::read_bmfont, .is_optional = true},
    {.extension = "bdf", .may_be = readers::may_be_bdf, .read = readers::read_bdf, .has_picture_files = false},
    {"", readers::may_be_rect_list, readers::read_rect_list},
});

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

void check_worth_reading(ByteView start, std::int64_t file_bytes, std::int64_t max_pixels) {
    const PictureImporter& importer = importer_for(start);
    std::int64_t most_bytes = limits::picture_bytes(max_pixels);
    if (importer.stated_size != nullptr) {
        const Size size = importer.stated_size(start);
        limits::check_pictures("the picture", size.w, size.h, 1, max_pixels);
        constexpr std::int64_t room_for_metadata = 16 << 20;
        most_bytes = std::max(most_bytes, size.area() * importer.most_bytes_per_pixel + room_for_metadata);
    }
    const bool is_fixed = importer.most_bytes < most_bytes;
    most_bytes = std::min(most_bytes, importer.most_bytes);
    if (file_bytes <= most_bytes) return;
    fail(
        Rule::limit,
        fmt::format("the file has {} bytes, over the limit of {} MiB for such a picture", file_bytes, most_bytes >> 20),
        is_fixed ? "save it as a PNG" : "save it again from its editor, or raise --max-pixels");
}

OpenedPicture open_picture(FileBytes file, const OpenOptions& options) {
    const PictureImporter& importer = importer_for(FileReader(file).take(std::min(header_bytes, file.size())));
    return importer.open(std::move(file), options);
}

const std::vector<std::string>& companion_extensions() {
    static const std::vector<std::string> extensions = [] {
        std::vector<std::string> all{"txt", "data", "TXT", "DATA"};
        for (const TextImporter& importer : text_importers) {
            if (!importer.has_picture_files || importer.extension.empty()) continue;
            if (std::ranges::count(all, importer.extension) == 0) all.emplace_back(importer.extension);
        }
        return all;
    }();
    return extensions;
}

bool names_an_atlas_file(std::string_view extension) {
    return !extension.empty() && std::ranges::count(text_importers, extension, &TextImporter::extension) > 0;
}

bool may_be_atlas_file(ByteView start) {
    const readers::TextFile text(start);
    return std::ranges::any_of(text_importers, [&](const TextImporter& importer) { return importer.may_be(text); });
}

std::optional<AtlasFile> parse_atlas_file(ByteView file, Diagnostics& diagnostics) {
    const readers::TextFile text(file);
    for (const TextImporter& importer : text_importers) {
        if (!importer.may_be(text)) continue;
        std::optional<AtlasFile> found = importer.read(text, diagnostics);
        if (!found) continue;
        found->is_optional = importer.is_optional;
        return found;
    }
    return std::nullopt;
}

}  // namespace celmill
