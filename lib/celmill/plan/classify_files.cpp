#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/disjoint_sets.h"
#include "celmill/base/files.h"
#include "celmill/import/atlas_file.h"
#include "celmill/import/importers.h"
#include "celmill/import/sidecar.h"
#include "celmill/import/text_formats.h"
#include "celmill/plan/group_files.h"

namespace celmill {
namespace {

class FolderClassifier {
public:
    FolderClassifier(ArtFolder& folder, const Project& project, Inputs& inputs, Diagnostics& diagnostics)
        : folder_(folder),
          project_(project),
          inputs_(inputs),
          diagnostics_(diagnostics),
          result_{folder.path, folder.name} {}

    ClassifiedFolder classify() {
        std::vector<ArtFile*> others;
        for (ArtFile& file : folder_.files) {
            const FileType type = file.name.ends_with('~') ? FileType::backup : type_by_extension(file.extension);
            if (names_a_picture(type)) {
                add_picture(file, type);
            } else if (type != FileType::backup || file.requested) {
                others.push_back(&file);
            }
        }
        std::vector<std::pair<const ArtFile*, Bytes>> texts;
        for (ArtFile* file : others) {
            attempt(diagnostics_, file->path, [&] {
                Bytes start = inputs_.files().read_start(file->path, start_bytes);
                if (has_picture_signature(start)) return add_picture(*file, FileType::other_picture);
                texts.emplace_back(file, std::move(start));
            });
        }
        for (const auto& text : texts)
            attempt(diagnostics_, text.first->path, [&] { add_other(*text.first, text.second); });
        pass_over_tileset_exports();
        std::erase_if(result_.atlases,
                      [this](AtlasWithPages& file) { return !find_pages(file) || is_overridden_by_section(file); });
        pass_over_other_formats();
        return std::move(result_);
    }

private:
    /// A picture file, before the others of its stem have been compared with it.
    struct Candidate {
        ArtFile* file;
        FileType type;
        std::vector<ArtFile> sidecars;
    };

    void add_picture(ArtFile& file, FileType type) {
        const auto [known, is_new] = stem_index_.try_emplace(fold_case(file.stem()), stems_.size());
        if (is_new) stems_.emplace_back();
        stems_[known->second].push_back({&file, type});
    }

    std::span<Candidate> pictures_beside(const ArtFile& file) {
        const auto known = stem_index_.find(fold_case(file.stem()));
        return known == stem_index_.end() ? std::span<Candidate>() : stems_[known->second];
    }

    /// The picture of that stem that can be a page or a sheet.
    Candidate* still_beside(const ArtFile& file) {
        const std::span<Candidate> pictures = pictures_beside(file);
        const auto best = std::ranges::min_element(
            pictures, {}, [](const Candidate& each) { return std::pair{each.type < FileType::png, each.type}; });
        return best == pictures.end() || best->type == FileType::aseprite ? nullptr : &*best;
    }

    bool add_atlas(const ArtFile& file, ByteView start) {
        const bool is_expected =
            names_an_atlas_file(file.extension) && (file.requested || !pictures_beside(file).empty());
        if (file.name == "celmill.json" || !(is_expected || may_be_atlas_file(start))) return false;
        const Bytes bytes = read_text_bytes(inputs_.files(), file.path);
        std::optional<AtlasFile> description = parse_atlas_file(bytes, diagnostics_);
        if (description && description->is_collection && !file.requested) {
            const auto is_still = [](const AtlasSprite& tile) { return tile.metadata.animations.empty(); };
            if (std::ranges::all_of(description->sprites, is_still)) return true;
            diagnostics_.push_back(warning(
                Rule::unread_file, "the tileset is a collection of separate images, so its animations are not read",
                "the images are read by their own names; name the tileset as art to read its tiles"));
            return true;
        }
        if (description) result_.atlases.push_back({file, std::move(*description)});
        if (!description && is_expected && file.extension != "atlas" && file.extension != "plist")
            check_not_damaged(file, bytes);
        return description.has_value();
    }

