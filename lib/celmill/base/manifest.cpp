#include "celmill/base/manifest.h"

#include <algorithm>

#include "celmill/base/archive.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/file_system.h"

namespace celmill {
namespace {

constexpr std::string_view manifest_signature = "celmill manifest 2\n";
constexpr int checksum_bytes = 8;

}  // namespace

bool paths_stay_inside(std::span<const Output> outputs) {
    return std::ranges::all_of(outputs, [](const Output& output) { return stays_inside(output.path); });
}

Bytes serialise(const Manifest& manifest) {
    ArchiveWriter write{Bytes(manifest_signature)};
    std::size_t capacity = 0;
    for (const BuildSection& section : manifest) capacity += section.cache.size() + 512 * section.files.size();
    write.bytes.reserve(capacity);
    write(manifest);
    write(digest(write.bytes));
    return std::move(write.bytes);
}

std::optional<Manifest> parse_manifest(ByteView bytes) {
    if (!bytes.starts_with(manifest_signature) || bytes.size() < manifest_signature.size() + checksum_bytes)
        return std::nullopt;
    const ByteView body = bytes.substr(0, bytes.size() - checksum_bytes);
    if (from_archive<std::uint64_t>(bytes.substr(body.size())) != digest(body)) return std::nullopt;
    Manifest manifest;
    ArchiveReader read(body.substr(manifest_signature.size()));
    if (!succeeds([&] { read(manifest); })) return std::nullopt;
    for (const BuildSection& section : manifest) {
        if (!std::ranges::all_of(section.files, paths_stay_inside, &OwnedFiles::outputs)) return std::nullopt;
    }
    return manifest;
}

std::optional<std::vector<std::string>> built_files(const FileSystem& files, const Path& folder) {
    const Path path = below(folder, manifest_name);
    std::optional<Manifest> manifest;
    succeeds([&] { manifest = files.is_file(path) ? parse_manifest(files.read(path)) : Manifest(); });
    if (!manifest) return std::nullopt;
    std::erase_if(*manifest, [](const BuildSection& section) { return section.name == slice_section; });
    std::vector<std::string> paths;
    for (const BuildSection& section : *manifest) {
        for (const OwnedFiles& owned : section.files) {
            for (const Output& output : owned.outputs) paths.push_back(output.path);
        }
    }
    return paths;
}

}  // namespace celmill
