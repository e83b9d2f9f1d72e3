#include "celmill/base/file_bytes.h"

#include <algorithm>
#include <utility>

namespace celmill {

FileBytes::FileBytes(const FileSystem& files, Path path)
    : files_(&files), path_(std::move(path)), stamp_(files.status(path_).stamp) {}

Bytes FileBytes::whole() && {
    return files_ != nullptr ? files_->read_range(path_, stamp_, {0, size()}) : std::move(held_);
}

FileRange FileReader::skip(std::int64_t count) {
    if (count > left()) fail_damaged("the file is truncated: it ends in the middle of its data");
    return {std::exchange(position_, position_ + count), count};
}

ByteView FileReader::take(std::int64_t count) {
    constexpr std::int64_t least_read = 32 << 10;
    const std::int64_t offset = skip(count).offset;
    if (offset < window_offset_ || position_ > window_offset_ + std::ssize(window_)) {
        const FileRange range{offset, std::clamp(least_read, count, file_.size() - offset)};
        buffer_ = file_.files_->read_range(file_.path_, file_.stamp_, range);
        window_ = buffer_;
        window_offset_ = offset;
    }
    return window_.substr(offset - window_offset_, count);
}

ByteView FileReader::take(FileRange range) {
    go_to(range.offset);
    return take(range.size);
}

}  // namespace celmill
