#include "celmill/device/compress.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "celmill/base/geometry.h"
#include "celmill/device/packers.h"

namespace celmill {
namespace {

/// The fewest bytes for each of `count` offsets that reach past their own table and through `other_bytes`.
int bytes_per_offset(std::uint64_t count, std::uint64_t other_bytes) {
    int width = 1;
    while ((count * width + other_bytes - 1) >> (8 * width) != 0) ++width;
    return width;
}

struct Run {
    std::uint8_t code = 0;
    std::uint8_t length = 0;
};

constexpr std::uint8_t zeros = 0x00;
constexpr std::uint8_t literal = 0x80;
constexpr std::uint8_t repeat = 0xC0;
constexpr std::size_t longest_zeros = 128;
constexpr std::size_t longest_other = 64;

/// The shortest coding of `bytes`, found by working back from the end.
Bytes encode_runs(ByteView bytes) {
    const std::size_t count = bytes.size();
    std::vector<std::size_t> cost(count + 1);
    std::vector<Run> first_run(count);
    std::size_t same = 0;
    std::size_t literal_end = count;
    for (std::size_t at = count; at-- > 0;) {
        same = at + 1 < count && bytes[at] == bytes[at + 1] ? same + 1 : 1;
        // The best end for a literal run changes only when a better one appears or it falls out of reach.
        const auto is_better_end = [&](std::size_t end) { return end + cost[end] < literal_end + cost[literal_end]; };
        const std::size_t search_to = literal_end > at + longest_other ? literal_end = at + longest_other : at + 1;
        for (std::size_t end = search_to; end > at; --end) {
            if (is_better_end(end)) literal_end = end;
        }
        cost[at] = 1 + literal_end - at + cost[literal_end];
        first_run[at] = {literal, static_cast<std::uint8_t>(literal_end - at)};

        const bool is_zero = bytes[at] == 0;
        const std::size_t length = std::min(same, is_zero ? longest_zeros : longest_other);
        if (const std::size_t run_cost = (is_zero ? 1 : 2) + cost[at + length]; run_cost <= cost[at]) {
            cost[at] = run_cost;
            first_run[at] = {is_zero ? zeros : repeat, static_cast<std::uint8_t>(length)};
        }
    }
    Bytes coded;
    for (std::size_t at = 0; at < count; at += first_run[at].length) {
        const Run run = first_run[at];
        coded += static_cast<char>(run.code + run.length - 1);
        coded += bytes.substr(at, run.code == literal ? run.length : run.code == repeat ? 1 : 0);
    }
    return coded;
}

/// For each place, the byte that most frames have there.
Bytes commonest_bytes(ByteView frames, std::size_t frame_bytes) {
    Bytes key(frame_bytes, '\0');
    for (std::size_t place = 0; place < frame_bytes; ++place) {
        std::array<int, 256> votes{};
        for (std::size_t at = place; at < frames.size(); at += frame_bytes) ++votes[unsigned_data(frames)[at]];
        key[place] = static_cast<char>(std::ranges::max_element(votes) - votes.begin());
    }
    return key;
}

/// The width of an offset, an offset for each piece, `body`, and then each distinct piece once.
Bytes with_offsets(std::span<const Bytes> pieces, Bytes body) {
    std::unordered_map<ByteView, std::size_t> stored;
    for (const Bytes& piece : pieces) {
        if (stored.try_emplace(piece, body.size()).second) body += piece;
    }
    const int width = bytes_per_offset(pieces.size(), 1 + body.size());
    const std::size_t body_at = 1 + pieces.size() * width;
    Bytes table(1, static_cast<char>(width));
    for (const Bytes& piece : pieces) append_integer(table, body_at + stored[piece], width, Endian::little);
    return table + body;
}

Bytes encode_against(ByteView key, ByteView frames, Workers& workers) {
    std::vector<Bytes> changes(frames.size() / key.size());
    workers.for_each(count_of(changes), [&](int frame) {
        Bytes difference(key);
        std::ranges::transform(key, frames.substr(frame * key.size(), key.size()), difference.begin(),
                               [](char a, char b) { return static_cast<char>(a ^ b); });
        changes[frame] = encode_runs(difference);
    });
    return with_offsets(changes, encode_runs(key));
}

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

EncodedRows encode_rows(std::span<const ByteView> rows, int width, std::size_t colours, int run_bits) {
    EncodedRows encoded{.run_bits = run_bits};
    for (const ByteView row : rows) {
        const Bitmap unpacked = rows_for_colours(colours).unpack_levels(row, {width, 1});
        const Bytes indexes(unpacked.levels.begin(), unpacked.levels.end());
        const Bytes runs = run_bits < 8 ? one_byte_runs(indexes, run_bits) : runs_and_lists(indexes);
        const bool is_runs = runs.size() < row.size();
        Bytes& into = is_runs ? encoded.runs : encoded.plain;
        encoded.places.emplace_back(is_runs, into.size());
        into += is_runs ? ByteView(runs) : row;
    }
    return encoded;
}

/// Finds, for each place of a band, the longest run of its bytes that also starts at an earlier place.
class CopyFinder {
public:
    struct Copy {
        std::size_t length = 0;
        std::size_t distance = 0;
    };
    static constexpr std::size_t shortest = 3;
    static constexpr std::size_t longest_in_code = shortest + 15;

