#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "celmill/image/changes.h"
#include "celmill/image/gif.h"
#include "celmill/image/reduce_colours.h"

namespace celmill {
namespace {

/// The strings of indexes that have an LZW code.
class LzwTable {
public:
    struct Match {
        unsigned code;
        const std::uint8_t* end;
    };

    void clear() {
        slots_.fill(0);
        for (std::vector<std::uint16_t>& run : runs_) run.clear();
    }

    /// The longest string at `from`. That string with the index after it gets `new_code`.
    Match take(const std::uint8_t* from, const std::uint8_t* end, unsigned new_code) {
        const bool is_run = end - from > word && std::memcmp(from, from + 1, word) == 0;
        auto [code, at] = is_run ? longest_run(from, end) : Match{*from, from + 1};
        for (; at != end; ++at) {
            std::uint32_t& slot = slot_of(code, *at);
            if (slot == 0) {
                slot = (code << 8 | *at) * gif::most_codes + new_code % gif::most_codes;
                break;
            }
            code = slot % gif::most_codes;
        }
        return {code, at};
    }

private:
    static constexpr int word = 8;

    std::uint32_t& slot_of(unsigned code, unsigned index) {
        std::size_t at = (code << 2 ^ index * 0x9E3779B1U >> 18);
        while (slots_[at] / gif::most_codes != (code << 8 | index) && slots_[at] != 0) at = (at + 4099) % slots_.size();
        return slots_[at];
    }

    /// Most of a frame is runs of one index, which need no look-up for each pixel.
    Match longest_run(const std::uint8_t* from, const std::uint8_t* end) {
        std::vector<std::uint16_t>& run = runs_[*from];
        if (run.empty()) run.push_back(*from);
        while (const std::uint32_t slot = slot_of(run.back(), *from)) run.push_back(slot % gif::most_codes);
        const std::ptrdiff_t most = std::min(std::ssize(run), end - from);
        std::ptrdiff_t length = 1;
        while (length + word <= most && std::memcmp(from, from + length, word) == 0) length += word;
        while (length < most && from[length] == *from) ++length;
        return {run[length - 1], from + length};
    }

