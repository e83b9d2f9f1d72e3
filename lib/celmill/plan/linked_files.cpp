#include "celmill/plan/linked_files.h"

#include <algorithm>
#include <deque>
#include <map>

#include <fmt/format.h>

#include "celmill/base/disjoint_sets.h"
#include "celmill/base/files.h"
#include "celmill/import/description/formats.h"
#include "celmill/import/description/named_regions.h"
#include "celmill/plan/look_for_file.h"

namespace celmill {
namespace {

DescriptionFile joined_atlas(std::vector<DescriptionFile*> parts) {
    std::ranges::stable_sort(parts, {}, [](const DescriptionFile* part) {
        return std::tuple(part->file.folder(), part->file.stem().size(), part->file.stem());
    });
    const Description& first = parts[0]->description;
    DescriptionFile whole{
        .file = parts[0]->file,
        .description = {.premultiplied = first.premultiplied, .key_color = first.key_color, .scale = first.scale}};
    for (DescriptionFile* part : parts) {
        Description& own = part->description;
        const auto renumber = [&](Region& region) { region.page += is_reference(region) ? 0 : count_of(whole.pages); };
        std::ranges::for_each(own.regions, renumber);
        for (DescribedSprite& sprite : own.sprites) std::ranges::for_each(sprite.frames, renumber);
        for (Picture& page : part->pages) {
            page.described_by = part->file;
            page.sidecars.push_back(part->file);  // so that naming the file selects the atlas
        }
        append(whole.pages, std::move(part->pages));
        append(whole.description.images, std::move(own.images));
        append(whole.description.regions, std::move(own.regions));
        append(whole.description.sprites, std::move(own.sprites));
        part->file.path.clear();
    }
    return whole;
}

void read_timing_file(DescriptionFile& atlas, Inputs& inputs, Diagnostics& diagnostics) {
    const std::optional<ArtFile> file = look_for_file(inputs, Path(atlas.file.path).replace_extension("json"));
    if (!file) return;
    attempt(diagnostics, file->path, [&] {
        const Bytes bytes = read_text_bytes(inputs.files(), file->path);
        if (description::add_timing_file(description::TextFile(bytes), atlas.description)) atlas.timing_file = file;
    });
}

class LinkFollower {
public:
    LinkFollower(Inputs& inputs, Diagnostics& diagnostics,
                 const std::function<std::optional<DescriptionFile>(ArtFile)>& read)
        : inputs_(inputs), diagnostics_(diagnostics), read_(read) {}

    int add(DescriptionFile* file, FileIdentity identity) {
        const auto [known, is_new] = index_.try_emplace(identity, count_of(files_));
        if (!is_new) return known->second;
        files_.push_back(file);
        return atlases_.add();
    }

    void join() {
        for (int i = 0; i < count_of(files_); ++i) {
            if (files_[i] == nullptr) continue;
            for (const std::string& stated : files_[i]->description.linked_files) follow(i, stated);
        }
        std::map<int, std::vector<DescriptionFile*>> atlases;
        for (int i = 0; i < count_of(files_); ++i) {
            if (files_[i] != nullptr) atlases[atlases_.root_of(i)].push_back(files_[i]);
        }
        for (const auto& [leader, parts] : atlases) {
            if (parts.size() > 1) *parts[0] = joined_atlas(parts);
        }
    }

private:
    /// A sprite that is the whole of its file has no part in another.
    static bool can_be_joined(const DescriptionFile* file) {
        return file != nullptr && !file->description.regions.empty();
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
        std::optional<DescriptionFile> file = is_known ? std::nullopt : read_(*linked);
        const int to = add(file ? &unlisted_.emplace_back(std::move(*file)) : nullptr, linked->stamp.identity());
        if (!can_be_joined(files_[from]) || !can_be_joined(files_[to])) return;
        atlases_.join(from, to);
    }

    Inputs& inputs_;
    Diagnostics& diagnostics_;
    const std::function<std::optional<DescriptionFile>(ArtFile)>& read_;
    std::vector<DescriptionFile*> files_;  ///< null for one that could not be read
    DisjointSets atlases_;                 ///< of indexes into `files_`
    std::map<FileIdentity, int> index_;
    std::deque<DescriptionFile> unlisted_;
};

}  // namespace

void join_linked_files(std::span<ClassifiedFolder> folders, Inputs& inputs, Diagnostics& diagnostics,
                       const std::function<std::optional<DescriptionFile>(ArtFile)>& read) {
    LinkFollower follower(inputs, diagnostics, read);
    for (ClassifiedFolder& folder : folders) {
        for (DescriptionFile& file : folder.descriptions) {
            if (file.description.may_have_timing_file) read_timing_file(file, inputs, diagnostics);
            follower.add(&file, file.file.stamp.identity());
        }
    }
    follower.join();
    for (ClassifiedFolder& folder : folders)
        std::erase_if(folder.descriptions, [](const DescriptionFile& file) { return file.file.path.empty(); });
}

}  // namespace celmill
