#include "celmill/plan/source.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "celmill/import/importers.h"
#include "celmill/plan/numbering.h"
#include "celmill/plan/regrouping.h"

namespace celmill {
namespace {

constexpr int most_sibling_sheets = 12;
constexpr int most_copies = 4;

FileType type_of(const Source& source) {
    return type_by_extension(source.pictures[0].file.extension);
}

using SourcesByName = std::unordered_map<std::string, std::vector<Source*>>;

SourcesByName by_name(std::span<Source> sources) {
    SourcesByName named;
    for (Source& source : sources) named[fold_case(source.name)].push_back(&source);
    return named;
}

/// Settles what it can between a folder's sources of one name. What it cannot is reported once they are planned.
void settle_shared_names(std::vector<Source>& sources, std::string_view folder_name) {
    for (const auto& [name, rivals] : by_name(sources)) {
        if (rivals.size() < 2) continue;
        const auto animated = std::ranges::find_if(rivals, [](const Source* source) {
            return source->pictures.size() == 1 && type_of(*source) <= FileType::gif;
        });
        bool has_run = false;
        for (Source* rival : rivals) {
            const Stem& stem = rival->pictures.front().stem;
            const bool is_run = rival->pictures.size() > 1;
            if (is_run && animated != rivals.end() && type_of(*rival) > FileType::gif) {
                Picture& original = (*animated)->pictures[0];
                for (const Picture& frame : original.exports.emplace_back(std::exchange(rival->pictures, {})))
                    original.passed_over.push_back(frame.file.path);
            } else if (stem.plain != stem.whole) {
                for (Picture& picture : rival->pictures) picture.keeps_size = true;
                rival->name = is_run ? rival->name + "_" + to_text(stem.grid.cell.value_or(Size{}))
                                     : picture_name(rival->pictures[0], folder_name);
            } else if (is_run && std::exchange(has_run, true)) {
                rival->name = name_beside_namesake(rival->name);
            }
        }
    }
    std::erase_if(sources, [](const Source& source) { return source.pictures.empty(); });
}

void find_namesakes(std::span<Source> sources) {
    for (const auto& [name, rivals] : by_name(sources)) {
        const auto is_run = [](const Source* source) { return !source->description && source->pictures.size() > 1; };
        const auto single = std::ranges::find_if(rivals, [&](const Source* source) {
            return !is_run(source) && source->folder != source->name && !source->pictures.empty();
        });
        for (Source* rival : rivals) {
            if (single != rivals.end() && is_run(rival)) rival->namesake = (*single)->pictures[0].file;
        }
    }
}

bool may_be_a_sheet(const Source& source) {
    return !source.description && source.pictures.size() == 1 && !source.pictures[0].stem.grid.cell &&
           type_of(source) >= FileType::png;
}

/// Links "1/hero" with "2/hero", and "hero" with "hero@2x". Their sizes will show whether they are copies.
void find_copies(std::span<Source> sources) {
    SourcesByName alike;
    for (Source& source : sources) {
        if (!may_be_a_sheet(source)) continue;
        std::string_view stem = source.pictures[0].stem.whole;
        stem.remove_suffix(density_suffix(stem).size());
        alike[name_in(folder_of(source.siblings->folder_name), stem)].push_back(&source);
    }
    for (const auto& [name, group] : alike) {
        if (group.size() < 2 || group.size() > most_copies) continue;
        const auto files = std::make_shared<std::vector<ArtFile>>();
        for (Source* source : group) {
            files->push_back(source->pictures[0].file);
            source->copies = files;
        }
    }
}

Siblings siblings_of(std::span<const Source> sources, const std::string& folder_name) {
    Siblings siblings{.folder_name = folder_name};
    std::vector<const ArtFile*> sheets;
    for (const Source& source : sources) {
        const std::optional<Size> cell = source.pictures[0].stem.grid.cell;
        if (cell && std::ranges::count(siblings.named_cells, *cell) == 0) siblings.named_cells.push_back(*cell);
        if (may_be_a_sheet(source)) sheets.push_back(&source.pictures[0].file);
    }
    // Evenly spread, since files with like names have like art.
    const std::size_t taken = std::min<std::size_t>(sheets.size(), most_sibling_sheets);
    for (std::size_t i = 0; i < taken; ++i) siblings.sheets.push_back(*sheets[i * sheets.size() / taken]);
    return siblings;
}

std::vector<Source> group_pictures(ClassifiedFolder& folder, const FileSystem& files, Regroupings& regroupings) {
    std::vector<Stem> stems;
    stems.reserve(folder.pictures.size());
    for (const Picture& picture : folder.pictures) stems.push_back(parse_stem(picture.file.stem()));

    std::vector<Source> sources;
    for (const std::vector<int>& group : group_by_number(stems)) {
        Source& source = sources.emplace_back();
        source.pictures.reserve(group.size());
        for (const int index : group) {
            source.pictures.push_back(std::move(folder.pictures[index]));
            source.pictures.back().stem = std::move(stems[index]);
        }
        const Picture& first = source.pictures.front();
        const bool is_nameless = first.stem.number && first.stem.base.empty();
        if (is_nameless) source.text = folder.flipper_meta;
        if (group.size() == 1 && !source.text) {
            source.name = picture_name(first, folder.name);
        } else {
            source.name = is_nameless ? folder_as_name(folder, files) : name_in(folder.name, first.stem.base);
        }
        source.folder = folder_of(source.name);
    }
    const auto siblings = std::make_shared<const Siblings>(siblings_of(sources, folder.name));
    for (Source& source : sources) source.siblings = siblings;
    settle_shared_names(sources, folder.name);
    regroupings = propose_regroupings(sources, folder, files);
    return sources;
}

Source described_source(const std::string& folder_name, DescriptionFile& file) {
    Source source{.pictures = std::move(file.pages), .text = file.file, .timing_file = file.timing_file};
    // A list says nothing of its picture and is often named like a document, so the picture's name is the better one.
    const bool is_unnamed = !file.description.images.empty() && file.description.images[0].empty();
    std::string_view stem = (is_unnamed ? source.pictures[0].file : file.file).stem();
    constexpr std::string_view pixels_ending = ".pixels";
    if (!file.description.pages.empty() && stem.ends_with(pixels_ending)) stem.remove_suffix(pixels_ending.size());
    source.name = name_in(folder_name, stem);

    const std::vector<DescribedSprite>& sprites = file.description.sprites;
    if (sprites.size() == 1 && sprites[0].name.empty()) {
        source.folder = folder_name;
    } else if (file.description.is_ours) {
        source.folder = name_in(folder_name, sprites.empty() ? "" : folder_of(sprites[0].name));
    } else {
        source.folder = source.name;
    }
    source.description = std::move(file.description);
    return source;
}

}  // namespace

std::string folder_as_name(const ClassifiedFolder& folder, const FileSystem& files) {
    if (!folder.name.empty()) return folder.name;
    const std::string name = normal_name(files.canonical(folder.path).filename().string());
    return name.empty() ? "sprite" : name;
}

std::vector<Source> group_sources(std::vector<ClassifiedFolder> folders, const FileSystem& files, Workers& workers) {
    std::vector<std::vector<Source>> of_folder(folders.size());
    std::vector<Regroupings> regroupings(folders.size());
    workers.for_each(count_of(folders), [&](int i) {
        for (DescriptionFile& file : folders[i].descriptions)
            of_folder[i].push_back(described_source(folders[i].name, file));
        append(of_folder[i], group_pictures(folders[i], files, regroupings[i]));
    });
    std::vector<Source*> sorted;
    for (std::vector<Source>& each : of_folder) {
        for (Source& source : each) sorted.push_back(&source);
    }
    std::ranges::stable_sort(sorted, {}, &Source::name);
    std::vector<Source> sources;
    sources.reserve(sorted.size());
    for (Source* source : sorted) sources.push_back(std::move(*source));
    find_namesakes(sources);
    find_copies(sources);
    Regroupings all;
    for (Regroupings& each : regroupings) append(all, std::move(each));
    avoid_taken_names(all, sources);
    return sources;
}

std::string picture_name(const Picture& picture, std::string_view folder_name, NameFit fit) {
    const Stem& stem = picture.stem;
    const std::string& own = picture.keeps_size || fit == NameFit::nothing ? stem.whole
                             : fit == NameFit::cell_and_gap                ? stem.without_gap
                                                                           : stem.plain;
    return name_in(folder_name, own.empty() ? stem.whole : own);
}

}  // namespace celmill
