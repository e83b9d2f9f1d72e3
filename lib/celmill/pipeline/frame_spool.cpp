#include "celmill/pipeline/frame_spool.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/limits.h"

namespace celmill {
namespace {

/// Within a row: some pixels that each differ from the next, and then some of one colour. The unlike pixels and that
/// colour follow it.
struct PixelRun {
    std::uint16_t unlike = 0;
    std::uint16_t alike = 0;
};
static_assert(limits::image_side <= UINT16_MAX);

Bytes encode_runs(ImageView frame) {
    Bytes coded;
    for (int y = 0; y < frame.h(); ++y) {
        const std::span<const Rgba> row = frame.row(y);
        for (auto start = row.begin(); start != row.end();) {
            const auto last = std::min(std::adjacent_find(start, row.end()), row.end() - 1);
            const auto end = std::find_if(last, row.end(), [&](Rgba pixel) { return pixel != *last; });
            const PixelRun run{static_cast<std::uint16_t>(last - start), static_cast<std::uint16_t>(end - last)};
            coded.append(reinterpret_cast<const char*>(&run), sizeof run);
            coded.append(reinterpret_cast<const char*>(&*start), (run.unlike + 1) * sizeof(Rgba));
            start = end;
        }
    }
    return coded;
}

Image decode_runs(ByteView coded, Size size) {
    const auto take = [&](void* to, std::size_t bytes) {
        std::memcpy(to, coded.data(), bytes);
        coded.remove_prefix(bytes);
    };
    Image image = Image::unfilled(size);
    for (Rgba* to = image.pixels().data(); !coded.empty();) {
        PixelRun run;
        std::uint32_t bits = 0;
        take(&run, sizeof run);
        take(to, run.unlike * sizeof(Rgba));
        take(&bits, sizeof bits);
        for (Rgba& pixel : std::span(to + run.unlike, run.alike)) store(pixel, bits);
        to += run.unlike + run.alike;
    }
    return image;
}

}  // namespace

bool holds_pixels(const Sprite& sprite) {
    const Origin& origin = sprite.origin;
    const bool is_cut =
        origin.columns > 0 || origin.cell_from == CellFrom::engine || origin.cell_from == CellFrom::atlas;
    return is_cut || sprite.frames.decoded_bytes() <= most_held_bytes || sprite.frames.count() == 1;
}

struct FrameSpool::Store {
    explicit Store(std::size_t memory_limit) : spool(memory_limit) {}

    std::mutex mutex;
    Spool spool;
};

FrameSpool::FrameSpool(std::size_t memory_limit) : store_(std::make_shared<Store>(memory_limit)) {}

Frames FrameSpool::keep(const Frames& source, Workers& workers, std::int64_t most_bytes) const {
    constexpr int not_kept = -1;
    if (source.size().w > limits::image_side) return source;
    std::vector<int> numbers(source.count(), not_kept);
    std::atomic<std::int64_t> bytes_left = most_bytes;
    workers.for_each(source.count(), [&](int index) {
        if (bytes_left <= 0) return;
        Bytes coded = encode_runs(source.at(index).pixels);
        bytes_left -= std::ssize(coded);
        const std::scoped_lock lock(store_->mutex);
        numbers[index] = store_->spool.add(std::move(coded));
    });
    const Frames rest = std::ranges::count(numbers, not_kept) > 0 ? source : Frames();
    return {source.count(), source.size(),
            [kept = store_, numbers = std::move(numbers), rest, size = source.size()](int index) {
                if (numbers[index] == not_kept) return rest.at(index);
                std::unique_lock lock(kept->mutex);
                const Bytes coded = kept->spool.at(numbers[index]);
                lock.unlock();
                return Frame::of(decode_runs(coded, size));
            }};
}

void FrameSpool::put_aside(Sprite& sprite, Workers& workers) const {
    sprite.companions.clear();
    // A map reads each tile many times, and a long clip is read from its own files.
    const bool is_long_clip =
        sprite.frames.count() > 1 && sprite.frames.decoded_bytes() > most_held_bytes &&
        std::ranges::none_of(sprite.origin.frames, [](const FrameOrigin& each) { return each.rect.has_value(); });
    if (!sprite.map && !is_long_clip) sprite.frames = keep(sprite.frames, workers);
}

}  // namespace celmill
