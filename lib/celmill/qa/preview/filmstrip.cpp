// A preview in plain text.
#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/device/shade.h"
#include "celmill/qa/preview/preview.h"
#include "celmill/qa/timeline.h"
#include "celmill/qa/timeline_report.h"

namespace celmill {
namespace {

/// For each frame, whether each pixel is lit, row by row. At a bit for each, a long clip can be held.
using LitPixels = std::vector<std::vector<bool>>;

LitPixels lit_pixels(const Sprite& sprite, const DeviceOptions& device, Workers& workers) {
    LitPixels lit(sprite.frames.count());
    shade_frames(sprite, device, choose_ink(sprite, device), 1, workers, [&](int frame, const Bitmap& bitmap) {
        lit[frame].assign(bitmap.levels.begin(), bitmap.levels.end());
    });
    return lit;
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
            std::vector<std::string> lines(size.h + 2);
            for (int i = first; i < std::min(count_of(spans), first + across); ++i) {
                for (std::string& line : lines) line.resize(static_cast<std::size_t>(i - first) * pitch, ' ');
                lines[0] += fmt::format("frame {}", spans[i].frame);
                lines[1] += caption(spans[i]);
                auto is_lit = lit[spans[i].frame].begin();
                for (int y = 0; y < size.h; ++y) {
                    for (int x = 0; x < size.w; ++x) lines[y + 2] += *is_lit++ ? '#' : '.';
                }
            }
            text += join(lines, "\n") + "\n\n";
        }
    }
    return text;
}

}  // namespace celmill
