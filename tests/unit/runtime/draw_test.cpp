#include <climits>

#include <gmock/gmock.h>

#include "celmill/device/device_sprite.h"
#include "runtime/celmill.h"
#include "tests/unit/pictures.h"

namespace celmill::test {
namespace {

using Buffer = std::vector<std::uint8_t>;

/// A sprite as firmware holds it. Its arrays have no byte to spare, so AddressSanitizer sees any overrun.
struct Firmware {
    Firmware(const Sprite& from, bool masked, bool compressed) {
        Workers workers(1);
        const DeviceSprite device =
            to_device(from, {.ink = Ink::light, .threshold = 128, .mask = masked, .compress = compressed}, workers);
        data.assign(device.data.begin(), device.data.end());
        mask.assign(device.mask.begin(), device.mask.end());
        sprite = {data.data(),
                  masked ? mask.data() : nullptr,
                  device.compressed ? celmill_unpack : nullptr,
                  static_cast<std::uint16_t>(from.size().w),
                  static_cast<std::uint16_t>(from.size().h),
                  static_cast<std::uint16_t>(from.frames.count()),
                  CELMILL_LAYOUT_SSD1306};
    }

    Buffer data;
    Buffer mask;
    celmill_sprite sprite{};
};

void draw_by_pixels(const celmill_screen& screen, ImageView frame, bool masked, Point at, unsigned flags) {
    for (int y = 0; y < screen.h; ++y) {
        for (int x = 0; x < screen.w; ++x) {
            const std::int64_t column = std::int64_t{x} - at.x;
            const std::int64_t row = std::int64_t{y} - at.y;
            if (column < 0 || row < 0 || column >= frame.w() || row >= frame.h()) continue;
            const Rgba pixel = frame.at(static_cast<int>(flags & CELMILL_FLIP_X ? frame.w() - 1 - column : column),
                                        static_cast<int>(flags & CELMILL_FLIP_Y ? frame.h() - 1 - row : row));
            std::uint8_t& byte = screen.buffer[y / 8 * screen.w + x];
            const bool was = (byte >> y % 8 & 1) != 0;
            const bool lit = pixel == rgb(0xFFFFFF);
            const std::array by_mode{lit || (was && !(masked && pixel.opaque())), was && !lit, was != lit, lit};
            if (by_mode[flags & 3] != was) byte ^= static_cast<std::uint8_t>(1 << y % 8);
        }
    }
}

/// Frames that differ in a patch, so that they compress.
Sprite random_clip(Random& random, Size size) {
    constexpr std::array colours{Rgba{}, rgb(0), rgb(0xFFFFFF)};
    const Image scene = random.image(size, colours);
    std::vector<Frame> frames;
    for (int left = random.between(1, 6); left > 0; --left) {
        Image frame = Image::copy_of(scene);
        frame.paste(random.image({5, 5}, colours), {random.between(-2, size.w), random.between(-2, size.h)});
        frames.push_back(Frame::of(std::move(frame)));
    }
    return {.frames = Frames(frames)};
}

bool draws_right(Random& random, const Sprite& sprite, const Firmware& firmware, Size size, Point at, unsigned flags) {
    Buffer ours(static_cast<std::size_t>(size.w) * divide_up(size.h, 8));
    for (std::uint8_t& byte : ours) byte = static_cast<std::uint8_t>(random.bits());
    Buffer expected = ours;
    const int frame = random.between(0, sprite.frames.count() - 1);
    celmill_screen screen{ours.data(), static_cast<std::uint16_t>(size.w), static_cast<std::uint16_t>(size.h)};
    celmill_draw(&screen, &firmware.sprite, static_cast<std::uint16_t>(frame), at.x, at.y, flags);
    screen.buffer = expected.data();
    draw_by_pixels(screen, sprite.frames.at(frame).pixels, !firmware.mask.empty(), at, flags);
    return ours == expected;
}

}  // namespace

TEST(RuntimeDraw, EqualsAPixelByPixelReference) {
    int compressed = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
        Random random(seed);
        const Sprite sprite = random_clip(random, {random.between(1, 40), random.between(1, 30)});
        const Firmware firmware(sprite, seed % 2 == 0, seed % 4 < 2);
        compressed += firmware.sprite.unpack != nullptr;
        for (unsigned flags = 0; flags < 24; ++flags) {
            const Size screen{random.between(1, 50), random.between(1, 40)};
            const Point at{random.between(-sprite.size().w - 1, screen.w + 1),
                           random.between(-sprite.size().h - 1, screen.h + 1)};
            ASSERT_TRUE(draws_right(random, sprite, firmware, screen, at, flags < 16 ? flags : 0))
                << seed << " " << flags;
        }
    }
    EXPECT_GT(compressed, 50);
}

TEST(RuntimeDraw, ClipsAtAnyPlace) {
    Random random(1);
    const Sprite sprite = random_clip(random, {16, 16});
    const Firmware firmware(sprite, true, false);
    for (const Point at : {Point{-3, -3}, {125, 61}, {INT_MAX, 0}, {0, INT_MAX}, {INT_MIN, INT_MIN}})
        EXPECT_TRUE(draws_right(random, sprite, firmware, {128, 64}, at, 0));
}

TEST(RuntimeDraw, FlipsAnOddHeightAtEveryRow) {
    Random random(2);
    const Sprite sprite = random_clip(random, {3, 11});
    const Firmware firmware(sprite, true, false);
    for (int y = -12; y <= 65; ++y)
        EXPECT_TRUE(draws_right(random, sprite, firmware, {128, 64}, {5, y}, CELMILL_FLIP_Y)) << y;
}

TEST(RuntimeDraw, RefusesAnotherLayoutOrAMissingFrame) {
    Firmware firmware({.frames = Frames({Frame::of(drawn({"#"}))})}, false, false);
    std::uint8_t byte = 0;
    celmill_screen screen{&byte, 1, 8};
    celmill_draw(&screen, &firmware.sprite, 1, 0, 0, 0);
    firmware.sprite.layout = CELMILL_LAYOUT_GFX;
    celmill_draw(&screen, &firmware.sprite, 0, 0, 0, 0);
    EXPECT_EQ(byte, 0);
    EXPECT_FALSE(celmill_can_draw(&firmware.sprite));
}

TEST(RuntimeDraw, DecompressesWithLittleState) {
    EXPECT_LE(2 * sizeof(celmill_impl_runs), 8 * sizeof(void*));
}

}  // namespace celmill::test
