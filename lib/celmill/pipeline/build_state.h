#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "celmill/base/manifest.h"
#include "celmill/export/device_code.h"
#include "celmill/export/job.h"
#include "celmill/plan/probe_cache.h"
#include "celmill/qa/check.h"

/// What a build learns from the manifest: which work it can skip, and whose each file is.
namespace celmill {

/// The result of loading one sprite, or of writing one format of one job. Its diagnostics are unfiltered.
struct CacheEntry {
    std::string format;     ///< empty for the loading of a sprite
    std::string job;        ///< the sprite or the atlas; empty for the files that all sprites share
    std::uint64_t key = 0;  ///< of its inputs and settings
    std::string art_file;   ///< to blame for a clash
    int frames = 0;
    std::optional<FlashUse> flash;
    std::optional<CompressedSize> compressed;
    std::vector<std::string> claims;
    std::vector<Output> outputs;
    std::vector<NamedBytes> parts;
    Diagnostics diagnostics;

    static void fields(auto& self, auto& visit) {
        visit(self.format, self.job, self.key, self.art_file, self.frames, self.flash, self.compressed, self.claims,
              self.outputs, self.parts, self.diagnostics);
    }
};

/// What lets the next build skip work. Only the same celmill binary can use it.
struct BuildCache {
    std::vector<CacheEntry> entries;
    std::vector<ProbeAnswer> observations;
};

Bytes serialise(const BuildCache& cache);

/// Returns an empty cache if another celmill wrote the bytes.
BuildCache parse_cache(ByteView bytes);

/// Whether the file still has what was written to it, apart from a `godot_uid`. If it was only touched, `output` gets
/// its new stamp.
bool is_intact(const FileSystem& files, const Path& path, Output& output);

/// Who wrote the files of an output folder, as its manifest tells a build of one name.
class Ownership {
public:
    Ownership(Manifest manifest, std::string_view name, std::uint64_t art);
    Ownership(const Ownership&) = delete;
    Ownership& operator=(const Ownership&) = delete;

    /// Whether the manifest has a section for this name.
    bool knows_own_build() const { return knows_own_build_; }
    bool has_other_builds() const { return sections_.size() > 1; }

    BuildCache take_cache();

    /// What the last builds of this name left.
    std::span<const OwnedFiles> own_files() const { return sections_.back().files; }

    /// The section that wrote the file as it now is, or null. This name's section is tried first.
    const BuildSection* writer_of(const FileSystem& files, const Path& folder, const std::string& path) const;

    bool reads_other_art(const BuildSection& section) const { return section.art != sections_.back().art; }

    bool is_listed(const std::string& path) const { return !listings_of(path).empty(); }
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

    Manifest sections_;  ///< this name's is the last
    bool knows_own_build_ = false;
    std::unordered_map<std::string, std::vector<Listing>> by_folded_path_;
};

}  // namespace celmill
