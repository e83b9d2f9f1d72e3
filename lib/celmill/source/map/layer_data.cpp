#include "celmill/source/map/layer_data.h"

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/text.h"
#include "celmill/image/decompress.h"

namespace celmill::tmx {
namespace {

constexpr std::string_view white_space = " \t\r\n";

[[noreturn]] void fail_cells(std::string_view layer, std::string_view fault) {
    fail(Rule::bad_map, fmt::format("the layer '{}' {}", layer, fault), "save the map again from Tiled");
}

std::optional<Bytes> from_base64(std::string_view text) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    Bytes bytes;
    std::uint32_t bits = 0;
    int held = 0;
    for (const char c : trim(text, "= \t\r\n")) {
        const std::size_t value = digits.find(c);
        if (value == std::string_view::npos) {
            if (white_space.find(c) == std::string_view::npos) return std::nullopt;
            continue;
        }
        bits = (bits & 0xFF) << 6 | static_cast<std::uint32_t>(value);
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes += static_cast<char>(bits >> held);
    }
    return bytes;
}

Bytes decompressed(ByteView packed, std::string_view method, std::size_t count, std::string_view layer) {
    if (method != "zlib" && method != "gzip" && method != "zstd")
        fail_cells(layer, fmt::format("has the unknown compression '{}'", method));
    const Compression compression = method == "zlib"   ? Compression::zlib
                                    : method == "gzip" ? Compression::gzip
                                                       : Compression::zstd;
    Bytes bytes(4 * count, '\0');
    if (!decompress_exactly(compression, packed, {unsigned_data(bytes), bytes.size()}))
        fail_cells(layer, fmt::format("does not decompress to the map's {} cells", count));
    return bytes;
}

std::uint32_t cell_from(std::string_view text, std::string_view layer) {
    const std::optional<std::int64_t> value = parse_integer(trim(text, white_space));
    if (!value || *value < 0 || *value > UINT32_MAX)
        fail_cells(layer, fmt::format("has '{}' for a tile", trim(text, white_space).substr(0, 24)));
    return static_cast<std::uint32_t>(*value);
}

}  // namespace

std::vector<std::uint32_t> decode_cells(pugi::xml_node data, std::size_t count, std::string_view layer) {
    const std::string_view encoding = data.attribute("encoding").value();
    std::vector<std::uint32_t> cells;
    if (encoding.empty()) {
        for (const pugi::xml_node tile : data.children("tile"))
            cells.push_back(cell_from(tile.attribute("gid").as_string("0"), layer));
    } else if (encoding == "csv") {
        for (std::string_view rest = trim(data.child_value(), white_space); !rest.empty();) {
            const std::string_view cell = rest.substr(0, rest.find(','));
            cells.push_back(cell_from(cell, layer));
            rest.remove_prefix(std::min(cell.size() + 1, rest.size()));
        }
    } else if (encoding == "base64") {
        std::optional<Bytes> bytes = from_base64(data.child_value());
        if (!bytes) fail_cells(layer, "is not valid base64");
        if (const std::string_view method = data.attribute("compression").value(); !method.empty())
            bytes = decompressed(*bytes, method, count, layer);
        for (ByteReader reader(*bytes, Endian::little); reader.rest().size() >= 4;) cells.push_back(reader.u32());
    } else {
        fail_cells(layer, fmt::format("has the unknown encoding '{}'", encoding));
    }
    if (cells.size() != count)
        fail_cells(layer, fmt::format("has {}, and the map has {}", plural(std::ssize(cells), "cell"), count));
    return cells;
}

}  // namespace celmill::tmx
