#include "celmill/image/stb.h"

#include <climits>
#include <cstring>
#include <new>

#include <stb_image.h>

namespace celmill::stb {
namespace {

/// Feeds the decoder, and notices when it wants more than there is: stb_image would go on with zeros.
struct Feed {
    ByteView rest;
    const char* read_ahead = nullptr;
    bool starved = false;

    static int read(void* self, char* out, int wanted) {
        Feed& feed = *static_cast<Feed*>(self);
        // The first read fills the decoder's own buffer. Only a read into that may fairly come up short.
        if (feed.read_ahead == nullptr) feed.read_ahead = out;
        const auto given = static_cast<int>(feed.rest.copy(out, wanted));
        feed.rest.remove_prefix(given);
        if (given == 0 || (given < wanted && out != feed.read_ahead)) feed.starved = true;
        return given;
    }

    static void skip(void* self, int count) {
        ByteView& rest = static_cast<Feed*>(self)->rest;
        rest.remove_prefix(std::min<std::size_t>(std::max(count, 0), rest.size()));
    }

    static int at_end(void* self) { return static_cast<Feed*>(self)->rest.empty() ? 1 : 0; }
};

[[noreturn]] void fail_with_reason() {
    const ByteView reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "no reason given";
    if (reason == "outofmem") throw std::bad_alloc();
    fail_damaged("the file is corrupt, or of a kind that cannot be read (" + std::string(reason) + ")");
}

}  // namespace

Image decode(ByteView file, std::int64_t max_pixels) {
    const auto length = static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX));
    Size size;
    int channels = 0;
    if (stbi_info_from_memory(unsigned_data(file), length, &size.w, &size.h, &channels) == 0) fail_with_reason();
    // A top-down BMP states a negative height.
    const std::int64_t height = std::abs(std::int64_t{size.h});
    limits::check_pictures("the picture", size.w, height, 1, max_pixels);
    constexpr std::int64_t most_pixels_per_byte = 8'256;  // one bit a pixel, deflated at best
    if (size.w * height > std::ssize(file) * most_pixels_per_byte) {
        fail_damaged("the file is truncated: it has too little pixel data for the size that it states");
    }

    Feed feed{.rest = file};
    constexpr stbi_io_callbacks callbacks{Feed::read, Feed::skip, Feed::at_end};
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&callbacks, &feed, &size.w, &size.h, &channels, 4), stbi_image_free);
    if (feed.starved) fail_damaged("the file is truncated: it ends in the middle of its data");
    if (!pixels) fail_with_reason();
    Image image = Image::unfilled(size);
    std::memcpy(image.pixels().data(), pixels.get(), image.pixels().size_bytes());
    clear_hidden_colour(image.pixels());
    return image;
}

}  // namespace celmill::stb
