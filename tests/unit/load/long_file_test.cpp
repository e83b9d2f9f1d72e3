#include <algorithm>
#include <random>

#include <gmock/gmock.h>

#include "celmill/image/gif.h"
#include "celmill/plan/sprite_plan.h"
#include "tests/unit/art_in_memory.h"

namespace celmill::test {
namespace {

class ReadsMeasured : public MemoryFileSystem {
public:
    mutable std::size_t longest_read = 0;

    Bytes read_start(const Path& path, std::int64_t most) const override {
        return measured(MemoryFileSystem::read_start(path, most));
    }
    Bytes read_range(const Path& path, const Stamp& stamp, FileRange range) const override {
        return measured(MemoryFileSystem::read_range(path, stamp, range));
    }

private:
    Bytes measured(Bytes bytes) const {
        longest_read = std::max(longest_read, bytes.size());
        return bytes;
    }
};

constexpr int long_count = 300;
constexpr Size noise_size{256, 256};

/// It does not compress, and all of it changes, so that the files are long.
Image noise_frame(int index) {
    static const Image noise = [] {
        std::mt19937 random(1);
        Image image(noise_size);
        for (Rgba& pixel : image.pixels()) pixel = rgba(static_cast<int>(random() % 255), 0, 0);
        return image;
    }();
    Image frame = Image::copy_of(noise);
    std::ranges::rotate(frame.pixels(), frame.pixels().begin() + index);
    return frame;
}

Bytes long_aseprite() {
    const auto fields = [](std::initializer_list<int> words) {
        Bytes bytes;
        for (const int word : words) append_integer(bytes, word, 2, Endian::little);
        return bytes;
    };
    const auto sized = [](const Bytes& body) {
        Bytes bytes;
        append_integer(bytes, body.size() + 4, 4, Endian::little);
        return bytes + body;
    };
    Bytes file = fields({0, 0, 0xA5E0, long_count, noise_size.w, noise_size.h, 32});
    file.resize(128);
    for (int i = 0; i < long_count; ++i) {
        Image frame = noise_frame(i);
        Bytes cel = fields({0x2005, 0, 0, 0, 255, 0, 0, 0, 0, noise_size.w, noise_size.h});
        cel.append(reinterpret_cast<const char*>(frame.pixels().data()), frame.pixels().size_bytes());
        const Bytes layer = i == 0 ? sized(fields({0x2004, 1, 0, 0, 0, 0, 0, 255, 0, 0})) : "";
        file += sized(fields({0xF1FA, i == 0 ? 2 : 1, 100, 0, 0, 0}) + layer + sized(cel));
    }
    return file;
}

Bytes long_file(const std::string& type) {
    if (type == "aseprite") return long_aseprite();
    const Frames frames(long_count, noise_size, [](int i) { return Frame::of(noise_frame(i)); });
    const std::vector delays(long_count, Delay{5, 100});
    Workers workers(2);
    return type == "gif" ? encode_gif(frames, delays, 0, workers).file : encode_apng(frames, delays, 0, workers);
}

class LongFile : public testing::TestWithParam<std::string> {};

TEST_P(LongFile, IsReadInPartsAndMustNotChange) {
    const std::string path = "clip." + GetParam();
    const Bytes bytes = long_file(GetParam());
    ReadsMeasured files;
    files.write(path, bytes);
    PictureFile picture(files, {.path = path, .stamp = files.status(path).stamp},
                        {.max_pixels = noise_size.area() * long_count});
    ASSERT_EQ(picture.header().frames, long_count);
    for (const int index : {0, 1, 150, 7})
        EXPECT_TRUE(same_pixels(picture.frame(index).pixels, noise_frame(index))) << index;
    EXPECT_LT(files.longest_read, bytes.size() / 10);

    files.write(path, bytes);
    EXPECT_THAT([&] { picture.frame(long_count - 1); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("changed while it was being read")));
}

INSTANTIATE_TEST_SUITE_P(Formats, LongFile, testing::Values("gif", "apng", "aseprite"));

}  // namespace
}  // namespace celmill::test
