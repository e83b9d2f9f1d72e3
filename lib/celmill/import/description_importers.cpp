#include <algorithm>
#include <array>

#include "celmill/base/text.h"
#include "celmill/import/description/formats.h"
#include "celmill/import/importers.h"

namespace celmill {
namespace {

struct DescriptionImporter {
    std::string_view extensions;
    bool (*may_be)(const description::TextFile& start) = nullptr;
    std::optional<Description> (*read)(const description::TextFile&, Diagnostics&) = nullptr;
    bool is_optional = false;
};

constexpr std::array description_importers{
    DescriptionImporter{"json", description::may_be_own_atlas, description::read_own_atlas},
    DescriptionImporter{"json", description::may_be_packer_json, description::read_packer_json},
    DescriptionImporter{"json", description::may_be_pixel_strings, description::read_pixel_strings},
    DescriptionImporter{"xml", description::may_be_texture_atlas, description::read_texture_atlas},
    DescriptionImporter{"plist", description::may_be_cocos_plist, description::read_cocos_plist, true},
    DescriptionImporter{"atlas", description::may_be_libgdx_atlas, description::read_libgdx_atlas, true},
    DescriptionImporter{"tsx", description::may_be_tileset, description::read_tileset},
    DescriptionImporter{"tsj", description::may_be_json_tileset, description::read_tileset, true},
    DescriptionImporter{"fnt", description::may_be_bmfont, description::read_bmfont, true},
    DescriptionImporter{"", description::may_be_bdf, description::read_bdf},
    DescriptionImporter{"", description::may_be_rect_list, description::read_rect_list},
};

}  // namespace

const std::vector<std::string>& companion_extensions() {
    static const std::vector<std::string> extensions = [] {
        std::vector<std::string> all{"txt", "data", "TXT", "DATA"};
        for (const DescriptionImporter& importer : description_importers) {
            for (const std::string_view word : words(importer.extensions)) {
                if (std::ranges::count(all, word) == 0) all.emplace_back(word);
            }
        }
        return all;
    }();
    return extensions;
}

bool names_a_description(std::string_view extension) {
    return std::ranges::any_of(description_importers, [&](const DescriptionImporter& importer) {
        return std::ranges::count(words(importer.extensions), extension) > 0;
    });
}

bool may_be_description(ByteView start) {
    const description::TextFile text(start);
    return std::ranges::any_of(description_importers,
                               [&](const DescriptionImporter& importer) { return importer.may_be(text); });
}

std::optional<Description> parse_description(ByteView file, Diagnostics& diagnostics) {
    const description::TextFile text(file);
    for (const DescriptionImporter& importer : description_importers) {
        if (!importer.may_be(text)) continue;
        std::optional<Description> found = importer.read(text, diagnostics);
        if (!found) continue;
        found->is_optional = found->is_optional || importer.is_optional;
        return found;
    }
    return std::nullopt;
}

}  // namespace celmill
