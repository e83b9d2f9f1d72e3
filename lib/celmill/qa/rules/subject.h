#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/workers.h"
#include "celmill/device/device_options.h"
#include "celmill/image/background.h"
#include "celmill/qa/qa_options.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// What is drawn in a frame.
struct Figure {
    std::int64_t ink = 0;  ///< the pixels that stand out from the background
    Rect bounds;
    double centre_x = 0;
    double centre_y = 0;
    std::uint64_t digest = 0;
};

/// A sprite under check: what the rules know of it, and what they have found.
class Subject {
public:
    Subject(const Sprite& checked, const QaOptions& qa_options, const DeviceOptions& device_options, Workers& pool);

    const Sprite& sprite;
    const QaOptions& options;
    const DeviceOptions& device;
    Workers& workers;

    ImageView pixels(int frame) const { return frames_[frame].pixels; }
    const Figure& figure(int frame) const { return figures_[frame]; }
    bool is_ink(Rgba pixel) const { return stands_out(pixel, background_); }
    bool same_picture(int a, int b) const { return figures_[a].digest == figures_[b].digest; }

    /// The share of two figures' ink that coincides once their centres do.
    double likeness(int a, int b) const;

    /// Whether the frames follow each other in time. Those of a tile set, a font or a set of variants do not.
    bool is_animated() const { return is_animated_; }

    /// Whether the sprite's name says that it is a tile set, a font or the like.
    bool is_named_as_set() const;

    /// The runs of frames that play one after another. In a sheet of several rows that no animation is named for,
    /// each row is one.
    std::vector<std::vector<int>> sequences(const Animation& animation) const;

    /// "'walk' of 'hero'", or "'coin'".
    std::string name_of(const Animation& animation) const;

    void report(std::optional<int> frame, std::string message, std::string hint = {});
    Diagnostics take_findings() { return std::exchange(findings_, {}); }

private:
    bool has_word(std::span<const std::string_view> marks) const;
    double shared_colours(int a, int b) const;
    bool looks_animated() const;

    Rgba background_{};
    std::vector<Frame> frames_;
    std::vector<Figure> figures_;
    bool is_animated_ = false;
    Diagnostics findings_;
};

}  // namespace celmill
