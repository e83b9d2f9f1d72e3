#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "celmill/base/workers.h"
#include "celmill/image/image.h"

namespace celmill {

/// Pixels that live as long as this does. Copies share them.
struct Frame {
    ImageView pixels;
    std::shared_ptr<const Image> owner;

    /// A frame that is all of `image`.
    static Frame of(Image image);

    /// `area` must lie inside the frame.
    Frame part(Rect area) const { return {pixels.part(area), owner}; }
};

/// A sprite's frames are held if they take no more than this, and else decoded when they are asked for.
inline constexpr std::int64_t most_held_bytes = 16 << 20;

/// Pictures of one size, held in memory or decoded when they are asked for. Copies share them.
class Frames {
public:
    /// Called from any thread, for any index, any number of times. Throws an `Error` for a damaged file.
    using Reader = std::function<Frame(int index)>;

    Frames() = default;
    Frames(int count, Size size, Reader read);

    /// Holds `frames`, which are at least one.
    explicit Frames(std::vector<Frame> frames);

    int count() const { return count_; }
    Size size() const { return size_; }
    std::int64_t decoded_bytes() const { return size_.area() * count_ * std::int64_t{sizeof(Rgba)}; }

    /// May decode, so keep the result while its pixels are in use, and ask for frames in order where that is possible.
    Frame at(int index) const { return (*read_)(index); }

    /// Frames of `size` that `convert` makes of these, each as it is asked for.
    Frames transformed(Size size, std::function<Image(ImageView)> convert) const;

    /// The same frames, with the pixels of the colour `key` clear.
    Frames without_colour(Rgba key) const;

    /// The frames at `indexes`, in that order.
    Frames selected(std::vector<int> indexes) const;

    /// The same frames, all decoded now.
    Frames held(Workers& workers) const;

    /// The same frames. Those that are asked for are kept compressed, up to `most_bytes`, and not decoded again.
    Frames cached(std::int64_t most_bytes) const;

private:
    int count_ = 0;
    Size size_;
    std::shared_ptr<const Reader> read_;
};

}  // namespace celmill
