#include "celmill/project/building/manifest.h"

#include <concepts>

#include "celmill/base/path.h"

namespace celmill {
namespace {

constexpr std::string_view signature = "celmill manifest 2\n";
constexpr int checksum_bytes = 8;

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

/// Each type's fields, listed once for both reading and writing.
template <class Archive, class T>
void fields(Archive& archive, T& value) {
    if constexpr (Is<T, Manifest>) archive(value.records, value.leftovers);
    if constexpr (Is<T, Record>)
        archive(value.key, value.neighbours, value.apart, value.frames, value.sprites, value.flash, value.claims,
                value.outputs, value.parts, value.diagnostics);
    if constexpr (Is<T, Output>) archive(value.path, value.digest, value.stamp, value.file);
    if constexpr (Is<T, Stamp>) archive(value.size, value.modified_ns, value.changed_ns, value.device, value.inode);
    if constexpr (Is<T, FlashUse>) archive(value.sprite, value.file, value.bytes);
    if constexpr (Is<T, Naming>) archive(value.name, value.file);
    if constexpr (Is<T, Part>) archive(value.format, value.content.name, value.content.bytes);
    if constexpr (Is<T, Diagnostic>)
        archive(value.severity, value.rule, value.file, value.sprite, value.frame, value.message, value.hint);
}

struct Saver {
    Bytes bytes{signature};

    void operator()(const auto&... values) { (save(values), ...); }

    void save(const std::string& text) {
        save(std::uint64_t{text.size()});
        bytes += text;
    }
    void save(const std::optional<int>& number) { save(number.value_or(-1)); }

    template <class T>
    void save(const std::vector<T>& items) {
        save(count_of(items));
        for (const T& item : items) save(item);
    }

    template <class T>
    void save(const T& value) {
        if constexpr (std::is_class_v<T>) {
            fields(*this, value);
        } else {
            append_integer(bytes, static_cast<std::uint64_t>(value), sizeof value, Endian::little);
        }
    }
};

struct Loader {
    ByteReader reader;

    void operator()(auto&... values) { (load(values), ...); }

    void load(std::string& text) { text = reader.take(reader.integer(sizeof(std::uint64_t))); }
    void load(std::optional<int>& number) {
        if (const int value = reader.i32(); value >= 0) number = value;
    }
    void load(Rule& rule) { rule = std::min(static_cast<Rule>(reader.u8()), last_rule); }
    void load(Severity& severity) { severity = std::min(static_cast<Severity>(reader.u8()), Severity::error); }

    template <class T>
    void load(std::vector<T>& items) {
        for (int left = reader.i32(); left > 0; --left) load(items.emplace_back());
    }

    template <class T>
    void load(T& value) {
        if constexpr (std::is_class_v<T>) {
            fields(*this, value);
        } else {
            value = static_cast<T>(reader.integer(sizeof value));
        }
        if constexpr (Is<T, Output>) {
            if (!stays_inside(value.path)) fail_damaged("a path leads out of the folder");
        }
    }
};

}  // namespace

Bytes serialise(const Manifest& manifest) {
    Saver saver;
    saver(manifest);
    saver(digest(saver.bytes));
    return std::move(saver.bytes);
}

std::optional<Manifest> parse_manifest(ByteView bytes) {
    if (!bytes.starts_with(signature) || bytes.size() < signature.size() + checksum_bytes) return std::nullopt;
    const ByteView body = bytes.substr(0, bytes.size() - checksum_bytes);
    if (ByteReader(bytes.substr(body.size()), Endian::little).integer(checksum_bytes) != digest(body))
        return std::nullopt;
    try {
        Manifest manifest;
        Loader{{body.substr(signature.size()), Endian::little}}(manifest);
        return manifest;
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace celmill
