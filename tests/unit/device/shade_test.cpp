#include "celmill/device/shade.h"

#include <gmock/gmock.h>

#include "tests/unit/device/sprites.h"

namespace celmill::test {
namespace {

constexpr std::array dithers{Dither::bayer, Dither::floyd, Dither::atkinson};

std::vector<Bitmap> shaded(const Sprite& sprite, const DeviceOptions& options, int top = 1) {
    Workers workers(2);
    std::vector<Bitmap> bitmaps(sprite.frames.count());
    const InkChoice ink{.ink = options.ink == Ink::automatic ? Ink::light : options.ink};
    shade_frames(sprite, options, ink, top, workers,
                 [&](int frame, const Bitmap& bitmap, const Bitmap&) { bitmaps[frame] = bitmap; });
    return bitmaps;
}

std::string row_text(const Bitmap& bitmap, int y) {
    std::vector<std::string> lines;
    add_to_filmstrip(lines, 0, {}, bitmap);
    return lines[y];
}

}  // namespace

TEST(Shade, ClearPixelsAreNeverLit) {
    const Sprite sprite = still_sprite(drawn({"#o.#o.#o.#o.#o.#o."}));
    EXPECT_EQ(row_text(shaded(sprite, {.ink = Ink::light})[0], 0), "#..#..#..#..#..#..");
    EXPECT_EQ(row_text(shaded(sprite, {.ink = Ink::dark})[0], 0), ".#..#..#..#..#..#.");
    EXPECT_EQ(row_text(shaded(sprite, {.ink = Ink::alpha})[0], 0), "##.##.##.##.##.##.");
}

TEST(Shade, OutlineLightsTheEdgeOfADarkFigure) {
    const Sprite sprite = still_sprite(drawn({".ooo.", ".ooo.", ".ooo."}));
    for (const Dither dither : {Dither::none, Dither::floyd}) {
        const Bitmap bitmap = shaded(sprite, {.dither = dither, .outline = true})[0];
        EXPECT_EQ(row_text(bitmap, 0), ".###.");
        EXPECT_EQ(row_text(bitmap, 1), ".#.#.");
    }
}

TEST(Dither, MiddleGreyLightsHalfThePixels) {
    for (const Dither dither : dithers) {
        const Bitmap bitmap = shaded(still_sprite(Image({32, 32}, rgb(0x808080))), {.dither = dither})[0];
        EXPECT_NEAR(static_cast<int>(std::ranges::count(bitmap.levels, 1)), 512, 32) << name_of(dither);
    }
}

TEST(Dither, APixelThatKeepsItsColourKeepsItsBit) {
    Random random(7);
    const Image scene = random.image({12, 8}, std::array{rgb(0x404040), rgb(0x808080), rgb(0xB0B0B0)});
    std::vector<Frame> frames;
    for (int i = 0; i < 150; ++i) {
        Image frame = Image::copy_of(scene);
        frame.fill({0, 0, 12, 1}, rgb(i * 0x010101));
        frames.push_back(Frame::of(std::move(frame)));
    }
    for (const Dither dither : dithers) {
        const std::vector<Bitmap> bitmaps = shaded({.frames = Frames(frames)}, {.dither = dither});
        for (const Bitmap& bitmap : bitmaps)
            ASSERT_TRUE(std::equal(bitmap.row(1), bitmap.row(7) + 12, bitmaps[0].row(1))) << name_of(dither);
    }
}

TEST(Dither, ALongClipInBatchesStartsAsItsFirstFramesDoInOne) {
    // NOLINTBEGIN(misc-const-correctness): their frames count themselves
    CountedClip short_clip(100, {9, 5});
    CountedClip long_clip(200, {9, 5});
    // NOLINTEND(misc-const-correctness)
    for (const int top : {1, 15}) {
        std::vector<Bitmap> start = shaded(long_clip.sprite, {.dither = Dither::atkinson}, top);
        start.resize(100);
        EXPECT_TRUE(start == shaded(short_clip.sprite, {.dither = Dither::atkinson}, top));
    }
}

}  // namespace celmill::test
