#include "celmill/source/plan/plan_described.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include <fmt/format.h>

#include "celmill/source/importers.h"
#include "celmill/source/plan/numbering.h"
#include "celmill/source/plan/picture_probe.h"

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

class AtlasPlanner {
public:
    AtlasPlanner(const Source& source, const PlanContext& context, Plans& plans)
        : source_(source),
          description_(*source.description),
          context_(context),
          plans_(plans),
          max_pixels_(context.options_for(source.name).open.max_pixels) {}

    void plan() {
        const std::string_view folder = description_.is_ours ? folder_of(source_.name) : source_.name;
        for (const DescribedSprite& sprite : description_.sprites)
            add(sprite.name.empty() ? source_.name : name_in(folder, downward_name(sprite.name)), sprite);
        add_regions_as_files();
    }

private:
    /// All the sprites share them, so that each is decoded once.
    void open_pages() {
        for (const Frame& page : description_.pages)
            pages_.push_back({std::make_shared<PictureFile>(*source_.text, page), {page.pixels.size()}});
        const OpenOptions options{.key_color = description_.key_color,
                                  .premultiplied = description_.premultiplied,
                                  .max_pixels = max_pixels_};
        std::int64_t pixels = 0;
        for (const Picture& picture : source_.pictures) {
            pages_.push_back(PictureProbe(context_, picture.file, options).hand_on());
            // A list of pages can name one picture any number of times.
            limits::check_pixels("the atlas", pixels += pages_.back().header.size.area(), max_pixels_);
        }
    }

    void add(const std::string& name, const DescribedSprite& described) {
        if (!context_.is_wanted(name)) return plans_.other_names.push_back(name);
        if (pages_.empty()) open_pages();
        for (const Region& region : described.frames) {
            const Size full = region.unpacked_size();
            limits::check_pictures("a frame", full.w, full.h, 1, max_pixels_);
            limits::check_pixels("the atlas, unpacked,", frame_pixels_ += full.area(), max_pixels_);
        }
        attempt(plans_.diagnostics, source_.path(), [&] { plans_.sprites.push_back(plan_of(name, described)); });
    }

    SpritePlan plan_of(const std::string& name, const DescribedSprite& described) const {
        SpritePlan plan{.name = name,
                        .folder = source_.folder,
                        .text = source_.text,
                        .metadata = described.metadata,
                        .origin = {.file = source_.path(), .cell_from = CellFrom::atlas, .columns = described.columns},
                        .options = context_.options_for(name)};
        for (const Picture& page : source_.pictures) append(plan.origin.passed_over, page.passed_over);
        if (described.grid) {
            const ArtSettings& overrides = plan.options.overrides;
            plan.pictures = {pages_[0]};
            plan.cut = GridCut{
                {overrides.cell.value_or(described.grid->cell), overrides.margin.value_or(described.grid->margin),
                 overrides.spacing.value_or(described.grid->spacing)},
                !overrides.cell};
            plan.count = overrides.cell ? overrides.count : first_of(overrides.count, described.count);
        } else {
            plan_regions(described.frames, plan);
        }
        if (!plan.metadata.tags.empty()) plan.metadata.rate = plan.options.defaults.fps;
        return plan;
    }

    void plan_regions(std::vector<Region> regions, SpritePlan& plan) const {
        if (regions.empty())
            fail(Rule::bad_frame, fmt::format("'{}' has no frames", plan.name), "give it at least one");
        std::map<int, int> own_page;
        ArtMetadata& metadata = plan.metadata;
        for (Region& region : regions) {
            const PlannedPicture& page = pages_[region.page];
            const Rect stored = region.stored_rect();
            if (!Rect::at({}, page.header.size).contains(stored)) {
                fail(Rule::bad_grid,
                     fmt::format("{} at {},{} lies outside {}, which is {}",
                                 region.name.empty() ? "a frame" : "'" + region.name + "'", stored.x, stored.y,
                                 page.file->file().name, to_text(page.header.size)),
                     "export the picture and this file together again");
            }
            const auto [known, is_new] = own_page.try_emplace(region.page, count_of(plan.pictures));
            if (is_new) plan.pictures.push_back(page);
            region.page = known->second;
            if (region.delay) metadata.delays.push_back(*region.delay);
            if (!metadata.pivot) metadata.pivot = region.pivot;
        }
        if (metadata.delays.size() != regions.size()) metadata.delays.clear();
        plan.cut = RegionCut{std::move(regions)};
    }

    void add_regions_as_files() {
        std::map<std::string, std::pair<std::vector<Stem>, std::vector<const Region*>>> folders;
        for (const Region& region : description_.regions) {
            const std::string path = downward_name(region.name);
            const ArtFile file = ArtFile::at(path, {});
            auto& [stems, regions] = folders[name_in(source_.name, folder_of(path))];
            stems.push_back(parse_stem(type_by_extension(file.extension) < FileType::backup ? file.stem() : file.name));
            regions.push_back(&region);
        }
        for (const auto& [folder, content] : folders) add_folder(folder, content.first, content.second);
    }

    void add_folder(const std::string& folder, std::span<const Stem> stems, std::span<const Region* const> regions) {
        std::unordered_set<std::string_view> taken;
        for (const Stem& stem : stems) taken.insert(stem.whole);
        for (const std::vector<int>& group : group_by_number(stems)) {
            const Stem& first = stems[group.front()];
            const std::string name = name_in(folder, first.base);
            const Series setting = group.size() > 1 ? context_.options_for(name).series : Series::off;
            if (setting == Series::off ||
                (setting == Series::automatic &&
                 numbers_are_sizes(first.number.value_or(0), regions[group.front()]->full,
                                   stems[group.back()].number.value_or(0), regions[group.back()]->full))) {
                for (const int index : group) add(name_in(folder, stems[index].whole), {.frames = {*regions[index]}});
                continue;
            }
            const std::string series_name = taken.contains(first.base) ? name_beside_namesake(name) : name;
            std::vector<Numbered> members;
            for (const int index : group)
                members.push_back({stems[index].number.value_or(0), regions[index]->name, &*source_.text});
            DescribedSprite series;
            for (const int kept : check_numbering(members, series_name, plans_.diagnostics))
                series.frames.push_back(*regions[group[kept]]);
            add(series_name, series);
        }
    }

    const Source& source_;
    const Description& description_;
    const PlanContext& context_;
    Plans& plans_;
    std::int64_t max_pixels_;
    std::vector<PlannedPicture> pages_;
    std::int64_t frame_pixels_ = 0;
};

}  // namespace

void plan_described(const Source& source, const PlanContext& context, Plans& plans) {
    AtlasPlanner(source, context, plans).plan();
}

}  // namespace celmill
