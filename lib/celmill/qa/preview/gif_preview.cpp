// Previews as animated GIFs.
#include <algorithm>
#include <deque>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include "celmill/base/limits.h"
#include "celmill/image/gif.h"
#include "celmill/qa/preview/panels.h"
#include "celmill/qa/preview/preview.h"
#include "celmill/qa/timeline.h"
#include "celmill/qa/timeline_report.h"

namespace celmill {
namespace {

/// Shows `picture(i)` from `times[i]` to the next of them. A GIF's frame lasts at least 20 ms, so what would be
/// shorter is dropped, and the speed stays true. Pictures are made on the workers, and not held.
Bytes timed_gif(Size size, std::span<const std::int64_t> times, int plays, Workers& workers,
                const std::function<Frame(std::size_t)>& picture) {
    constexpr std::int64_t least_hundredths = 2;
    constexpr std::int64_t most_hundredths = 65'535;
    const auto hundredths = [&](std::size_t i) { return divide_nearest<std::int64_t>(times[i] - times[0], 10); };
    std::vector<std::size_t> kept;
    std::vector<Delay> delays;
    std::int64_t clock = 0;
    for (std::size_t i = 0; i + 1 < times.size(); ++i) {
        if (hundredths(i + 1) - clock < least_hundredths && i + 2 < times.size()) continue;
        kept.push_back(i);
        delays.push_back({std::clamp(hundredths(i + 1) - clock, least_hundredths, most_hundredths), 100});
        clock = hundredths(i + 1);
    }
    if (size.area() * count_of(kept) > limits::default_pixels || std::max(size.w, size.h) > limits::image_side) {
        fail(Rule::limit,
             "the GIF is over the limit of " + std::to_string(limits::default_pixels) + " pixels, or too wide",
             "narrow it with --sprite, --animation or --screen");
    }
    const Frames frames(count_of(kept), size, [&](int index) { return picture(kept[index]); });
    return encode_gif(frames, delays, plays, workers).file;
}

Bytes single_gif(const PreviewItem& item, Workers& workers) {
    const Animation& animation = item.sprite.animations[0];
    const std::vector<FrameSpan> spans = Timeline(animation, item.qa).spans();
    std::vector<std::int64_t> times{0};
    for (const FrameSpan& span : spans) times.push_back(span.to_ms);
    return timed_gif(item.sprite.size(), times, animation.mode == Mode::once ? 1 : 0, workers,
                     [&](std::size_t i) { return item.sprite.frames.at(spans[i].frame); });
}

/// Several animations, each under its name.
class AnimationGrid {
public:
    explicit AnimationGrid(PreviewItems items) {
        constexpr int gap = 8;
        constexpr int row_width = 800;
        Point next{gap, gap};
        for (const PreviewItem& item : items) {
            for (const Animation& animation : item.sprite.animations) {
                Tile& tile = tiles_.emplace_back(item, animation);
                const Size room{std::max(item.sprite.size().w, label_width(tile.title) + 2 * gap) + gap,
                                glyph_pitch.h + item.sprite.size().h + gap};
                if (next.x > gap && next.x + room.w > row_width) next = {gap, size_.h};
                tile.at = next;
                next.x += room.w;
                size_ = enclosing(size_, Size{next.x, std::min(next.y + room.h, 2 * limits::image_side)});
            }
        }
    }

    Size size() const { return size_; }

    /// When anything changes, until all start again together, or else the longest ends.
    std::vector<std::int64_t> times() const {
        constexpr std::int64_t longest_common_ms = 6'000;
        std::int64_t longest = 1;
        std::int64_t common = 1;
        for (const Tile& tile : tiles_) {
            const std::int64_t length = tile.timeline.spans().back().to_ms;
            longest = std::max(longest, length);
            if (common <= longest_common_ms) common = std::lcm(common, length);
        }
        const std::int64_t end = common <= longest_common_ms ? common : longest;
        std::set<std::int64_t> times{0, end};
        std::vector<int> shown(tiles_.size(), -1);
        const std::int64_t stride = std::max<std::int64_t>(1, end / 60'000);
        for (std::int64_t ms = 0; ms < end; ms += stride) {
            for (std::size_t i = 0; i < tiles_.size(); ++i) {
                const int frame = tiles_[i].timeline.at(static_cast<std::uint32_t>(ms)).frame;
                if (std::exchange(shown[i], frame) != frame) times.insert(ms);
            }
        }
        return {times.begin(), times.end()};
    }

    Image at(std::int64_t ms) const {
        Image image(size_, theme::background);
        for (const Tile& tile : tiles_) {
            draw_label(image, tile.at, tile.title, theme::faint_text);
            image.draw(tile.sprite->frames.at(tile.timeline.at(static_cast<std::uint32_t>(ms)).frame).pixels,
                       {tile.at.x, tile.at.y + glyph_pitch.h});
        }
        return image;
    }

private:
    struct Tile {
        Tile(const PreviewItem& item, const Animation& animation)
            : sprite(&item.sprite), title(title_of(item.sprite, animation)), timeline(animation, item.qa) {}

        const Sprite* sprite;
        std::string title;
        Timeline timeline;
        Point at;
    };

    std::deque<Tile> tiles_;
    Size size_;
};

}  // namespace

Bytes preview_gif(PreviewItems items, Workers& workers) {
    if (items.size() == 1 && items[0].sprite.animations.size() == 1) return single_gif(items[0], workers);
    const AnimationGrid grid(items);
    const std::vector<std::int64_t> times = grid.times();
    return timed_gif(grid.size(), times, 0, workers, [&](std::size_t i) { return Frame::of(grid.at(times[i])); });
}

Bytes scene_gif(std::span<const Tick> ticks, std::optional<Size> screen, Rgba background, Workers& workers) {
    if (ticks.empty())
        fail(Rule::bad_scene, "the scene has no tick, so there is nothing to render", "add a line such as 'tick 100'");
    Rect view{0, 0, 1, 1};
    std::vector<std::int64_t> times;
    for (const Tick& tick : ticks) {
        times.push_back(tick.ms);
        for (const Drawn& drawn : tick.draw) view = enclosing(view, Rect::at(drawn.at, drawn.sprite->size()));
    }
    if (screen) view = Rect::at({}, *screen);
    // A tick shows until the next. The last tick lasts as long as the gap before it.
    times.push_back(2 * times.back() - (ticks.size() > 1 ? times[times.size() - 2] : 0));
    return timed_gif(view.size(), times, 0, workers, [&](std::size_t i) {
        Image image(view.size(), background);
        for (const Drawn& drawn : ticks[i].draw)
            image.draw(drawn.sprite->frames.at(drawn.frame).pixels, {drawn.at.x - view.x, drawn.at.y - view.y});
        return Frame::of(std::move(image));
    });
}

}  // namespace celmill
