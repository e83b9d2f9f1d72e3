#include "celmill/base/bytes.h"

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/geometry.h"

namespace celmill {
namespace {

std::shared_ptr<std::FILE> temporary_file() {
#ifdef __EMSCRIPTEN__
    return nullptr;
#else
    std::FILE* const file = std::tmpfile();
    if (file == nullptr) return nullptr;
    // So that a write that fails leaves nothing behind in a buffer.
    static_cast<void>(std::setvbuf(file, nullptr, _IONBF, 0));
    return {file, [](std::FILE* each) { static_cast<void>(std::fclose(each)); }};
#endif
}

}  // namespace

void append_integer(Bytes& bytes, std::uint64_t value, int width, Endian endian) {
    std::array<char, sizeof value> field{};
    for (int i = 0; i < width; ++i)
        field[endian == Endian::little ? i : width - 1 - i] = static_cast<char>(value >> 8 * i);
    bytes.append(field.data(), width);
}

std::uint64_t digest(ByteView bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

ByteView ByteReader::take(std::size_t count) {
    if (count > rest_.size()) fail_damaged("the file is truncated: it ends in the middle of its data");
    const ByteView taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
}

std::uint64_t ByteReader::integer(std::size_t width) {
    const std::uint8_t* bytes = unsigned_data(take(width));
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < width; ++i) value = value << 8 | bytes[endian_ == Endian::big ? i : width - 1 - i];
    return value;
}

void fail_damaged(std::string fault) {
    fail(Rule::bad_image, std::move(fault), "save or copy the file again, or leave it out with --exclude");
}

ByteSource source_of(ByteView bytes) {
    return [bytes](const ByteSink& sink) { sink(bytes); };
}

Bytes all_bytes(const ByteSource& source) {
    Bytes bytes;
    source([&](ByteView piece) { bytes += piece; });
    return bytes;
}

void pass_on_if_long(Bytes& text, const ByteSink& sink) {
    // Writing whole pages to a file is quicker.
    const std::size_t whole = text.size() / piece_bytes * piece_bytes;
    if (whole == 0) return;
    sink(ByteView(text).substr(0, whole));
    text.erase(0, whole);
}

SizeAndDigest size_and_digest(const ByteSource& source, const ByteSink& sink) {
    XXH3_state_t state{};
    XXH3_64bits_reset(&state);
    std::int64_t size = 0;
    source([&](ByteView piece) {
        XXH3_64bits_update(&state, piece.data(), piece.size());
        size += std::ssize(piece);
        if (sink) sink(piece);
    });
    return {size, XXH3_64bits_digest(&state)};
}

bool Spool::write_out(ByteView bytes) {
    if (!file_) file_ = temporary_file();
    return file_ && std::ssize(bytes) <= LONG_MAX - file_size_ && std::fseek(file_.get(), file_size_, SEEK_SET) == 0 &&
           std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size();
}

int Spool::add(Bytes bytes) {
    if (bytes.size() > memory_left_ && write_out(bytes)) {
        items_.push_back({.offset = file_size_, .size_in_file = bytes.size()});
        file_size_ += static_cast<long>(bytes.size());
    } else {
        memory_left_ -= std::min(memory_left_, bytes.size());
        bytes.shrink_to_fit();
        items_.push_back({.held = std::move(bytes)});
    }
    return count_of(items_) - 1;
}

Bytes Spool::at(int number) const {
    const Item& item = items_[number];
    if (item.size_in_file == 0) return item.held;
    Bytes bytes(item.size_in_file, '\0');
    if (std::fseek(file_.get(), item.offset, SEEK_SET) != 0 ||
        std::fread(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size())
        fail(Rule::unreadable, "cannot read back a temporary file", "check the disk that holds temporary files");
    return bytes;
}

}  // namespace celmill
