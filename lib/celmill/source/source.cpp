#include "celmill/source/source.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "celmill/base/files.h"
#include "celmill/base/path.h"
#include "celmill/source/sorted_folder.h"

namespace celmill {
namespace {

constexpr int most_neighbours = 8;

/// The name for frames that have none of their own.
std::string folder_as_name(const ArtFolder& folder) {
    if (!folder.name.empty()) return folder.name;
    const std::string leaf = normal_name(leaf_of(canonical_path(folder.path)));
    return leaf.empty() ? "sprite" : leaf;
}

std::string expected_name(const Picture& picture, std::string_view folder_name) {
    return name_alone(picture, folder_name, true, true);
}

/// Moves the pictures of `poorer` to the list of what `richer` passes over.
void pass_over(Source& poorer, Source& richer) {
    std::vector<std::string>& passed_over = richer.pictures.front().passed_over;
    for (const Picture& picture : std::exchange(poorer.pictures, {})) passed_over.push_back(picture.file.path);
}

/// Settles what it can between sources of one name. What it cannot is reported once the sprites are loaded.
void settle_shared_names(std::vector<Source>& sources, std::string_view folder_name) {
    std::unordered_map<std::string, std::vector<Source*>> by_name;
    for (Source& source : sources) by_name[fold_case(source.name)].push_back(&source);
    for (auto& [name, rivals] : by_name) {
        if (rivals.size() < 2) continue;
        const auto holds_frames = [](const Source* source) {
            return source->pictures.size() == 1 && type_by_extension(source->pictures[0].file.leaf) <= FileType::gif;
        };
        const auto animated = std::ranges::find_if(rivals, holds_frames);
        for (Source* rival : rivals) {
            const Stem& stem = rival->pictures.front().stem;
            if (rival->pictures.size() > 1 && animated != rivals.end()) {
                pass_over(*rival, **animated);  // Its exported frames.
            } else if (stem.plain != stem.whole) {
                for (Picture& picture : rival->pictures) picture.keeps_hint = true;
                const bool is_run = rival->pictures.size() > 1;
                rival->name = is_run ? rival->name + "_" + to_text(stem.hint.cell.value_or(Size{}))
                                     : expected_name(rival->pictures[0], folder_name);
            }
        }
    }
    std::erase_if(sources, [](const Source& source) { return source.pictures.empty(); });
}

std::vector<Source> group_pictures(const ArtFolder& folder, SortedFolder& sorted) {
    auto neighbourhood = std::make_shared<Neighbourhood>();
    neighbourhood->folder_name = folder.name;
    std::vector<Stem> stems;
    stems.reserve(sorted.pictures.size());
    for (const Picture& picture : sorted.pictures) stems.push_back(parse_stem(without_extension(picture.file.leaf)));

    std::vector<Source> sources;
    for (const std::vector<int>& group : group_by_number(stems)) {
        Source& source = sources.emplace_back(Source{.neighbourhood = neighbourhood});
        source.pictures.reserve(group.size());
        for (const int index : group) {
            source.pictures.push_back(std::move(sorted.pictures[index]));
            source.pictures.back().stem = std::move(stems[index]);
        }
        const Picture& first = source.pictures.front();
        const bool is_nameless = first.stem.number && first.stem.base.empty();
        if (is_nameless) source.text = sorted.flipper_meta;
        if (group.size() == 1 && !source.text) {
            source.name = expected_name(first, folder.name);
        } else {
            source.name = is_nameless ? folder_as_name(folder) : join_path(folder.name, first.stem.base);
        }
        source.folder = parent_of(source.name);

        const std::optional<Size> cell = first.stem.hint.cell;
        if (cell && std::ranges::count(neighbourhood->named_cells, *cell) == 0)
            neighbourhood->named_cells.push_back(*cell);
        const bool may_be_a_sheet = !cell && group.size() == 1 && type_by_extension(first.file.leaf) >= FileType::png;
        if (may_be_a_sheet && count_of(neighbourhood->sheets) < most_neighbours)
            neighbourhood->sheets.push_back(first.file);
    }
    settle_shared_names(sources, folder.name);
    return sources;
}

Source described_source(const ArtFolder& folder, DescriptionFile& file) {
    Source source{.pictures = std::move(file.pages), .text = file.file};
    // A list says nothing of its picture and is often named like a document, so the picture's name is the better one.
    const bool is_list = !file.description.images.empty() && file.description.images[0].empty();
    std::string_view stem = without_extension(is_list ? source.pictures[0].file.leaf : file.file.leaf);
    if (!file.description.pages.empty() && stem.ends_with(".pixels")) stem = without_extension(stem);
    source.name = join_path(folder.name, stem);

    const std::vector<DescribedSprite>& sprites = file.description.sprites;
    if (sprites.size() == 1 && sprites[0].name.empty()) {
        source.folder = folder.name;
    } else if (file.description.is_ours) {
        source.folder = join_path(folder.name, sprites.empty() ? "" : parent_of(sprites[0].name));
    } else {
        source.folder = source.name;
    }
    source.description = std::make_shared<const Description>(std::move(file.description));
    return source;
}

}  // namespace

std::vector<const ArtFile*> Source::files() const {
    std::vector<const ArtFile*> all;
    for (const Picture& picture : pictures) {
        all.push_back(&picture.file);
        for (const ArtFile& sidecar : picture.sidecars) all.push_back(&sidecar);
    }
    if (text) all.push_back(&*text);
    return all;
}

std::vector<Source> find_sources(std::span<const ArtFolder> folders, Diagnostics& diagnostics) {
    std::vector<SortedFolder> sorted = sort_folders(folders, diagnostics);
    std::vector<Source> sources;
    for (std::size_t i = 0; i < folders.size(); ++i) {
        for (DescriptionFile& file : sorted[i].descriptions) sources.push_back(described_source(folders[i], file));
        std::ranges::move(group_pictures(folders[i], sorted[i]), std::back_inserter(sources));
    }
    std::ranges::stable_sort(sources, {}, &Source::name);
    return sources;
}

std::vector<Source> take_apart(const Source& run) {
    std::vector<Source> sources;
    for (const Picture& picture : run.pictures) {
        Source& source = sources.emplace_back(Source{
            .folder = run.folder, .run_name = run.name, .pictures = {picture}, .neighbourhood = run.neighbourhood});
        // "heart_7x6_1" and "heart_7x6_2" differ in nothing but their hints.
        source.pictures[0].keeps_hint = picture.keeps_hint || picture.stem.hint.gap;
        source.name = expected_name(source.pictures[0], run.neighbourhood->folder_name);
    }
    return sources;
}

std::string name_alone(const Picture& picture, std::string_view folder_name, bool hint_holds, bool gap_holds) {
    const Stem& stem = picture.stem;
    const std::string& own = picture.keeps_hint || !hint_holds ? stem.whole : gap_holds ? stem.without_gap : stem.plain;
    return join_path(folder_name, own.empty() ? stem.whole : own);
}

}  // namespace celmill
