#pragma once

#include <span>
#include <unordered_map>

#include "celmill/pipeline/manifest.h"

namespace celmill {

/// The ` uid="uid://..."` that Godot 4 adds to the first line of a .tres, and that scenes then refer to. Empty for any
/// other file.
std::string godot_uid(const FileSystem& files, const Path& path);

/// Whether the file still has what was written to it, apart from such a uid. If it was only touched, its new stamp is
/// noted.
bool is_intact(const FileSystem& files, const Path& path, Output& output);

/// Who wrote the files of an output folder, as its manifest tells a build of one name.
class Ownership {
public:
    Ownership() = default;
    Ownership(Manifest manifest, std::string_view name, std::uint64_t art);
    Ownership(const Ownership&) = delete;
    Ownership& operator=(const Ownership&) = delete;
    Ownership(Ownership&&) = default;
    Ownership& operator=(Ownership&&) = default;
    ~Ownership() = default;

    /// Whether the manifest has a section for this name.
    bool knows_own_build() const { return knows_own_build_; }
    bool has_other_builds() const { return sections_.size() > 1; }

    BuildCache take_cache();

    /// What the last builds of this name left.
    std::span<const OwnedFiles> own_files() const { return sections_.back().files; }

    /// The section that wrote the file as it now is, or null. That of this name comes first.
    const BuildSection* writer_of(const FileSystem& files, const Path& folder, const std::string& path) const;

    /// Whether it is of another name and reads other art.
    bool is_other_build(const BuildSection& section) const;

    bool is_listed(const std::string& path) const;
    bool is_listed_by_others(const std::string& path) const;

    /// Whether this name has an output whose path differs only in the case of its letters.
    bool is_listed_in_other_case(const std::string& path) const;

    /// The manifest with this name's section replaced.
    Bytes manifest_with(std::vector<OwnedFiles> files, Bytes cache);

private:
    struct Listing {
        const BuildSection* section;
        const Output* output;
    };

    bool is_own(const Listing& listing) const { return listing.section == &sections_.back(); }
    std::span<const Listing> listings_of(const std::string& path) const;

    Manifest sections_ = Manifest(1);  ///< this name's is the last
    bool knows_own_build_ = false;
    std::unordered_map<std::string, std::vector<Listing>> by_folded_path_;
};

}  // namespace celmill
