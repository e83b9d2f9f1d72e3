#include "celmill/image/changes.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace celmill {
namespace {

/// The pixels that differ from the one to their left: an estimate of how badly a row compresses.
int count_edges(std::span<const Rgba> row) {
    int edges = 0;
    for (std::size_t x = 1; x < row.size(); ++x) edges += row[x].bits() != row[x - 1].bits() ? 1 : 0;
    return edges;
}

}  // namespace

Rect changed_bounds(ImageView before, ImageView after) {
    Rect bounds;
    for (int y = 0; y < after.h(); ++y) {
        const Rgba* const a = before.row(y).data();
        const Rgba* const b = after.row(y).data();
        const auto differ = [&](int from, int to) {
            return std::memcmp(a + from, b + from, (to - from) * sizeof(Rgba)) != 0;
        };
        if (!differ(0, after.w())) continue;
        int first = bounds.x;
        int end = bounds.right();
        if (bounds.empty() || differ(0, first)) first = static_cast<int>(std::mismatch(a, a + after.w(), b).first - a);
        if (differ(end, after.w())) {
            end = after.w();
            while (a[end - 1] == b[end - 1]) --end;
        }
        bounds = enclosing(bounds, Rect{first, y, end - first, 1});
    }
    return bounds;
}

std::optional<Image> changes_alone(ImageView before, ImageView after) {
    constexpr std::uint32_t alpha = rgb(0).bits();
    Image changes = Image::unfilled(after.size());
    std::int64_t edges_saved = 0;
    for (int y = 0; y < after.h(); ++y) {
        const std::span<const Rgba> old = before.row(y);
        const std::span<const Rgba> row = after.row(y);
        const std::span<Rgba> out = changes.row(y);
        std::uint32_t missing = 0;
        for (std::size_t x = 0; x < row.size(); ++x) {
            const std::uint32_t bits = row[x].bits();
            const std::uint32_t changed = bits != old[x].bits() ? ~0U : 0;
            missing |= ~bits & changed;
            store(out[x], bits & changed);
        }
        if ((missing & alpha) != 0) return std::nullopt;
        edges_saved += count_edges(row) - count_edges(out);
    }
    return edges_saved > 0 ? std::optional(std::move(changes)) : std::nullopt;
}

void append_in_batches(Bytes& file, const Frames& frames, Workers& workers,
                       const std::function<void(int first, std::span<const Frame> shown)>& append) {
    constexpr std::int64_t batch_pixels = 1 << 19;
    const auto most = static_cast<int>(std::clamp<std::int64_t>(batch_pixels / frames.size().area(), 4, 32));
    std::vector<Frame> shown(1);
    for (int first = 0; first < frames.count(); first += most) {
        const int count = std::min(most, frames.count() - first);
        const int held = count_of(shown);
        shown.resize(count + 2);
        workers.for_each(count + 2 - held, [&](int i) {
            if (const int index = first - 1 + held + i; index < frames.count()) shown[held + i] = frames.at(index);
        });
        const std::size_t before = file.size();
        append(first, shown);
        shown.erase(shown.begin(), shown.end() - 2);
        // Growing a long file near its end would hold it twice. The first frame is whole, so it tells nothing.
        const std::size_t rest = (file.size() - before) / count * (frames.count() - first - count);
        if (first == most && file.size() + rest > file.capacity()) file.reserve(file.size() + rest + rest / 2);
    }
}

}  // namespace celmill
