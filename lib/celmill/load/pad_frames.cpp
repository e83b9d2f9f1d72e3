#include "celmill/load/pad_frames.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace celmill {
namespace {

Diagnostic size_mismatch(const Sprite& sprite, std::span<const Size> sizes, Size padded) {
    std::map<Size, int> counts;
    for (const Size size : sizes) ++counts[size];
    Size usual = sizes[0];
    for (const auto& [size, count] : counts) {
        if (count > counts[usual]) usual = size;
    }
    const auto odd =
        static_cast<int>(std::ranges::find_if(sizes, [&](Size size) { return size != usual; }) - sizes.begin());
    std::string hint = "export them at one size, or choose where they sit with --anchor";
    if (sprite.origin.cell_from == CellFrom::series) hint += "; if these are not frames, use --series off";
    return sprite.about(warning(Rule::size_mismatch,
                                fmt::format("frame {} of '{}' is {}, not {}; all frames are padded to {}", odd,
                                            sprite.name, to_text(sizes[odd]), to_text(usual), to_text(padded)),
                                std::move(hint)),
                        odd);
}

}  // namespace

void pad_frames(Sprite& sprite, UnevenFrames frames, const ReadOptions& options, Diagnostics& diagnostics) {
    const int count = count_of(frames.sizes);
    for (int i = 0; i < count; ++i) {
        if (Size& drawn = sprite.origin.frames[i].size; drawn == Size{}) drawn = frames.sizes[i];
    }
    Size largest;
    for (const Size size : frames.sizes) largest = enclosing(largest, size);
    const bool are_even = std::ranges::count(frames.sizes, largest) == count;
    if (!are_even) limits::check_pictures("the padded sprite", largest.w, largest.h, count, options.open.max_pixels);
    if (!are_even && !frames.sizes_may_differ) diagnostics.push_back(size_mismatch(sprite, frames.sizes, largest));
    const auto evened = [&](Frames::Reader read) {
        if (are_even) return Frames(count, largest, std::move(read));
        return Frames(count, largest, [read = std::move(read), largest, anchor = options.anchor](int index) {
            Frame frame = read(index);
            if (frame.pixels.size() == largest) return frame;
            Image padded(largest);
            padded.paste(frame.pixels, anchored(frame.pixels.size(), largest, anchor));
            return Frame::of(std::move(padded));
        });
    };
    sprite.frames = evened(std::move(frames.read));
    for (auto& [name, read] : frames.companions) sprite.companions.push_back({name, evened(std::move(read))});
}

}  // namespace celmill
