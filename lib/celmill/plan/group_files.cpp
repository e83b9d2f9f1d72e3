#include "celmill/plan/group_files.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "celmill/base/text.h"
#include "celmill/import/importers.h"

namespace celmill {
namespace {

using Regroupings = std::vector<std::shared_ptr<Regrouping>>;

/// The name for frames that have none of their own.
std::string folder_as_name(const ClassifiedFolder& folder, const FileSystem& files) {
    if (!folder.name.empty()) return folder.name;
    const std::string name = normal_name(files.canonical(folder.path).filename().string());
    return name.empty() ? "sprite" : name;
}

/// Finds the regroupings of one folder, by names alone, and points each group to the one that would replace it.
class RegroupingFinder {
public:
    RegroupingFinder(std::span<FileGroup> groups, const ClassifiedFolder& folder, const FileSystem& files)
        : groups_(groups), folder_(folder), files_(files) {}

    Regroupings propose() {
        for (FileGroup& group : groups_) {
            if (!group.text) separate_sheets(group);
        }
        if (groups_.size() > 1 && std::ranges::any_of(groups_, has_inner_number)) find_series();
        return std::move(proposed_);
    }

private:
    static bool has_inner_number(const FileGroup& group) {
        const Stem& stem = group.pictures[0].stem;
        return std::ranges::any_of(stem.number ? stem.base : stem.plain, is_digit);
    }

    void add(Regrouping regrouping, std::span<FileGroup* const> replaced) {
        const auto& shared = proposed_.emplace_back(std::make_shared<Regrouping>(std::move(regrouping)));
        for (FileGroup* group : replaced) {
            append(shared->replaced, possible_names(*group));
            group->regrouping = shared;
        }
    }

    FileGroup group_of(std::string name, std::vector<Picture> pictures) const {
        FileGroup group{.name = std::move(name), .pictures = std::move(pictures), .siblings = groups_[0].siblings};
        group.folder = folder_of(group.name);
        return group;
    }

    FileGroup group_of(const Picture& picture) const {
        return group_of(picture_name(picture, folder_.name), {picture});
    }

    void separate_sheets(FileGroup& group) {
        const auto is_sheet = [](const Picture& picture) {
            return parse_table_or_nine_patch(picture.stem.whole).has_value();
        };
        // Beside "walk.8", "walk.9" is a frame.
        const auto is_dotted_frame = [](const Picture& picture) {
            return picture.stem.whole.ends_with(".8") || picture.stem.whole.ends_with(".10");
        };
        if (std::ranges::none_of(group.pictures, is_sheet) || std::ranges::any_of(group.pictures, is_dotted_frame))
            return;
        Regrouping regrouping;
        std::vector<Picture> rest;
        for (Picture picture : group.pictures) {
            if (std::optional<Stem> stem = parse_table_or_nine_patch(picture.stem.whole)) {
                picture.stem = std::move(*stem);
                regrouping.groups.push_back(group_of(picture));
            } else {
                rest.push_back(std::move(picture));
            }
        }
        if (!rest.empty()) {
            FileGroup others = rest.size() == 1 ? group_of(rest[0]) : group_of(group.name, std::move(rest));
            regrouping.groups.insert(regrouping.groups.begin(), std::move(others));
        }
        add(std::move(regrouping), std::array{&group});
    }

    void find_series() {
        std::vector<const Stem*> stems;
        for (FileGroup& group : groups_) {
            if (group.text || group.regrouping) continue;
            for (const Picture& picture : group.pictures) {
                members_.push_back({&group, &picture});
                stems.push_back(&picture.stem);
            }
        }
        for (const std::vector<NamePattern>& family : find_name_patterns(stems)) {
            // Series that run across the same groups are chosen all together, or not at all.
            std::vector<NamePattern> crosswise;
            for (const NamePattern& pattern : family) {
                if (!propose_series({&pattern, 1})) crosswise.push_back(pattern);
            }
            propose_series(crosswise);
        }
    }

