#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/geometry.h"

/// Values as bytes, for the build's cache. A struct takes part by listing its members, once for both directions, in
/// `static void fields(auto& self, auto& visit)`.
namespace celmill {

class ArchiveWriter {
public:
    Bytes bytes;

    void operator()(const auto&... values) { (write(values), ...); }

private:
    void write(const std::string& text) { write(ByteView(text)); }
    void write(double value) { write(std::bit_cast<std::uint64_t>(value)); }
    void write(ByteView text) {
        write(std::uint64_t{text.size()});
        bytes += text;
    }

    template <class T>
    void write(const std::optional<T>& value) {
        write(value.has_value());
        if (value) write(*value);
    }

    template <class T>
    void write(const std::vector<T>& items) {
        write(count_of(items));
        for (const T& item : items) write(item);
    }

    template <class T>
    void write(const T& value) {
        if constexpr (std::is_class_v<T>) {
            T::fields(value, *this);
        } else {
            append_integer(bytes, static_cast<std::uint64_t>(value), sizeof value, Endian::little);
        }
    }
};

/// Throws an `Error` if the bytes end early. A `ByteView` that it reads borrows from them.
class ArchiveReader {
public:
    explicit ArchiveReader(ByteView bytes) : reader_(bytes, Endian::little) {}

    void operator()(auto&... values) { (read(values), ...); }

private:
    void read(std::string& text) { text = sized_bytes(); }
    void read(ByteView& view) { view = sized_bytes(); }
    void read(double& value) { value = std::bit_cast<double>(reader_.integer(sizeof value)); }
    ByteView sized_bytes() { return reader_.take(reader_.integer(sizeof(std::uint64_t))); }

    // These two index tables.
    void read(Rule& rule) { rule = std::min(static_cast<Rule>(reader_.u8()), last_rule); }
    void read(Severity& severity) { severity = std::min(static_cast<Severity>(reader_.u8()), Severity::error); }

    template <class T>
    void read(std::optional<T>& value) {
        if (reader_.u8() != 0) read(value.emplace());
    }

    template <class T>
    void read(std::vector<T>& items) {
        for (int left = reader_.i32(); left > 0; --left) read(items.emplace_back());
    }

    template <class T>
    void read(T& value) {
        if constexpr (std::is_class_v<T>) {
            T::fields(value, *this);
        } else {
            value = static_cast<T>(reader_.integer(sizeof value));
        }
    }

    ByteReader reader_;
};

Bytes to_archive(const auto&... values) {
    ArchiveWriter writer;
    writer(values...);
    return std::move(writer.bytes);
}

template <class T>
T from_archive(ByteView bytes) {
    T value{};
    ArchiveReader reader(bytes);
    reader(value);
    return value;
}

std::uint64_t digest_of(const auto&... values) {
    return digest(to_archive(values...));
}

}  // namespace celmill
