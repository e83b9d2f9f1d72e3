#include "celmill/pipeline/build_state.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "celmill/base/archive.h"
#include "celmill/base/embedded.h"
#include "celmill/base/files.h"
#include "celmill/base/text.h"
#include "celmill/pipeline/file_signatures.h"

namespace celmill {

Bytes serialise(const BuildCache& cache) {
    ArchiveWriter write;
    std::size_t capacity = 1024 * cache.entries.size() + 64 * cache.observations.size();
    for (const CacheEntry& entry : cache.entries) {
        for (const NamedBytes& part : entry.parts) capacity += part.bytes.size();
    }
    write.bytes.reserve(capacity);
    write(digest(embedded::source_digest), cache.entries, cache.observations);
    return std::move(write.bytes);
}

BuildCache parse_cache(ByteView bytes) {
    BuildCache cache;
    const bool is_whole = succeeds([&] {
        std::uint64_t writer = 0;
        ArchiveReader read(bytes);
        read(writer);
        if (writer == digest(embedded::source_digest)) read(cache.entries, cache.observations);
    });
    return is_whole && std::ranges::all_of(cache.entries, paths_stay_inside, &CacheEntry::outputs) ? std::move(cache)
                                                                                                   : BuildCache();
}

bool is_intact(const FileSystem& files, const Path& path, Output& output) {
    const FileStatus status = files.status(path);
    if (status.kind != FileKind::file) return false;
    if (status.stamp == output.stamp) return true;
    bool same = false;
    succeeds([&] {
        if (const std::string uid = godot_uid(files, path); !uid.empty()) {
            same = size_and_digest(source_of(replace_all(files.read(path), uid, ""))).digest == output.digest;
        } else {
            same = status.stamp.size == output.stamp.size &&
                   size_and_digest(source_of(files, path)).digest == output.digest;
        }
    });
    if (same) output.stamp = status.stamp;
    return same;
}

Ownership::Ownership(Manifest manifest, std::string_view name, std::uint64_t art) : sections_(std::move(manifest)) {
    const auto own = std::ranges::find(sections_, name, &BuildSection::name);
    knows_own_build_ = own != sections_.end();
    if (knows_own_build_) {
        std::rotate(own, own + 1, sections_.end());
    } else {
        sections_.emplace_back();
    }
    sections_.back().name = name;
    sections_.back().art = art;
    by_folded_path_.reserve(2 * own_files().size());
    for (const BuildSection& section : std::views::reverse(sections_)) {
        for (const OwnedFiles& owned : section.files) {
            for (const Output& output : owned.outputs)
                by_folded_path_[fold_case(output.path)].push_back({&section, &output});
        }
    }
}

BuildCache Ownership::take_cache() {
    return parse_cache(std::exchange(sections_.back().cache, {}));
}

std::span<const Ownership::Listing> Ownership::listings_of(const std::string& path) const {
    const auto found = by_folded_path_.find(fold_case(path));
    return found == by_folded_path_.end() ? std::span<const Listing>() : found->second;
}

const BuildSection* Ownership::writer_of(const FileSystem& files, const Path& folder, const std::string& path) const {
    for (const Listing& listing : listings_of(path)) {
        Output output = *listing.output;
        if (is_intact(files, below(folder, path), output)) return listing.section;
    }
    return nullptr;
}

bool Ownership::is_listed_by_others(const std::string& path) const {
    return has_other_builds() &&
           !std::ranges::all_of(listings_of(path), [this](const Listing& each) { return is_own(each); });
}

bool Ownership::is_listed_in_other_case(const std::string& path) const {
    const std::span<const Listing> listings = listings_of(path);
    return !listings.empty() && std::ranges::all_of(listings, [&](const Listing& each) {
        return is_own(each) && each.output->path != path;
    });
}

Bytes Ownership::manifest_with(std::vector<OwnedFiles> files, Bytes cache) {
    BuildSection& own = sections_.back();
    std::swap(own.files, files);
    own.cache = std::move(cache);
    Bytes bytes = serialise(sections_);
    // The index points into the old list.
    std::swap(own.files, files);
    own.cache = {};
    return bytes;
}

}  // namespace celmill
