#pragma once

#include <algorithm>
#include <memory>
#include <mutex>

#include "celmill/device/device_sprite.h"
#include "tests/unit/pictures.h"

namespace celmill::test {

/// A sprite of one frame.
inline Sprite still_sprite(Image image) {
    return {.name = "still", .frames = Frames({Frame::of(std::move(image))}), .animations = {{.entries = {{0}}}}};
}

inline DeviceSprite converted(const Sprite& sprite, const DeviceOptions& options) {
    Workers workers(2);
    return to_device(sprite, options, workers);
}

/// A clip of moving greys with a clear corner, made on demand. It counts its frames as they are made and freed.
class CountedClip {
public:
    CountedClip(int count, Size size) {
        sprite.frames = Frames(count, size, [this, size](int index) { return make(index, size); });
        sprite.animations = {{.entries = entries_of(frame_range(0, count - 1))}};
    }

    Sprite sprite{.name = "clip"};
    int made = 0;
    int most_alive = 0;

private:
    Frame make(int index, Size size) {
        auto image = std::make_unique<Image>(size);
        for (int y = 0; y < size.h; ++y) {
            for (int x = y == 0 ? 1 : 0; x < size.w; ++x)
                image->at(x, y) = rgb((x * 29 + y * 53 + index * 7) % 256 * 0x010101);
        }
        const std::scoped_lock lock(mutex_);
        ++made;
        most_alive = std::max(most_alive, ++alive_);
        const std::shared_ptr<const Image> owner(image.release(), [this](const Image* freed) {
            const std::unique_ptr<const Image> last(freed);
            const std::scoped_lock freeing(mutex_);
            --alive_;
        });
        return {owner->view(), owner};
    }

    std::mutex mutex_;
    int alive_ = 0;
};

}  // namespace celmill::test
