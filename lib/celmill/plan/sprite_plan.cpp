#include "celmill/plan/sprite_plan.h"

#include "celmill/base/archive.h"

namespace celmill {

std::uint64_t SpritePlan::digest() const {
    ArchiveWriter add;
    add(name, count, origin.cell_from, text ? text->digest() : 0, cut.index(), settings_digest);
    if (const auto* joined = std::get_if<JoinedParts>(&cut)) {
        for (const SpritePlan& part : joined->parts) add(part.digest());
    }
    for (const ArtFile& linked : linked_texts) add(linked.digest());
    for (const PlannedPicture& picture : pictures) add(picture.file->file().digest());
    for (const PlannedCompanion& companion : companions) {
        for (const PlannedPicture& picture : companion.pictures) add(picture.file ? picture.file->file().digest() : 0);
    }
    if (const auto* sheet = std::get_if<GridCut>(&cut)) add(sheet->grid);
    if (const auto* atlas = std::get_if<RegionCut>(&cut)) {
        for (const Region& region : atlas->regions) add(region.page, region.rect);
    }
    return celmill::digest(add.bytes);
}

}  // namespace celmill
