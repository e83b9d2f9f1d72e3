#include "celmill/image/gif.h"

#include <fmt/format.h>

#include "celmill/export/writers.h"

namespace celmill {

void write_gif(Job& job, Exported& exported) {
    // Browsers show a delay of 0 or 1 for a tenth of a second.
    constexpr int least_hundredths = 2;
    constexpr int most_hundredths = 65'535;
    const Sprite& sprite = job.sprite();
    bool exact = true;
    for (const Animation& animation : sprite.animations) {
        const std::vector<Entry> cycle = animation.cycle();
        const std::vector<int> lengths = hundredths(cycle, animation.rate);
        std::vector<int> frames;
        std::vector<Delay> delays;
        for (std::size_t i = 0; i < cycle.size(); ++i) {
            for (int left = std::max(lengths[i], least_hundredths); left > 0; left -= most_hundredths) {
                frames.push_back(cycle[i].frame);
                delays.push_back({std::clamp(left, least_hundredths, most_hundredths), 100});
            }
        }
        if (animation.rate.fps() > 50.0 * std::ranges::min(animation.holds())) {
            exported.diagnostics.push_back(
                sprite.about(warning(Rule::rounded,
                                     fmt::format("a GIF plays at most 50 fps, so '{}' of '{}' is slowed to that",
                                                 animation.name, sprite.name),
                                     "lower its rate, or use --to apng")));
        }
        limits::check_pixels("the GIF", sprite.size().area() * count_of(frames), job.options.atlas.max_pixels);
        EncodedGif gif = encode_gif(sprite.frames.selected(std::move(frames)), delays,
                                    animation.mode == Mode::once ? 1 : 0, job.workers);
        exact = exact && gif.exact;
        exported.add("gif/" + file_stem(sprite, animation) + ".gif", std::move(gif.file));
    }
    if (!exact) {
        exported.diagnostics.push_back(sprite.about(warning(
            Rule::format_limit,
            fmt::format("a GIF holds 255 colours a frame and no partial alpha, so '{}' is approximated", sprite.name),
            "--to apng loses nothing")));
    }
}

}  // namespace celmill
