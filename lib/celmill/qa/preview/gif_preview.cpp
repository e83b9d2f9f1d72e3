// Previews as animated GIFs.
#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "celmill/base/limits.h"
#include "celmill/image/changes.h"
#include "celmill/image/gif.h"
#include "celmill/image/reduce_colours.h"
#include "celmill/qa/preview/panels.h"
#include "celmill/qa/preview/preview.h"
#include "celmill/qa/timeline.h"
#include "celmill/qa/timeline_report.h"

namespace celmill {
namespace {

/// The frames of a GIF: the place of each among some times, and its delay.
struct GifSchedule {
    std::vector<std::size_t> kept;
    std::vector<Delay> delays;
};

/// A picture shows from each time to the next. A GIF's frame lasts at least 20 ms, so what would be shorter is
/// dropped, and the speed stays true.
GifSchedule schedule_gif(Size size, std::span<const std::int64_t> times) {
    constexpr std::int64_t least_hundredths = 2;
    constexpr std::int64_t most_hundredths = 65'535;
    const auto hundredths = [&](std::size_t i) { return divide_nearest<std::int64_t>(times[i] - times[0], 10); };
    GifSchedule schedule;
    std::int64_t clock = 0;
    for (std::size_t i = 0; i + 1 < times.size(); ++i) {
        if (hundredths(i + 1) - clock < least_hundredths && i + 2 < times.size()) continue;
        schedule.kept.push_back(i);
        schedule.delays.push_back({std::clamp(hundredths(i + 1) - clock, least_hundredths, most_hundredths), 100});
        clock = hundredths(i + 1);
    }
    if (size.area() * count_of(schedule.kept) > limits::default_pixels ||
        std::max(size.w, size.h) > limits::image_side) {
        fail(Rule::limit,
             "the GIF is over the limit of " + std::to_string(limits::default_pixels) + " pixels, or too wide",
             "narrow it with --sprite, --animation or --screen");
    }
    return schedule;
}

/// Shows `picture(i)` from `times[i]`. Pictures are made on the workers, and not held.
Bytes timed_gif(Size size, std::span<const std::int64_t> times, int plays, Workers& workers,
                const std::function<Frame(std::size_t)>& picture) {
    const GifSchedule schedule = schedule_gif(size, times);
    const Frames frames(count_of(schedule.kept), size, [&](int index) { return picture(schedule.kept[index]); });
    return encode_gif(frames, schedule.delays, plays, workers).file;
}

Bytes single_gif(const PreviewItem& item, Workers& workers) {
    const Animation& animation = item.sprite.animations[0];
    const std::vector<FrameSpan> spans = Timeline(animation, item.qa).spans();
    std::vector<std::int64_t> times{0};
    for (const FrameSpan& span : spans) times.push_back(span.to_ms);
    return timed_gif(item.sprite.size(), times, animation.mode == Mode::once ? 1 : 0, workers,
                     [&](std::size_t i) { return item.sprite.frames.at(spans[i].frame); });
}

Image on_background(ImageView frame) {
    Image image(frame.size(), theme::background);
    image.draw(frame, {});
    return image;
}

/// Pixels to draw on the grid, each opaque or clear.
struct GridPart {
    Point at;
    Image pixels;
};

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
                const int frame = tiles_[i].frame_at(ms);
                if (std::exchange(shown[i], frame) != frame) times.insert(ms);
            }
        }
        return {times.begin(), times.end()};
    }

    Image at(std::int64_t ms) const {
        Image image(size_, theme::background);
        for (const Tile& tile : tiles_) {
            draw_label(image, tile.at, tile.title, theme::faint_text);
            image.draw(tile.sprite->frames.at(tile.frame_at(ms)).pixels, {tile.at.x, tile.at.y + glyph_pitch.h});
        }
        return image;
    }

    /// What turns the picture at one time into that at another.
    std::vector<GridPart> changes(std::int64_t from_ms, std::int64_t to_ms) const {
        std::vector<GridPart> parts;
        for (const Tile& tile : tiles_) {
            if (tile.frame_at(from_ms) == tile.frame_at(to_ms)) continue;
            const Frame before = tile.sprite->frames.at(tile.frame_at(from_ms));
            const Frame after = tile.sprite->frames.at(tile.frame_at(to_ms));
            const Rect area = changed_bounds(before.pixels, after.pixels);
            if (area.empty()) continue;
            Image pixels = on_background(after.pixels.part(area));
            parts.push_back(
                {{tile.at.x + area.x, tile.at.y + glyph_pitch.h + area.y},
                 changes_alone(on_background(before.pixels.part(area)), pixels).value_or(std::move(pixels))});
        }
        return parts;
    }

    /// Some pixels of each frame that shows, as one row.
    Image sample() const {
        constexpr std::int64_t most_pixels = 1 << 18;
        std::vector<std::pair<const Sprite*, int>> shown;
        std::int64_t total = 0;
        for (const Tile& tile : tiles_) {
            std::set<int> frames;
            for (const FrameSpan& span : tile.timeline.spans()) frames.insert(span.frame);
            for (const int frame : frames) shown.emplace_back(tile.sprite, frame);
            total += tile.sprite->size().area() * count_of(frames);
        }
        const std::int64_t every = total / most_pixels | 1;
        std::vector<Rgba> row;
        for (const auto& [sprite, index] : shown) {
            const Frame frame = sprite->frames.at(index);
            const int w = frame.pixels.w();
            for (std::int64_t i = 0; i < sprite->size().area(); i += every)
                row.push_back(frame.pixels.at(static_cast<int>(i % w), static_cast<int>(i / w)));
        }
        return on_background({row.data(), {count_of(row), 1}, count_of(row)});
    }

