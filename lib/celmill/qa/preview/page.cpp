// Gathers what lib/web/preview shows: see data.js there.
#include "celmill/qa/page.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "celmill/base/choice.h"
#include "celmill/base/json.h"
#include "celmill/device/device_sprite.h"
#include "celmill/device/ink.h"
#include "celmill/qa/check.h"
#include "celmill/qa/preview/preview.h"
#include "celmill/qa/timeline_report.h"

namespace celmill {
namespace {

constexpr auto player_rules = std::to_array<std::pair<Player, std::string_view>>({
    {Player::exact,
     "takes the step from the elapsed time, as celmill's runtime does, so it keeps the rate, but a frame may get a "
     "refresh more or less"},
    {Player::countdown, "waits out a frame and loses the remainder, so each is rounded up to whole refreshes"},
    {Player::stagger, "counts refreshes: --stagger N for the shortest entry, or else the nearest number for each"},
});

/// Ideal timing, and then each player on the usual screens and on one of `own_hz`.
std::vector<Screen> screens_to_offer(int own_hz, std::optional<int> stagger) {
    std::vector<Screen> screens{std::nullopt};
    for (const int hz : std::set{24, 30, 50, 60, 120, 144, own_hz}) {
        for (const auto& [player, rule] : player_rules) screens.emplace_back(Refresh{hz, player, stagger});
    }
    return screens;
}

/// A finding that depends on the screen lists the screens where it holds. Ideal timing gets the findings of `check`.
Json findings_on_screens(const PreviewItem& item, std::span<const Screen> screens, Workers& workers) {
    std::vector<Refresh> refreshes;
    for (const Screen& screen : screens) refreshes.push_back(screen.value_or(item.qa.refresh));
    const std::vector<Diagnostics> by_screen = check_refreshes(item.sprite, refreshes, workers);
    Json findings = Json::array();
    for (const Diagnostic& finding : item.findings) {
        if (!depends_on_refresh(finding.rule)) findings.push_back(finding_json(finding));
    }
    std::map<std::pair<Severity, std::string>, int> places;
    for (int screen = 0; screen < count_of(by_screen); ++screen) {
        for (const Diagnostic& finding : screens[screen] ? by_screen[screen] : item.findings) {
            if (!depends_on_refresh(finding.rule) || std::ranges::count(item.allow, finding.rule) > 0) continue;
            const auto [place, is_new] = places.try_emplace({finding.severity, finding.message}, count_of(findings));
            if (is_new) findings.push_back(finding_json(finding));
            findings[place->second]["screens"].push_back(screen);
        }
    }
    return findings;
}

Json item_json(const PreviewItem& item, int own_hz, PageResources& resources, Workers& workers) {
    const std::vector<Screen> screens = screens_to_offer(own_hz, item.qa.refresh.stagger);
    Json json = page_sprite_json(item.sprite, screens, resources, workers);
    const DeviceView device = device_view(item.sprite, item.device, rgb(0x000000), workers);
    std::atomic<bool> is_lit = false;
    const Frames shown(device.frames.count(), device.frames.size(), [&](int index) {
        Frame frame = device.frames.at(index);
        if (!is_lit && !is_all(frame.pixels, rgb(0x000000))) is_lit = true;
        return frame;
    });
    json["device"] = page_frames_json(shown, resources, workers);
    json["layout"] = name_of(item.device.layout);
    json["flash"] = device.flash_bytes ? Json(*device.flash_bytes) : Json();
    if (device.flash_bytes && !is_lit)
        json["why_blank"] = blank_note(item.sprite, choose_ink(item.sprite, item.device), item.device.layout).message;
    json["findings"] = nullptr;
    return json;
}

/// The picture that all the frames are still cut from, if there is one.
std::shared_ptr<const Image> sheet_of(const Sprite& sprite) {
    std::shared_ptr<const Image> sheet = sprite.frames.at(0).owner;
    if (sheet == nullptr || sheet->size() == sprite.size()) return nullptr;
    for (int i = 0; i < sprite.frames.count(); ++i) {
        const std::optional<Rect>& rect = sprite.origin.frames[i].rect;
        if (!rect || !sheet->bounds().contains(*rect) || sprite.frames.at(i).owner != sheet) return nullptr;
    }
    return sheet;
}

Json general_findings(PreviewItems items, const Json::array_t& sprites, const PageOptions& options) {
    Diagnostics findings = options.findings;
    std::vector<FlashUse> uses;
    for (int i = 0; i < count_of(items); ++i) {
        if (const Json& flash = sprites[i]["flash"]; !flash.is_null())
            uses.push_back({items[i].sprite.name, items[i].sprite.origin.file, flash.get<std::int64_t>()});
    }
    if (options.qa.budget) append(findings, check_budget(std::move(uses), *options.qa.budget));
    return findings_json(findings);
}

void add_screens(const QaOptions& options, Json& data) {
    data["screen"] = 0;
    for (const Screen& screen : screens_to_offer(options.refresh.hz, {})) {
        const Refresh refresh = screen.value_or(Refresh{.hz = 0});
        if (options.on_screen && refresh.hz == options.refresh.hz && refresh.player == options.refresh.player)
            data["screen"] = data["screens"].size();
        data["screens"].push_back(Json::object({{"hz", refresh.hz}, {"player", name_of(refresh.player)}}));
    }
    for (const auto& [player, rule] : player_rules) data["players"][std::string(name_of(player))] = rule;
}

}  // namespace

struct PreviewPage::Parts {
    std::shared_ptr<PageResources> resources = std::make_shared<PageResources>();
    std::mutex mutex;
    std::map<std::string, Json> sprites;
    std::map<std::weak_ptr<const Image>, std::string, std::owner_less<>> sheets;

