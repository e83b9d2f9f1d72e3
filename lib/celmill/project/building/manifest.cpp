#include "celmill/project/building/manifest.h"

#include "celmill/base/embedded.h"

namespace celmill {
namespace {

constexpr std::string_view signature = "celmill manifest 2\n";
constexpr int checksum_bytes = 8;

bool paths_stay_inside(std::span<const Output> outputs) {
    return std::ranges::all_of(outputs, [](const Output& output) { return stays_inside(output.path); });
}

}  // namespace

Bytes serialise(const Manifest& manifest) {
    ArchiveWriter write{Bytes(signature)};
    std::size_t room = 1024 * manifest.records.size() + 64 * manifest.observations.size();
    for (const Record& record : manifest.records) {
        for (const NamedBytes& part : record.parts) room += part.bytes.size();
    }
    write.bytes.reserve(room);
    write(manifest.records, manifest.leftovers, digest(embedded::source_digest), manifest.observations);
    write(digest(write.bytes));
    return std::move(write.bytes);
}

std::optional<Manifest> parse_manifest(ByteView bytes) {
    if (!bytes.starts_with(signature) || bytes.size() < signature.size() + checksum_bytes) return std::nullopt;
    const ByteView body = bytes.substr(0, bytes.size() - checksum_bytes);
    if (from_archive<std::uint64_t>(bytes.substr(body.size())) != digest(body)) return std::nullopt;
    Manifest manifest;
    std::uint64_t writer = 0;
    ArchiveReader read(body.substr(signature.size()));
    if (!succeeds([&] { read(manifest.records, manifest.leftovers, writer, manifest.observations); }))
        return std::nullopt;
    // Another celmill may answer the same questions differently.
    if (writer != digest(embedded::source_digest)) manifest.observations.clear();
    const bool is_safe = paths_stay_inside(manifest.leftovers) &&
                         std::ranges::all_of(manifest.records, paths_stay_inside, &Record::outputs);
    return is_safe ? std::optional(std::move(manifest)) : std::nullopt;
}

}  // namespace celmill