private:
    struct Tile {
        Tile(const PreviewItem& item, const Animation& animation)
            : sprite(&item.sprite), title(title_of(item.sprite, animation)), timeline(animation, item.qa) {}

        int frame_at(std::int64_t ms) const { return timeline.at(static_cast<std::uint32_t>(ms)).frame; }

        const Sprite* sprite;
        std::string title;
        Timeline timeline;
        Point at;
    };

    std::deque<Tile> tiles_;
    Size size_;
};

/// One palette for the whole grid, for the frames that change more colours than a GIF holds.
class GridPalette {
public:
    explicit GridPalette(ImageView sample) : nearest_(1 << 16) {
        Workers alone(1);
        const Frames frames(std::vector<Frame>{Frame{sample}});
        const ChosenColours chosen = choose_colours(frames, 256 - count_of(colours_), ColourDepth::rgba8888, alone);
        colours_.insert(colours_.end(), chosen.colours.begin(), chosen.colours.end());
        NearestColour nearest(colours_);
        for (int value = 0; value < count_of(nearest_); ++value)
            nearest_[value] = static_cast<std::uint8_t>(nearest.index_of(from_rgb565(value)));
        for (std::uint8_t index = 1; index < 3; ++index) nearest_[to_rgb565(colours_[index])] = index;
    }

    std::span<const Rgba> colours() const { return colours_; }

    bool index_row(std::span<const Rgba> row, std::uint8_t* indexes) const {
        std::ranges::transform(row, indexes, [nearest = nearest_.data()](Rgba pixel) -> std::uint8_t {
            return nearest[to_rgb565(pixel)] & pixel.a;
        });
        return true;
    }

private:
    std::vector<Rgba> colours_{Rgba{}, theme::background, theme::faint_text};
    std::vector<std::uint8_t> nearest_;  ///< for each RGB565 colour
};

/// Nothing if the palette has no room for the parts' colours.
std::optional<Bytes> gif_frame_of(std::span<const GridPart> parts, auto& palette, Delay delay) {
    Rect area;
    for (const GridPart& part : parts) area = enclosing(area, Rect::at(part.at, part.pixels.size()));
    if (area.empty()) area = {0, 0, 1, 1};
    std::vector<std::uint8_t> indexes(area.size().area());
    for (const auto& [at, pixels] : parts) {
        for (int y = 0; y < pixels.h(); ++y) {
            const std::int64_t start = std::int64_t{at.y - area.y + y} * area.w + at.x - area.x;
            if (!palette.index_row(pixels.view().row(y), &indexes[start])) return std::nullopt;
        }
    }
    return gif::frame({area}, indexes, palette.colours(), delay);
}

/// Only the first frame is drawn whole, so a tile costs nothing while it is still.
Bytes grid_gif(const AnimationGrid& grid, Workers& workers) {
    const std::vector<std::int64_t> times = grid.times();
    const GifSchedule schedule = schedule_gif(grid.size(), times);
    std::mutex mutex;
    std::optional<GridPalette> shared;
    std::vector<Bytes> frames(schedule.kept.size());
    workers.for_each(count_of(frames), [&](int i) {
        const std::int64_t ms = times[schedule.kept[i]];
        std::vector<GridPart> parts = grid.changes(i == 0 ? ms : times[schedule.kept[i - 1]], ms);
        if (i == 0) parts.push_back({{}, grid.at(ms)});
        ExactPalette own(std::array<Rgba, 1>{});
        std::optional<Bytes> frame = gif_frame_of(parts, own, schedule.delays[i]);
        if (!frame) {
            const std::scoped_lock lock(mutex);
            if (!shared) shared.emplace(grid.sample());
        }
        frames[i] = frame ? std::move(*frame) : gif_frame_of(parts, *shared, schedule.delays[i]).value();
    });
    Bytes file = gif::start_file(grid.size(), 0);
    for (Bytes& frame : frames) file += std::exchange(frame, {});
    file += gif::trailer;
    return file;
}

}  // namespace

Bytes preview_gif(PreviewItems items, Workers& workers) {
    if (items.size() == 1 && items[0].sprite.animations.size() == 1) return single_gif(items[0], workers);
    return grid_gif(AnimationGrid(items), workers);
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
