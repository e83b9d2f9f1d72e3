#include "celmill/device/indexed_data.h"

#include <algorithm>
#include <bit>
#include <span>
#include <unordered_map>

namespace celmill {
namespace {

/// Pieces of equal length, each distinct one once.
struct DistinctPieces {
    std::vector<ByteView> pieces;
    std::vector<int> places;  ///< of each piece of the whole, among `pieces`

    DistinctPieces(ByteView whole, std::size_t length) {
        std::unordered_map<ByteView, int> known;
        for (std::size_t at = 0; at < whole.size(); at += length) {
            const auto [found, is_new] = known.try_emplace(whole.substr(at, length), static_cast<int>(pieces.size()));
            if (is_new) pieces.push_back(found->first);
            places.push_back(found->second);
        }
    }
};

Bytes indexes_of_row(ByteView row, int width, int bits) {
    const int order = bits == 2 ? 0 : 8 - bits;
    Bytes indexes(width, '\0');
    for (int x = 0; x < width; ++x)
        indexes[x] = static_cast<char>(unsigned_data(row)[x * bits / 8] >> (x * bits % 8 ^ order) & ((1 << bits) - 1));
    return indexes;
}

std::size_t run_length(ByteView indexes, std::size_t most) {
    return std::min({indexes.substr(0, most).find_first_not_of(indexes[0]), most, indexes.size()});
}

Bytes one_byte_runs(ByteView indexes, int run_bits) {
    Bytes runs;
    while (!indexes.empty()) {
        const std::size_t length = run_length(indexes, 256U >> run_bits);
        runs += static_cast<char>((length - 1) << run_bits | unsigned_data(indexes)[0]);
        indexes.remove_prefix(length);
    }
    return runs;
}

Bytes runs_and_lists(ByteView indexes) {
    constexpr std::size_t longest = 128;
    Bytes runs;
    while (!indexes.empty()) {
        std::size_t length = run_length(indexes, longest);
        if (length > 1) {
            runs.append({static_cast<char>(0x80 + length - 1), indexes[0]});
        } else {
            while (length < std::min(longest, indexes.size()) && run_length(indexes.substr(length), 3) < 3) ++length;
            runs.append(1, static_cast<char>(length - 1)).append(indexes, 0, length);
        }
        indexes.remove_prefix(length);
    }
    return runs;
}

struct EncodedRows {
    int run_bits = 0;
    Bytes plain;
    Bytes runs;
    std::vector<std::pair<bool, std::size_t>> places;  ///< whether each row is in runs, and where it starts there

    std::size_t bytes() const { return plain.size() + runs.size(); }
};

EncodedRows encode_rows(std::span<const ByteView> rows, int width, int bits, int run_bits) {
    EncodedRows encoded{.run_bits = run_bits};
    for (const ByteView row : rows) {
        const Bytes indexes = indexes_of_row(row, width, bits);
        const Bytes runs = run_bits < 8 ? one_byte_runs(indexes, run_bits) : runs_and_lists(indexes);
        const bool is_runs = runs.size() < row.size();
        Bytes& into = is_runs ? encoded.runs : encoded.plain;
        encoded.places.emplace_back(is_runs, into.size());
        into += is_runs ? ByteView(runs) : row;
    }
    return encoded;
}

}  // namespace

int bits_for_colours(std::size_t colours) {
    return colours <= 2 ? 1 : colours <= 4 ? 2 : colours <= 16 ? 4 : 8;
}

Bytes without_equal_frames(ByteView frames, std::size_t frame_bytes, IndexedStorage& storage) {
    DistinctPieces distinct(frames, frame_bytes);
    if (distinct.pieces.size() * frame_bytes + 2 * distinct.places.size() >= frames.size()) return Bytes(frames);
    storage.stored = std::move(distinct.places);
    Bytes data;
    for (const ByteView frame : distinct.pieces) data += frame;
    return data;
}

Bytes compress_rows(ByteView frames, int width, std::size_t colours, IndexedStorage& storage) {
    const int bits = bits_for_colours(colours);
    const DistinctPieces rows(frames, divide_up(width * bits, 8));
    EncodedRows best =
        encode_rows(rows.pieces, width, bits, std::max(1, static_cast<int>(std::bit_width(colours - 1))));
    if (bits == 8 && best.run_bits < 8) {
        if (EncodedRows other = encode_rows(rows.pieces, width, bits, 8); other.bytes() < best.bytes())
            best = std::move(other);
    }
    int offset_bytes = 1;
    while (std::uint64_t{rows.places.size() * offset_bytes + best.bytes() - 1} >> (8 * offset_bytes) != 0)
        ++offset_bytes;
    const std::size_t plain_at = rows.places.size() * offset_bytes;
    storage.offset_bytes = offset_bytes;
    storage.run_bits = best.run_bits;
    storage.runs_at = static_cast<std::uint32_t>(plain_at + best.plain.size());
    Bytes data;
    for (const int row : rows.places) {
        const auto [is_runs, at] = best.places[row];
        append_integer(data, (is_runs ? storage.runs_at : plain_at) + at, offset_bytes, Endian::little);
    }
    return data.append(best.plain).append(best.runs);
}

}  // namespace celmill