    void add_other(const ArtFile& file, ByteView start) {
        const std::string text = decode_text(start);
        const bool has_picture = !pictures_beside(file).empty();
        const bool is_meta = fold_case(file.name) == "meta.txt";
        if (is_meta && is_flipper_meta(text)) {
            result_.flipper_meta = file;
            return;
        }
        if (add_atlas(file, start)) return;
        const bool is_font = file.extension == "fnt" || file.extension == "bdf";  // its pages have other stems
        if ((file.extension == "txt" || names_an_atlas_file(file.extension)) && (has_picture || is_meta || is_font) &&
            trim(text).empty()) {
            diagnostics_.push_back(warning(Rule::unread_file,
                                           "the file is empty, so it says nothing of the frames beside it",
                                           "export it again, or delete it"));
        }
        const FileType type = type_by_extension(file.extension);
        if (Candidate* sheet = file.extension == "txt" || file.extension == "data" ? still_beside(file) : nullptr) {
            sheet->sidecars.push_back(file);
        } else if (file.requested) {
            fail(Rule::bad_image, "the file is not a picture, an atlas, a tileset or pixel strings",
                 "name a PNG, GIF or Aseprite file, or a folder");
        } else if (!has_picture && type < FileType::backup) {
            const auto make = type == FileType::unread_picture ? warning : note;
            diagnostics_.push_back(make(Rule::unread_file,
                                        fmt::format("celmill does not read .{} files", file.extension),
                                        "export it as PNG, or leave it out with --exclude"));
        }
    }

    /// A tileset in JSON is skipped for another atlas file of its stem, unless it was named.
    void pass_over_tileset_exports() {
        std::set<std::string> passed_over;
        for (const AtlasWithPages& json : result_.atlases) {
            if (!json.atlas.is_json_tileset || passed_over.contains(json.file.name)) continue;
            for (const AtlasWithPages& other : result_.atlases) {
                if (&other != &json && other.file.stem() == json.file.stem())
                    passed_over.insert(json.file.requested ? other.file.name : json.file.name);
            }
        }
        std::erase_if(result_.atlases, [&](const AtlasWithPages& each) {
            return !each.file.requested && passed_over.contains(each.file.name);
        });
    }

    bool is_described_by_another(const ArtFile& image, const AtlasWithPages& asking) const {
        return std::ranges::any_of(result_.atlases, [&](const AtlasWithPages& other) {
            return &other != &asking && fold_case(other.file.stem()) == fold_case(image.stem());
        });
    }

    std::optional<ArtFile> find_page(const AtlasWithPages& file, const std::string& stated) {
        const ArtFile named = ArtFile::at(file.file.folder() / stated_local_path(stated), {});
        const bool one_page = file.atlas.images.size() == 1;
        const Candidate* twin = one_page ? still_beside(file.file) : nullptr;
        // Packs rename their files and leave "sheet.png" inside, even where another atlas owns that name.
        const bool names_page_of_another = twin != nullptr && !file.atlas.is_ours &&
                                           fold_case(named.stem()) != fold_case(file.file.stem()) &&
                                           is_described_by_another(named, file);
        if (std::optional<ArtFile> page =
                stated.empty() || names_page_of_another ? std::nullopt : look_for_file(inputs_, named.path))
            return page;
        const Candidate* found = twin != nullptr ? twin : still_beside(named);
        if (found == nullptr && one_page && stems_.size() == 1 && !file.atlas.is_ours)
            found = still_beside(*stems_[0][0].file);
        if (found != nullptr) return *found->file;
        if (!one_page || !file.file.requested) return std::nullopt;
        return look_for_file(inputs_, file.file.folder() / (stem_of(file.file.path) + ".png"));
    }

