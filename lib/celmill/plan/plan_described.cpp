#include "celmill/plan/plan_described.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/import/description/named_regions.h"
#include "celmill/plan/listed_animations.h"
#include "celmill/plan/picture_probe.h"

namespace celmill {
namespace {

bool is_linked(const Source& source) {
    return !source.pictures.empty() && source.pictures[0].described_by;
}

/// "pony" for pony-0.json and pony-1.json. For an atlas of one file, that file's own name.
std::string atlas_name(const Source& source) {
    if (!is_linked(source)) return source.name;
    std::string_view shared = source.text->stem();
    for (const Picture& page : source.pictures) {
        const std::string_view stem = page.described_by->stem();
        shared = shared.substr(0, std::ranges::mismatch(shared, stem).in1 - shared.begin());
    }
    if (shared == source.text->stem()) return source.name;
    shared = shared.substr(0, shared.find_last_not_of("0123456789") + 1);
    shared = shared.substr(0, shared.find_last_not_of(" _-.") + 1);
    const bool is_whole = !shared.empty() && normal_name(shared) == shared;
    return is_whole ? name_in(folder_of(source.name), shared) : source.name;
}

/// Takes the pivots that the frames state, in the sprite's padded frame. The first is the sprite's. A frame that states
/// none has that of the frame before, since Adobe Animate writes only the first of a run.
void add_region_pivots(std::span<const Region> frames, Anchor anchor, ArtMetadata& metadata) {
    Size largest;
    for (const Region& frame : frames) largest = enclosing(largest, frame.frame_size());
    std::optional<Point> pivot;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (const std::optional<Point> stated = frames[i].pivot) {
            const Point corner = anchored(frames[i].frame_size(), largest, anchor);
            pivot = Point{corner.x + stated->x, corner.y + stated->y};
        }
        if (!metadata.pivot) metadata.pivot = pivot;
        if (pivot == metadata.pivot) continue;
        metadata.frame_geometry.resize(frames.size());
        metadata.frame_geometry[i].pivot = pivot;
    }
}

class AtlasPlanner {
public:
    AtlasPlanner(const Source& source, const PlanContext& context, Plans& plans)
        : source_(source),
          description_(*source.description),
          context_(context),
          plans_(plans),
          name_(atlas_name(source)),
          folder_(name_ == source.name ? source.folder : name_),
          max_pixels_(context.options_for(source.name).open.max_pixels) {}

    void plan() {
        add_sprites();
        limits::check_pixels("the atlas, unpacked,", frame_pixels_, max_pixels_);
    }

private:
    void add_sprites() {
        const std::vector<DescribedSprite>& sprites = description_.sprites;
        // An export of several documents or layers also offers itself whole, for a section that names it so.
        const bool offers_whole = sprites.size() > 1 && sprites[0].name.empty() && !refers_to_regions(sprites[0]);
        if (offers_whole && context_.options_for(source_.name).has_exact_section)
            return add(source_.name, std::string(folder_of(source_.name)), sprites[0]);

        const std::string_view folder = description_.is_ours ? folder_of(name_) : name_;
        for (const DescribedSprite& sprite : std::span(sprites).subspan(offers_whole ? 1 : 0)) {
            if (refers_to_regions(sprite)) continue;
            add(sprite.name.empty() ? name_ : name_in(folder, downward_name(sprite.name)), folder_, sprite);
        }
        add_regions_as_files();
    }

    /// All the sprites share them, so that each is decoded once.
    void open_pages() {
        for (const Frame& page : description_.pages)
            pages_.push_back({std::make_shared<PictureFile>(*source_.text, page), {page.pixels.size()}});
        const OpenOptions options{.key_color = description_.key_color,
                                  .premultiplied = description_.premultiplied,
                                  .max_pixels = max_pixels_};
        std::int64_t pixels = 0;
        for (const Picture& picture : source_.pictures) {
            pages_.push_back(PictureProbe(context_, picture.file, options).take_for_plan());
            pixels += pages_.back().header.size.area();
        }
        // A list of pages can name one picture any number of times.
        limits::check_pixels("the atlas", pixels, max_pixels_);
    }

    void add(const std::string& name, const std::string& folder, const DescribedSprite& described) {
        if (!context_.is_wanted(name)) return plans_.other_names.push_back(name);
        if (pages_.empty()) open_pages();
        for (const Region& region : described.frames) {
            const Size full = region.unpacked_size();
            limits::check_pictures("a frame", full.w, full.h, 1, max_pixels_);
            frame_pixels_ += full.area();
        }
        // Past the limit they are only counted, for the message.
        if (frame_pixels_ > max_pixels_) return;
        attempt(plans_.diagnostics, source_.path(),
                [&] { plans_.sprites.push_back(plan_of(name, folder, described)); });
    }

