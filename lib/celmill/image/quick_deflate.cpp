#include "celmill/image/quick_deflate.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "celmill/image/deflate_blocks.h"

namespace celmill {
namespace {

/// A shorter repeat seldom takes fewer bits than its bytes.
constexpr std::size_t shortest_repeat = 5;

std::uint64_t word_at(const std::uint8_t* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/// Only the bytes that the shortest repeat has.
constexpr std::uint64_t start_of_word(std::uint64_t word) {
    return word << (64 - 8 * shortest_repeat);
}

struct Match {
    std::size_t length = 0;
    std::size_t distance = 0;
};

/// Tries the last two places where the start of a word was seen, and the row above. A place must have a whole word
/// after it.
class MatchFinder {
public:
    MatchFinder(std::span<const std::uint8_t> data, std::size_t pitch)
        : data_(data.data()),
          size_(data.size()),
          pitch_(pitch),
          hash_bits_(std::clamp(static_cast<int>(std::bit_width(size_)) - 1, 8, 14)),
          places_(ways << hash_bits_) {}

    /// The longest that it knows of, if any. It then remembers the place.
    Match find(std::size_t at) {
        std::uint16_t* const seen = places_like(at);
        Match best;
        consider(at, static_cast<std::uint16_t>(at - seen[0]), best);
        if (pitch_ > 0 && best.length < Repeat::longest) consider(at, std::min(at, pitch_), best);
        if (best.length < Repeat::longest) consider(at, static_cast<std::uint16_t>(at - seen[1]), best);
        store_place(seen, at);
        return best;
    }

    /// Remembers the first few places of a repeat and the last few, where it meets other bytes.
    void pass_over(std::size_t start, std::size_t end) {
        constexpr std::size_t few = 4;
        for (std::size_t i = 1; i <= few; ++i) store_place(places_like(start + i), start + i);
        for (std::size_t at = std::max(start + few + 1, end - few); at < end; ++at) store_place(places_like(at), at);
    }

private:
    static constexpr std::size_t ways = 2;

    std::uint16_t* places_like(std::size_t at) {
        return &places_[ways * (start_of_word(word_at(data_ + at)) * 0x9E3779B185EBCA87 >> (64 - hash_bits_))];
    }

    /// Only its low bits are kept, so an old place passes for a later one, whose bytes then differ.
    static void store_place(std::uint16_t* seen, std::size_t at) {
        seen[1] = seen[0];
        seen[0] = static_cast<std::uint16_t>(at);
    }

    void consider(std::size_t at, std::size_t distance, Match& best) const {
        const std::uint8_t* const here = data_ + at;
        const std::uint64_t difference = word_at(here) ^ word_at(here - distance);
        if (start_of_word(difference) != 0 || distance == 0 || distance > Repeat::furthest) return;
        const std::size_t length = difference != 0 ? std::countr_zero(difference) / 8 : long_length(at, distance);
        best.distance = length > best.length ? distance : best.distance;
        best.length = std::max(length, best.length);
    }

    std::size_t long_length(std::size_t at, std::size_t distance) const {
        const std::uint8_t* const here = data_ + at;
        const std::uint8_t* const there = here - distance;
        const std::size_t most = std::min(Repeat::longest, size_ - at);
        std::size_t length = 8;
        for (; length + 8 <= most; length += 8) {
            if (const std::uint64_t difference = word_at(here + length) ^ word_at(there + length))
                return length + std::countr_zero(difference) / 8;
        }
        while (length < most && here[length] == there[length]) ++length;
        return length;
    }

    const std::uint8_t* data_;
    std::size_t size_;
    std::size_t pitch_;
    int hash_bits_;
    std::vector<std::uint16_t> places_;
};

void write_blocks(BlockWriter& writer, std::span<const std::uint8_t> data, std::size_t pitch, bool is_last) {
    // A palette's colours come and go down a page, so its codes are renewed more often.
    const std::size_t symbols_in_a_block = pitch > 0 ? 8192 : 32'768;
    constexpr std::size_t longest_step = 8;
    MatchFinder finder(data, pitch);
    std::vector<Repeat> repeats;
    repeats.reserve(std::min(symbols_in_a_block / 2, data.size() / shortest_repeat) + 1);
    std::size_t block_start = 0;
    std::size_t covered = 0;
    std::size_t symbols = 0;
    const auto add = [&](std::size_t start, Match match) {
        repeats.push_back({static_cast<std::uint32_t>(start - covered), static_cast<std::uint16_t>(match.length),
                           static_cast<std::uint16_t>(match.distance)});
        symbols += start - covered + 2;
        covered = start + match.length;
    };
    const std::size_t search_end = data.size() - std::min(data.size(), sizeof(std::uint64_t));
    for (std::size_t at = 1; at < search_end;) {
        Match match = finder.find(at);
        if (match.length == 0 && at - covered < symbols_in_a_block) {
            // The longer it finds nothing, the less closely it looks.
            at += std::min(1 + (at - covered) / 64, longest_step);
            continue;
        }
        if (match.length > 0) {
            if (at + match.length < search_end) finder.pass_over(at, at + match.length);
            while (at > std::max(covered, match.distance) && match.length < Repeat::longest &&
                   data[at - 1] == data[at - 1 - match.distance]) {
                --at;
                ++match.length;
            }
        }
        add(at, match);
        at = covered;
        if (symbols < symbols_in_a_block) continue;
        writer.write(data.data() + block_start, repeats, false);
        repeats.clear();
        block_start = covered;
        symbols = 0;
    }
    add(data.size(), {});
    writer.write(data.data() + block_start, repeats, is_last);
}

}  // namespace

void append_deflated(Bytes& out, std::span<const std::uint8_t> rows, std::size_t unfiltered_pitch, bool is_last) {
    BlockWriter writer(out);
    write_blocks(writer, rows, unfiltered_pitch, is_last);
    if (!is_last) writer.end_on_a_byte();
}

}  // namespace celmill
