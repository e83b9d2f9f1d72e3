#include "celmill/source/load_described.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "celmill/base/path.h"
#include "celmill/image/transform.h"
#include "celmill/source/file_type.h"
#include "celmill/source/load_picture.h"
#include "celmill/source/load_series.h"

namespace celmill {
namespace {

/// A name from inside a file as a path that goes only downwards.
std::string downward_name(std::string_view stated) {
    const std::string name = normal_name(stated);
    std::vector<std::string> parts;
    for (const std::string_view part : words(name, "/\\")) {
        if (part != "." && part != "..") parts.emplace_back(part);
    }
    return parts.empty() ? "_" : join(parts, "/");
}

/// Some packers state a full size that is a pixel too small for what they kept.
Size unpacked_size(const Region& region) {
    return enclosing(region.full, Size{region.offset.x + region.rect.w, region.offset.y + region.rect.h});
}

class Unpacker {
public:
    Unpacker(const Source& source, Loading& loading)
        : source_(source),
          description_(*source.description),
          loading_(loading),
          options_(loading.options_for(source.name)),
          pages_(description_.pages) {}

    std::vector<Sprite> unpack() {
        if (!read_pages()) return {};
        for (const DescribedSprite& sprite : description_.sprites) {
            const std::string_view folder = description_.is_ours ? parent_of(source_.name) : source_.name;
            add(sprite.name.empty() ? source_.name : join_path(folder, downward_name(sprite.name)), sprite);
        }
        add_regions_as_files();
        return std::move(sprites_);
    }

private:
    bool read_pages() {
        for (DraftFrame& page : pages_) page.file = source_.path();
        ReadOptions plain{.key_color = description_.key_color, .max_pixels = options_.max_pixels};
        bool all_read = true;
        for (const Picture& picture : source_.pictures) {
            all_read =
                attempt(loading_.diagnostics, picture.file.path,
                        [&] {
                            pages_.push_back(read_picture(picture.file.path, plain, loading_.diagnostics).frames[0]);
                        }) &&
                all_read;
            if (!all_read) continue;
            // A list of pages can name one picture any number of times.
            limits::check_pixels("the atlas", page_pixels_ += pages_.back().pixels.size().area(), options_.max_pixels);
            if (!description_.premultiplied) continue;
            Image straight = Image::copy_of(pages_.back().pixels);
            unpremultiply(straight);
            pages_.back() = pages_.back().with(std::move(straight));
        }
        return all_read;
    }

    DraftFrame cut(const Region& region) const {
        const DraftFrame& page = pages_[region.page];
        const Rect stored =
            region.turned ? Rect{region.rect.x, region.rect.y, region.rect.h, region.rect.w} : region.rect;
        if (!page.pixels.bounds().contains(stored)) {
            fail(Rule::bad_grid,
                 fmt::format("{} at {},{} lies outside {}, which is {}",
                             region.name.empty() ? "a frame" : "'" + region.name + "'", stored.x, stored.y,
                             leaf_of(page.file), to_text(page.pixels.size())),
                 "export the picture and this file together again");
        }
        DraftFrame frame = stored.empty() ? DraftFrame{.file = page.file} : page.cut(stored);
        if (region.turned) frame = frame.with(turned_left(frame.pixels));
        const Size full = unpacked_size(region);
        if (frame.pixels.size() == full && region.offset == Point{}) return frame;
        Image whole(region.full.area() > 0 && full.w - region.full.w <= 1 && full.h - region.full.h <= 1 ? region.full
                                                                                                         : full);
        whole.paste(frame.pixels, region.offset);
        return frame.with(std::move(whole));
    }

    void add(const std::string& name, const DescribedSprite& described) {
        for (const Region& region : described.frames) {
            const Size full = unpacked_size(region);
            limits::check_pictures("a frame", full.w, full.h, 1, options_.max_pixels);
            limits::check_pixels("the atlas, unpacked,", frame_pixels_ += full.area(), options_.max_pixels);
        }
        attempt(loading_.diagnostics, source_.path(), [&] { sprites_.push_back(make(name, described)); });
    }