    explicit CopyFinder(ByteView band) : band_(band), earlier_(band.size(), none) {
        std::unordered_map<ByteView, std::size_t> latest;
        for (std::size_t at = 0; at < band.size(); ++at)
            earlier_[at] = std::exchange(latest.try_emplace(band.substr(at, shortest), none).first->second, at);
    }

    Copy longest_at(std::size_t at) const {
        ByteView wanted = band_.substr(at, longest_in_code + 255);
        wanted = wanted.substr(0, wanted.find(ByteView(many_zeros.data(), many_zeros.size())));
        Copy best;
        std::size_t from = earlier_[at];
        for (int tries = 0; tries < most_tries && from != none && at - from <= furthest; ++tries) {
            const std::size_t length = std::ranges::mismatch(wanted, band_.substr(from)).in1 - wanted.begin();
            if (length > best.length) best = {length, at - from};
            if (length == wanted.size()) break;
            from = earlier_[from];
        }
        return best;
    }

private:
    static constexpr std::size_t none = ByteView::npos;
    static constexpr std::size_t furthest = 2048;
    static constexpr int most_tries = 256;
    /// A copy ends before these, since a run of zeros is skipped where a copy moves each byte.
    static constexpr std::array<char, 24> many_zeros{};

    ByteView band_;
    std::vector<std::size_t> earlier_;  ///< the last place before each that starts with the same bytes
};

Bytes encode_band(ByteView band) {
    const CopyFinder finder(band);
    Bytes coded;
    std::size_t literals = 0;
    for (std::size_t at = 0; at < band.size();) {
        const std::size_t zero_count = band[at] == 0 ? run_length(band.substr(at), longest_other) : 0;
        const auto [length, distance] = finder.longest_at(at);
        if (zero_count >= 2 && zero_count + 1 >= length) {
            coded += static_cast<char>(0x40 + zero_count - 1);
            at += zero_count;
            literals = 0;
        } else if (length >= CopyFinder::shortest) {
            const std::size_t in_code = std::min(length, CopyFinder::longest_in_code);
            append_integer(coded, 0x8000 | (in_code - CopyFinder::shortest) << 11 | (distance - 1), 2, Endian::big);
            if (in_code == CopyFinder::longest_in_code) coded += static_cast<char>(length - in_code);
            at += length;
            literals = 0;
        } else {
            if (literals == 0) coded += '\0';
            coded[coded.size() - 1 - literals] = static_cast<char>(literals);
            coded += band[at++];
            literals = (literals + 1) % longest_other;
        }
    }
    return coded;
}

}  // namespace

Bytes compress_bands(ByteView frames, std::size_t frame_bytes, std::size_t band_bytes, Workers& workers) {
    std::vector<ByteView> pieces;
    for (std::size_t frame = 0; frame < frames.size(); frame += frame_bytes) {
        for (std::size_t at = 0; at < frame_bytes; at += band_bytes)
            pieces.push_back(frames.substr(frame, frame_bytes).substr(at, band_bytes));
    }
    std::vector<Bytes> coded(pieces.size());
    workers.for_each(count_of(pieces), [&](int band) { coded[band] = encode_band(pieces[band]); });
    return with_offsets(coded, {});
}

Bytes compress_plane(ByteView frames, std::size_t frame_bytes, Workers& workers) {
    // A clip in which everything moves is smaller with no key frame.
    Bytes keyed = encode_against(commonest_bytes(frames, frame_bytes), frames, workers);
    Bytes plain = encode_against(Bytes(frame_bytes, '\0'), frames, workers);
    return std::move(keyed.size() <= plain.size() ? keyed : plain);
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
        encode_rows(rows.pieces, width, colours, std::max(1, static_cast<int>(std::bit_width(colours - 1))));
    if (bits == 8 && best.run_bits < 8) {
        if (EncodedRows other = encode_rows(rows.pieces, width, colours, 8); other.bytes() < best.bytes())
            best = std::move(other);
    }
    const int offset_bytes = bytes_per_offset(rows.places.size(), best.bytes());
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