    /// Returns whether the patterns have all the pictures of the groups that they draw on.
    bool propose_series(std::span<const NamePattern> patterns) {
        std::map<FileGroup*, std::size_t> taken;
        for (const NamePattern& pattern : patterns) {
            for (const int member : pattern.members) ++taken[members_[member].group];
        }
        std::vector<FileGroup*> replaced;
        for (const auto& [group, count] : taken) {
            if (count < group->pictures.size()) return false;
            replaced.push_back(group);
        }
        if (replaced.size() < 2) return true;
        Regrouping regrouping{.of_series = std::ranges::min_element(patterns, {}, &NamePattern::evidence)->evidence};
        for (const NamePattern& pattern : patterns) regrouping.groups.push_back(series_of(pattern));
        add(std::move(regrouping), replaced);
        return true;
    }

    FileGroup series_of(const NamePattern& pattern) const {
        std::vector<Picture> pictures;
        for (std::size_t i = 0; i < pattern.members.size(); ++i)
            pictures.emplace_back(*members_[pattern.members[i]].picture).stem.number = pattern.numbers[i];
        const bool is_nameless = pattern.name == density_suffix(pattern.name);
        return group_of(
            is_nameless ? folder_as_name(folder_, files_) + pattern.name : name_in(folder_.name, pattern.name),
            std::move(pictures));
    }

    struct Member {
        FileGroup* group;
        const Picture* picture;
    };

