#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/import/importers.h"
#include "celmill/plan/plan_group.h"

namespace celmill {

CompanionFiles::CompanionFiles(std::vector<std::string> names, std::vector<ArtFolder>& folders, Inputs& inputs,
                               Diagnostics& diagnostics)
    : names_(std::move(names)), inputs_(inputs) {
    for (const std::string& name : names_) {
        for (ArtFolder& folder : folders) {
            take_from(folder, name);
            for (const ArtFile& file : folder.files) {
                if (file.requested && names_a_picture(file.extension)) look_beside(file, name);
            }
        }
        if (std::ranges::any_of(found_, [&](const auto& each) { return std::get<2>(each.first) == name; })) continue;
        diagnostics.push_back(note(Rule::ignored_setting, fmt::format("--companions {} matches no picture", name),
                                   fmt::format("that of hero.png is hero_{}.png, beside it", name)));
    }
}

void CompanionFiles::take_from(ArtFolder& folder, const std::string& name) {
    std::set<std::string> stems;
    for (const ArtFile& file : folder.files) {
        if (names_a_picture(file.extension)) stems.insert(fold_case(file.stem()));
    }
    // The name may stand before a number or a size: run_normal_1.png, and "hero_normal (16x16).png".
    const std::string mark = "_" + name;
    std::erase_if(folder.files, [&](const ArtFile& file) {
        std::string stem = fold_case(file.stem());
        const std::size_t at = stem.rfind(mark);
        if (at == std::string::npos || !names_a_picture(file.extension) || is_letter(stem[at + mark.size()]))
            return false;
        if (!stems.contains(stem.erase(at, mark.size()))) return false;
        const auto known = found_.try_emplace({file.folder(), stem, name}, file).first;
        if (type_by_extension(file.extension) < type_by_extension(known->second.extension)) known->second = file;
        return true;
    });
}

void CompanionFiles::look_beside(const ArtFile& file, const std::string& name) {
    for (const std::string& extension : {file.extension, std::string("png")}) {
        const Path path = file.folder() / fmt::format("{}_{}.{}", stem_of(file.path), name, extension);
        if (const std::optional<ArtFile> beside = look_for_file(inputs_, path))
            found_.try_emplace({file.folder(), fold_case(file.stem()), name}, *beside);
    }
}

void CompanionFiles::attach_to(SpritePlan& plan) {
    if (found_.empty()) return;
    if (auto* joined = std::get_if<JoinedParts>(&plan.cut)) {
        for (SpritePlan& part : joined->parts) attach_to(part);
    }
    for (const std::string& name : names_) {
        PlannedCompanion companion{name};
        bool has_any = false;
        for (const PlannedPicture& picture : plan.pictures) {
            const ArtFile& own = picture.file->file();
            const auto file = found_.find({own.folder(), fold_case(own.stem()), name});
            std::shared_ptr<PictureFile>& shared = opened_[{picture.file, name}];
            if (file != found_.end() && !shared) {
                OpenOptions options = picture.file->options();
                options.premultiplied = false;
                shared = std::make_shared<PictureFile>(inputs_.files(), file->second, std::move(options));
            }
            has_any = has_any || shared;
            companion.pictures.push_back({shared, picture.header});
        }
        if (has_any) plan.companions.push_back(std::move(companion));
    }
}

}  // namespace celmill