    /// The sprites of one atlas share its picture, which is not read again for each.
    std::string add_sheet(const std::shared_ptr<const Image>& sheet) {
        std::unique_lock lock(mutex);
        if (const auto known = sheets.find(sheet); known != sheets.end()) return known->second;
        lock.unlock();
        const std::string picture = resources->add_picture(*sheet);
        lock.lock();
        return sheets[sheet] = picture;
    }
};

PreviewPage::PreviewPage(int hz, Workers& workers) : hz_(hz), workers_(workers), parts_(std::make_shared<Parts>()) {}

void PreviewPage::take_pictures(PreviewItem& item) {
    Sprite& sprite = item.sprite;
    Json json = item_json(item, hz_, *parts_->resources, workers_);
    if (const std::shared_ptr<const Image> sheet = sheet_of(sprite)) {
        Json rects = Json::array();
        for (const FrameOrigin& frame : sprite.origin.frames)
            rects.push_back(to_json_list(frame.rect.value_or(Rect{})));
        json["sheet"] = Json::object({{"picture", parts_->add_sheet(sheet)}, {"rects", std::move(rects)}});
    }
    sprite.frames = Frames(sprite.frames.count(), sprite.size(), {});
    sprite.companions.clear();
    const std::scoped_lock lock(parts_->mutex);
    parts_->sprites[sprite.name] = std::move(json);
}

ByteSource PreviewPage::finish(PreviewItems items, const PageOptions& options) {
    Json::array_t sprites(items.size());
    workers_.for_each(count_of(items), [&](int i) {
        sprites[i] = std::move(parts_->sprites.at(items[i].sprite.name));
        sprites[i]["findings"] =
            findings_on_screens(items[i], screens_to_offer(hz_, items[i].qa.refresh.stagger), workers_);
    });
    Json data = Json::object({{"oled", options.on_device},
                              {"budget", options.qa.budget ? Json(*options.qa.budget) : Json()},
                              {"findings", general_findings(items, sprites, options)},
                              {"screens", Json::array()}});
    add_screens(options.qa, data);
    data["sprites"] = std::move(sprites);
    return standalone_page("preview/page.html", std::move(data), parts_->resources, options.hidden_folders);
}

}  // namespace celmill
