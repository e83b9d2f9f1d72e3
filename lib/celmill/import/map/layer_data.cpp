#include "celmill/import/map/layer_data.h"

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/text.h"
#include "celmill/image/decompress.h"
#include "celmill/import/description/xml_fields.h"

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
        fail_cells(layer, fmt::format("does not decompress to {} cells", count));
    return bytes;
}

std::uint32_t cell_from(std::string_view text, std::string_view layer) {
    const std::optional<std::int64_t> value = parse_integer(trim(text, white_space));
    if (!value || *value < 0 || *value > UINT32_MAX)
        fail_cells(layer, fmt::format("has '{}' for a tile", trim(text, white_space).substr(0, 24)));
    return static_cast<std::uint32_t>(*value);
}

/// `node` is `data`, or a chunk of it.
std::vector<std::uint32_t> decode_cells(pugi::xml_node data, pugi::xml_node node, std::size_t count,
                                        std::string_view layer) {
    const std::string_view encoding = data.attribute("encoding").value();
    std::vector<std::uint32_t> cells;
    if (encoding.empty()) {
        for (const pugi::xml_node tile : node.children("tile"))
            cells.push_back(cell_from(tile.attribute("gid").as_string("0"), layer));
    } else if (encoding == "csv") {
        for (std::string_view rest = trim(node.child_value(), white_space); !rest.empty();) {
            const std::string_view cell = rest.substr(0, rest.find(','));
            cells.push_back(cell_from(cell, layer));
            rest.remove_prefix(std::min(cell.size() + 1, rest.size()));
        }
    } else if (encoding == "base64") {
        std::optional<Bytes> bytes = from_base64(node.child_value());
        if (!bytes) fail_cells(layer, "is not valid base64");
        if (const std::string_view method = data.attribute("compression").value(); !method.empty())
            bytes = decompressed(*bytes, method, count, layer);
        for (ByteReader reader(*bytes, Endian::little); reader.rest().size() >= 4;) cells.push_back(reader.u32());
    } else {
        fail_cells(layer, fmt::format("has the unknown encoding '{}'", encoding));
    }
    if (cells.size() != count)
        fail_cells(layer, fmt::format("has {} where there must be {}", plural(std::ssize(cells), "cell"), count));
    return cells;
}

Rect area_of_chunk(pugi::xml_node chunk) {
    using description::number_of;
    constexpr int side = limits::image_side;
    return {number_of(chunk, "x", -side, side), number_of(chunk, "y", -side, side), number_of(chunk, "width", 1, side),
            number_of(chunk, "height", 1, side)};
}

}  // namespace

Cells<std::uint32_t> read_cells(pugi::xml_node data, std::optional<Size> shape, std::string_view layer) {
    std::vector<std::pair<pugi::xml_node, Rect>> parts;
    for (const pugi::xml_node chunk : data.children("chunk")) parts.emplace_back(chunk, area_of_chunk(chunk));
    if (parts.empty() && !shape && !data.first_child().empty()) {
        shape = Size{description::number_of(data.parent(), "width", 1, limits::image_side),
                     description::number_of(data.parent(), "height", 1, limits::image_side)};
    }
    if (parts.empty() && shape) parts.emplace_back(data, Rect::at({}, *shape));
    Rect whole;
    std::int64_t stated = 0;
    for (const auto& [node, area] : parts) {
        whole = enclosing(whole, area);
        stated += area.size().area();
    }
    check_count(std::max(stated, whole.size().area()), most_cells, "cells in all its layers");
    Cells<std::uint32_t> cells(whole);
    for (const auto& [node, area] : parts) {
        const std::vector<std::uint32_t> own = decode_cells(data, node, area.size().area(), layer);
        auto next = own.begin();
        for_each_cell(area, [&](Point cell) { cells[cell] = *next++; });
    }
    return cells;
}

}  // namespace celmill::tmx
