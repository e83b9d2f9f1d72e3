#include "celmill/pipeline/manifest.h"

#include "celmill/base/archive.h"
#include "celmill/base/embedded.h"
#include "celmill/plan/list_files.h"

namespace celmill {
namespace {

constexpr std::string_view signature = "celmill manifest 2\n";
constexpr std::string_view signature_of_1_0 = "celmill manifest 1\n";
constexpr int checksum_bytes = 8;

// The layout of 1.0, of which only the outputs are of use.

struct OldOutput {
    Output output;
    std::string art_file;

    static void fields(auto& self, auto& visit) { visit(self.output, self.art_file); }
};

/// An item of which nothing is kept, by the types of its fields.
template <class... Fields>
struct Skipped {
    static void fields(auto& /*self*/, auto& visit) {
        std::tuple<Fields...> values;
        std::apply(visit, values);
    }
};

struct OldRecord {
    std::vector<OldOutput> outputs;

    static void fields(auto& self, auto& visit) {
        using Text = std::string;
        Skipped<std::uint64_t, std::uint64_t, bool, int, std::vector<Skipped<Text, Text>>,
                std::vector<Skipped<Text, Text, std::int64_t>>, std::vector<Skipped<Text, Text>>>
            before;
        Skipped<std::vector<Skipped<Text, Text, Text>>,
                std::vector<Skipped<Severity, Text, Text, Text, int, Text, Text>>>
            after;
        visit(before, self.outputs, after);
    }
};

Manifest read_manifest_of_1_0(ArchiveReader& read) {
    std::vector<OldRecord> records;
    read(records);
    read(records.emplace_back().outputs);
    OwnedFiles files;
    for (OldRecord& record : records) {
        for (OldOutput& old : record.outputs) files.outputs.push_back(std::move(old.output));
    }
    return {{.files = {std::move(files)}}};
}

template <class Owner>
bool paths_stay_inside(const Owner& owner) {
    return std::ranges::all_of(owner.outputs, [](const Output& output) { return stays_inside(output.path); });
}

}  // namespace

Bytes serialise(const Manifest& manifest) {
    ArchiveWriter write{Bytes(signature)};
    std::size_t room = 0;
    for (const BuildSection& section : manifest) room += section.cache.size() + 512 * section.files.size();
    write.bytes.reserve(room);
    write(manifest);
    write(digest(write.bytes));
    return std::move(write.bytes);
}

Bytes serialise(const BuildCache& cache) {
    ArchiveWriter write;
    std::size_t room = 1024 * cache.records.size() + 64 * cache.observations.size();
    for (const Record& record : cache.records) {
        for (const NamedBytes& part : record.parts) room += part.bytes.size();
    }
    write.bytes.reserve(room);
    write(digest(embedded::source_digest), cache.records, cache.observations);
    return std::move(write.bytes);
}

std::optional<Manifest> parse_manifest(ByteView bytes) {
    const bool is_of_1_0 = bytes.starts_with(signature_of_1_0);
    if (!(is_of_1_0 || bytes.starts_with(signature)) || bytes.size() < signature.size() + checksum_bytes)
        return std::nullopt;
    const ByteView body = bytes.substr(0, bytes.size() - checksum_bytes);
    if (from_archive<std::uint64_t>(bytes.substr(body.size())) != digest(body)) return std::nullopt;
    Manifest manifest;
    ArchiveReader read(body.substr(signature.size()));
    if (!succeeds([&] { is_of_1_0 ? static_cast<void>(manifest = read_manifest_of_1_0(read)) : read(manifest); }))
        return std::nullopt;
    for (const BuildSection& section : manifest) {
        if (!std::ranges::all_of(section.files, paths_stay_inside<OwnedFiles>)) return std::nullopt;
    }
    return manifest;
}

BuildCache parse_cache(ByteView bytes) {
    BuildCache cache;
    const bool is_whole = succeeds([&] {
        std::uint64_t writer = 0;
        ArchiveReader read(bytes);
        read(writer);
        if (writer == digest(embedded::source_digest)) read(cache.records, cache.observations);
    });
    return is_whole && std::ranges::all_of(cache.records, paths_stay_inside<Record>) ? std::move(cache) : BuildCache();
}

std::optional<Manifest> read_manifest(const FileSystem& files, const Path& folder) {
    const Path path = below(folder, manifest_name);
    return files.is_file(path) ? parse_manifest(files.read(path)) : Manifest();
}

std::optional<std::vector<std::string>> built_files(const FileSystem& files, const Path& folder) {
    std::optional<Manifest> manifest;
    if (!succeeds([&] { manifest = read_manifest(files, folder); }) || !manifest) return std::nullopt;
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
