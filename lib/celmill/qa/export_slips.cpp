#include "celmill/qa/export_slips.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "celmill/base/file_system.h"
#include "celmill/base/text.h"
#include "celmill/image/components.h"
#include "celmill/qa/rules/rules.h"
#include "celmill/sprite/kind.h"

namespace celmill {
namespace {

constexpr int largest_factor = 8;
constexpr int sampled_lines = 32;
constexpr int magenta_key = 0xFF00FF;

constexpr std::string_view opaque_words =
    "background backgrounds bg backdrop sky mask masks normal normals n emission specular preview icon";
constexpr std::string_view enlarged_words = "x big large giant huge hd scaled upscaled preview";

/// The side of the squares of one colour that the picture is drawn in, or 0 if it has too little detail to tell.
int block_side(ImageView picture) {
    constexpr int least_runs = 8;
    int side = 0;
    std::map<int, int> runs;
    for (const bool across : {true, false}) {
        const Size size = across ? picture.size() : Size{picture.h(), picture.w()};
        for (int line = 0; line < size.h; line += size.h / sampled_lines + 1) {
            const auto at = [&](int i) { return across ? picture.at(i, line) : picture.at(line, i); };
            for (int i = 1, start = 0; i < size.w; ++i) {
                if (at(i) == at(i - 1)) continue;
                if (start > 0) side = std::gcd(side, i - start);
                if (side == 1) return 1;
                if (start > 0) ++runs[i - start];
                start = i;
            }
        }
    }
    return runs[side] >= least_runs ? side : 0;
}

bool is_near_key(Rgba colour, int key) {
    constexpr int tolerance = 3 * 8 * 8;
    return colour_distance(colour, rgb(key)) <= tolerance;
}

bool is_usual_key(Rgba colour) {
    return is_near_key(colour, magenta_key) || is_near_key(colour, 0x00FF00) || is_near_key(colour, 0x00FFFF);
}

/// The key colour that lies around the figure of an opaque picture; or white or black, which a program leaves when it
/// drops the alpha channel.
std::optional<Rgba> flat_ground(ImageView picture) {
    const int right = picture.w() - 1;
    const int bottom = picture.h() - 1;
    const std::vector<Rgba> corners{picture.at(0, 0), picture.at(right, 0), picture.at(0, bottom),
                                    picture.at(right, bottom)};
    const Rgba colour = commonest_colour(corners);
    const std::vector<Rgba> border = border_pixels(picture);
    const std::ptrdiff_t around = std::ranges::count(border, colour);
    // Black is also the colour of outlines, so it takes the most.
    const int least_percent = is_usual_key(colour) ? 6 : colour == rgb(0xFFFFFF) ? 20 : 75;
    const bool may_be_ground = is_usual_key(colour) || colour == rgb(0xFFFFFF) || colour == rgb(0);
    return may_be_ground && 100 * around >= least_percent * std::ssize(border) ? std::optional(colour) : std::nullopt;
}

void measure_picture(ImageView frame, Size unpadded, PictureSummary& picture) {
    const ImageView art = frame.part(content_bounds(frame));
    picture.is_clear = (art.size() != unpadded && art.size() != frame.size()) || !is_all_opaque(art, 255);
    if (!picture.is_clear) picture.ground = flat_ground(art);
    picture.block = block_side(art);
    const Point step{art.w() / (2 * sampled_lines) + 1, art.h() / (2 * sampled_lines) + 1};
    double area = 0;
    for (int y = 0; y < art.h(); y += step.y) {
        for (int x = 0; x < art.w(); x += step.x) {
            const Rgba pixel = art.at(x, y);
            if (!stands_out(pixel, picture.ground.value_or(Rgba{}))) continue;
            area += 1.0 * step.x * step.y;
            picture.colours.set((pixel.r >> 4) << 8 | (pixel.g >> 4) << 4 | pixel.b >> 4);
        }
    }
    picture.extent = std::sqrt(area);
    // Art in black and white is meant for a 1-bit screen, or is a mask.
    const bool is_one_bit = picture.colours.count() == 1 && (picture.colours[0x000] || picture.colours[0xFFF]);
    if (is_one_bit && !is_usual_key(picture.ground.value_or(Rgba{}))) picture.ground.reset();
}

/// Whether the frame is of the same sheet as the one before, or is a file like it.
bool continues_picture(const CheckedSprite& checked, int frame) {
    const FrameOrigin& before = checked.sprite.origin.frames[frame - 1];
    const FrameOrigin& own = checked.sprite.origin.frames[frame];
    if (own.file == before.file) return true;
    const auto is_full = [&](int i) { return checked.figure(i).area >= own.size.area(); };
    return !own.rect && !before.rect && own.size == before.size && is_full(frame) == is_full(frame - 1);
}

PictureSummary summarise_picture(const CheckedSprite& checked, int first, int end) {
    const Sprite& sprite = checked.sprite;
    const std::vector<FrameOrigin>& origins = sprite.origin.frames;
    PictureSummary picture{.file = origins[first].file, .first_frame = first, .frames = end - first};
    std::vector<int> drawn;
    for (int frame = first; frame < end; ++frame) {
        if (checked.figure(frame).area > 0 && !checked.figure(frame).is_flat) drawn.push_back(frame);
        picture.files += frame > first && origins[frame].file != origins[frame - 1].file;
    }
    if (drawn.empty()) return picture;
    std::ranges::stable_sort(drawn, {}, [&](int frame) { return checked.figure(frame).area; });
    const int typical = drawn[drawn.size() / 2];
    picture.size = origins[typical].size;
    const Size unpadded = origins[typical].rect.value_or(Rect::at({}, picture.size)).size();
    measure_picture(sprite.frames.at(typical).pixels, unpadded, picture);
    return picture;
}

/// The share of the rectangle's edge that has art on both sides.
double share_cut(const CheckedSprite& checked, ImageView sheet, Rect rect) {
    int crossings = 0;
    const auto cross = [&](Point inside, Point outside) {
        crossings += sheet.bounds().contains(Rect::at(outside, {1, 1})) &&
                     checked.is_drawn(sheet.at(inside.x, inside.y)) && checked.is_drawn(sheet.at(outside.x, outside.y));
    };
    for (int x = rect.x; x < rect.right(); ++x) {
        cross({x, rect.y}, {x, rect.y - 1});
        cross({x, rect.bottom() - 1}, {x, rect.bottom()});
    }
    for (int y = rect.y; y < rect.bottom(); ++y) {
        cross({rect.x, y}, {rect.x - 1, y});
        cross({rect.right() - 1, y}, {rect.right(), y});
    }
    return 0.5 * crossings / (rect.w + rect.h);
}

/// The same on average, of those rectangles that hold art. None if there are none.
std::optional<double> mean_share_cut(const CheckedSprite& checked, ImageView sheet, std::span<const Rect> rects) {
    int drawn = 0;
    double sum = 0;
    for (std::size_t i = 0; i < rects.size(); i += rects.size() / (2 * sampled_lines) + 1) {
        if (!sheet.bounds().contains(rects[i]) || is_all(sheet.part(rects[i]), checked.background())) continue;
        ++drawn;
        sum += share_cut(checked, sheet, rects[i]);
    }
    return drawn == 0 ? std::nullopt : std::optional(sum / drawn);
}

/// The factor by which a sheet was enlarged after its cells were stated: it is drawn in squares of that side, and the
/// cells cut its figures unless they are enlarged too.
std::optional<int> factor_over_cells(const CheckedSprite& checked, ImageView sheet) {
    const Origin& origin = checked.sprite.origin;
    const int block = block_side(sheet);
    if (block < 2) return {};
    std::vector<Rect> rects;
    for (const FrameOrigin& frame : origin.frames) rects.push_back(frame.rect.value_or(Rect{}));
    const double cut = mean_share_cut(checked, sheet, rects).value_or(0);
    if (cut < 0.03) return {};
    for (int factor = 2; factor <= largest_factor; ++factor) {
        if (block % factor != 0) continue;
        // Unity counts from the bottom of the picture.
        for (const int base : {0, sheet.h()}) {
            std::vector<Rect> enlarged;
            for (const Rect rect : rects)
                enlarged.push_back(
                    {rect.x * factor, base + (rect.y - base) * factor, rect.w * factor, rect.h * factor});
            const auto fitting =
                std::ranges::count_if(enlarged, [&](Rect each) { return sheet.bounds().contains(each); });
            // A grid gains cells with its sheet, but a list of rectangles does not.
            const bool all_fit = fitting * (origin.columns > 0 ? factor * factor : 1) >= std::ssize(rects);
            if (all_fit && 2 * mean_share_cut(checked, sheet, enlarged).value_or(1) <= cut) return factor;
        }
    }
    return {};
}

std::optional<Diagnostic> find_outgrown_cell(const CheckedSprite& checked, const std::function<Frame()>& read_sheet) {
    const Sprite& sprite = checked.sprite;
    const Origin& origin = sprite.origin;
    if (!origin.frames[0].rect || origin.cell_from == CellFrom::pixels) return {};
    const Frame sheet = read_sheet();
    const std::optional<int> factor = factor_over_cells(checked, sheet.pixels);
    if (!factor) return {};
    const Size cell = origin.frames[0].size;
    return sprite.about(
        warning(Rule::wrong_scale,
                fmt::format("'{}' is saved at {} times the size that its frames of {} are stated for", sprite.name,
                            *factor, to_text(cell)),
                fmt::format("export it at 1/{} of this size, {}; or, if it is meant to be larger, make its frames {}",
                            *factor, to_text(Size{sheet.pixels.w() / *factor, sheet.pixels.h() / *factor}),
                            to_text(Size{cell.w * *factor, cell.h * *factor}))));
}

/// A picture to compare with, and how many it stands for.
struct Sibling {
    const PictureSummary* picture = nullptr;
    int weight = 1;
};

/// Whether they seem to show one character.
bool share_colours(const PictureSummary& a, const PictureSummary& b) {
    const auto [fewer, more] = std::minmax({a.colours.count(), b.colours.count()});
    const std::size_t shared = (a.colours & b.colours).count();
    return shared > 0 && 3 * shared >= 2 * fewer && 3 * shared >= more;
}

bool is_about(double ratio, double wanted, double tolerance) {
    return ratio * tolerance >= wanted && ratio <= wanted * tolerance;
}

bool is_painted(const PictureSummary& picture) {
    return picture.colours.count() >= 32;
}

/// How many times larger `picture` is saved than `other`; 1 if it is not.
int factor_over(const PictureSummary& picture, const PictureSummary& other) {
    const double ratio = picture.extent / other.extent;
    if (other.block > 0 && picture.block > other.block && picture.block % other.block == 0)
        return is_about(ratio, 1.0 * picture.block / other.block, 1.5) ? picture.block / other.block : 1;
    // Painted art is enlarged without blocks.
    const int factor = picture.size.w / other.size.w;
    const bool is_multiple = picture.size == Size{other.size.w * factor, other.size.h * factor};
    return is_multiple && is_painted(picture) && is_about(ratio, factor, 1.2) ? factor : 1;
}

std::string name_of_picture(const SpriteSummary& sprite, const PictureSummary& picture) {
    if (sprite.pictures.size() == 1) return fmt::format("'{}'", sprite.name);
    return fmt::format("{} of '{}'", without_folder(picture.file), sprite.name);
}

/// `weight` is how many the picture stands for among its siblings.
std::optional<Diagnostic> find_lost_transparency(const SpriteSummary& sprite, const PictureSummary& picture, int weight,
                                                 std::span<const Sibling> siblings) {
    if (!picture.ground || sprite.states_ground ||
        has_word_of(words_in_name(without_folder(sprite.name)), opaque_words))
        return {};
    const Rgba ground = *picture.ground;
    const std::string colour = fmt::format("{:02x}{:02x}{:02x}", ground.r, ground.g, ground.b);
    std::string reason = "a usual key colour";
    // A still, such as a button, may well be green or cyan.
    if (!(sprite.is_animated ? is_usual_key(ground) : is_near_key(ground, magenta_key))) {
        const PictureSummary* clear = nullptr;
        int votes = -weight;
        for (const auto [other, count] : siblings) {
            // Effects are often drawn on black, to be added to the screen, and a prop's outline may fill its edges.
            const bool is_alike = share_colours(picture, *other) && is_about(picture.extent, other->extent, 2);
            const bool is_witness =
                other->is_clear && (ground == rgb(0) ? is_alike && sprite.is_animated : is_alike || sprite.is_animated);
            if (is_witness && clear == nullptr) clear = other;
            votes += is_witness ? count : other->is_clear ? 0 : -count;
        }
        if (clear == nullptr || votes < 0) return {};
        reason = fmt::format("but {} is transparent", without_folder(clear->file));
    }
    return warning(Rule::lost_transparency,
                   fmt::format("{} is drawn on flat #{}, {}", name_of_picture(sprite, picture), colour, reason),
                   fmt::format("export it with transparency, or clear that colour with --key-color {}", colour));
}

std::optional<Diagnostic> find_wrong_scale(const SpriteSummary& sprite, const PictureSummary& picture, int weight,
                                           std::span<const Sibling> siblings) {
    if (!sprite.is_animated || sprite.is_resized ||
        has_word_of(words_in_name(without_folder(sprite.name)), enlarged_words))
        return {};
    const PictureSummary* smaller = nullptr;
    int factor = 1;
    int votes = -weight;
    for (const auto [other, count] : siblings) {
        if (!share_colours(picture, *other)) continue;
        const int own = factor_over(picture, *other);
        if (own > 1 && smaller == nullptr) {
            smaller = other;
            factor = own;
        }
        votes += own > 1 && own == factor ? count : other->block >= picture.block ? -count : 0;
    }
    if (smaller == nullptr || votes < 0 || factor > largest_factor) return {};
    return warning(Rule::wrong_scale,
                   fmt::format("{} is saved at {} times the scale of {}", name_of_picture(sprite, picture), factor,
                               without_folder(smaller->file)),
                   fmt::format("export it at 1/{} of this size, with frames of {}", factor,
                               to_text(Size{picture.size.w / factor, picture.size.h / factor})));
}

const PictureSummary& main_picture(const SpriteSummary& sprite) {
    return *std::ranges::max_element(sprite.pictures, {}, &PictureSummary::frames);
}

void judge_picture(const SpriteSummary& sprite, const PictureSummary& picture, int weight,
                   std::vector<Sibling> siblings, Diagnostics& findings) {
    std::erase_if(siblings, [&](Sibling each) {
        return each.picture->file == picture.file || extension_of(each.picture->file) != extension_of(picture.file);
    });
    for (const auto find : {find_lost_transparency, find_wrong_scale}) {
        std::optional<Diagnostic> found = find(sprite, picture, weight, siblings);
        if (!found || std::ranges::count(picture.allowed, found->rule) > 0) continue;
        found->sprite = sprite.name;
        found->file = picture.file;
        if (sprite.pictures.size() > 1) found->frame = picture.first_frame;
        findings.push_back(std::move(*found));
    }
}

/// Each picture of a sprite is compared with its others. An animation is also compared with those of its folder.
void judge_sprite(std::span<const SpriteSummary* const> folder, int index, Diagnostics& findings) {
    const SpriteSummary& sprite = *folder[index];
    if (sprite.outgrown_cell && !sprite.is_resized) return findings.push_back(*sprite.outgrown_cell);
    for (int i = 0; i < count_of(sprite.pictures); ++i) {
        std::vector<Sibling> siblings;
        for_each_sibling(sprite.pictures, i,
                         [&](const PictureSummary& each) { siblings.push_back({&each, each.files}); });
        judge_picture(sprite, sprite.pictures[i], sprite.pictures[i].files, std::move(siblings), findings);
    }
    if (!depends_on_siblings(sprite)) return;
    std::vector<Sibling> siblings;
    for_each_sibling(folder, index, [&](const SpriteSummary* other) {
        if (!other->pictures.empty() && !other->is_resized) siblings.push_back({&main_picture(*other)});
    });
    judge_picture(sprite, main_picture(sprite), 1, std::move(siblings), findings);
}

}  // namespace

SpriteSummary summarise(const CheckedSprite& checked, const std::function<Frame()>& read_sheet) {
    const Sprite& sprite = checked.sprite;
    const std::vector<FrameOrigin>& origins = sprite.origin.frames;
    SpriteSummary summary{.name = sprite.name, .is_animated = checked.is_animated() && sprite.frames.count() > 1};
    // Two or three pictures of one size may be what is left of an animation, however unlike they are.
    const bool may_be_poses = origins.size() <= 3 && std::ranges::all_of(origins, [&](const FrameOrigin& each) {
                                  return each.size == origins[0].size;
                              });
    summary.is_props = !summary.is_animated && (checked.is_stated_not_animated() || !may_be_poses);
    if (origins.empty() || checked.is_stated_not_animated() || sprite.map) return summary;

    Size largest;
    for (const FrameOrigin& origin : origins) largest = enclosing(largest, origin.size);
    summary.is_resized = (largest != sprite.size() && !sprite.origin.is_reframed) || sprite.origin.scale != 1;
    const std::set<int> may_be_opaque = frames_allowing(sprite.animations, Rule::lost_transparency);
    const std::set<int> may_be_larger = frames_allowing(sprite.animations, Rule::wrong_scale);
    if (!summary.is_resized && may_be_larger.empty()) summary.outgrown_cell = find_outgrown_cell(checked, read_sheet);
    // One opaque file makes a series look like a set, so any series is judged.
    if (!summary.is_animated && origins.size() > 1 && sprite.origin.cell_from != CellFrom::series) return summary;

    for (int first = 0, end = 1; first < count_of(origins); first = end++) {
        while (end < count_of(origins) && continues_picture(checked, end)) ++end;
        PictureSummary picture = summarise_picture(checked, first, end);
        if (may_be_opaque.contains(first)) picture.allowed.push_back(Rule::lost_transparency);
        if (may_be_larger.contains(first)) picture.allowed.push_back(Rule::wrong_scale);
        if (picture.extent > 0) summary.pictures.push_back(std::move(picture));
    }
    return summary;
}

Diagnostics find_export_slips(std::span<const SpriteSummary> sprites) {
    std::map<std::string_view, std::vector<const SpriteSummary*>> folders;
    for (const SpriteSummary& sprite : sprites) folders[folder_of(sprite.name)].push_back(&sprite);
    Diagnostics findings;
    for (const auto& [name, folder] : folders) {
        for (int i = 0; i < count_of(folder); ++i) judge_sprite(folder, i, findings);
    }
    std::set<std::pair<Rule, std::string>> told;
    std::erase_if(findings, [&](const Diagnostic& each) { return !told.emplace(each.rule, each.file).second; });
    return findings;
}

bool depends_on_siblings(const SpriteSummary& sprite) {
    if (!sprite.is_animated || sprite.pictures.empty()) return false;
    const PictureSummary& picture = main_picture(sprite);
    return picture.ground || picture.block > 1 || is_painted(picture);
}

void drop_effects_of_slips(Diagnostics& findings) {
    constexpr std::array effects{Rule::blank_frame,    Rule::cut_through,   Rule::jitter,      Rule::loop_seam,
                                 Rule::repeated_frame, Rule::size_mismatch, Rule::stale_slice, Rule::stray_pixel};
    std::set<std::string> files;
    for (const Diagnostic& each : findings) {
        if (each.rule == Rule::lost_transparency || each.rule == Rule::wrong_scale) files.insert(each.file);
    }
    std::erase_if(findings, [&](const Diagnostic& each) {
        return std::ranges::count(effects, each.rule) > 0 && files.contains(each.file);
    });
}

}  // namespace celmill
