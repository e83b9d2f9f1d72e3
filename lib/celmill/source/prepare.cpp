#include "celmill/source/prepare.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "celmill/image/transform.h"

namespace celmill {
namespace {

Diagnostic size_mismatch(const Draft& draft, Size padded) {
    std::map<Size, int> counts;
    for (const DraftFrame& frame : draft.frames) ++counts[frame.pixels.size()];
    Size usual = draft.size();
    for (const auto& [size, count] : counts) {
        if (count > counts[usual]) usual = size;
    }
    const auto odd =
        std::ranges::find_if(draft.frames, [&](const DraftFrame& frame) { return frame.pixels.size() != usual; });
    const auto index = static_cast<int>(odd - draft.frames.begin());
    return draft.sprite.about(
        warning(Rule::size_mismatch,
                fmt::format("frame {} of '{}' is {}, not {}; all frames are padded to {}", index, draft.sprite.name,
                            to_text(odd->pixels.size()), to_text(usual), to_text(padded)),
                "export them at one size, or choose where they sit with --anchor"),
        index);
}

Point rescaled(Point point, Size from, Size to) {
    const auto along = [](int value, int old_length, int new_length) {
        const double exact = static_cast<double>(value) * new_length / old_length;
        return static_cast<int>(std::clamp<double>(std::round(exact), -limits::image_side, limits::image_side));
    };
    return {along(point.x, from.w, to.w), along(point.y, from.h, to.h)};
}

}  // namespace

void pad_frames(Draft& draft, const ReadOptions& options, Diagnostics& diagnostics) {
    Size largest;
    for (const DraftFrame& frame : draft.frames) largest = enclosing(largest, frame.pixels.size());
    if (std::ranges::all_of(draft.frames, [&](const DraftFrame& frame) { return frame.pixels.size() == largest; }))
        return;
    limits::check_pictures("the padded sprite", largest.w, largest.h, count_of(draft.frames), options.max_pixels);
    diagnostics.push_back(size_mismatch(draft, largest));

    const auto anchor = static_cast<int>(options.anchor);
    for (DraftFrame& frame : draft.frames) {
        const Size size = frame.pixels.size();
        if (size == largest) continue;
        Image padded(largest);
        padded.paste(frame.pixels, {(largest.w - size.w) * (anchor % 3) / 2, (largest.h - size.h) * (anchor / 3) / 2});
        frame = frame.with(std::move(padded));
    }
}

void scale_frames(Draft& draft, const ReadOptions& options) {
    const Size before = draft.size();
    const auto [up, down] = options.scale;
    const Size scaled{divide_up(before.w * up, down), divide_up(before.h * up, down)};
    const Size after = options.fit ? fitted(scaled, *options.fit) : scaled;
    if (after == before) return;
    limits::check_pictures("the scaled sprite", after.w, after.h, count_of(draft.frames), options.max_pixels);

    for (DraftFrame& frame : draft.frames) {
        frame = frame.with(down > 1 && after == scaled ? decimated(frame.pixels, down) : resized(frame.pixels, after));
    }
    if (draft.sprite.pivot) draft.sprite.pivot = rescaled(*draft.sprite.pivot, before, after);
    for (Box& box : draft.sprite.boxes) {
        const Point start = rescaled(box.rect.origin(), before, after);
        const Point end = rescaled({box.rect.right(), box.rect.bottom()}, before, after);
        box.rect = Rect::at(start, {std::clamp(end.x - start.x, 1, limits::image_side),
                                    std::clamp(end.y - start.y, 1, limits::image_side)});
    }
}

}  // namespace celmill