    SpritePlan plan_of(const std::string& name, const std::string& folder, const DescribedSprite& described) const {
        SpritePlan plan{.name = name,
                        .folder = folder,
                        .text = source_.text,
                        .metadata = described.metadata,
                        .origin = {.file = source_.path(), .cell_from = CellFrom::atlas, .columns = described.columns},
                        .options = context_.options_for(name)};
        if (is_linked(source_) && !described.frames.empty()) {
            plan.text = source_.pictures[described.frames[0].page].described_by;
            plan.origin.file = plan.text->path;
        }
        for (const Picture& page : source_.pictures) {
            append(plan.origin.passed_over, page.passed_over);
            if (!page.described_by || page.described_by->path == plan.text->path) continue;
            plan.linked_texts.push_back(*page.described_by);
            plan.origin.others.push_back(page.described_by->path);
        }
        if (const std::optional<ArtFile>& timing = source_.timing_file) {
            plan.linked_texts.push_back(*timing);
            plan.origin.others.push_back(timing->path);
        }
        plan.origin.scale = description_.scale;
        if (described.grid) {
            const ArtSettings& overrides = plan.options.overrides;
            plan.pictures = {pages_[0]};
            plan.cut = GridCut{
                {overrides.cell.value_or(described.grid->cell), overrides.margin.value_or(described.grid->margin),
                 overrides.spacing.value_or(described.grid->spacing)},
                !overrides.cell};
            // Other cells are not the tiles that had those shapes.
            if (overrides.cell && overrides.cell != described.grid->cell) plan.metadata.frame_geometry.clear();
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
        }
        if (!metadata.pivot) add_region_pivots(regions, plan.options.anchor, metadata);
        if (metadata.delays.size() != regions.size()) metadata.delays.clear();
        plan.cut = RegionCut{std::move(regions)};
    }

    void add_regions_as_files() {
        std::vector<Region> regions = description_.regions;
        std::vector<RegionSprite> sprites = take_named_by_sections(regions);
        std::map<std::string, std::string> folders;
        for (const RegionSprite& each : sprites) folders[each.sprite.name] = file_name_of(each.sprite.frames[0]);
        append(sprites, group_regions(regions, name_, *source_.text, context_));
        add_listed_animations(sprites, description_, name_, context_, plans_.diagnostics);
        for (RegionSprite& each : sprites) {
            const auto own = folders.find(each.sprite.name);
            append(plans_.diagnostics, std::move(each.diagnostics));
            add(each.sprite.name, own != folders.end() ? own->second : folder_, each.sprite);
        }
    }

    /// The name that the region's own file would have, were it linked to no other.
    std::string file_name_of(const Region& region) const {
        return name_in(folder_of(source_.name), source_.pictures[region.page].described_by->stem());
    }

    /// A section may name a sprite as one of the linked files would make it alone. That sprite stays as it is.
    std::vector<RegionSprite> take_named_by_sections(std::vector<Region>& regions) const {
        std::vector<RegionSprite> named;
        if (!is_linked(source_)) return named;
        std::map<std::string, std::vector<Region>> files;
        for (const Region& region : regions) files[file_name_of(region)].push_back(region);
        std::set<std::pair<int, std::string>> taken;
        for (const auto& [name, own] : files) {
            const ArtFile& text = *source_.pictures[own[0].page].described_by;
            for (RegionSprite& each : group_regions(own, name, text, context_)) {
                // The file that has the atlas's name gives its sprites the same names either way.
                if (name == name_ && !has_section_in_another(each.sprite.name, files)) continue;
                if (!context_.options_for(each.sprite.name).has_exact_section) continue;
                for (const Region& frame : each.sprite.frames) taken.emplace(frame.page, frame.name);
                named.push_back(std::move(each));
            }
        }
        std::erase_if(regions, [&](const Region& region) { return taken.contains({region.page, region.name}); });
        return named;
    }

    bool has_section_in_another(const std::string& sprite,
                                const std::map<std::string, std::vector<Region>>& files) const {
        return std::ranges::any_of(files, [&](const auto& file) {
            return file.first != name_ &&
                   context_.options_for(file.first + sprite.substr(name_.size())).has_exact_section;
        });
    }

    const Source& source_;
    const Description& description_;
    const PlanContext& context_;
    Plans& plans_;
    std::string name_;
    std::string folder_;  ///< whose atlas its sprites join
    std::int64_t max_pixels_;
    std::vector<PlannedPicture> pages_;
    std::int64_t frame_pixels_ = 0;
};

}  // namespace

void plan_described(const Source& source, const PlanContext& context, Plans& plans) {
    AtlasPlanner(source, context, plans).plan();
}

}  // namespace celmill
