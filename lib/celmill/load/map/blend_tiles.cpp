#include "celmill/load/map/blend_tiles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

namespace celmill::tmx {
namespace {

double hard_light(double below, double top) {
    return top <= 0.5 ? 2 * below * top : 1 - 2 * (1 - below) * (1 - top);
}

double soft_light(double below, double top) {
    const double lightest = below <= 0.25 ? ((16 * below - 12) * below + 4) * below : std::sqrt(below);
    return below + (2 * top - 1) * (top <= 0.5 ? below * (1 - below) : lightest - below);
}

double color_dodge(double below, double top) {
    return below == 0 ? 0 : below >= 1 - top ? 1 : below / (1 - top);
}

struct BlendMode {
    std::string_view name;
    double (*mix)(double below, double top) = nullptr;  ///< of one channel, from 0 to 1, as in SVG
};

constexpr std::array blend_modes{
    BlendMode{"normal"},
    BlendMode{"add", [](double below, double top) { return below + top; }},
    BlendMode{"multiply", [](double below, double top) { return below * top; }},
    BlendMode{"screen", [](double below, double top) { return below + top - below * top; }},
    BlendMode{"overlay", [](double base, double over) { return hard_light(over, base); }},
    BlendMode{"darken", [](double below, double top) { return std::min(below, top); }},
    BlendMode{"lighten", [](double below, double top) { return std::max(below, top); }},
    BlendMode{"color-dodge", color_dodge},
    BlendMode{"color-burn", [](double below, double top) { return 1 - color_dodge(1 - below, 1 - top); }},
    BlendMode{"hard-light", hard_light},
    BlendMode{"soft-light", soft_light},
    BlendMode{"difference", [](double below, double top) { return std::abs(below - top); }},
    BlendMode{"exclusion", [](double below, double top) { return below + top - 2 * below * top; }},
};

Rgba mixed_over(Rgba top, Rgba below, const BlendMode& mode) {
    if (top.a == 0) return below;
    const double both = top.a * below.a / 255.0;
    const double alpha = top.a + below.a - both;
    const auto channel = [&](int over, int under) {
        const double sum =
            (top.a - both) * over + (below.a - both) * under + both * 255 * mode.mix(under / 255.0, over / 255.0);
        return static_cast<int>(std::lround(std::min(sum / alpha, 255.0)));
    };
    return rgba(channel(top.r, below.r), channel(top.g, below.g), channel(top.b, below.b),
                static_cast<int>(std::lround(alpha)));
}

/// One piece of a cell, at some moment.
struct PlayingTile {
    std::span<const TileFrame> frames;
    Piece piece;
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

Frame blended(std::span<const PlayingTile> stack, Size cell, bool only_under_top) {
    Image image(cell);
    Image own;
    for (const PlayingTile& tile : std::views::reverse(stack)) {
        const TileFrame& shown = tile.frames[tile.at];
        own = Image(cell);
        own.paste(shown.frame.pixels, {tile.piece.at.x + shown.at.x, tile.piece.at.y + shown.at.y});
        for (Rgba& pixel : own.pixels())
            pixel.a = static_cast<std::uint8_t>(divide_nearest(pixel.a * tile.piece.alpha, 255));
        if (tile.piece.mode == 0) {
            image.draw(own, {});
        } else {
            std::ranges::transform(own.pixels(), image.pixels(), image.pixels().begin(), [&](Rgba top, Rgba below) {
                return mixed_over(top, below, blend_modes[tile.piece.mode]);
            });
        }
    }
    std::ranges::transform(own.pixels(), image.pixels(), image.pixels().begin(), [&](Rgba top, Rgba pixel) {
        return pixel.a == 0 || (only_under_top && top.a == 0) ? Rgba{} : pixel;
    });
    return Frame::of(std::move(image));
}

}  // namespace

int blend_mode(std::string_view name) {
    const auto mode = static_cast<int>(std::ranges::find(blend_modes, name, &BlendMode::name) - blend_modes.begin());
    if (mode == count_of(blend_modes))
        fail_cannot_draw(fmt::format("the blend mode '{}'", name), "make it Normal in Tiled, or hide its layer");
    return mode;
}

TileLook blend_pieces(std::span<const Piece> pieces, Size cell, bool only_under_top, TilePictures& pictures) {
    std::vector<PlayingTile> playing;
    for (const Piece& piece : pieces) playing.push_back({piece.look->frames, piece});
    std::vector<TileFrame> frames;
    while (count_of(frames) < most_repeated_entries) {
        pictures.count_made(count_of(playing), cell);
        int ms = 0;
        for (const PlayingTile& tile : playing) {
            const int left = tile.frames[tile.at].ms - tile.shown_ms;
            if (!tile.has_stopped() && (ms == 0 || left < ms)) ms = left;
        }
        frames.push_back({blended(playing, cell, only_under_top), {}, ms, playing[0].frames[playing[0].at].origin});
        for (PlayingTile& tile : playing) tile.advance(ms);
        if (ms != 0 && !std::ranges::all_of(playing, &PlayingTile::is_at_start)) continue;
        const auto is_first = [&](const TileFrame& each) {
            return same_pixels(each.frame.pixels, frames[0].frame.pixels);
        };
        if (std::ranges::all_of(frames, is_first)) {
            frames.resize(1);
            frames[0].ms = 0;
        }
        return TileLook::of(std::move(frames));
    }
    fail_cannot_draw("animated tiles that overlap or show through each other, and do not repeat together",
                     "make their animations loops of one length, or make the upper tile opaque");
}

}  // namespace celmill::tmx
