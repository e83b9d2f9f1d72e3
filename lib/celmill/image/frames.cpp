#include "celmill/image/frames.h"

#include <mutex>

#include "celmill/image/compression.h"
#include "celmill/image/transform.h"

namespace celmill {
namespace {

class CompressedFrames {
public:
    CompressedFrames(Frames source, std::int64_t most_bytes)
        : source_(std::move(source)), packed_(source_.count()), bytes_left_(most_bytes) {}

    Frame at(int index) {
        std::unique_lock lock(mutex_);
        const ByteView packed = packed_[index];
        const bool has_room = bytes_left_ > 0;
        lock.unlock();
        if (packed.empty() && !has_room) return source_.at(index);

        Image image = packed.empty() ? Image::copy_of(source_.at(index).pixels) : Image::unfilled(source_.size());
        const std::span bytes(reinterpret_cast<std::uint8_t*>(image.pixels().data()), image.pixels().size_bytes());
        if (packed.empty()) {
            keep(index, deflate(bytes, 1));
        } else {
            inflate(packed, bytes);
        }
        return Frame::of(std::move(image));
    }

private:
    /// A slot is written once, so a view of it stays valid without the lock.
    void keep(int index, Bytes packed) {
        const std::scoped_lock lock(mutex_);
        if (!packed_[index].empty()) return;
        bytes_left_ -= std::ssize(packed);
        packed_[index] = std::move(packed);
    }

    Frames source_;
    std::mutex mutex_;
    std::vector<Bytes> packed_;
    std::int64_t bytes_left_;
};

}  // namespace

Frame Frame::of(Image image) {
    auto owner = std::make_shared<const Image>(std::move(image));
    const ImageView pixels = owner->view();
    return {pixels, std::move(owner)};
}

Frames::Frames(int count, Size size, Reader read)
    : count_(count), size_(size), read_(std::make_shared<const Reader>(std::move(read))) {}

Frames::Frames(std::vector<Frame> frames) : count_(count_of(frames)), size_(frames.front().pixels.size()) {
    read_ = std::make_shared<const Reader>([held = std::move(frames)](int index) { return held[index]; });
}

Frames Frames::transformed(Size size, std::function<Image(ImageView)> convert) const {
    return {count_, size, [source = *this, convert = std::move(convert)](int index) {
                return Frame::of(convert(source.at(index).pixels));
            }};
}

Frames Frames::without_colour(Rgba key) const {
    return transformed(size_, [key](ImageView frame) {
        Image image = Image::copy_of(frame);
        clear_colour(image, key);
        return image;
    });
}

Frames Frames::selected(std::vector<int> indexes) const {
    const int count = count_of(indexes);
    return {count, size_,
            [source = *this, indexes = std::move(indexes)](int index) { return source.at(indexes[index]); }};
}

Frames Frames::held(Workers& workers) const {
    std::vector<Frame> frames(count_);
    workers.for_each(count_, [&](int index) { frames[index] = at(index); });
    return Frames(std::move(frames));
}

Frames Frames::cached(std::int64_t most_bytes) const {
    return {count_, size_,
            [cache = std::make_shared<CompressedFrames>(*this, most_bytes)](int index) { return cache->at(index); }};
}

}  // namespace celmill