    Sprite make(const std::string& name, const DescribedSprite& described) {
        const ReadOptions options = loading_.options_for(name);
        Draft draft{
            .sprite = {
                .name = name, .animations = described.animations, .pivot = described.pivot, .boxes = described.boxes}};
        Sprite& sprite = draft.sprite;
        sprite.origin = {.file = source_.path(),
                         .others = {source_.path()},
                         .cell_from = CellFrom::atlas,
                         .columns = described.columns};
        if (described.grid) {
            draft.frames = {pages_[0]};
            const Stated& firm = options.firm;
            const Grid grid{firm.cell.value_or(described.grid->cell), firm.margin.value_or(described.grid->margin),
                            firm.spacing.value_or(described.grid->spacing)};
            cut_sheet(draft, grid, firm.cell ? firm.count : first_of(firm.count, described.count), options);
        }
        for (const Region& region : described.frames) {
            draft.frames.push_back(cut(region));
            if (region.delay) draft.delays.push_back(*region.delay);
            if (!sprite.pivot) sprite.pivot = region.pivot;
        }
        if (draft.frames.empty())
            fail(Rule::bad_frame, fmt::format("'{}' has no frames", name), "give it at least one");
        if (draft.delays.size() != draft.frames.size()) draft.delays.clear();
        for (DraftFrame& frame : draft.frames) {
            if (options.key_color) frame = frame.with(keyed(frame.pixels, *options.key_color));
        }
        draft.rate = described.tags.empty() ? std::nullopt : options.fallback.fps;
        add_tags(draft, described.tags, loading_.diagnostics);
        // celmill's own atlas gives every sprite a default animation, which says nothing of whether it is one.
        const bool is_plain =
            described.animations.size() == 1 &&
            described.animations[0] == Animation{.entries = entries_of(frame_range(0, count_of(draft.frames) - 1))};
        Sprite finished = finish(std::move(draft), options, loading_.diagnostics);
        finished.origin.timed = finished.origin.timed && !is_plain;
        return finished;
    }

    void add_regions_as_files() {
        std::map<std::string, std::pair<std::vector<Stem>, std::vector<const Region*>>> folders;
        for (const Region& region : description_.regions) {
            const std::string path = downward_name(region.name);
            const std::string_view leaf = leaf_of(path);
            auto& [stems, regions] = folders[join_path(source_.name, parent_of(path))];
            stems.push_back(parse_stem(type_by_extension(leaf) < FileType::backup ? without_extension(leaf) : leaf));
            regions.push_back(&region);
        }
        for (const auto& [folder, content] : folders) add_folder(folder, content.first, content.second);
    }

    void add_folder(const std::string& folder, std::span<const Stem> stems, std::span<const Region* const> regions) {
        for (const std::vector<int>& group : group_by_number(stems)) {
            const Stem& first = stems[group.front()];
            const std::string name = join_path(folder, first.base);
            // A series would take the name of a region beside it. In an atlas nobody can rename either, so both stay.
            const bool is_taken = group.size() > 1 && std::ranges::find(stems, first.base, &Stem::whole) != stems.end();
            const Series setting = group.size() > 1 ? loading_.options_for(name).series : Series::off;
            if (setting == Series::off ||
                (setting == Series::automatic &&
                 numbers_are_sizes(first.number.value_or(0), regions[group.front()]->full,
                                   stems[group.back()].number.value_or(0), regions[group.back()]->full))) {
                for (const int index : group) add(join_path(folder, stems[index].whole), {.frames = {*regions[index]}});
                continue;
            }
            const std::string series_name = is_taken ? name + "_frames" : name;
            std::vector<Numbered> members;
            for (const int index : group)
                members.push_back({stems[index].number.value_or(0), regions[index]->name, source_.path()});
            DescribedSprite series;
            for (const int kept : check_numbering(members, series_name, loading_.diagnostics))
                series.frames.push_back(*regions[group[kept]]);
            add(series_name, series);
        }
    }

    const Source& source_;
    const Description& description_;
    Loading& loading_;
    ReadOptions options_;
    std::vector<DraftFrame> pages_;
    std::vector<Sprite> sprites_;
    std::int64_t page_pixels_ = 0;
    std::int64_t frame_pixels_ = 0;
};

}  // namespace

std::vector<Sprite> load_described(const Source& source, Loading& loading) {
    return Unpacker(source, loading).unpack();
}

}  // namespace celmill
