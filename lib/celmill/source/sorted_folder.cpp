#include "celmill/source/sorted_folder.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "celmill/base/files.h"
#include "celmill/base/path.h"
#include "celmill/image/decode.h"
#include "celmill/source/aseprite/aseprite.h"
#include "celmill/source/flipper.h"

namespace celmill {
namespace {

constexpr std::int64_t peek_bytes = 8192;

std::string stem_key(std::string_view leaf) {
    return fold_case(without_extension(leaf));
}

class Sorter {
public:
    Sorter(const ArtFolder& folder, Diagnostics& diagnostics) : folder_(folder), diagnostics_(diagnostics) {}

    SortedFolder sort() {
        std::vector<const ArtFile*> others;
        for (const ArtFile& file : folder_.files) {
            const FileType type = type_by_extension(file.leaf);
            if (names_a_picture(type)) {
                add_picture(file, type);
            } else if (type != FileType::backup || file.requested) {
                others.push_back(&file);
            }
        }
        std::vector<std::pair<const ArtFile*, std::string>> texts;
        for (const ArtFile* file : others) {
            attempt(diagnostics_, file->path, [&] {
                const Bytes start = read_file(file->path, peek_bytes);
                if (has_picture_signature(start) || is_aseprite(start))
                    return add_picture(*file, FileType::other_picture);
                texts.emplace_back(file, decode_text(start));
            });
        }
        for (const auto& text : texts)
            attempt(diagnostics_, text.first->path, [&] { add_other(*text.first, text.second); });
        std::erase_if(sorted_.descriptions, [&](DescriptionFile& file) {
            // An export that has lost its picture is no fault while its Aseprite file is there.
            Diagnostics unheard;
            const bool is_export =
                std::ranges::count(pictures_beside(file.file.leaf), FileType::aseprite, &Candidate::type) > 0;
            return !attempt(is_export ? unheard : diagnostics_, file.file.path, [&] { find_pages(file); });
        });
        pass_over_poorer_files();
        return std::move(sorted_);
    }

private:
    /// A picture file, before the rivals of its stem have been compared.
    struct Candidate {
        const ArtFile* file;
        FileType type;
        std::vector<ArtFile> sidecars;
    };

    void add_picture(const ArtFile& file, FileType type) {
        const auto [entry, is_new] = stem_index_.try_emplace(stem_key(file.leaf), stems_.size());
        if (is_new) stems_.emplace_back();
        stems_[entry->second].push_back({&file, type});
    }

    std::span<Candidate> pictures_beside(std::string_view leaf) {
        const auto entry = stem_index_.find(stem_key(leaf));
        return entry == stem_index_.end() ? std::span<Candidate>() : stems_[entry->second];
    }

    /// The picture of that stem that can be a page or a sheet.
    Candidate* still_beside(std::string_view leaf) {
        const std::span<Candidate> pictures = pictures_beside(leaf);
        const auto best = std::ranges::min_element(
            pictures, {}, [](const Candidate& each) { return std::pair{each.type < FileType::png, each.type}; });
        return best == pictures.end() || best->type == FileType::aseprite ? nullptr : &*best;
    }

    void add_other(const ArtFile& file, std::string_view start) {
        const std::string extension = extension_of(file.leaf);
        const bool has_picture = !pictures_beside(file.leaf).empty();
        const bool is_meta = fold_case(file.leaf) == "meta.txt";
        if (is_meta && is_flipper_meta(start)) {
            sorted_.flipper_meta = file;
            return;
        }
        const bool is_markup = extension == "json" || extension == "xml" || extension == "tsx";
        if (file.leaf != "celmill.json" &&
            (may_be_description(start) || (is_markup && (has_picture || file.requested)))) {
            if (std::optional<Description> description = parse_description(read_text(file.path), diagnostics_)) {
                sorted_.descriptions.push_back({file, std::move(*description)});
                return;
            }
            if (is_markup && has_picture && trim(start).find_first_of("{[</#") != 0)
                fail(Rule::bad_json,
                     trim(start).empty() ? "the file is empty" : "the file does not start as JSON or XML does",
                     "export it again, or delete it");
        }
        if (extension == "txt" && (has_picture || is_meta) && trim(start).empty()) {
            diagnostics_.push_back(warning(Rule::unread_file,
                                           "the file is empty, so it says nothing of the frames beside it",
                                           "export it again, or delete it"));
        }
        if (Candidate* sheet = extension == "txt" || extension == "data" ? still_beside(file.leaf) : nullptr) {
            sheet->sidecars.push_back(file);
        } else if (file.requested) {
            fail(Rule::bad_image, "the file is not a picture, an atlas, a tileset or pixel strings",
                 "name a PNG, GIF or Aseprite file, or a folder");
        } else if (const FileType type = type_by_extension(file.leaf); !has_picture && type < FileType::backup) {
            const auto make = type == FileType::unread_picture ? warning : note;
            diagnostics_.push_back(make(Rule::unread_file, fmt::format("celmill does not read .{} files", extension),
                                        "export it as PNG, or leave it out with --exclude"));
        }
    }

    bool is_described_by_another(std::string_view image, const DescriptionFile& asking) const {
        return std::ranges::any_of(sorted_.descriptions, [&](const DescriptionFile& other) {
            return &other != &asking && stem_key(other.file.leaf) == stem_key(image);
        });
    }

