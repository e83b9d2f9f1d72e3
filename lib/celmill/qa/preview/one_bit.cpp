// Previews of what a 1-bit screen shows.
#include <algorithm>

#include <fmt/core.h>

#include "celmill/base/text.h"
#include "celmill/device/shade.h"
#include "celmill/qa/preview/preview.h"
#include "celmill/qa/timeline.h"
#include "celmill/qa/timeline_report.h"

namespace celmill {

Sprite on_oled(Sprite sprite, const DeviceOptions& device, Rgba unlit, Workers& workers) {
    const std::vector<Bitmap> bitmaps = one_bit_frames(sprite, device, workers);
    std::vector<Frame> frames;
    for (int i = 0; i < count_of(bitmaps); ++i) {
        const Frame frame = sprite.frames.at(i);
        Image image(sprite.size(), unlit);
        if (device.mask) image.draw(to_image(mask_of(frame.pixels), rgb(0x000000), {}), {});
        image.draw(to_image(bitmaps[i], rgb(0xFFFFFF), {}), {});
        frames.push_back(Frame::of(std::move(image)));
    }
    sprite.frames = Frames(std::move(frames));
    return sprite;
}

std::string filmstrip(const Exhibit& exhibit, Workers& workers) {
    constexpr int line_width = 120;
    const Sprite& sprite = exhibit.sprite;
    const Size size = sprite.size();
    const std::vector<Bitmap> bitmaps = one_bit_frames(sprite, exhibit.device, workers);
    const auto caption = [](const Stretch& stretch) { return fmt::format("{} ms", stretch.from_ms); };
    std::string text;
    for (const Animation& animation : sprite.animations) {
        text += fmt::format("{}: {}\n", printable(title_of(sprite, animation)), summary_of(animation));
        const std::vector<Stretch> stretches = Timeline(animation, exhibit.qa).stretches();
        const int pitch =
            std::max({size.w, count_of(caption(stretches.back())), count_of(fmt::format("frame {}", bitmaps.size()))}) +
            2;
        const int across = std::max(1, line_width / pitch);
        for (int first = 0; first < count_of(stretches); first += across) {
            std::vector<std::string> lines(size.h + 2);
            for (int i = first; i < std::min(count_of(stretches), first + across); ++i) {
                for (std::string& line : lines) line.resize(static_cast<std::size_t>(i - first) * pitch, ' ');
                lines[0] += fmt::format("frame {}", stretches[i].frame);
                lines[1] += caption(stretches[i]);
                for (int y = 0; y < size.h; ++y) lines[y + 2] += row_text(bitmaps[stretches[i].frame], y);
            }
            text += join(lines, "\n") + "\n\n";
        }
    }
    return text;
}

}  // namespace celmill
