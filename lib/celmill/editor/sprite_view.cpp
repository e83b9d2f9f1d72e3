#include "celmill/editor/sprite_view.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/commands/review.h"
#include "celmill/device/device_view.h"
#include "celmill/device/ink.h"
#include "celmill/editor/cut_json.h"
#include "celmill/editor/plain_sprite.h"
#include "celmill/editor/sections.h"
#include "celmill/image/transform.h"
#include "celmill/qa/check_report.h"
#include "celmill/qa/page/sprite_json.h"
#include "celmill/sprite/kind.h"

namespace celmill::editor {
namespace {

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

/// The first frames, shrunk. They stand for a sprite that has no sheet, and is too large to play.
Frames glimpse_of(const Frames& frames) {
    constexpr int most_frames = 60;
    const Size size = fitted(frames.size(), {256, 256});
    return frames.selected(frame_range(0, std::min(most_frames, frames.count()) - 1))
        .transformed(size, [size](ImageView frame) { return resized(frame, size); });
}

/// Adds "plain" and "built", as far as the sprite loads.
void add_frames(Json& view, Catalogue& catalogue, const Item& item, PageResources& resources, Diagnostics& findings) {
    Workers& workers = catalogue.workers();
    const std::optional<PlainSprite> plain = load_plain(catalogue, item);
    const bool is_played = !plain || plain->sprite.frames.decoded_bytes() <= most_played_bytes;
    PlannedArt art{catalogue.project().inputs(), {catalogue.plan_to_load(item)}};
    const std::vector<PreviewItem> built = load_preview_items(catalogue.project(), art, workers, is_played);
    append(findings, built.empty() ? art.diagnostics : built[0].findings);
    if (!plain) return;
    if (!is_played || (!built.empty() && built[0].sprite.frames.decoded_bytes() > most_played_bytes)) {
        if (view["sheet"].is_null())
            view["glimpse"] = page_frames_json(glimpse_of(plain->sprite.frames), resources, workers);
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
                   : resource.is_png      ? Json(png_address(resource.bytes))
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
                         {"files", plan.pictures.size()},
                         {"run", plan.run_name},
                         {"parts", std::move(parts)}});
}

}  // namespace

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

std::string sprite_code(Catalogue& catalogue, const Item& item, const Format& format) {
    Diagnostics faults = item.diagnostics;
    const std::optional<Sprite> sprite =
        item.plan ? try_to_load(catalogue.plan_to_load(item), catalogue.workers(), faults) : std::nullopt;
    if (!sprite) throw Error(*std::ranges::find(faults, Severity::error, &Diagnostic::severity));
    Job job(item.name, {&*sprite}, catalogue.project().resolve(item.name)->exports_for(*sprite), catalogue.workers());
    Exported exported;
    run_format(format, job, exported);
    if (exported.files.empty()) format.gather(exported.parts, job.options.project_name, exported);
    ExportedFile& file = exported.files[0];
    return file.source ? all_bytes(file.source) : std::move(file.bytes);
}

std::string png_address(ByteView png) {
    std::string address = "data:image/png;base64,";
    append_base64(address, png);
    return address;
}

}  // namespace celmill::editor
