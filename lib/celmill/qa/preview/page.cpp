// Fills the page in web/ with the sprites' pictures and facts.
#include <algorithm>
#include <cmath>
#include <map>

#include "celmill/base/choice.h"
#include "celmill/base/embedded.h"
#include "celmill/base/json.h"
#include "celmill/base/limits.h"
#include "celmill/device/device_sprite.h"
#include "celmill/image/png.h"
#include "celmill/qa/check_report.h"
#include "celmill/qa/preview/preview.h"
#include "celmill/qa/timeline_report.h"
#include "celmill/sprite/geometry_json.h"

namespace celmill {
namespace {

std::string data_url(ImageView image) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const Bytes png = encode_png(image);
    std::string url = "data:image/png;base64,";
    for (std::size_t at = 0; at < png.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, png.size() - at);
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < count; ++i) group |= std::uint32_t{unsigned_data(png)[at + i]} << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) url += i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return url;
}

/// The frames in a block that is about square, since browsers limit an image's sides.
int block_columns(const Sprite& sprite) {
    const double square = std::sqrt(static_cast<double>(sprite.frames.count()) * sprite.size().h / sprite.size().w);
    return std::clamp(static_cast<int>(std::ceil(square)), 1, sprite.frames.count());
}

std::string block_url(const Sprite& sprite, Workers& workers) {
    const Size cell = sprite.size();
    const int columns = block_columns(sprite);
    const int rows = divide_up(sprite.frames.count(), columns);
    limits::check_pictures("the preview of '" + sprite.name + "'", std::int64_t{columns} * cell.w,
                           std::int64_t{rows} * cell.h, 1, limits::default_pixels);
    Image block({columns * cell.w, rows * cell.h});
    workers.for_each(sprite.frames.count(), [&](int i) {
        block.paste(sprite.frames.at(i).pixels, {i % columns * cell.w, i / columns * cell.h});
    });
    return data_url(block);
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

/// One item for each frame, or one for all. Boxes are a list, since a name is no safe key in JavaScript.
Json preview_geometry(const Sprite& sprite) {
    Json frames = Json::array();
    for (int frame = 0; frame < std::max(1, count_of(sprite.frame_geometry)); ++frame) {
        const FrameGeometry geometry = sprite.geometry_of(frame);
        Json boxes = Json::array();
        for (const Box& box : geometry.boxes)
            boxes.push_back(Json::object({{"name", box.name}, {"rect", to_json_list(box.rect)}}));
        frames.push_back(Json::object(
            {{"pivot", geometry.pivot ? point_json(*geometry.pivot) : Json()}, {"boxes", std::move(boxes)}}));
    }
    return frames;
}

Json item_json(const PreviewItem& item, Workers& workers) {
    const Sprite& sprite = item.sprite;
    Json animations = Json::array();
    for (const Animation& animation : sprite.animations) {
        Json cycle = Json::array();
        for (const Entry entry : animation.cycle()) cycle.push_back(Json::array({entry.frame, entry.hold}));
        animations.push_back(Json::object({{"title", title_of(sprite, animation)},
                                           {"summary", summary_of(animation)},
                                           {"cycle", std::move(cycle)},
                                           {"events", event_lists_json(animation.cycle_events())},
                                           {"rate", Json::array({animation.rate.num(), animation.rate.den()})},
                                           {"once", animation.mode == Mode::once}}));
    }
    Json files = Json::array();
    for (const FrameOrigin& frame : sprite.origin.frames) files.push_back(frame.file);
    Json findings = Json::array();
    for (const Diagnostic& finding : item.findings) findings.push_back(finding_json(finding));
    Json flash;
    Diagnostics past_a_limit;
    attempt(past_a_limit, {}, [&] { flash = flash_bytes(sprite, to_device(sprite, item.device, workers)); });

    Json json = Json::object({{"w", sprite.size().w},
                              {"h", sprite.size().h},
                              {"columns", block_columns(sprite)},
                              {"flash", flash},
                              {"layout", name_of(item.device.layout)}});
    json["colour"] = block_url(sprite, workers);
    json["oled"] = block_url(on_oled(sprite, item.device, rgb(0x000000), workers), workers);
    json["geometry"] = preview_geometry(sprite);
    json["files"] = std::move(files);
    json["animations"] = std::move(animations);
    json["findings"] = std::move(findings);
    return json;
}

}  // namespace

std::string preview_page(PreviewItems items, const QaOptions& options, Workers& workers) {
    Json::array_t sprites(items.size());
    workers.for_each(count_of(items), [&](int i) { sprites[i] = item_json(items[i], workers); });

    // The sprites of one atlas share its picture.
    std::map<std::shared_ptr<const Image>, int> sheet_numbers;
    Json sheets = Json::array();
    for (std::size_t i = 0; i < items.size(); ++i) {
        const std::shared_ptr<const Image> sheet = sheet_of(items[i].sprite);
        if (sheet == nullptr) continue;
        const auto [numbered, is_new] = sheet_numbers.try_emplace(sheet, count_of(sheet_numbers));
        if (is_new) sheets.push_back(data_url(*sheet));
        Json rects = Json::array();
        for (const FrameOrigin& frame : items[i].sprite.origin.frames)
            rects.push_back(to_json_list(frame.rect.value_or(Rect{})));
        sprites[i]["sheet"] = numbered->second;
        sprites[i]["rects"] = std::move(rects);
    }
    const Refresh& refresh = options.refresh;
    Json data = Json::object({{"hz", options.on_screen ? refresh.hz : 0},
                              {"player", name_of(refresh.player)},
                              {"stagger", refresh.stagger.value_or(0)}});
    data["sheets"] = std::move(sheets);
    data["sprites"] = std::move(sprites);

    std::string page = replace_all(embedded::preview_html, R"(<link rel="stylesheet" href="preview.css" />)",
                                   "<style>\n" + std::string(embedded::preview_css) + "</style>");
    page = replace_all(page, R"(<script type="module" src="preview.js">)",
                       "<script type=\"module\">\n" + std::string(embedded::preview_js));
    // With no "<" in it, no name can end the script element. The data goes in last, so nothing in it is replaced.
    return replace_all(page, R"("the sprites go here")", replace_all(to_line(data), "<", "\\u003c"));
}

}  // namespace celmill