    /// A string's code, an index, and the code of both together; or 0.
    std::array<std::uint32_t, std::size_t{4} * gif::most_codes> slots_{};
    /// For each index, the codes of its runs by their length.
    std::array<std::vector<std::uint16_t>, 256> runs_;
};

Bytes pack_lzw(std::span<const std::uint8_t> indexes, int code_size) {
    const unsigned reset = 1U << code_size;
    Bytes packed;
    std::uint64_t pending = 0;
    int pending_bits = 0;
    int bits = code_size + 1;
    const auto put = [&](unsigned code) {
        pending |= std::uint64_t{code} << pending_bits;
        pending_bits += bits;
        if (pending_bits < 48) return;
        for (; pending_bits >= 8; pending_bits -= 8, pending >>= 8) packed += static_cast<char>(pending);
    };
    const auto table = std::make_unique<LzwTable>();
    put(reset);
    unsigned next = reset + 2;
    for (const std::uint8_t *at = indexes.data(), *const end = at + indexes.size(); at != end;) {
        const LzwTable::Match match = table->take(at, end, next);
        put(match.code);
        at = match.end;
        if (next == gif::most_codes) {
            put(reset);
            table->clear();
            next = reset + 2;
            bits = code_size + 1;
        } else if (next++ == 1U << bits) {
            ++bits;
        }
    }
    put(reset + 1);
    append_integer(packed, pending, divide_up(pending_bits, 8), Endian::little);
    return packed;
}

/// Whether a GIF holds the image as it is.
bool fits_gif(ImageView image) {
    ExactPalette palette(std::array<Rgba, 1>{});
    std::vector<std::uint8_t> indexes(image.w());
    for (int y = 0; y < image.h(); ++y) {
        if (!palette.index_row(image.row(y), indexes.data())) return false;
    }
    return std::ranges::all_of(palette.colours(), [](Rgba colour) { return colour == with_hard_alpha(colour); });
}

/// The frame as a GIF shows it. Unsets `exact` if anything is lost.
Frame reduced_for_gif(Frame frame, std::atomic<bool>& exact, Workers& workers) {
    if (fits_gif(frame.pixels)) return frame;
    bool has_partial_alpha = false;
    Image solid = Image::copy_of(frame.pixels);
    for (Rgba& pixel : solid.pixels()) {
        has_partial_alpha |= pixel.a != 0 && pixel.a != 255;
        store(pixel, pixel.opaque() ? pixel.bits() | rgb(0).bits() : 0);
    }
    const bool fits = fits_gif(solid);
    if (has_partial_alpha || !fits) exact = false;
    return Frame::of(fits ? std::move(solid) : with_fewer_colours(solid, is_all_opaque(solid) ? 255 : 256, workers));
}

bool any_turns_clear(ImageView before, ImageView after) {
    for (int y = 0; y < after.h(); ++y) {
        const std::span<const Rgba> old = before.row(y);
        const std::span<const Rgba> row = after.row(y);
        std::uint32_t lost = 0;
        for (std::size_t x = 0; x < row.size(); ++x) lost |= old[x].bits() & ~row[x].bits();
        if (std::bit_cast<Rgba>(lost).a != 0) return true;
    }
    return false;
}

/// Where `frame` is stored. Drawing cannot make a pixel clear, so a frame that has a pixel which `next` lacks covers
/// what is to change, and is cleared after its time.
Patch patch_of(ImageView before, Patch last, ImageView frame, ImageView next) {
    Patch patch{.area = before.w() == 0 ? frame.bounds() : changed_bounds(before, frame)};
    if (last.disposal == Patch::Disposal::clear) {
        // Outside the cleared area no pixel turns clear, so only what has content is drawn.
        const Rect within = enclosing(patch.area, last.area);
        const Rect content = content_bounds(frame.part(within));
        patch.area = {within.x + content.x, within.y + content.y, content.w, content.h};
    }
    if (any_turns_clear(frame, next)) {
        patch.area = enclosing(patch.area, intersection(changed_bounds(frame, next), content_bounds(frame)));
        patch.disposal = Patch::Disposal::clear;
    }
    if (patch.area.empty()) patch.area = {0, 0, 1, 1};
    return patch;
}

Bytes store_changes(ImageView before, Patch last, ImageView frame, Patch patch, Delay delay, Workers& workers) {
    const Rect area = patch.area;
    std::vector colours{Rgba{}};
    std::optional<Image> changes;
    if (before.w() == 0) {
        // Readers take the first palette for that of the art, so it is in order.
        const ChosenColours own =
            choose_colours(Frames(std::vector{Frame{frame}}), 256, ColourDepth::rgba8888, workers);
        colours.insert(colours.end(), own.colours.begin(), own.colours.end());
    } else if (last.disposal == Patch::Disposal::keep) {
        changes = changes_alone(before.part(area), frame.part(area));
    } else if (!last.area.contains(area)) {
        Image left = Image::copy_of(before.part(area));
        left.fill(Rect::at({last.area.x - area.x, last.area.y - area.y}, last.area.size()), {});
        if (!is_blank(left)) changes = changes_alone(left, frame.part(area));
    }
    const ImageView pixels = changes ? changes->view() : frame.part(area);
    ExactPalette palette(colours);
    std::vector<std::uint8_t> indexes(area.size().area());
    for (int y = 0; y < area.h; ++y) palette.index_row(pixels.row(y), &indexes[std::int64_t{y} * area.w]);
    return gif::frame(patch, indexes, palette.colours(), delay);
}

}  // namespace

Bytes gif::start_file(Size size, int plays) {
    using namespace std::string_view_literals;
    Bytes file = "GIF89a";
    for (const int side : {size.w, size.h}) append_integer(file, side, 2, Endian::little);
    file += "\x70\0\0"sv;  // 8 bits a channel, and no palette for all frames
    if (plays == 0) file += "!\xFF\x0BNETSCAPE2.0\3\1\0\0\0"sv;
    return file;
}

Bytes gif::frame(Patch patch, std::span<const std::uint8_t> indexes, std::span<const Rgba> colours, Delay delay) {
    constexpr std::size_t most_block_bytes = 255;
    const int bits = std::max(1, static_cast<int>(std::bit_width(colours.size() - 1)));
    const int code_size = std::max(2, bits);
    // The control block: the disposal and that an index is clear, the delay, and that index.
    Bytes blocks = "!\xF9\4";
    blocks += static_cast<char>((patch.disposal == Patch::Disposal::clear ? 2 : 1) << 2 | 1);
    append_integer(blocks, delay.num * 100 / delay.den, 2, Endian::little);
    blocks += {0, 0, ','};
    for (const int value : {patch.area.x, patch.area.y, patch.area.w, patch.area.h})
        append_integer(blocks, value, 2, Endian::little);
    blocks += static_cast<char>(0x80 | (bits - 1));  // a palette follows
    for (const Rgba colour : colours)
        blocks += {static_cast<char>(colour.r), static_cast<char>(colour.g), static_cast<char>(colour.b)};
    blocks.append(3 * ((std::size_t{1} << bits) - colours.size()), '\0');
    blocks += static_cast<char>(code_size);
    const Bytes packed = pack_lzw(indexes, code_size);
    for (std::size_t at = 0; at < packed.size(); at += most_block_bytes) {
        const ByteView block = ByteView(packed).substr(at, most_block_bytes);
        blocks += static_cast<char>(block.size());
        blocks += block;
    }
    blocks += '\0';
    return blocks;
}

EncodedGif encode_gif(const Frames& frames, std::span<const Delay> delays, int plays, Workers& workers) {
    std::atomic<bool> exact = true;
    const Frames reduced(frames.count(), frames.size(),
                         [&](int index) { return reduced_for_gif(frames.at(index), exact, workers); });
    Bytes file = gif::start_file(frames.size(), plays);
    Frame start;
    std::vector<Patch> patches(1);
    append_in_batches(file, reduced, workers, [&](int first, std::span<const Frame> shown) {
        if (first == 0) start = shown[1];
        std::vector<Bytes> batch(shown.size() - 2);
        patches.erase(patches.begin(), patches.end() - 1);
        for (int i = 0; i < count_of(batch); ++i) {
            // Some players draw the first frame over the last when they loop.
            const Frame& next = first + i + 1 < frames.count() ? shown[i + 2] : start;
            patches.push_back(patch_of(shown[i].pixels, patches[i], shown[i + 1].pixels, next.pixels));
        }
        workers.for_each(count_of(batch), [&](int i) {
            batch[i] = store_changes(shown[i].pixels, patches[i], shown[i + 1].pixels, patches[i + 1],
                                     delays[first + i], workers);
        });
        for (const Bytes& blocks : batch) file += blocks;
    });
    file += gif::trailer;
    return {std::move(file), exact};
}

}  // namespace celmill
