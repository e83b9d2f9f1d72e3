#include "celmill/pipeline/run_length.h"

#include <algorithm>
#include <atomic>
#include <span>
#include <utility>
#include <vector>

#include "celmill/base/limits.h"

namespace celmill {
namespace {

class PixelRuns {
public:
    PixelRuns() = default;

    explicit PixelRuns(ImageView frame) {
        for (int y = 0; y < frame.h(); ++y) {
            const std::span<const Rgba> row = frame.row(y);
            for (auto start = row.begin(); start != row.end();) {
                const auto last = std::min(std::adjacent_find(start, row.end()), row.end() - 1);
                const auto end = std::find_if(last, row.end(), [&](Rgba pixel) { return pixel != *last; });
                pixels_.insert(pixels_.end(), start, last + 1);
                runs_.push_back({static_cast<std::uint16_t>(last - start), static_cast<std::uint16_t>(end - last)});
                start = end;
            }
        }
        pixels_.shrink_to_fit();
        runs_.shrink_to_fit();
    }

    std::int64_t bytes() const { return std::ssize(std::as_bytes(std::span(pixels_))) + 4 * std::ssize(runs_); }

    Image decoded(Size size) const {
        Image image = Image::unfilled(size);
        const Rgba* from = pixels_.data();
        Rgba* to = image.pixels().data();
        for (const auto [unlike, alike] : runs_) {
            to = std::copy_n(from, unlike, to);
            const std::uint32_t bits = from[unlike].bits();
            for (Rgba& pixel : std::span(to, alike)) store(pixel, bits);
            from += unlike + 1;
            to += alike;
        }
        return image;
    }

private:
    /// Within a row: some pixels that each differ from the next, and then some of one colour.
    struct Run {
        std::uint16_t unlike = 0;
        std::uint16_t alike = 0;
    };
    static_assert(limits::image_side <= UINT16_MAX);

    std::vector<Run> runs_;
    std::vector<Rgba> pixels_;
};

}  // namespace

bool holds_pixels(const Sprite& sprite) {
    const Origin& origin = sprite.origin;
    const bool is_cut =
        origin.columns > 0 || origin.cell_from == CellFrom::engine || origin.cell_from == CellFrom::atlas;
    return is_cut || sprite.frames.decoded_bytes() <= most_held_bytes || sprite.frames.count() == 1;
}

Frames run_length_coded(const Frames& source, Workers& workers, std::int64_t most_bytes) {
    if (source.size().w > limits::image_side) return source;
    std::vector<PixelRuns> coded(source.count());
    std::atomic<std::int64_t> bytes_left = most_bytes;
    workers.for_each(source.count(), [&](int index) {
        if (bytes_left <= 0) return;
        coded[index] = PixelRuns(source.at(index).pixels);
        bytes_left -= coded[index].bytes();
    });
    const Frames rest = std::ranges::count(coded, 0, &PixelRuns::bytes) > 0 ? source : Frames();
    return {source.count(), source.size(), [coded = std::move(coded), rest, size = source.size()](int index) {
                return coded[index].bytes() > 0 ? Frame::of(coded[index].decoded(size)) : rest.at(index);
            }};
}

}  // namespace celmill
