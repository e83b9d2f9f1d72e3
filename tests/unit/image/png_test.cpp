#include "celmill/image/png.h"

#include <gmock/gmock.h>

#include "celmill/image/compression.h"
#include "celmill/image/png_format.h"
#include "celmill/image/readers.h"
#include "tests/unit/pictures.h"

namespace celmill::test {

using png::Colour;

TEST(PngDecode, TunedPathEqualsStbImageForEveryFormatAndFilter) {
    Random random(1);
    constexpr std::array colours{Colour::grey, Colour::indexed, Colour::grey_alpha, Colour::rgb, Colour::rgba};
    constexpr std::array filters{0, 1, 2, 4, 3};
    Bytes palette(768, '\0');
    for (char& byte : palette) byte = static_cast<char>(random.bits());
    for (int run = 0; run < 500; ++run) {
        png::Header header{.size = {random.between(1, 70), random.between(1, 50)}, .colour = colours[run % 5]};
        if (run % 5 < 2) header.depth = 1 << random.between(0, 3);
        if (header.colour == Colour::indexed) header.palette = palette;
        const std::array clear_colours{Bytes(2, '\0'), palette.substr(0, 2), Bytes(), Bytes(6, '\0'), Bytes()};
        if (random.coin()) header.transparency = clear_colours[run % 5];

        // Runs of zeros take the short cuts.
        const int one_in = random.coin() ? 1 : 30;
        const std::size_t length = header.row_bytes(header.size.w) + 1;
        std::vector<std::uint8_t> rows(length * header.size.h);
        for (std::size_t i = 0; i < rows.size(); ++i)
            rows[i] = static_cast<std::uint8_t>(i % length == 0 ? filters[random.between(0, 3 + run % 2)]
                                                : random.between(1, one_in) == 1 ? random.bits()
                                                                                 : 0);
        const Bytes file = png::still_file(header, deflate(rows, 1));
        ASSERT_TRUE(same_pixels(open_png(file, INT64_MAX).decode(0), stb::decode(file))) << run;
    }
}

TEST(PngEncode, LosesNothingAndIsIndexedUpTo256Colours) {
    Random random(2);
    for (const int count : {1, 2, 3, 4, 5, 16, 17, 256, 257, 600}) {
        for (const bool is_opaque : {true, false}) {
            Image image({random.between(25, 50), 40});
            int next = 0;
            for (Rgba& pixel : image.pixels()) {
                const int index = next < count ? next++ : random.between(0, count - 1);
                pixel = rgba(index % 256, index / 256, 7, is_opaque ? 255 : 1 + index % 255);
            }
            const Bytes file = encode_png(image);
            EXPECT_TRUE(same_pixels(stb::decode(file), image)) << count;
            EXPECT_EQ(static_cast<Colour>(file[25]), count <= 256 ? Colour::indexed
                                                     : is_opaque  ? Colour::rgb
                                                                  : Colour::rgba);
        }
    }
}

TEST(PngEncode, AStreamedImageStartsAgainWhenItsLastPixelNeedsAlpha) {
    Image image({4'096, 1'400}, rgb(0x102030));
    for (int x = 0; x < image.w(); ++x) image.at(x, x % image.h()) = rgb(x);
    image.pixels().back() = {};
    Workers workers(2);
    const auto band_at = [&](int y) { return image.view().part({0, y, image.w(), std::min(300, image.h() - y)}); };
    const Bytes file = encode_png({.size = image.size(), .band_at = band_at}, workers);
    EXPECT_TRUE(same_pixels(open_png(file, INT64_MAX).decode(0), image));
}

TEST(PngDecode, VerifiesTheChecksumOfThePixelsOnBothPaths) {
    for (const int depth : {8, 16}) {
        const png::Header header{.size = {1, 1}, .depth = depth};
        Bytes packed = deflate(std::vector<std::uint8_t>(1 + header.row_bytes(1)), 1);
        EXPECT_EQ(rule_of([&] { open_png(png::still_file(header, packed), 1).decode(0); }), "");
        packed.back() ^= 1;
        EXPECT_EQ(rule_of([&] { open_png(png::still_file(header, packed), 1).decode(0); }), "bad-image");
    }
}

TEST(PngDecode, JoinsPixelDataThatIsSplitAroundOtherChunks) {
    const Bytes packed = deflate(std::vector<std::uint8_t>{0, 1, 0}, 1);
    Bytes file = png::start_file({.size = {2, 1}, .colour = Colour::indexed, .palette = "abcdef"});
    png::append_chunk(file, "IDAT", packed.substr(0, 3));
    png::append_chunk(file, "tRNS", "\x80");
    png::append_chunk(file, "IDAT", packed.substr(3));
    png::append_chunk(file, "IEND", {});
    EXPECT_THAT(open_png(file, 2).decode(0).pixels(),
                testing::ElementsAre(rgba('d', 'e', 'f'), rgba('a', 'b', 'c', 0x80)));
}

}  // namespace celmill::test