    ArtFile find_page(const DescriptionFile& file, const std::string& stated) {
        const std::string spelt = replace_all(stated, "\\", "/");
        const std::string path = join_path(parent_of(file.file.path), spelt);
        const FileStatus status = spelt.empty() ? FileStatus{} : status_of(path);
        const bool one_page = file.description.images.size() == 1;
        const Candidate* twin = one_page ? still_beside(file.file.leaf) : nullptr;
        // Packs rename their files and leave "sheet.png" inside, even where another atlas owns that name.
        const bool names_anothers = twin != nullptr && !file.description.is_ours &&
                                    stem_key(leaf_of(spelt)) != stem_key(file.file.leaf) &&
                                    is_described_by_another(leaf_of(spelt), file);
        if (status.kind == FileKind::file && !names_anothers) {
            return {.path = path, .leaf = normal_name(leaf_of(spelt)), .stamp = status.stamp};
        }
        const Candidate* found = twin != nullptr ? twin : still_beside(normal_name(leaf_of(spelt)));
        if (found == nullptr && one_page && stems_.size() == 1 && !file.description.is_ours)
            found = still_beside(stems_[0][0].file->leaf);
        std::optional<ArtFile> page = found != nullptr ? std::optional(*found->file) : std::nullopt;
        if (const std::string beside = std::string(without_extension(file.file.path)) + ".png";
            !page && one_page && file.file.requested) {
            if (const FileStatus png = status_of(beside); png.kind == FileKind::file)
                page = {.path = beside, .leaf = normal_name(leaf_of(beside)), .stamp = png.stamp};
        }
        if (!page) {
            fail(Rule::missing_art,
                 stated.empty() ? "it lists rectangles, but not the picture that they are in"
                                : fmt::format("its picture '{}' is not there", stated),
                 "put the picture beside it under the same name, or leave the file out with --exclude");
        }
        if (!stated.empty() && fold_case(leaf_of(spelt)) != fold_case(page->leaf)) {
            diagnostics_.push_back(
                note(Rule::atlas_image, fmt::format("it names '{}', but '{}' beside it is read", stated, page->leaf)));
        }
        return *page;
    }

    void find_pages(DescriptionFile& file) {
        for (const std::string& stated : file.description.images)
            file.pages.push_back({.file = find_page(file, stated)});
    }

    /// Keeps the richest of the files that share a stem, and empties the path of each text that is passed over.
    void keep_richest(std::vector<Candidate>& rivals, std::span<DescriptionFile* const> texts) {
        // A sidecar makes a sheet as rich as an animated file.
        const auto rank = [](const Candidate& each) {
            return std::pair{each.sidecars.empty() ? each.type : FileType::aseprite, each.type};
        };
        std::ranges::stable_sort(rivals, {}, rank);
        const bool text_wins = !texts.empty() && rivals[0].type != FileType::aseprite;
        Picture best{.file = *rivals[0].file, .sidecars = std::move(rivals[0].sidecars)};
        Picture& richest = text_wins ? texts[0]->pages[0] : best;
        for (const Candidate& rival : std::span(rivals).subspan(text_wins ? 0 : 1)) {
            if (text_wins && rival.file->stamp.same_file(richest.file.stamp)) continue;
            // Two files of one type are two drawings, which differ only in the case of their names.
            if (text_wins ? rival.type == FileType::png
                          : rival.type == rivals[0].type && rival.type != FileType::other_picture) {
                sorted_.pictures.push_back({.file = *rival.file});
            } else {
                richest.passed_over.push_back(rival.file->path);
            }
        }
        for (DescriptionFile* text : texts.subspan(text_wins ? 1 : 0))
            richest.passed_over.push_back(std::exchange(text->file.path, {}));
        if (!text_wins) sorted_.pictures.push_back(std::move(best));
    }

    void pass_over_poorer_files() {
        std::vector<std::vector<DescriptionFile*>> texts(stems_.size());
        for (DescriptionFile& file : sorted_.descriptions) {
            const auto stem = stem_index_.find(stem_key(file.file.leaf));
            if (stem != stem_index_.end() && !file.pages.empty()) texts[stem->second].push_back(&file);
            if (repeats_pixel_strings(file)) file.file.path.clear();
        }
        sorted_.pictures.reserve(stems_.size());
        for (std::size_t i = 0; i < stems_.size(); ++i) keep_richest(stems_[i], texts[i]);
        std::erase_if(sorted_.descriptions, [](const DescriptionFile& file) { return file.file.path.empty(); });
    }

    /// A build writes a one-frame sprite both into pixels.json and into a file of its own.
    bool repeats_pixel_strings(const DescriptionFile& file) const {
        const auto all = std::ranges::find(sorted_.descriptions, "pixels.json",
                                           [](const DescriptionFile& each) { return each.file.leaf; });
        return all != sorted_.descriptions.end() &&
               std::ranges::any_of(all->description.sprites, [&](const DescribedSprite& sprite) {
                   return file_stem(sprite.name) + ".pixels.json" == file.file.leaf;
               });
    }

    const ArtFolder& folder_;
    Diagnostics& diagnostics_;
    SortedFolder sorted_;
    std::vector<std::vector<Candidate>> stems_;
    std::unordered_map<std::string, std::size_t> stem_index_;
};

}  // namespace

std::vector<SortedFolder> sort_folders(std::span<const ArtFolder> folders, Diagnostics& diagnostics) {
    std::vector<SortedFolder> sorted;
    std::set<FileIdentity> pages;
    for (const ArtFolder& folder : folders) {
        for (const DescriptionFile& file : sorted.emplace_back(Sorter(folder, diagnostics).sort()).descriptions) {
            for (const Picture& page : file.pages) pages.emplace(page.file.stamp.identity());
        }
    }
    // A page may lie in another folder than the file that describes it.
    for (SortedFolder& folder : sorted) {
        std::erase_if(folder.pictures,
                      [&](const Picture& picture) { return pages.contains(picture.file.stamp.identity()); });
    }
    return sorted;
}

}  // namespace celmill