    /// Returns whether all the pages are there.
    bool find_pages(AtlasWithPages& file) {
        const auto report = [&](Diagnostic diagnostic) {
            diagnostic.file = file.file.path;
            diagnostics_.push_back(std::move(diagnostic));
        };
        // An export that has lost its picture is no fault while its Aseprite file is there.
        const bool is_export = std::ranges::count(pictures_beside(file.file), FileType::aseprite, &Candidate::type) > 0;
        for (const std::string& stated : file.atlas.images) {
            std::optional<ArtFile> page = find_page(file, stated);
            if (!page && is_export) return false;
            if (!page) {
                // A list has no mark of its own: the same lines may be a game's data.
                const bool may_be_other_data = (file.atlas.is_list || file.atlas.is_optional) && !file.file.requested;
                report({.severity = may_be_other_data ? Severity::warning : Severity::error,
                        .rule = may_be_other_data ? Rule::unread_file : Rule::missing_art,
                        .message = stated.empty() ? "it lists rectangles, but not the picture that they are in"
                                                  : fmt::format("its picture '{}' is not there", stated),
                        .hint = "put the picture beside it under the same name, or leave the file out with --exclude"});
                return false;
            }
            if (!is_export && !stated.empty() &&
                fold_case(stated_path(stated).filename().string()) != fold_case(page->name))
                report(note(Rule::atlas_image,
                            fmt::format("it names '{}', but '{}' beside it is read", stated, page->name)));
            file.pages.push_back({.file = std::move(*page)});
        }
        return true;
    }

    bool is_overridden_by_section(const AtlasWithPages& file) const {
        if (!file.atlas.is_optional || file.file.requested) return false;
        return std::ranges::any_of(file.pages, [this](const Picture& page) {
            const Stem stem = parse_stem(page.file.stem());
            return std::ranges::any_of(std::array{stem.whole, stem.plain, stem.base}, [this](const std::string& own) {
                const SharedSettings settings = project_.resolve(name_in(folder_.name, own));
                const ReadOptions& stated = settings->read;
                return stated.has_exact_section && (stated.overrides.cell || stated.series != Series::automatic);
            });
        });
    }

    /// Of the files that share a stem, keeps the one whose format says most, and empties the path of each text that is
    /// passed over.
    void keep_preferred(std::vector<Candidate>& rivals, std::span<AtlasWithPages* const> texts) {
        // A sidecar makes a sheet as rich as an animated file.
        const auto rank = [](const Candidate& each) {
            return std::pair{each.sidecars.empty() ? each.type : FileType::aseprite, each.type};
        };
        if (rivals.size() > 1) std::ranges::stable_sort(rivals, {}, rank);
        const bool text_wins = !texts.empty() && rivals[0].type != FileType::aseprite;
        Picture best{.sidecars = std::move(rivals[0].sidecars)};
        if (!text_wins) best.file = std::move(*rivals[0].file);
        Picture& richest = text_wins ? texts[0]->pages[0] : best;
        for (const Candidate& rival : std::span(rivals).subspan(text_wins ? 0 : 1)) {
            if (text_wins && rival.file->stamp.same_file(richest.file.stamp)) continue;
            // Two files of one type are two drawings, which differ only in the case of their names.
            if (text_wins ? rival.type == FileType::png
                          : rival.type == rivals[0].type && rival.type != FileType::other_picture) {
                result_.pictures.push_back({.file = *rival.file});
            } else {
                richest.passed_over.push_back(rival.file->path);
                richest.exports.push_back({{.file = *rival.file, .sidecars = rival.sidecars}});
            }
        }
        for (AtlasWithPages* text : texts.subspan(text_wins ? 1 : 0))
            richest.passed_over.push_back(std::exchange(text->file.path, {}));
        if (!text_wins) result_.pictures.push_back(std::move(best));
    }

    void pass_over_other_formats() {
        std::vector<std::vector<AtlasWithPages*>> texts(stems_.size());
        for (AtlasWithPages& file : result_.atlases) {
            const auto stem = stem_index_.find(fold_case(file.file.stem()));
            if (stem != stem_index_.end() && !file.pages.empty()) texts[stem->second].push_back(&file);
            if (repeats_pixel_strings(file)) file.file.path.clear();
        }
        result_.pictures.reserve(stems_.size());
        for (std::size_t i = 0; i < stems_.size(); ++i) keep_preferred(stems_[i], texts[i]);
        std::erase_if(result_.atlases, [](const AtlasWithPages& file) { return file.file.path.empty(); });
    }

