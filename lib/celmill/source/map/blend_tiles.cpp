#include "celmill/source/map/blend_tiles.h"

#include <algorithm>
#include <ranges>

namespace celmill::tmx {
namespace {

/// One tile of a stack, at some moment.
struct PlayingTile {
    std::span<const TileFrame> frames;
    int alpha = 255;
    std::size_t at = 0;
    int shown_ms = 0;

    bool has_stopped() const { return frames[at].ms == 0; }
    bool is_at_start() const { return (at == 0 && shown_ms == 0) || frames.size() == 1; }

    void advance(int ms) {
        if (has_stopped()) return;
        shown_ms += ms;
        if (shown_ms < frames[at].ms) return;
        at = (at + 1) % frames.size();
        shown_ms = 0;
    }
};

Frame blended(std::span<const PlayingTile> stack) {
    const ImageView top = stack[0].frames[stack[0].at].frame.pixels;
    Image image(top.size());
    for (const PlayingTile& tile : std::views::reverse(stack)) {
        Image faded = Image::copy_of(tile.frames[tile.at].frame.pixels);
        for (Rgba& pixel : faded.pixels())
            pixel.a = static_cast<std::uint8_t>(divide_nearest(pixel.a * tile.alpha, 255));
        image.draw(faded, {});
    }
    for (int y = 0; y < top.h(); ++y) {
        for (int x = 0; x < top.w(); ++x) {
            if (top.at(x, y).a == 0 || image.at(x, y).a == 0) image.at(x, y) = {};
        }
    }
    return Frame::of(std::move(image));
}

}  // namespace

std::vector<TileFrame> blend_tiles(std::span<const LayerTile> stack, TilePictures& pictures) {
    if (stack.size() == 1 && stack[0].alpha == 255) return pictures.look_of(stack[0].cell).frames;
    std::vector<PlayingTile> playing;
    for (const auto [cell, alpha] : stack) playing.push_back({pictures.look_of(cell).frames, alpha});
    std::vector<TileFrame> frames;
    while (count_of(frames) < most_repeated_entries) {
        pictures.count_made(count_of(playing));
        int ms = 0;
        for (const PlayingTile& tile : playing) {
            const int left = tile.frames[tile.at].ms - tile.shown_ms;
            if (!tile.has_stopped() && (ms == 0 || left < ms)) ms = left;
        }
        frames.push_back({blended(playing), ms, playing[0].frames[playing[0].at].origin});
        for (PlayingTile& tile : playing) tile.advance(ms);
        if (ms == 0 || std::ranges::all_of(playing, &PlayingTile::is_at_start)) return frames;
    }
    fail_cannot_draw("animated tiles that show through each other, and do not repeat together",
                     "make their animations loops of one length, or make the upper tile opaque");
}

}  // namespace celmill::tmx
