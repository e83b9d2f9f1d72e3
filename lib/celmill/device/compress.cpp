#include "celmill/device/compress.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include "celmill/base/geometry.h"

namespace celmill {
namespace {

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

Bytes encode_against(ByteView key, ByteView frames, Workers& workers) {
    std::vector<Bytes> changes(frames.size() / key.size());
    workers.for_each(count_of(changes), [&](int frame) {
        Bytes difference(key);
        std::ranges::transform(key, frames.substr(frame * key.size(), key.size()), difference.begin(),
                               [](char a, char b) { return static_cast<char>(a ^ b); });
        changes[frame] = encode_runs(difference);
    });
    Bytes body = encode_runs(key);
    std::unordered_map<ByteView, std::size_t> stored;
    for (const Bytes& change : changes) {
        if (stored.try_emplace(change, body.size()).second) body += change;
    }
    int width = 1;
    const auto table_bytes = [&] { return 1 + changes.size() * width; };
    while ((table_bytes() + body.size() - 1) >> (8 * width) != 0) ++width;
    Bytes plane(1, static_cast<char>(width));
    for (const Bytes& change : changes) append_integer(plane, table_bytes() + stored[change], width, Endian::little);
    return plane + body;
}

}  // namespace

Bytes compress_plane(ByteView frames, std::size_t frame_bytes, Workers& workers) {
    // A clip in which everything moves is smaller with no key frame.
    Bytes keyed = encode_against(commonest_bytes(frames, frame_bytes), frames, workers);
    Bytes plain = encode_against(Bytes(frame_bytes, '\0'), frames, workers);
    return std::move(keyed.size() <= plain.size() ? keyed : plain);
}

}  // namespace celmill