    /// A build writes a one-frame sprite both into pixels.json and into a file of its own.
    bool repeats_pixel_strings(const AtlasWithPages& file) const {
        if (!file.file.name.ends_with(".pixels.json")) return false;
        const auto all = std::ranges::find(result_.atlases, "pixels.json",
                                           [](const AtlasWithPages& each) { return each.file.name; });
        return all != result_.atlases.end() && std::ranges::any_of(all->atlas.sprites, [&](const AtlasSprite& sprite) {
                   return file_stem(sprite.name) + ".pixels.json" == file.file.name;
               });
    }

    /// Other data beside a picture is passed over, but a damaged export is an error.
    static void check_not_damaged(const ArtFile& file, ByteView bytes) {
        const std::string text = decode_text(bytes);
        const std::string_view content = trim(text);
        const auto lacks = [&](char open, char close) {
            return content.starts_with(open) && content.find(close) == std::string_view::npos;
        };
        // A .tsx may also be TypeScript.
        const bool is_markup =
            content.find_first_of("{[</#") == 0 || (file.extension != "json" && file.extension != "xml");
        if (!content.empty() && is_markup && !lacks('{', '}') && !lacks('<', '>')) return;
        const bool is_font = file.extension == "fnt" || file.extension == "bdf";
        fail(is_font                    ? Rule::bad_image
             : file.extension == "json" ? Rule::bad_json
                                        : Rule::bad_xml,
             content.empty() ? "the file is empty"
             : is_markup     ? "the file is cut short"
                             : "the file does not start as JSON or XML does",
             "export it again, or delete it");
    }

    ArtFolder& folder_;
    const Project& project_;
    Inputs& inputs_;
    Diagnostics& diagnostics_;
    ClassifiedFolder result_;
    std::vector<std::vector<Candidate>> stems_;
    std::unordered_map<std::string, std::size_t> stem_index_;
};

/// One atlas of `parts`, in the order of their paths, which it empties. Each page says which file described it.
AtlasWithPages joined_atlas(std::vector<AtlasWithPages*> parts) {
    std::ranges::stable_sort(parts, {}, [](const AtlasWithPages* part) {
        return std::tuple(part->file.folder(), part->file.stem().size(), part->file.stem());
    });
    const AtlasFile& first = parts[0]->atlas;
    AtlasWithPages whole{
        .file = parts[0]->file,
        .atlas = {.premultiplied = first.premultiplied, .key_color = first.key_color, .scale = first.scale}};
    for (AtlasWithPages* part : parts) {
        AtlasFile& own = part->atlas;
        const auto renumber = [&](Region& region) { region.page += is_reference(region) ? 0 : count_of(whole.pages); };
        std::ranges::for_each(own.regions, renumber);
        for (AtlasSprite& sprite : own.sprites) std::ranges::for_each(sprite.frames, renumber);
        for (Picture& page : part->pages) {
            page.described_by = part->file;
            page.sidecars.push_back(part->file);  // so that naming the file selects the atlas
        }
        append(whole.pages, std::move(part->pages));
        append(whole.atlas.images, std::move(own.images));
        append(whole.atlas.regions, std::move(own.regions));
        append(whole.atlas.sprites, std::move(own.sprites));
        part->file.path.clear();
    }
    return whole;
}

void read_timing_file(AtlasWithPages& atlas, Inputs& inputs, Diagnostics& diagnostics) {
    const std::optional<ArtFile> file = look_for_file(inputs, Path(atlas.file.path).replace_extension("json"));
    if (!file) return;
    attempt(diagnostics, file->path, [&] {
        const Bytes bytes = read_text_bytes(inputs.files(), file->path);
        if (readers::add_timing_file(readers::TextFile(bytes), atlas.atlas)) atlas.timing_file = file;
    });
}

/// Follows the links between the files of one atlas. A linked file is an input even if it is missing.
class AtlasLinker {
public:
    AtlasLinker(const Project& project, Inputs& inputs, Diagnostics& diagnostics)
        : project_(project), inputs_(inputs), diagnostics_(diagnostics) {}

