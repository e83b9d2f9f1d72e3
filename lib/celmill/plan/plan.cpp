#include "celmill/plan/plan.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "celmill/import/importers.h"
#include "celmill/plan/choose_grouping.h"
#include "celmill/plan/numbering.h"
#include "celmill/plan/picture_probe.h"
#include "celmill/plan/pixel_questions.h"
#include "celmill/plan/plan_described.h"
#include "celmill/plan/plan_picture.h"
#include "celmill/plan/plan_series.h"

namespace celmill {
namespace {

/// Whether `other` is plainly no export of `picture`. An export may be a sheet, or enlarged; a packed one has any size.
bool is_another_drawing(const ArtFile& other, const ArtFile& picture, bool is_packed, const OpenOptions& options,
                        const PlanContext& context) {
    constexpr int few_colours = 25;
    const Likeness likeness = likeness_of(picture, other, options, context);
    if (!likeness.both_drawn) return false;
    if (likeness.part < few_colours) return true;
    if (is_packed || likeness.colours >= few_colours) return false;
    const Size a = PictureProbe(context, picture, options).size();
    const Size b = PictureProbe(context, other, options).size();
    const auto divide = [](int x, int y) { return x % y == 0 || y % x == 0; };
    return !divide(a.w, b.w) && !divide(a.h, b.h);
}

/// The files that were passed over for `picture`, but are drawings of their own: "hero_png", or "hero_frames".
std::vector<Source> take_other_drawings(const Source& source, Picture& picture, const PlanContext& context) {
    std::size_t export_files = 0;
    for (const std::vector<Picture>& files : picture.exports) export_files += files.size();
    const bool is_packed = source.description || picture.passed_over.size() > export_files;
    std::vector<Source> others;
    for (std::vector<Picture>& files : picture.exports) {
        Source other{.name = name_beside_namesake(source.name),
                     .folder = std::string(folder_of(source.name)),
                     .pictures = std::move(files),
                     .siblings = source.siblings};
        if (!other.siblings) other.siblings = std::make_shared<const Siblings>(Siblings{other.folder});
        Picture& first = other.pictures[0];
        if (other.pictures.size() == 1) {
            first.stem = parse_stem(fmt::format("{}_{}", first.file.stem(), first.file.extension));
            other.name = picture_name(first, other.siblings->folder_name);
        }
        if (!context.is_wanted(source.name) && !context.is_wanted(other.name)) continue;
        const OpenOptions options{.max_pixels = context.options_for(source.name).open.max_pixels};
        bool is_another = false;
        succeeds([&] { is_another = is_another_drawing(first.file, picture.file, is_packed, options, context); });
        if (!is_another) continue;
        std::set<std::string> paths;
        for (const Picture& each : other.pictures) paths.insert(each.file.path);
        std::erase_if(picture.passed_over, [&](const std::string& path) { return paths.contains(path); });
        others.push_back(std::move(other));
    }
    return others;
}

/// A clone without its Git LFS content has one fault, however many pictures it lacks.
void merge_git_lfs_errors(Diagnostics& diagnostics) {
    const auto is_pointer = [](const Diagnostic& each) { return each.hint == git_lfs_hint; };
    const auto count = std::ranges::count_if(diagnostics, is_pointer);
    if (count < 2) return;
    const auto first = std::ranges::find_if(diagnostics, is_pointer);
    first->message = fmt::format("{} files, of which this is the first, are Git LFS pointers and not pictures", count);
    diagnostics.erase(std::remove_if(first + 1, diagnostics.end(), is_pointer), diagnostics.end());
}

void plan_source(Source& source, const PlanContext& context, Plans& plans) {
    plans.other_names.push_back(source.name);
    attempt(plans.diagnostics, source.path(), [&] {
        if (source.description) {
            plan_described(source, context, plans);
        } else if (source.pictures.size() > 1 || source.text) {
            plan_numbered_pictures(source, context, plans);
        } else {
            plan_picture(source, source.pictures[0], std::nullopt, context, plans);
        }
    });
    // So that a sprite's own "allow" also covers what was reported before it had a name.
    for (Diagnostic& diagnostic : plans.diagnostics) {
        if (diagnostic.sprite.empty())
            diagnostic.sprite = plans.sprites.size() == 1 ? plans.sprites[0].name : source.name;
    }
    source = {};
}

}  // namespace

void plan_each(int count, Workers& workers, Plans& plans, const std::function<void(int, Plans&)>& plan) {
    std::vector<Plans> each(count);
    workers.for_each(count, [&](int i) { plan(i, each[i]); });
    plans.sprites.reserve(plans.sprites.size() + count);
    for (Plans& one : each) {
        append(plans.sprites, std::move(one.sprites));
        append(plans.other_names, std::move(one.other_names));
        append(plans.diagnostics, std::move(one.diagnostics));
    }
}

Plans plan_sprites(std::vector<Source> sources, const PlanContext& context) {
    Plans plans{.other_names = choose_grouping(sources, context)};
    std::vector<std::vector<Source>> others(sources.size());
    context.workers.for_each(count_of(sources), [&](int i) {
        for (Picture& picture : sources[i].pictures)
            append(others[i], take_other_drawings(sources[i], picture, context));
    });
    for (std::vector<Source>& each : others) append(sources, std::move(each));
    plan_each(count_of(sources), context.workers, plans,
              [&](int i, Plans& own) { plan_source(sources[i], context, own); });
    merge_git_lfs_errors(plans.diagnostics);
    if (!std::ranges::is_sorted(plans.sprites, {}, &SpritePlan::name))
        std::ranges::stable_sort(plans.sprites, {}, &SpritePlan::name);
    return plans;
}

}  // namespace celmill
