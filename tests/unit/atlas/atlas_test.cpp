#include "celmill/atlas/atlas.h"

#include <bit>

#include <gmock/gmock.h>

#include "celmill/image/png.h"
#include "tests/unit/pictures.h"

namespace celmill::test {
namespace {

Sprite random_sprite(Random& random) {
    const Size size{random.between(1, 14), random.between(1, 14)};
    std::vector<Frame> frames;
    for (int left = random.between(1, 12); left > 0; --left) {
        Image frame(size);
        const Size part{random.between(1, size.w), random.between(1, size.h)};
        frame.paste(random.image(part, std::array{Rgba{}, rgb(0xFF0000), rgba(0, 9, 0, 99)}),
                    {random.between(0, 3), random.between(0, 3)});
        frames.push_back(!frames.empty() && random.between(0, 4) == 0 ? frames[0] : Frame::of(std::move(frame)));
    }
    Sprite sprite{.frames = Frames(frames)};
    sprite.animations = {{.entries = entries_of(frame_range(0, random.between(0, sprite.frames.count() - 1)))}};
    return sprite;
}

Rect with_border(Rect rect, int before, int after) {
    return {rect.x - before, rect.y - before, rect.w + before + after, rect.h + before + after};
}

void expect_apart(const Atlas& atlas, const AtlasOptions& options) {
    std::vector<Placement> seen;
    const auto extrude = [&](const Placement& each) { return atlas.pages[each.page].extrude; };
    const auto slot = [&](const Placement& each) {
        return with_border(each.rect, extrude(each), extrude(each) + options.padding.value_or(0));
    };
    for (const std::vector<Placement>& placements : atlas.placements) {
        for (const Placement& one : placements) {
            EXPECT_TRUE(
                Rect::at({}, atlas.pages[one.page].size).contains(with_border(one.rect, extrude(one), extrude(one))));
            for (const Placement& other : seen) {
                const bool is_shared = options.pack == Packing::tight && one.rect == other.rect;
                EXPECT_TRUE(one.page != other.page || is_shared || intersection(slot(one), slot(other)).empty());
            }
            seen.push_back(one);
        }
    }
}

void expect_whole(const Atlas& atlas, SpriteList sprites, const AtlasOptions& options) {
    Workers workers(1);
    const std::vector<Bytes> files = encode_pages(atlas, sprites, options, workers);
    EXPECT_EQ(encode_pages(atlas, sprites, options, workers, 100), files);
    std::vector<Image> pages;
    for (const Page& page : atlas.pages) {
        EXPECT_LE(std::max(page.size.w, page.size.h), options.max_size);
        EXPECT_TRUE(!options.pot || std::has_single_bit(static_cast<unsigned>(page.size.area())));
        pages.push_back(open_png(files[pages.size()], INT64_MAX).decode(0));
    }
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        for (int f = 0; f < sprites[s]->frames.count(); ++f) {
            const Placement& placement = atlas.placements[s][f];
            Image frame(sprites[s]->size());
            frame.paste(pages[placement.page].view().part(placement.rect), placement.offset);
            const int extrude = atlas.pages[placement.page].extrude;
            EXPECT_EQ(extrude, options.extrude.value_or(extrude));
            const Rect outer = with_border(placement.rect, extrude, extrude);
            const ImageView page = pages[placement.page];
            EXPECT_EQ(page.at(outer.x, outer.y), page.at(placement.rect.x, placement.rect.y));
            EXPECT_EQ(page.at(outer.right() - 1, outer.bottom() - 1),
                      page.at(placement.rect.right() - 1, placement.rect.bottom() - 1));
            EXPECT_TRUE(same_pixels(frame, sprites[s]->frames.at(f).pixels));
        }
    }
}

}  // namespace

TEST(Atlas, WithAnyOptionsFramesKeepApartAndComeBackWhole) {
    for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        std::vector<Sprite> sprites(random.between(1, 6));
        std::vector<const Sprite*> list;
        for (Sprite& sprite : sprites) list.push_back(&(sprite = random_sprite(random)));
        const AtlasOptions options{.pack = random.coin() ? Packing::grid : Packing::tight,
                                   .columns = seed % 5 == 0 ? std::optional(1) : std::nullopt,
                                   .max_size = random.coin() ? 4096 : random.between(32, 70),
                                   .padding = seed % 3 == 0 ? std::nullopt : std::optional(random.between(0, 3)),
                                   .extrude = seed % 3 == 0 ? std::nullopt : std::optional(random.between(0, 2)),
                                   .extrudes_by_default = true,
                                   .pot = random.coin(),
                                   .trim = random.coin(),
                                   .bleed = random.coin()};
        Diagnostics diagnostics;
        const Atlas atlas = lay_out(list, options, diagnostics);
        expect_apart(atlas, options);
        expect_whole(atlas, list, options);
    }
}

TEST(Atlas, FramesOnDemandAreFetchedTwiceAndFewAreHeld) {
    for (const Packing pack : {Packing::grid, Packing::tight}) {
        constexpr int count = 200;
        std::vector<std::weak_ptr<const Image>> given;
        std::ptrdiff_t most_alive = 0;
        const Sprite sprite{.frames = Frames(count, {8, 8}, [&](int index) {
                                Frame frame = Frame::of(Image({8, 8}, rgb(index)));
                                given.push_back(frame.owner);
                                most_alive = std::max(
                                    most_alive, std::ranges::count(given, false, &std::weak_ptr<const Image>::expired));
                                return frame;
                            })};
        const AtlasOptions options{.pack = pack, .max_size = 64, .trim = true};
        Workers workers(1);
        Diagnostics diagnostics;
        encode_pages(lay_out(std::array{&sprite}, options, diagnostics), std::array{&sprite}, options, workers, 200);
        EXPECT_EQ(given.size(), 2 * count);
        EXPECT_LE(most_alive, 2 * 64 / 8);
    }
}

TEST(Atlas, TightPackingFillsItsPage) {
    Random random(1);
    std::vector<Sprite> sprites(600);
    std::vector<const Sprite*> list;
    double area = 0;
    for (Sprite& sprite : sprites) {
        sprite.frames =
            Frames({Frame::of(Image({random.between(12, 28), random.between(12, 28)}, rgb(count_of(list))))});
        area += static_cast<double>(sprite.size().area());
        list.push_back(&sprite);
    }
    Diagnostics diagnostics;
    EXPECT_GT(area / static_cast<double>(lay_out(list, {.pack = Packing::tight}, diagnostics).pages[0].size.area()),
              0.97);
}

}  // namespace celmill::test