    int add(AtlasWithPages* file, FileIdentity identity) {
        const auto [known, is_new] = index_.try_emplace(identity, count_of(files_));
        if (!is_new) return known->second;
        files_.push_back(file);
        return atlases_.add();
    }

    void join() {
        for (int i = 0; i < count_of(files_); ++i) {
            if (files_[i] == nullptr) continue;
            for (const std::string& stated : files_[i]->atlas.linked_files) follow(i, stated);
        }
        std::map<int, std::vector<AtlasWithPages*>> atlases;
        for (int i = 0; i < count_of(files_); ++i) {
            if (files_[i] != nullptr) atlases[atlases_.root_of(i)].push_back(files_[i]);
        }
        for (const auto& [leader, parts] : atlases) {
            if (parts.size() > 1) *parts[0] = joined_atlas(parts);
        }
    }

private:
    /// A sprite that is the whole of its file has no part in another.
    static bool can_be_joined(const AtlasWithPages* file) { return file != nullptr && !file->atlas.regions.empty(); }

    std::optional<AtlasWithPages> read_unlisted(ArtFile file) {
        file.requested = true;
        ArtFolder alone{.path = file.folder(), .files = {file}};
        ClassifiedFolder read = FolderClassifier(alone, project_, inputs_, diagnostics_).classify();
        return read.atlases.empty() ? std::nullopt : std::optional(std::move(read.atlases[0]));
    }

    void follow(int from, const std::string& stated) {
        const Path path = normal_path(files_[from]->file.folder() / stated_local_path(stated));
        const std::optional<ArtFile> linked = look_for_file(inputs_, path);
        if (!linked) {
            Diagnostic missing =
                warning(Rule::partly_read, fmt::format("the rest of its atlas is in '{}', which is not there", stated),
                        "put that file and its picture beside this one");
            missing.file = files_[from]->file.path;
            return diagnostics_.push_back(std::move(missing));
        }
        const bool is_known = index_.contains(linked->stamp.identity());
        std::optional<AtlasWithPages> file = is_known ? std::nullopt : read_unlisted(*linked);
        const int to = add(file ? &unlisted_.emplace_back(std::move(*file)) : nullptr, linked->stamp.identity());
        if (!can_be_joined(files_[from]) || !can_be_joined(files_[to])) return;
        atlases_.join(from, to);
    }

    const Project& project_;
    Inputs& inputs_;
    Diagnostics& diagnostics_;
    std::vector<AtlasWithPages*> files_;  ///< null for one that could not be read
    DisjointSets atlases_;                ///< of indexes into `files_`
    std::map<FileIdentity, int> index_;
    std::deque<AtlasWithPages> unlisted_;
};

}  // namespace

std::vector<ClassifiedFolder> classify_files(std::vector<ArtFolder> folders, const Project& project, Inputs& inputs,
                                             Diagnostics& diagnostics) {
    std::vector<ClassifiedFolder> classified;
    for (ArtFolder& folder : folders)
        classified.push_back(FolderClassifier(folder, project, inputs, diagnostics).classify());
    AtlasLinker linker(project, inputs, diagnostics);
    for (ClassifiedFolder& folder : classified) {
        for (AtlasWithPages& file : folder.atlases) {
            if (file.atlas.may_have_timing_file) read_timing_file(file, inputs, diagnostics);
            linker.add(&file, file.file.stamp.identity());
        }
    }
    linker.join();
    std::set<FileIdentity> pages;
    for (ClassifiedFolder& folder : classified) {
        std::erase_if(folder.atlases, [](const AtlasWithPages& file) { return file.file.path.empty(); });
        for (const AtlasWithPages& file : folder.atlases) {
            for (const Picture& page : file.pages) pages.emplace(page.file.stamp.identity());
        }
    }
    // A page may lie in another folder than the file that describes it.
    for (ClassifiedFolder& folder : classified) {
        std::erase_if(folder.pictures,
                      [&](const Picture& picture) { return pages.contains(picture.file.stamp.identity()); });
    }
    return classified;
}

}  // namespace celmill
