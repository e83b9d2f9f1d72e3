// Paints the pages of an atlas, and encodes them as PNG.

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "celmill/atlas/packing.h"
#include "celmill/image/png.h"
#include "celmill/image/reduce_colours.h"
#include "celmill/image/transform.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

/// A frame on a page.
struct PlacedFrame {
    const Frames* frames = nullptr;
    int index = 0;
    Rect part;      ///< of the frame
    Rect area;      ///< on the page, with the extrusion
    Frame fetched;  ///< `part`, while the next band needs it too
};

/// For each page, its frames in their sprites' order. Of those that share a place, only the first is listed.
std::vector<std::vector<PlacedFrame>> frames_by_page(const Atlas& atlas, SpriteList sprites,
                                                     const AtlasOptions& options) {
    std::vector<std::vector<PlacedFrame>> pages(atlas.pages.size());
    std::set<std::tuple<int, int, int>> taken;
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        for (int f = 0; f < sprites[s]->frames.count(); ++f) {
            const auto& [page, rect, offset] = atlas.placements[s][f];
            if (options.pack == Packing::tight && !taken.emplace(page, rect.x, rect.y).second) continue;
            const int edge = atlas.pages[page].extrude;
            pages[page].push_back({.frames = &sprites[s]->frames,
                                   .index = f,
                                   .part = Rect::at(offset, rect.size()),
                                   .area = {rect.x - edge, rect.y - edge, rect.w + 2 * edge, rect.h + 2 * edge}});
        }
    }
    return pages;
}

class PagePainter {
public:
    PagePainter(Size size, std::vector<PlacedFrame> frames, const AtlasOptions& options, int band_pixels,
                Workers& workers)
        : size_(size),
          frames_(std::move(frames)),
          options_(options),
          // Colour bleeds over any distance.
          band_rows_(options.bleed && !options.premultiply ? size.h : divide_up(band_pixels, size.w)),
          workers_(workers) {
        std::int64_t covered = 0;
        for (const PlacedFrame& frame : frames_) covered += frame.area.size().area();
        has_gaps_ = covered < size.area();
    }

    bool has_gaps() const { return has_gaps_; }

    ImageView band_at(int top) {
        if (top == top_) return band_;
        top_ = top;
        const Rect band{0, top, size_.w, std::min(band_rows_, size_.h - top)};
        if (band_.size() != band.size()) {
            band_ = Image();  // Freed first, so that there are never two.
            band_ = Image::unfilled(band.size());
        }
        if (has_gaps_) std::ranges::fill(band_.pixels(), Rgba{});
        std::vector<PlacedFrame*> crossed;
        for (PlacedFrame& frame : frames_) {
            if (!intersection(frame.area, band).empty()) crossed.push_back(&frame);
        }
        packing::for_each_frame(count_of(crossed), band.size().area(), workers_,
                                [&](int i) { paint(*crossed[i], band); });
        // Premultiplied, a clear pixel is black whatever was bled into it.
        if (options_.premultiply) {
            premultiply(band_);
        } else if (options_.bleed) {
            bleed(band_);
        }
        return band_;
    }

private:
    void paint(PlacedFrame& placed, Rect band) {
        Frame frame = std::exchange(placed.fetched, {});
        if (frame.pixels.w() == 0) frame = placed.frames->at(placed.index).part(placed.part);
        const int edge = (placed.area.w - placed.part.w) / 2;
        const Rect area = intersection(placed.area, band);
        for (int y = area.y; y < area.bottom(); ++y) {
            const auto from = frame.pixels.row(std::clamp(y - placed.area.y - edge, 0, placed.part.h - 1));
            Rgba* const to = std::fill_n(&band_.at(area.x, y - band.y), edge, from.front());
            std::fill_n(std::copy(from.begin(), from.end(), to), edge, from.back());
        }
        if (placed.area.bottom() <= band.bottom()) return;
        // A small part must not keep a large decoded frame alive.
        const bool is_wasteful =
            frame.owner.use_count() == 1 && frame.owner->size().area() > 2 * placed.part.size().area();
        placed.fetched = is_wasteful ? Frame::of(Image::copy_of(frame.pixels)) : std::move(frame);
    }

    Size size_;
    std::vector<PlacedFrame> frames_;
    const AtlasOptions& options_;
    int band_rows_;
    Workers& workers_;
    bool has_gaps_ = false;
    int top_ = -1;
    Image band_;
};

/// For the options that need all of a page at once.
Bytes encode_whole_page(Size size, std::vector<PlacedFrame> frames, const AtlasOptions& options, Workers& workers) {
    const AtlasOptions plain;
    const bool bleeds = options.bleed && !options.premultiply;
    Image page;
    {
        PagePainter painter(size, std::move(frames), plain, static_cast<int>(size.area()), workers);
        // Bleeding gives each colour a clear twin.
        page = options.colors
                   ? with_fewer_colours(painter.band_at(0), bleeds ? *options.colors / 2 + 1 : *options.colors, workers)
                   : Image::copy_of(painter.band_at(0));
    }
    if (options.premultiply) premultiply(page);
    if (bleeds) bleed(page);
    return options.optimize ? encode_optimized_png(page, workers) : encode_png(page);
}

}  // namespace

std::vector<Bytes> encode_pages(const Atlas& atlas, SpriteList sprites, const AtlasOptions& options, Workers& workers,
                                int band_pixels) {
    std::vector<std::vector<PlacedFrame>> frames = frames_by_page(atlas, sprites, options);
    std::vector<Bytes> files(atlas.pages.size());
    // Where painting is only copying, a band that stays in the processor's cache is quicker than sharing out the work.
    constexpr std::int64_t most_copied_pixels = 1 << 22;
    constexpr int cached_pixels = 3 << 14;
    std::int64_t frame_pixels = 0;
    for (const Sprite* sprite : sprites) frame_pixels += sprite->size().area() * sprite->frames.count();
    if (frame_pixels <= most_copied_pixels) band_pixels = std::min(band_pixels, cached_pixels);
    const auto encode = [&](int page) {
        const Size size = atlas.pages[page].size;
        if (options.colors || options.optimize) {
            files[page] = encode_whole_page(size, std::move(frames[page]), options, workers);
            return;
        }
        PagePainter painter(size, std::move(frames[page]), options, band_pixels, workers);
        files[page] = encode_png({size, painter.has_gaps(), [&](int y) { return painter.band_at(y); }}, workers);
    };
    // Only small pages are encoded side by side, so that memory does not grow with the number of threads.
    constexpr std::int64_t most_pixels_at_once = 1 << 22;
    for (int first = 0, end = 0; first < count_of(files); first = end) {
        std::int64_t pixels = atlas.pages[end++].size.area();
        while (end < count_of(files) && (pixels += atlas.pages[end].size.area()) <= most_pixels_at_once) ++end;
        workers.for_each(end - first, [&](int i) { encode(first + i); });
    }
    return files;
}

std::vector<Bytes> encode_companion_pages(const Atlas& atlas, SpriteList sprites, std::string_view name,
                                          AtlasOptions options, Workers& workers) {
    std::vector<Sprite> stand_ins;
    for (const Sprite* sprite : sprites) stand_ins.push_back({.frames = companion_frames(*sprite, name)});
    std::vector<const Sprite*> listed;
    for (const Sprite& sprite : stand_ins) listed.push_back(&sprite);
    options.premultiply = false;
    options.colors.reset();
    return encode_pages(atlas, listed, options, workers);
}

}  // namespace celmill
