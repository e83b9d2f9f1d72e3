// The formats whose files are plain pictures: `meta`, `gif`, `apng`, and the frames of `celmill slice`.

#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "celmill/export/engine.h"
#include "celmill/export/writers.h"
#include "celmill/image/gif.h"
#include "celmill/image/png.h"

namespace celmill {
namespace {

int whole_rate(double fps, const Sprite& sprite, const Animation& animation, Diagnostics& diagnostics) {
    const int whole = std::max(1, static_cast<int>(std::lround(fps)));
    const double error = std::abs(whole - fps) / fps;
    if (error < 1e-9) return whole;
    // Frames of 83 ms are how an editor spells 12 fps, so so small a change is only a note.
    const auto make = error < 0.005 ? note : warning;
    diagnostics.push_back(
        sprite.about(make(Rule::rounded,
                          fmt::format("meta holds a whole rate, so {} fps of '{}' in '{}' is rounded to {}",
                                      decimal(fps, 3), animation.name, sprite.name, whole),
                          "set a whole --fps, or use the atlas JSON, which is exact")));
    return whole;
}

constexpr std::int64_t largest_apng_term = 65'535;

/// The exact fraction if its terms fit, else the rounded milliseconds, or whole seconds for a very long one.
Delay apng_delay(Entry entry, Rate rate, int ms) {
    const std::int64_t num = std::int64_t{entry.hold} * rate.den();
    const std::int64_t divisor = std::gcd(num, rate.num());
    if (num / divisor <= largest_apng_term && rate.num() / divisor <= largest_apng_term)
        return {num / divisor, rate.num() / divisor};
    return ms <= largest_apng_term ? Delay{ms, 1000}
                                   : Delay{std::min<std::int64_t>(divide_nearest(ms, 1000), largest_apng_term), 1};
}

}  // namespace

void write_meta(Job& job, Exported& exported) {
    constexpr int most_growth = 4;
    const Sprite& sprite = job.sprite();
    const Size cell = sprite.size();
    for (const Animation& animation : sprite.animations) {
        const EvenSteps steps =
            even_steps(sprite, animation, most_growth * count_of(animation.cycle()), "meta", exported.diagnostics);
        const int count = count_of(steps.frames);
        limits::check_pictures(fmt::format("the meta strip of '{}'", sprite.name), std::int64_t{cell.w} * count, cell.h,
                               1, job.options.atlas.max_pixels);
        Image strip = Image::unfilled({cell.w * count, cell.h});
        for (int i = 0; i < count; ++i) strip.paste(sprite.frames.at(steps.frames[i]).pixels, {i * cell.w, 0});

        const std::string path = "meta/" + file_stem(sprite, animation);
        const int width = job.options.meta_size == MetaSize::strip ? strip.w() : cell.w;
        exported.add(path + ".txt", fmt::format("{} {} {} {}\n", width, cell.h, count,
                                                whole_rate(steps.fps, sprite, animation, exported.diagnostics)));
        exported.add(path + ".png", job.png_of(strip));
    }
}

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

void write_apng(Job& job, Exported& exported) {
    constexpr Delay shortest_played{11, 1000};
    const Sprite& sprite = job.sprite();
    for (const Animation& animation : sprite.animations) {
        const std::vector<Entry> cycle = animation.cycle();
        const std::vector<int> lengths = durations(cycle, animation.rate);
        std::vector<int> shown;
        std::vector<Delay> delays;
        bool slowed = false;
        for (std::size_t i = 0; i < cycle.size(); ++i) {
            const Delay delay = apng_delay(cycle[i], animation.rate, lengths[i]);
            const bool too_short = as_browsers_play(delay) != delay;
            shown.push_back(cycle[i].frame);
            delays.push_back(too_short ? shortest_played : delay);
            slowed = slowed || too_short;
        }
        if (slowed) {
            exported.diagnostics.push_back(sprite.about(
                warning(Rule::rounded,
                        fmt::format("browsers play an APNG at most at 90 fps, so '{}' of '{}' is slowed to that",
                                    animation.name, sprite.name),
                        "lower its rate")));
        }
        exported.add("apng/" + file_stem(sprite, animation) + ".png",
                     encode_apng(sprite.frames.selected(std::move(shown)), delays, animation.mode == Mode::once ? 1 : 0,
                                 job.workers));
    }
}

void write_frames(Job& job, Exported& exported) {
    const Sprite& sprite = job.sprite();
    std::vector<Bytes> files(sprite.frames.count());
    job.workers.for_each(count_of(files),
                         [&](int frame) { files[frame] = job.png_of(sprite.frames.at(frame).pixels); });
    for (std::size_t i = 0; i < files.size(); ++i)
        exported.add(fmt::format("{}_{}.png", file_stem(sprite.name), i + 1), std::move(files[i]));
}

}  // namespace celmill
