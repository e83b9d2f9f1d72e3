#include "celmill/editor/sprite_view.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/choice.h"
#include "celmill/base/json.h"
#include "celmill/commands/review.h"
#include "celmill/detect/detect.h"
#include "celmill/detect/islands.h"
#include "celmill/device/device_sprite.h"
#include "celmill/device/ink.h"
#include "celmill/editor/catalogue.h"
#include "celmill/editor/draft.h"
#include "celmill/image/png.h"
#include "celmill/image/transform.h"
#include "celmill/qa/check.h"
#include "celmill/qa/page.h"
#include "celmill/qa/timeline_report.h"
#include "celmill/sprite/grid.h"
#include "celmill/sprite/kind.h"

namespace celmill::editor {
namespace {

/// A page holds a sprite's frames three times over, and every request waits while they are checked.
constexpr std::int64_t most_played_bytes = std::int64_t{256} << 20;

bool is_too_large_to_play(const Sprite& sprite) {
    return sprite.frames.decoded_bytes() > most_played_bytes;
}

std::string png_data_url(ByteView png) {
    std::string address = "data:image/png;base64,";
    append_base64(address, png);
    return address;
}

/// The sprite whose section says how this one is cut: itself, unless it is one of a sheet's named "rects".
std::string sheet_name_of(const Project& project, const std::string& name) {
    const std::string folder(folder_of(name));
    const SharedSettings of_sheet = project.resolve(folder);
    const StatedRects* stated = folder.empty() ? nullptr : of_sheet->read.named_rects();
    return stated != nullptr && std::ranges::count(stated->rects(), without_folder(name), &Box::name) > 0 ? folder
                                                                                                          : name;
}

/// The part of the picture that is cut.
Rect area_of(ImageView sheet, const ReadOptions& read) {
    const std::optional<Rect> region = read.open.region;
    return region && sheet.bounds().contains(*region) ? *region : sheet.bounds();
}

Json cells_json(std::span<const Rect> cells, Rect area) {
    Json json = Json::array();
    for (const Rect cell : cells) json.push_back(to_json_list(Rect{area.x + cell.x, area.y + cell.y, cell.w, cell.h}));
    return json;
}

Json grid_values(const Grid& grid) {
    return Json::object({{"cell", Json::array({grid.cell.w, grid.cell.h})},
                         {"margin", Json::array({grid.margin.x, grid.margin.y})},
                         {"spacing", Json::array({grid.spacing.x, grid.spacing.y})}});
}

std::vector<Rect> cells_of_grid(ImageView sheet, const GridCut& cut, Diagnostics& faults) {
    std::vector<Rect> cells;
    if (cut.ignores_remainder || !attempt(faults, {}, [&] { cells = cell_rects(sheet, cut.grid); }))
        succeeds([&] { cells = whole_cell_rects(sheet, cut.grid); });
    return cells;
}

bool is_cut_into_islands(const SpritePlan& plan) {
    return !plan.origin.row_lengths.empty();
}

std::string_view cut_kind_of(const Item& item, const ReadOptions& read, Size size) {
    if (item.plan) {
        if (std::holds_alternative<JoinedParts>(item.plan->cut)) return "joined";
        if (std::holds_alternative<MapCut>(item.plan->cut)) return "map";
        const CellFrom from = item.plan->origin.cell_from;
        if (from == CellFrom::series || from == CellFrom::atlas || size.area() == 0) return name_of(from);
        if (is_cut_into_islands(*item.plan)) return "islands";
        const bool is_on_no_grid = std::holds_alternative<RegionCut>(item.plan->cut) && item.plan->origin.columns == 0;
        if (from == CellFrom::engine && is_on_no_grid) return "rects";
    }
    if (read.overrides.cut_as<StatedRects>() != nullptr) return "rects";
    if (!item.plan) return read.overrides.cut_as<Islands>() != nullptr ? "islands" : "grid";
    const auto* cut = std::get_if<GridCut>(&item.plan->cut);
    const bool is_whole = cut != nullptr ? cut->grid.cell == size && !read.overrides.cell
                                         : std::holds_alternative<WholePictures>(item.plan->cut);
    return is_whole ? "whole" : "grid";
}

/// One way to cut a sheet: by a grid, which may be of one cell, or else into islands.
using CutChoice = std::optional<Grid>;

std::optional<CutChoice> current_choice(const SpritePlan& plan) {
    if (is_cut_into_islands(plan)) return CutChoice();
    const auto* cut = std::get_if<GridCut>(&plan.cut);
    return cut == nullptr ? std::nullopt : std::optional(CutChoice(cut->grid));
}

/// Whether a cut of a sheet of `size` would do for another sheet, whose own cut is still a guess.
bool suits(const CutChoice& choice, Size size, const Item& other) {
    const SpritePlan& plan = *other.plan;
    const std::optional<Guess>& guess = plan.origin.guess;
    if (plan.pictures.size() != 1 || (!guess && !plan.settings->read.is_unconfirmed)) return false;
    const Size own_size = plan.pictures[0].header.size;
    const CutChoice own = choice && choice->cell == size ? CutChoice(Grid{own_size}) : choice;
    if (current_choice(plan) == std::optional(own)) return true;
    if (!other.is_doubtful()) return false;
    if (!choice) return own_size == size || (guess && guess->offers_islands);
    return own_size == size || (own == choice && guess && std::ranges::count(guess->candidates, *own) > 0);
}

Json similar_json(const Catalogue& catalogue, const Item& item, const std::function<bool(const Item&)>& is_similar) {
    Json names = Json::array();
    for (const auto& [name, other] : catalogue.items()) {
        if (name != item.name && other.plan && folder_of(name) == folder_of(item.name) && is_similar(other))
            names.push_back(name);
    }
    return names;
}

Json series_choices(const Catalogue& catalogue, const Item& item) {
    const Json similar = similar_json(catalogue, item, [](const Item& other) {
        return other.is_doubtful() && other.plan->origin.cell_from == CellFrom::series;
    });
    const auto choice = [&](const std::string& label, std::string_view series) {
        return Json::object({{"label", label},
                             {"values", Json::object({{"series", series}})},
                             {"cells", Json::array()},
                             {"similar", similar}});
    };
    const std::size_t files = item.plan->pictures.size();
    return Json::array(
        {choice(fmt::format("one sprite of {} files", files), "on"), choice(fmt::format("{} sprites", files), "off")});
}

std::vector<CutChoice> choices_for(const Item& item, ImageView picture) {
    const SpritePlan& plan = *item.plan;
    std::vector<CutChoice> choices;
    const auto add = [&](const CutChoice& choice) {
        if (std::ranges::count(choices, choice) == 0) choices.push_back(choice);
    };
    if (const std::optional<CutChoice> present = current_choice(plan)) add(*present);
    if (choices.empty()) return choices;
    const std::optional<Guess> guess = plan.settings->read.is_unconfirmed ? detect_grid(picture) : plan.origin.guess;
    if (!guess) return choices;
    if (guess->offers_islands) add(std::nullopt);
    for (const Grid& grid : guess->candidates) add(grid);
    if (!item.is_doubtful()) return choices;
    add(Grid{picture.size()});
    add(std::nullopt);
    return choices;
}

/// The ways to cut the sheet, the present one first: each with its settings, its cells, and the other sprites of the
/// folder that it would suit.
Json choices_json(const Catalogue& catalogue, const Item& item, const std::optional<Frame>& sheet) {
    Json choices = Json::array();
    if (!item.plan) return choices;
    if (item.plan->origin.cell_from == CellFrom::series)
        return item.is_doubtful() ? series_choices(catalogue, item) : choices;
    if (!sheet || item.plan->origin.cell_from == CellFrom::atlas) return choices;
    const Rect area = area_of(sheet->pixels, item.plan->settings->read);
    const ImageView picture = sheet->pixels.part(area);
    for (const CutChoice& choice : choices_for(item, picture)) {
        std::vector<Rect> cells;
        Diagnostics unfit;
        if (choice) {
            cells = cells_of_grid(picture, {*choice}, unfit);
        } else {
            attempt(unfit, {}, [&] {
                for (std::vector<Rect>& band : find_islands(picture, item.plan->settings->read.island_gap))
                    append(cells, std::move(band));
            });
        }
        if (!choices.empty() && (!unfit.empty() || (!choice && cells.size() < 2))) continue;
        const bool is_grid = choice && choice->cell != area.size();
        choices.push_back(Json::object(
            {{"label", is_grid  ? to_text(*choice)
                       : choice ? "one frame"
                                : plural(count_of(cells), "island")},
             {"values", is_grid ? grid_values(*choice) : Json::object({{"cell", choice ? "whole" : "islands"}})},
             {"cells", cells_json(cells, area)},
             {"similar",
              similar_json(catalogue, item, [&](const Item& other) { return suits(choice, area.size(), other); })}}));
    }
    return choices;
}

Json editable_animation_json(const PlainSprite& plain, const Animation& animation) {
    Json entries = Json::array();
    for (const Entry entry : animation.entries) {
        const std::vector<std::string> events = event_names_at(animation.events, count_of(entries));
        entries.push_back(Json::object({{"frame", entry.frame}, {"hold", entry.hold}, {"events", events}}));
    }
    const Animation numbered{.entries = entries_of(frame_range(0, count_of(entries) - 1)), .mode = animation.mode};
    Json order = Json::array();
    for (const Entry entry : numbered.cycle()) order.push_back(entry.frame);
    const Rate rate = animation.rate;
    const bool is_stated = std::ranges::count(plain.named, animation.name, &NamedAnimation::name) > 0;
    return Json::object(
        {{"name", animation.name},
         {"entries", std::move(entries)},
         {"order", std::move(order)},
         {"fps", 1000 % rate.den() == 0 ? decimal(rate.fps(), 3) : fmt::format("{}/{}", rate.num(), rate.den())},
         {"mode", name_of(animation.mode)},
         {"flip", name_of(plain.flip_of(animation.name))},
         {"implied", animation.name == default_animation && !is_stated}});
}

Json plain_json(const PlainSprite& plain, PageResources& resources, Workers& workers) {
    Json json = page_sprite_json(plain.sprite, {}, resources, workers);
    Json& animations = json["animations"] = Json::array();
    for (const Animation& animation : plain.sprite.animations)
        animations.push_back(editable_animation_json(plain, animation));
    json["broken"] = plain.broken;
    json["kind"] = name_of(kind_of(plain.sprite));
    return json;
}

Json built_json(const PreviewItem& item, PageResources& resources, Workers& workers) {
    const std::array screens{item.qa.on_screen ? Screen(item.qa.refresh) : Screen()};
    Json json = page_sprite_json(item.sprite, screens, resources, workers);
    const DeviceView device = device_view(item.sprite, item.device, rgb(0x000000), workers);
    const InkChoice ink = choose_ink(item.sprite, item.device);
    json["device"] = page_frames_json(device.frames, resources, workers);
    json["layout"] = name_of(item.device.layout);
    json["flash"] = device.flash_bytes ? Json(*device.flash_bytes) : Json();
    json["ink"] = name_of(ink.ink);
    json["threshold"] = ink.threshold;
    return json;
}

/// Shown instead of a sprite that has no sheet, and is too large to play.
Frames shrunk_first_frames(const Frames& frames) {
    constexpr int most_frames = 60;
    const Size size = fitted(frames.size(), {256, 256});
    return frames.selected(frame_range(0, std::min(most_frames, frames.count()) - 1))
        .transformed(size, [size](ImageView frame) { return resized(frame, size); });
}

std::vector<PreviewItem> load_items(Catalogue& catalogue, PlannedArt& art, bool with_findings) {
    return load_preview_items(catalogue.project(), art, catalogue.workers(), with_findings,
                              [&](const std::string& name) { return catalogue.siblings_of(name); });
}

/// Adds "plain" and "built", as far as the sprite loads.
void add_frames(Json& view, Catalogue& catalogue, const Item& item, PageResources& resources, Diagnostics& findings) {
    Workers& workers = catalogue.workers();
    const std::optional<PlainSprite> plain = load_plain(catalogue, item);
    const bool is_played = !plain || !is_too_large_to_play(plain->sprite);
    PlannedArt art{catalogue.project().inputs(), {catalogue.plan_to_load(item)}};
    const std::vector<PreviewItem> built = load_items(catalogue, art, is_played);
    append(findings, built.empty() ? art.diagnostics : built[0].findings);
    if (!plain) return;
    if (!is_played || (!built.empty() && is_too_large_to_play(built[0].sprite))) {
        if (view["sheet"].is_null())
            view["glimpse"] = page_frames_json(shrunk_first_frames(plain->sprite.frames), resources, workers);
        return findings.push_back(
            note(Rule::limit,
                 fmt::format("its frames take over {} MiB, too much to play or check here", most_played_bytes >> 20),
                 "it builds all the same; set \"fit\" to shrink it"));
    }
    view["plain"] = plain_json(*plain, resources, workers);
    if (!built.empty()) view["built"] = built_json(built[0], resources, workers);
}

Json resources_json(PageResources& resources) {
    Json json = Json::object();
    resources.for_each([&](const std::string& id, const PageResources::Resource& resource) {
        add_member(json, "#" + id,
                   resource.bytes.empty() ? Json()
                   : resource.is_png      ? Json(png_data_url(resource.bytes))
                                          : parse_json(resource.bytes));
    });
    return json;
}

Json origin_json(const SpritePlan& plan) {
    Json parts = Json::array();
    if (const auto* joined = std::get_if<JoinedParts>(&plan.cut)) {
        for (const SpritePlan& part : joined->parts) parts.push_back(part.name);
    }
    const std::optional<Guess>& guess = plan.origin.guess;
    return Json::object({{"from", name_of(plan.origin.cell_from)},
                         {"guess", guess ? fmt::format("{}% sure: {}", guess->confidence, guess->reason) : ""},
                         {"stated_at", to_text(plan.origin.stated_at)},
                         {"files", plan.pictures.size()},
                         {"run", plan.numbered_name},
                         {"parts", std::move(parts)}});
}

/// The first frame that shows anything, without its clear border.
std::string thumbnail_of(const Sprite& sprite) {
    constexpr Size largest{64, 64};
    constexpr int most_tried = 8;
    Frame frame = sprite.frames.at(sprite.animations[0].entries[0].frame);
    for (int i = 0; i < std::min(most_tried, sprite.frames.count()) && is_blank(frame.pixels); ++i)
        frame = sprite.frames.at(i);
    if (const Rect art = content_bounds(frame.pixels); !art.empty()) frame = frame.part(art);
    return png_data_url(encode_png(resized(frame.pixels, fitted(frame.pixels.size(), largest))));
}

bool may_be_huge(const SpritePlan& plan) {
    Size largest;
    std::int64_t frames = 0;
    for (const PlannedPicture& picture : plan.pictures) {
        largest = enclosing(largest, picture.header.size);
        frames += picture.header.frames;
    }
    return largest.area() * frames > most_played_bytes / std::int64_t{sizeof(Rgba)};
}

Json review_json(Catalogue& catalogue, const Item& item) {
    Json review = Json::object(
        {{"key", review_key(catalogue.project(), item)}, {"picture", ""}, {"facts", ""}, {"flash", nullptr}});
    Diagnostics findings;
    if (item.plan) {
        const auto load = [&](bool with_findings) {
            PlannedArt art{catalogue.project().inputs(), {*item.plan}};
            std::vector<PreviewItem> items = load_items(catalogue, art, with_findings);
            findings = items.empty() ? art.diagnostics : items[0].findings;
            return items;
        };
        // Loading decodes no frame of a long sprite, and gives its true size.
        const bool needs_measuring = may_be_huge(*item.plan);
        std::vector<PreviewItem> loaded = load(!needs_measuring);
        const bool is_huge = !loaded.empty() && is_too_large_to_play(loaded[0].sprite);
        if (needs_measuring && !is_huge) loaded = load(true);
        for (const PreviewItem& each : loaded) {
            const Sprite& sprite = each.sprite;
            review["facts"] = fmt::format("{}, {}", to_text(sprite.size()), plural(sprite.frames.count(), "frame"));
            attempt(findings, item.file, [&] { review["picture"] = thumbnail_of(sprite); });
            // A layout that cannot hold it is a fault only of a build for a device.
            if (!is_huge)
                succeeds([&] {
                    review["flash"] = flash_bytes(sprite, to_device(sprite, each.device, catalogue.workers()));
                });
        }
    }
    review["findings"] = findings_json(findings);
    return review;
}

}  // namespace

Json cut_json(const Item& item, const ReadOptions& read, const std::optional<Frame>& sheet) {
    const Rect area = sheet ? area_of(sheet->pixels, read) : Rect();
    Grid grid = read.overrides.grid_of(read.overrides.cell.value_or(area.size()));
    std::vector<Rect> cells;
    std::vector<std::string> names;
    Diagnostics faults;
    const std::string_view way = cut_kind_of(item, read, area.size());
    if (const auto* stated = read.overrides.cut_as<StatedRects>(); stated != nullptr && way == "rects") {
        for (const Box& box : stated->rects()) {
            cells.push_back(box.rect);
            if (!box.name.empty()) names.push_back(box.name);
        }
    } else if (const auto* cut = item.plan ? std::get_if<GridCut>(&item.plan->cut) : nullptr; cut != nullptr && sheet) {
        grid = cut->grid;
        cells = cells_of_grid(sheet->pixels.part(area), *cut, faults);
    } else if (const auto* regions = item.plan ? std::get_if<RegionCut>(&item.plan->cut) : nullptr;
               regions != nullptr && sheet) {
        for (const Region& region : regions->regions) cells.push_back(region.stored_rect());
        if (way == "grid") grid = {cells[0].size(), item.plan->origin.grid.margin, item.plan->origin.grid.spacing};
    } else if (item.plan && sheet) {
        cells = {Rect::at({}, area.size())};
    }
    return Json::object({{"way", way},
                         {"grid", grid_values(grid)},
                         {"area", to_json_list(area)},
                         {"region", read.open.region ? to_json_list(*read.open.region) : Json()},
                         {"cells", cells_json(cells, area)},
                         {"names", names},
                         {"fault", faults.empty() ? Json() : finding_json(faults[0])}});
}

Json sprite_view(Catalogue& catalogue, const Json& root, const Item& item, std::set<std::string> known) {
    const Project& project = catalogue.project();
    PageResources resources(std::move(known));
    Diagnostics findings = item.diagnostics;
    std::optional<Frame> sheet;
    // Planning or loading says why, if it cannot be read.
    succeeds([&] { sheet = catalogue.sheet_of(item); });
    const std::string sheet_name = sheet_name_of(project, item.name);
    const bool has_own_cut = item.plan && sheet_name == item.name;
    Json view = Json::object({{"name", item.name},
                              {"file", item.file},
                              {"sheet_name", sheet_name},
                              {"doubtful", item.is_doubtful()},
                              {"origin", item.plan ? origin_json(*item.plan) : Json()},
                              {"sheet", nullptr},
                              {"glimpse", nullptr},
                              {"plain", nullptr},
                              {"built", nullptr}});
    view["values"] = stated_values(project, root, item.name);
    view["cut"] = cut_json(item, has_own_cut ? item.plan->settings->read : project.resolve(sheet_name)->read, sheet);
    view["choices"] = choices_json(catalogue, item, sheet);
    if (sheet) {
        view["sheet"] = json_of_integers({{"w", sheet->pixels.w()}, {"h", sheet->pixels.h()}});
        view["sheet"]["picture"] = resources.add_picture(sheet->pixels);
    }
    if (item.plan) {
        attempt(findings, item.file, [&] { add_frames(view, catalogue, item, resources, findings); });
        release_pictures(*item.plan);
    }
    view["findings"] = findings_json(findings);
    view["resources"] = resources_json(resources);
    return view;
}

std::string review_key(const Project& project, const Item& item) {
    std::uint64_t sum = digest(item.name, project.resolve(item.name)->digest);
    if (item.plan) sum = digest_of(sum, item.plan->digest());
    for (const Rule rule : project.settings().allow) sum = digest_of(sum, rule);
    return fmt::format("{:016x}", sum);
}

Json reviews_json(Catalogue& catalogue, std::span<const std::string> names) {
    // Short enough that a drag which starts meanwhile does not seem to stick.
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(30);
    Json reviews = Json::array();
    std::vector<const Item*> done;
    for (const std::string& name : names) {
        done.push_back(&catalogue.item(name));
        reviews.push_back(review_json(catalogue, *done.back()));
        if (std::chrono::steady_clock::now() > end) break;
    }
    // Only now, since the sprites of an atlas share its pages.
    for (const Item* item : done) {
        if (item->plan) release_pictures(*item->plan);
    }
    return reviews;
}

}  // namespace celmill::editor
