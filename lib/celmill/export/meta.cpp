#include <cmath>

#include <fmt/format.h>

#include "celmill/export/even_steps.h"
#include "celmill/export/writers.h"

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

}  // namespace celmill
