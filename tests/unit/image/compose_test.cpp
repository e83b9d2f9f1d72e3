#include <utility>

#include <gmock/gmock.h>

#include "celmill/base/workers.h"
#include "celmill/image/clip.h"
#include "celmill/image/gif.h"
#include "celmill/image/png.h"
#include "tests/unit/pictures.h"

namespace celmill::test {
namespace {

void expect_in_any_order(const std::function<Image(int)>& decode, const std::vector<Image>& expected, Random& random) {
    const int count = count_of(expected);
    std::vector<int> order;
    for (int i = 0; i < count; ++i) order.push_back(count - 1 - i);
    for (int i = 0; i < count; ++i) order.push_back(random.between(0, count - 1));
    for (int i = 0; i < count; ++i) order.push_back(i);
    Workers(3).for_each(count_of(order), [&](int i) {
        EXPECT_TRUE(same_pixels(decode(order[i]), expected[order[i]])) << "frame " << order[i];
    });
}

}  // namespace

TEST(Compose, AnyOrderGivesWhatDrawingInOrderGives) {
    Random random(1);
    constexpr Size size{6, 5};
    constexpr std::array colours{Rgba{}, rgb(0xFF0000), rgba(0, 200, 0, 100), rgb(0x0000FF)};
    for (const int whole_one_in : {1, 2, 5, 500}) {
        std::vector<Patch> patches;
        std::vector<Image> pixels;
        std::vector<Image> expected;
        Image canvas(size);
        for (int i = 0; i < 200; ++i) {
            const Rect part{random.between(0, 4), random.between(0, 3), random.between(1, 4), random.between(1, 4)};
            const Patch patch{random.between(1, whole_one_in) == 1 ? canvas.bounds() : part,
                              static_cast<Patch::Blend>(random.between(0, 1)),
                              static_cast<Patch::Disposal>(random.between(0, 2))};
            patches.push_back(patch);
            pixels.push_back(random.image(patch.area.size(), colours));
            Image before = Image::copy_of(canvas);
            if (patch.blend == Patch::Blend::replace) canvas.fill(patch.area, {});
            canvas.draw(pixels.back(), patch.area.origin());
            expected.push_back(Image::copy_of(canvas));
            if (patch.disposal == Patch::Disposal::clear) canvas.fill(patch.area, {});
            if (patch.disposal == Patch::Disposal::restore) canvas = std::move(before);
        }
        expect_in_any_order(compose(size, patches, [&](int i) { return Image::copy_of(pixels[i]); }), expected, random);
    }
}

TEST(Compose, NoUsualOrderIsQuadratic) {
    constexpr int count = 4'000;
    int decoded = 0;
    const auto at = compose({2, 1}, std::vector(count, Patch{.area = {0, 0, 1, 1}}), [&](int) {
        ++decoded;
        return Image({1, 1});
    });
    for (int i = 0; i < count; ++i) at(i);
    EXPECT_EQ(std::exchange(decoded, 0), count);
    for (int i = count - 1; i >= 0; --i) at(i);
    EXPECT_LT(std::exchange(decoded, 0), 7 * count);
    for (int i = 0; i < count; i += 37) at(i);
    EXPECT_LE(std::exchange(decoded, 0), count);
    for (int i = 0; i < count; ++i) at(i ^ 7);
    EXPECT_LE(std::exchange(decoded, 0), count);
    for (int i = 0; i < count; ++i) at(i / 2 + i % 2 * count / 2);
    EXPECT_LT(decoded, 2 * count);
}

TEST(Clip, GifAndApngDecodeInAnyOrder) {
    Random random(2);
    constexpr std::array colours{rgb(0xFF0000), rgb(0x00FF00), Rgba{}};
    std::vector<Image> images;
    for (int i = 0; i < 30; ++i) {
        images.push_back(random.image({9, 7}, std::span(colours).first(random.between(2, 3))));
    }
    const Frames frames(30, {9, 7}, [&](int i) { return Frame::of(Image::copy_of(images[i])); });
    Workers workers(2);
    const std::vector delays(30, Delay{5, 100});
    const Bytes apng = encode_apng(frames, delays, 0, workers);
    const Bytes gif = encode_gif(frames, delays, 0, workers).file;
    for (const Clip& clip : {open_gif(gif, 9 * 7 * 30), open_png(apng, 9 * 7 * 30)}) {
        ASSERT_EQ(clip.count, 30);
        expect_in_any_order(clip.decode, images, random);
    }
}

}  // namespace celmill::test
