#include "celmill/editor/reviews.h"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/json.h"
#include "celmill/commands/review.h"
#include "celmill/editor/sprite_view.h"
#include "celmill/image/png.h"
#include "celmill/image/transform.h"
#include "celmill/qa/check.h"
#include "celmill/qa/check_report.h"

namespace celmill::editor {
namespace {

/// The first frame that shows anything, without its clear border.
std::string thumbnail_of(const Sprite& sprite) {
    constexpr Size largest{64, 64};
    constexpr int most_tried = 8;
    Frame frame = sprite.frames.at(sprite.animations[0].entries[0].frame);
    for (int i = 0; i < std::min(most_tried, sprite.frames.count()) && is_blank(frame.pixels); ++i)
        frame = sprite.frames.at(i);
    if (const Rect art = content_bounds(frame.pixels); !art.empty()) frame = frame.part(art);
    return png_address(encode_png(resized(frame.pixels, fitted(frame.pixels.size(), largest))));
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
            std::vector<PreviewItem> items =
                load_preview_items(catalogue.project(), art, catalogue.workers(), with_findings);
            findings = items.empty() ? art.diagnostics : items[0].findings;
            return items;
        };
        // Loading decodes no frame of a long sprite, and tells its true size.
        const bool is_suspect = may_be_huge(*item.plan);
        std::vector<PreviewItem> loaded = load(!is_suspect);
        const bool is_huge = !loaded.empty() && loaded[0].sprite.frames.decoded_bytes() > most_played_bytes;
        if (is_suspect && !is_huge) loaded = load(true);
        for (const PreviewItem& each : loaded) {
            const Sprite& sprite = each.sprite;
            review["facts"] = fmt::format("{}, {}", to_text(sprite.size()), plural(sprite.frames.count(), "frame"));
            attempt(findings, item.file, [&] { review["picture"] = thumbnail_of(sprite); });
            // A layout that cannot hold it is a fault only of a build for a device.
            if (!is_huge)
                succeeds([&] { review["flash"] = flash_use(sprite, each.device, catalogue.workers()).bytes; });
        }
    }
    review["findings"] = findings_json(findings);
    return review;
}

}  // namespace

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
