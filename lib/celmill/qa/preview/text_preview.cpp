// Previews in text: a filmstrip, and animations that play in a terminal.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/device/shade.h"
#include "celmill/image/transform.h"
#include "celmill/qa/preview/preview.h"
#include "celmill/qa/timeline.h"
#include "celmill/qa/timeline_report.h"

namespace celmill {
namespace {

/// For each frame, whether each pixel is lit, row by row. At a bit for each, a long clip can be held.
using LitPixels = std::vector<std::vector<bool>>;

LitPixels lit_pixels(const Sprite& sprite, const DeviceOptions& device, Workers& workers) {
    LitPixels lit(sprite.frames.count());
    const InkChoice ink = choose_ink(sprite, device, workers);
    shade_frames(sprite, device, ink, 1, workers, [&](int frame, const Bitmap& bitmap, const Bitmap& /*mask*/) {
        lit[frame].assign(bitmap.levels.begin(), bitmap.levels.end());
    });
    return lit;
}

constexpr int caption_rows = 2;
constexpr int footer_rows = 2;
constexpr int least_tile_width = 12;

/// `text`, cut or padded to `width` columns.
std::string fitted_to(std::string_view text, int width) {
    std::string line;
    for (const char32_t c : code_points(text)) {
        std::string longer = line;
        append_utf8(longer, c);
        if (display_width(longer) > width) break;
        line = std::move(longer);
    }
    return line + repeated(" ", width - display_width(line));
}

std::string half_blocks(ImageView image, int row, bool colour) {
    const auto code = [](int plane, Rgba pixel) {
        return fmt::format("\x1b[{};2;{};{};{}m", plane, pixel.r, pixel.g, pixel.b);
    };
    const auto shows = [&](Rgba pixel) { return pixel.opaque() && (colour || pixel.luma() >= 128); };
    std::string text;
    for (int x = 0; x < image.w(); ++x) {
        const Rgba upper = image.at(x, 2 * row);
        const Rgba lower = 2 * row + 1 < image.h() ? image.at(x, 2 * row + 1) : Rgba{};
        if (!shows(upper) && !shows(lower)) {
            text += ' ';
        } else if (!colour) {
            text += !shows(lower) ? "▀" : shows(upper) ? "█" : "▄";
        } else {
            text +=
                !shows(upper) ? code(38, lower) + "▄" : code(38, upper) + (shows(lower) ? code(48, lower) : "") + "▀";
            text += "\x1b[0m";
        }
    }
    return text;
}

}  // namespace

std::string filmstrip(const PreviewItem& item, Workers& workers) {
    constexpr int line_width = 120;
    const Sprite& sprite = item.sprite;
    const Size size = sprite.size();
    const LitPixels lit = lit_pixels(sprite, item.device, workers);
    const auto caption = [](const FrameSpan& span) { return fmt::format("{} ms", span.from_ms); };
    std::string text;
    for (const Animation& animation : sprite.animations) {
        text += fmt::format("{}: {}\n", printable(title_of(sprite, animation)), summary_of(animation));
        const std::vector<FrameSpan> spans = Timeline(animation, item.qa).spans();
        const int pitch =
            std::max({size.w, count_of(caption(spans.back())), count_of(fmt::format("frame {}", lit.size()))}) + 2;
        const int across = std::max(1, line_width / pitch);
        for (int first = 0; first < count_of(spans); first += across) {
            std::vector<std::string> lines;
            for (int i = first; i < std::min(count_of(spans), first + across); ++i) {
                Bitmap frame(size);
                std::ranges::copy(lit[spans[i].frame], frame.levels.begin());
                add_to_filmstrip(lines, (i - first) * pitch,
                                 {fmt::format("frame {}", spans[i].frame), caption(spans[i])}, frame);
            }
            text += join(lines, "\n") + "\n\n";
        }
    }
    return text;
}

TerminalPreview::Tile::Tile(const PreviewItem& item, const Animation& animation, Size terminal)
    : sprite(&item.sprite), title(printable(title_of(item.sprite, animation))), timeline(animation, item.qa) {
    const Size room{std::max(1, terminal.w - 1), std::max(2, 2 * (terminal.h - caption_rows - footer_rows))};
    shown = fitted(sprite->size(), room);
    place.w = std::min(room.w, std::max({shown.w, display_width(title), least_tile_width}));
    place.h = divide_up(shown.h, 2) + caption_rows;
}

TerminalPreview::TerminalPreview(PreviewItems items, Size terminal, bool colour) : colour_(colour) {
    Point next;
    int left_out = 0;
    for (const PreviewItem& item : items) {
        for (const Animation& animation : item.sprite.animations) {
            Rect& place = tiles_.emplace_back(item, animation, terminal).place;
            const Point at = next.x + place.w < terminal.w ? next : Point{0, rows_};
            if (tiles_.size() > 1 && at.y + place.h > terminal.h - footer_rows) {
                tiles_.pop_back();
                ++left_out;
                continue;
            }
            place = Rect::at(at, place.size());
            next = {place.right() + 2, place.y};
            rows_ = std::max(rows_, place.bottom());
        }
    }
    const std::string more =
        left_out > 0 ? fmt::format(" {} more do not fit: use --sprite, or -o FILE.html.", left_out) : "";
    footer_ = trim(fitted_to("Ctrl-C stops." + more, terminal.w - 1));
}

std::vector<std::string> TerminalPreview::lines_at(std::uint32_t ms) {
    std::vector<std::string> lines(rows_);
    std::vector<int> used(rows_);
    for (Tile& tile : tiles_) {
        const auto put = [&](int row, const std::string& text, int width) {
            const int y = tile.place.y + row;
            lines[y] += repeated(" ", tile.place.x - used[y]) + text;
            used[y] = tile.place.x + width;
        };
        const int frame = tile.timeline.at(ms).frame;
        if (std::exchange(tile.frame, frame) != frame)
            tile.picture = resized(tile.sprite->frames.at(frame).pixels, tile.shown);
        put(0, fitted_to(tile.title, tile.place.w), tile.place.w);
        put(1, fitted_to(fmt::format("frame {}", frame), tile.place.w), tile.place.w);
        for (int row = 0; row < tile.place.h - caption_rows; ++row)
            put(caption_rows + row, half_blocks(tile.picture, row, colour_), tile.picture.w());
    }
    lines.push_back(footer_);
    return lines;
}

}  // namespace celmill
