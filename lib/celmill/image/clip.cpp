#include "celmill/image/clip.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace celmill {
namespace {

/// For each patch, the latest one from which drawing may start on a clear picture.
std::vector<int> key_frames_of(Size size, std::span<const Patch> patches) {
    std::vector<int> keys;
    bool is_clear = true;
    for (const Patch& patch : patches) {
        const bool covers = patch.area.contains(Rect::at({}, size));
        const bool hides_all =
            covers && patch.blend == Patch::Blend::replace && patch.disposal != Patch::Disposal::restore;
        keys.push_back(is_clear || hides_all ? count_of(keys) : keys.back());
        is_clear = (is_clear && patch.disposal != Patch::Disposal::keep) ||
                   (covers && patch.disposal == Patch::Disposal::clear);
    }
    return keys;
}

class Composer {
public:
    Composer(Size size, std::vector<Patch> patches, std::function<Image(int)> decode_patch)
        : size_(size),
          patches_(std::move(patches)),
          decode_patch_(std::move(decode_patch)),
          key_frames_(key_frames_of(size, patches_)),
          recent_(static_cast<int>(std::clamp<std::int64_t>(recent_pixels / size.area(), 4, 64))),
          most_kept_(recent_ + static_cast<int>(std::bit_width(patches_.size()))) {}

    Image at(int index) {
        Canvas canvas;
        const bool is_built_on = index + 1 < count_of(patches_) && key_frames_[index + 1] <= index;
        if (key_frames_[index] == index && !is_built_on) {
            draw(canvas, index);
            return std::move(canvas.picture);
        }

        const std::scoped_lock lock(mutex_);
        ++now_;
        for (auto& [each, kept] : kept_) {
            if (is_checkpoint(each, index)) kept.last_needed = now_;
        }
        int next = key_frames_[index];
        if (const auto nearest = kept_.lower_bound(index); nearest != kept_.end() && nearest->first >= next) {
            canvas = nearest->second.canvas.copy();
            next = nearest->first + 1;
        }
        for (; next <= index; ++next) {
            draw(canvas, next);
            // Other threads are likely to be waiting for the frames just before this one.
            if (is_checkpoint(next, index) || index - next < recent_ / 2) keep(next, canvas);
        }
        return std::move(canvas.picture);
    }

private:
    static constexpr std::int64_t recent_pixels = 1 << 20;

    struct Canvas {
        Image picture;
        Image before;  ///< the picture without the last patch, if that is to be restored

        Canvas copy() const { return {Image::copy_of(picture), Image::copy_of(before)}; }
    };

    struct Kept {
        Canvas canvas;
        std::int64_t last_needed = 0;
    };

    /// Whether `frame` is `wanted` with some of its low bits cleared. Such frames lie ever further apart behind
    /// `wanted`.
    static bool is_checkpoint(int frame, int wanted) {
        return frame <= wanted && wanted - frame < std::max(1, frame & -frame);
    }

    /// `canvas` shows the frame before `index`, or has no picture at a key frame.
    void draw(Canvas& canvas, int index) const {
        const Patch& patch = patches_[index];
        Image pixels = decode_patch_(index);
        if (canvas.picture.w() == 0) {
            if (patch.area == Rect::at({}, size_) && patch.disposal != Patch::Disposal::restore) {
                canvas.picture = std::move(pixels);
                return;
            }
            canvas.picture = Image(size_);
        } else if (const Patch& last = patches_[index - 1]; last.disposal == Patch::Disposal::clear) {
            canvas.picture.fill(last.area, {});
        } else if (last.disposal == Patch::Disposal::restore) {
            canvas.picture = std::move(canvas.before);
        }
        canvas.before = patch.disposal == Patch::Disposal::restore ? Image::copy_of(canvas.picture) : Image();
        if (patch.blend == Patch::Blend::over) return canvas.picture.draw(pixels, patch.area.origin());
        canvas.picture.paste(pixels, patch.area.origin());
    }

    void keep(int index, const Canvas& canvas) {
        if (count_of(kept_) >= most_kept_)
            kept_.erase(std::ranges::min_element(kept_, {}, [](const auto& each) { return each.second.last_needed; }));
        kept_[index] = {canvas.copy(), now_};
    }

    Size size_;
    std::vector<Patch> patches_;
    std::function<Image(int)> decode_patch_;
    std::vector<int> key_frames_;
    int recent_;
    int most_kept_;

    std::mutex mutex_;
    std::map<int, Kept, std::greater<>> kept_;
    std::int64_t now_ = 0;
};

}  // namespace

std::function<Image(int)> compose(Size size, std::vector<Patch> patches, std::function<Image(int)> decode_patch) {
    const auto composer = std::make_shared<Composer>(size, std::move(patches), std::move(decode_patch));
    return [composer](int index) { return composer->at(index); };
}

}  // namespace celmill
