#include "celmill/plan/choose_grouping.h"

#include <algorithm>
#include <map>

#include "celmill/plan/picture_probe.h"
#include "celmill/plan/pixel_questions.h"
#include "celmill/plan/plan_series.h"
#include "celmill/plan/regrouping.h"

namespace celmill {
namespace {

/// Whether one picture may follow the other in an animation of `count` frames.
bool may_follow(const Likeness& likeness, bool same_size, Evidence evidence, int count) {
    if (evidence == Evidence::weak) return same_size && likeness.colours >= 90 && likeness.pixels >= 30;
    // A thing that moves far, or is cropped as it moves, keeps only its colours. It takes more frames to believe that.
    if (likeness.colours >= 70 && (likeness.outline >= 25 || count >= 3)) return true;
    // The same outline in other colours is a variant.
    return same_size && likeness.pixels >= 30 && likeness.outline < 100;
}

bool look_like_one_animation(const Source& series, Evidence evidence, const PlanContext& context) {
    constexpr int most_pairs = 5;
    const OpenOptions options = context.options_for(series.name).open;
    const int count = count_of(series.pictures);
    std::vector<PictureHeader> headers(count);
    context.workers.for_each(
        count, [&](int i) { headers[i] = PictureProbe(context, series.pictures[i].file, options).header(); });
    if (std::ranges::any_of(headers, [](const PictureHeader& header) { return header.frames > 1; })) return false;
    if (evidence == Evidence::certain) return true;

    const int pairs = std::min(most_pairs, count - 1);
    int alike = 0;
    for (int pair = 0; pair < pairs; ++pair) {
        const int i = pair * (count - 1) / pairs;
        const auto [smaller, larger] = std::minmax({headers[i].size.area(), headers[i + 1].size.area()});
        alike += larger <= 2 * smaller &&
                 may_follow(likeness_of(series.pictures[i].file, series.pictures[i + 1].file, options, context),
                            headers[i].size == headers[i + 1].size, evidence, count);
    }
    const bool are_alike = evidence == Evidence::weak ? alike == pairs : 2 * alike >= pairs;
    return are_alike && are_surely_no_sheets(series, context);
}

/// What the settings say of the series: under its own name, or else under those of its files.
Series setting_for(const Source& series, const PlanContext& context) {
    const ReadOptions whole = context.options_for(series.name);
    if (whole.has_exact_section && whole.series != Series::automatic) return whole.series;
    bool all_on = true;
    for (const Picture& picture : series.pictures) {
        const ReadOptions own = context.options_for(picture_name(picture, series.siblings->folder_name));
        if (own.series == Series::off || own.overrides.cell != whole.overrides.cell) return Series::off;
        all_on = all_on && own.series == Series::on;
    }
    return whole.series == Series::automatic && all_on ? Series::on : whole.series;
}

bool is_a_series(const Source& series, Evidence evidence, const PlanContext& context) {
    const Series setting = setting_for(series, context);
    if (setting != Series::automatic || evidence == Evidence::none) return setting == Series::on;
    // A picture that cannot be read is reported when it is planned.
    bool is_one = evidence >= Evidence::strong;
    succeeds([&] { is_one = look_like_one_animation(series, evidence, context); });
    return is_one;
}

/// The sources that take the others' place; none if those stay.
std::vector<Source> chosen_sources(const Regrouping& regrouping, const PlanContext& context) {
    const auto has_section = [&](const std::string& name) {
        const bool is_for_the_series =
            regrouping.of_series && std::ranges::count(regrouping.sources, name, &Source::name) > 0;
        return !is_for_the_series && context.options_for(name).has_exact_section;
    };
    // A sprite that the project file names keeps its name and its files.
    const bool is_named = std::ranges::any_of(regrouping.replaced, has_section);
    if (!regrouping.of_series) {
        if (!is_named) return regrouping.sources;
        if (regrouping.sources.size() > 1) return {};
        Source kept = regrouping.sources[0];
        kept.pictures[0].keeps_size = true;
        kept.name = picture_name(kept.pictures[0], kept.siblings->folder_name);
        return {std::move(kept)};
    }
    const auto is_wanted = [&](const std::string& name) { return context.is_wanted(name); };
    const auto holds = [&](const Source& series) { return is_a_series(series, *regrouping.of_series, context); };
    if (is_named ||
        (std::ranges::none_of(regrouping.replaced, is_wanted) &&
         std::ranges::none_of(regrouping.sources, is_wanted, &Source::name)) ||
        !std::ranges::all_of(regrouping.sources, holds))
        return {};
    std::vector<Source> chosen = regrouping.sources;
    for (Source& series : chosen) series.is_series = true;
    return chosen;
}

}  // namespace

std::vector<std::string> choose_grouping(std::vector<Source>& sources, const PlanContext& context) {
    std::vector<std::shared_ptr<const Regrouping>> proposed;
    std::map<const Regrouping*, std::vector<Source>> chosen;
    for (const Source& source : sources) {
        if (source.regrouping && chosen.try_emplace(source.regrouping.get()).second)
            proposed.push_back(source.regrouping);
    }
    context.workers.for_each(count_of(proposed),
                             [&](int i) { chosen.at(proposed[i].get()) = chosen_sources(*proposed[i], context); });
    std::erase_if(sources, [&](const Source& source) {
        return source.regrouping && !chosen.at(source.regrouping.get()).empty();
    });

    std::vector<std::string> declined;
    for (const std::shared_ptr<const Regrouping>& regrouping : proposed) {
        std::vector<Source>& replacements = chosen.at(regrouping.get());
        for (const Source& source : regrouping->sources) {
            if (replacements.empty() && context.options_for(source.name).has_exact_section)
                declined.push_back(source.name);
        }
        append(sources, std::move(replacements));
    }
    return declined;
}

}  // namespace celmill