    std::span<FileGroup> groups_;
    const ClassifiedFolder& folder_;
    const FileSystem& files_;
    std::vector<Member> members_;
    Regroupings proposed_;
};

/// Equal for names that would make one file name or one symbol.
std::string clash_key(std::string_view name) {
    const auto is_punctuation = [](char c) {
        return static_cast<unsigned char>(c) < 128 && !is_letter(c) && !is_digit(c);
    };
    std::string key = fold_case(name);
    std::ranges::replace_if(key, is_punctuation, ' ');
    std::string joined;
    for (const std::string_view word : words(key)) joined.append(word).push_back('_');
    return joined;
}

/// Renames what the regroupings make, so that no name clashes whichever of them are chosen.
void avoid_taken_names(const Regroupings& regroupings, std::span<const FileGroup> groups) {
    if (regroupings.empty()) return;
    // For each name, the regroupings that would free it; null where none would.
    std::unordered_map<std::string, std::set<const Regrouping*>> holders;
    for (const FileGroup& group : groups) {
        for (const std::string& name : possible_names(group)) holders[clash_key(name)].insert(group.regrouping.get());
    }
    // A likely series has the first choice.
    Regroupings in_order = regroupings;
    std::ranges::stable_partition(in_order, [](const auto& each) { return each->of_series != Evidence::none; });
    for (const std::shared_ptr<Regrouping>& regrouping : in_order) {
        const auto claim = [&](const std::string& name) {
            std::set<const Regrouping*>& others = holders[clash_key(name)];
            const bool is_free = others.size() == others.count(regrouping.get());
            if (is_free) others.insert(nullptr);
            return is_free;
        };
        for (FileGroup& group : regrouping->groups) {
            if (claim(group.name)) continue;
            if (group.pictures.size() == 1) {
                group.pictures[0].keeps_size = true;
                group.name = picture_name(group.pictures[0], group.siblings->folder_name);
                continue;
            }
            const std::string beside = name_with_frames_suffix(group.name);
            group.name = beside;
            for (int number = 2; !claim(group.name); ++number) group.name = beside + "_" + std::to_string(number);
        }
    }
}

constexpr int most_sibling_sheets = 12;
constexpr int most_copies = 4;

FileType type_of(const FileGroup& group) {
    return type_by_extension(group.pictures[0].file.extension);
}

using GroupsByName = std::unordered_map<std::string, std::vector<FileGroup*>>;

GroupsByName by_name(std::span<FileGroup> groups) {
    GroupsByName named;
    for (FileGroup& group : groups) named[fold_case(group.name)].push_back(&group);
    return named;
}

/// Renames a folder's groups that share a name, and drops frames that were exported from an animated file.
/// A clash that remains is reported once the groups are planned.
void settle_shared_names(std::vector<FileGroup>& groups, std::string_view folder_name) {
    for (const auto& [name, rivals] : by_name(groups)) {
        if (rivals.size() < 2) continue;
        const auto animated = std::ranges::find_if(rivals, [](const FileGroup* group) {
            return group->pictures.size() == 1 && type_of(*group) <= FileType::gif;
        });
        bool has_numbered = false;
        for (FileGroup* rival : rivals) {
            const Stem& stem = rival->pictures.front().stem;
            const bool is_numbered = rival->pictures.size() > 1;
            if (is_numbered && animated != rivals.end() && type_of(*rival) > FileType::gif) {
                Picture& original = (*animated)->pictures[0];
                for (const Picture& frame : original.exports.emplace_back(std::exchange(rival->pictures, {})))
                    original.passed_over.push_back(frame.file.path);
            } else if (stem.plain != stem.whole) {
                for (Picture& picture : rival->pictures) picture.keeps_size = true;
                rival->name = is_numbered ? rival->name + "_" + to_text(stem.grid.cell.value_or(Size{}))
                                          : picture_name(rival->pictures[0], folder_name);
            } else if (is_numbered && std::exchange(has_numbered, true)) {
                rival->name = name_with_frames_suffix(rival->name);
            }
        }
    }
    std::erase_if(groups, [](const FileGroup& group) { return group.pictures.empty(); });
}

void find_unnumbered_files(std::span<FileGroup> groups) {
    for (const auto& [name, rivals] : by_name(groups)) {
        const auto is_numbered = [](const FileGroup* group) { return !group->atlas && group->pictures.size() > 1; };
        const auto single = std::ranges::find_if(rivals, [&](const FileGroup* group) {
            return !is_numbered(group) && group->folder != group->name && !group->pictures.empty();
        });
        for (FileGroup* rival : rivals) {
            if (single != rivals.end() && is_numbered(rival)) rival->unnumbered_file = (*single)->pictures[0].file;
        }
    }
}

bool may_be_a_sheet(const FileGroup& group) {
    return !group.atlas && group.pictures.size() == 1 && !group.pictures[0].stem.grid.cell &&
           type_of(group) >= FileType::png;
}

/// Links "1/hero" with "2/hero", and "hero" with "hero@2x". Their sizes will show whether they are copies.
void find_copies(std::span<FileGroup> groups) {
    GroupsByName alike;
    for (FileGroup& group : groups) {
        if (!may_be_a_sheet(group)) continue;
        std::string_view stem = group.pictures[0].stem.whole;
        stem.remove_suffix(density_suffix(stem).size());
        alike[name_in(folder_of(group.siblings->folder_name), stem)].push_back(&group);
    }
    for (const auto& [name, copies] : alike) {
        if (copies.size() < 2 || copies.size() > most_copies) continue;
        const auto files = std::make_shared<std::vector<ArtFile>>();
        for (FileGroup* group : copies) {
            files->push_back(group->pictures[0].file);
            group->copies = files;
        }
    }
}

Siblings siblings_of(std::span<const FileGroup> groups, const std::string& folder_name) {
    Siblings siblings{.folder_name = folder_name};
    std::vector<const ArtFile*> sheets;
    for (const FileGroup& group : groups) {
        const std::optional<Size> cell = group.pictures[0].stem.grid.cell;
        if (cell && std::ranges::count(siblings.named_cells, *cell) == 0) siblings.named_cells.push_back(*cell);
        if (may_be_a_sheet(group)) sheets.push_back(&group.pictures[0].file);
    }
    // Evenly spread, since files with like names have like art.
    const std::size_t taken = std::min<std::size_t>(sheets.size(), most_sibling_sheets);
    for (std::size_t i = 0; i < taken; ++i) siblings.sheets.push_back(*sheets[i * sheets.size() / taken]);
    return siblings;
}

std::vector<FileGroup> group_pictures(ClassifiedFolder& folder, const FileSystem& files, Regroupings& regroupings) {
    std::vector<Stem> stems;
    stems.reserve(folder.pictures.size());
    for (const Picture& picture : folder.pictures) stems.push_back(parse_stem(picture.file.stem()));

    std::vector<FileGroup> groups;
    for (const std::vector<int>& members : group_by_number(stems)) {
        FileGroup& group = groups.emplace_back();
        group.pictures.reserve(members.size());
        for (const int index : members) {
            group.pictures.push_back(std::move(folder.pictures[index]));
            group.pictures.back().stem = std::move(stems[index]);
        }
        const Picture& first = group.pictures.front();
        const bool is_nameless = first.stem.number && first.stem.base.empty();
        if (is_nameless) group.text = folder.flipper_meta;
        if (members.size() == 1 && !group.text) {
            group.name = picture_name(first, folder.name);
        } else {
            group.name = is_nameless ? folder_as_name(folder, files) : name_in(folder.name, first.stem.base);
        }
        group.folder = folder_of(group.name);
    }
    const auto siblings = std::make_shared<const Siblings>(siblings_of(groups, folder.name));
    for (FileGroup& group : groups) group.siblings = siblings;
    settle_shared_names(groups, folder.name);
    regroupings = RegroupingFinder(groups, folder, files).propose();
    return groups;
}

FileGroup atlas_group(const std::string& folder_name, AtlasWithPages& file) {
    FileGroup group{.pictures = std::move(file.pages), .text = file.file, .timing_file = file.timing_file};
    // A list says nothing of its picture and is often named like a document, so the picture's name is the better one.
    const bool is_unnamed = !file.atlas.images.empty() && file.atlas.images[0].empty();
    std::string_view stem = (is_unnamed ? group.pictures[0].file : file.file).stem();
    constexpr std::string_view pixels_ending = ".pixels";
    if (!file.atlas.pages.empty() && stem.ends_with(pixels_ending)) stem.remove_suffix(pixels_ending.size());
    group.name = name_in(folder_name, stem);

    const std::vector<AtlasSprite>& sprites = file.atlas.sprites;
    if (sprites.size() == 1 && sprites[0].name.empty()) {
        group.folder = folder_name;
    } else if (file.atlas.is_ours) {
        group.folder = name_in(folder_name, sprites.empty() ? "" : folder_of(sprites[0].name));
    } else {
        group.folder = group.name;
    }
    group.atlas = std::move(file.atlas);
    return group;
}

}  // namespace

std::vector<std::string> possible_names(const FileGroup& group) {
    std::vector<std::string> names{group.name};
    if (group.atlas) {
        for (const AtlasSprite& sprite : group.atlas->sprites)
            names.push_back(name_in(group.atlas->is_ours ? folder_of(group.name) : group.name, sprite.name));
        return names;
    }
    if (group.pictures.size() > 1) names.push_back(name_with_frames_suffix(group.name));
    for (const Picture& picture : group.pictures) append(names, picture_names(picture, group.siblings->folder_name));
    return names;
}

std::vector<FileGroup> group_files(std::vector<ClassifiedFolder> folders, const FileSystem& files, Workers& workers) {
    std::vector<std::vector<FileGroup>> of_folder(folders.size());
    std::vector<Regroupings> regroupings(folders.size());
    workers.for_each(count_of(folders), [&](int i) {
        for (AtlasWithPages& file : folders[i].atlases) of_folder[i].push_back(atlas_group(folders[i].name, file));
        append(of_folder[i], group_pictures(folders[i], files, regroupings[i]));
    });
    std::vector<FileGroup*> sorted;
    for (std::vector<FileGroup>& each : of_folder) {
        for (FileGroup& group : each) sorted.push_back(&group);
    }
    std::ranges::stable_sort(sorted, {}, &FileGroup::name);
    std::vector<FileGroup> groups;
    groups.reserve(sorted.size());
    for (FileGroup* group : sorted) groups.push_back(std::move(*group));
    find_unnumbered_files(groups);
    find_copies(groups);
    Regroupings all;
    for (Regroupings& each : regroupings) append(all, std::move(each));
    avoid_taken_names(all, groups);
    return groups;
}

std::string picture_name(const Picture& picture, std::string_view folder_name, NameFit fit) {
    const Stem& stem = picture.stem;
    const std::string& own = picture.keeps_size || fit == NameFit::nothing ? stem.whole
                             : fit == NameFit::cell_and_gap                ? stem.without_gap
                                                                           : stem.plain;
    return name_in(folder_name, own.empty() ? stem.whole : own);
}

std::vector<std::string> picture_names(const Picture& picture, std::string_view folder_name) {
    std::vector<std::string> names;
    for (const NameFit fit : {NameFit::cell_and_gap, NameFit::cell, NameFit::nothing}) {
        std::string name = picture_name(picture, folder_name, fit);
        if (names.empty() || name != names.back()) names.push_back(std::move(name));
    }
    return names;
}

}  // namespace celmill
