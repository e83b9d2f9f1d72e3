// Finds the documents of an Aseprite export, and the tags of each.

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "celmill/import/aseprite/export.h"

namespace celmill::readers {
namespace {

/// A document sorts its tags by their first frame, the longer first.
bool may_follow(const Tag& before, const Tag& tag) {
    return tag.first > before.first || (tag.first == before.first && tag.last < before.last);
}

/// Runs that count each tag from its start, but do not spell it as the list of tags does, are known by their lengths.
void match_tags_by_length(std::vector<FrameRun>& runs, std::span<const Tag> tags) {
    const auto same_length = [](const FrameRun& run, const Tag& tag) { return count_of(run.places) == tag.length(); };
    const bool overlap =
        std::ranges::adjacent_find(tags, [](const Tag& a, const Tag& b) { return b.first <= a.last; }) != tags.end();
    if (runs.size() < 2 || overlap || names_tags(runs) || !std::ranges::equal(runs, tags, same_length)) return;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        runs[i].tag = tags[i].name;
        runs[i].title.clear();
        runs[i].layer.clear();
    }
}

/// The next document starts where the title changes, or where a layer's numbers start again under no tag.
std::vector<ExportedDocument> group_runs(std::vector<FrameRun> runs) {
    std::vector<ExportedDocument> documents;
    std::map<std::string, std::size_t> layer_index;
    for (FrameRun& run : runs) {
        const auto known = layer_index.find(run.layer);
        const FrameRun* before =
            known == layer_index.end() ? nullptr : &documents.back().layers[known->second].runs.back();
        const bool counts_on = before != nullptr && run.is_numbered && run.numbers[0] == before->numbers.back() + 1;
        const bool restarts = before != nullptr && !run.tag && !before->tag && run.numbers[0] <= before->numbers.back();
        if (documents.empty() || restarts || (run.title != documents.back().title && !counts_on)) {
            documents.push_back({.title = run.title});
            layer_index.clear();
        }
        std::vector<ExportedLayer>& layers = documents.back().layers;
        const auto [index, is_new] = layer_index.try_emplace(run.layer, layers.size());
        if (is_new) layers.push_back({run.layer});
        layers[index->second].runs.push_back(std::move(run));
    }
    return documents;
}

/// Names with no layer in them repeat once for each of the listed layers.
void join_unnamed_layers(std::vector<ExportedDocument>& documents, std::span<const std::string> layers) {
    const auto is_a_layer = [&](const ExportedDocument& each) {
        return each.title == documents[0].title && each.layers.size() == 1;
    };
    if (layers.size() < 2 || documents.size() != layers.size() || !std::ranges::all_of(documents, is_a_layer)) return;
    ExportedDocument whole{.title = documents[0].title};
    for (std::size_t i = 0; i < layers.size(); ++i)
        whole.layers.push_back({layers[i], std::move(documents[i].layers[0].runs)});
    documents = {std::move(whole)};
}

void measure_numbers(ExportedDocument& document) {
    document.first_number = INT32_MAX;
    for (const ExportedLayer& layer : document.layers) {
        for (const FrameRun& run : layer.runs) {
            document.first_number = std::min(document.first_number, run.numbers.front());
            document.last_number = std::max(document.last_number, run.numbers.back());
        }
    }
    for (const ExportedLayer& layer : document.layers) {
        int frames = 0;
        for (const FrameRun& run : layer.runs) frames += count_of(run.places);
        document.has_gaps = document.has_gaps || frames <= document.last_number - document.first_number;
    }
}

/// Assigns the tags to the documents, both in their order, at the least cost.
class TagAssigner {
public:
    TagAssigner(std::span<const ExportedDocument> documents, std::span<const Tag> tags)
        : documents_(documents), tags_(tags) {
        constexpr std::size_t most_pairs = std::size_t{1} << 23;
        if (documents.size() * tags.size() > most_pairs) {
            fail(Rule::limit,
                 fmt::format("{} documents with {} tags are over the limit of {} pairs", documents.size(), tags.size(),
                             most_pairs),
                 "export fewer documents into one sheet");
        }
        PhraseIndex titles;
        for (const ExportedDocument& document : documents) {
            titles.add(document.title);
            std::set<std::string>& named = named_tags_.emplace_back();
            for (const ExportedLayer& layer : document.layers) {
                for (const FrameRun& run : layer.runs) {
                    if (run.tag) named.insert(*run.tag);
                }
            }
        }
        for (const Tag& tag : tags) title_in_tag_.push_back(titles.find_in(tag.name));
    }

    struct Assignment {
        std::vector<int> owners;  ///< a document for each tag
        bool is_only_one = true;
    };

    /// With `prefers_usual`, a tie goes to what is usual: each document has tags, and they reach its end.
    Assignment assign(bool prefers_usual) const {
        const int count = count_of(documents_);
        std::vector<std::vector<int>> came_from;
        std::vector<Route> routes(count);
        for (int t = 0; t < count_of(tags_); ++t) {
            std::vector<int>& from = came_from.emplace_back();
            Route earlier{.cost = t == 0 ? 0 : never};
            for (int d = 0; d < count; ++d) {
                const Route same{routes[d].cost, routes[d].ways, d};
                Route best = earlier;
                if (t > 0) {
                    const bool in_order = may_follow(tags_[t - 1], tags_[t]);
                    best.offer({same.cost + (in_order ? 0 : out_of_order) + (prefers_usual ? 1 : 0), same.ways, d});
                    earlier.offer(same);
                }
                from.push_back(best.from);
                routes[d] = {best.cost + cost(t, d, prefers_usual), best.ways};
            }
        }
        Route best{.cost = never};
        for (int d = 0; d < count; ++d) best.offer({routes[d].cost, routes[d].ways, d});
        Assignment assignment{std::vector<int>(tags_.size()), best.ways == 1};
        for (int t = count_of(tags_) - 1, d = best.from; t >= 0; d = came_from[t--][d]) assignment.owners[t] = d;
        return assignment;
    }

private:
    static constexpr std::int64_t evidence = 1 << 20;
    static constexpr std::int64_t out_of_order = 4 * evidence;
    static constexpr std::int64_t never = INT64_MAX / 2;

    struct Route {
        std::int64_t cost = 0;
        int ways = 1;  ///< of that cost; 2 stands for more too
        int from = 0;

        void offer(const Route& other) {
            if (other.cost == cost) ways = 2;
            if (other.cost < cost) *this = other;
        }
    };

    std::int64_t cost(int t, int d, bool prefers_usual) const {
        const Tag& tag = tags_[t];
        const ExportedDocument& document = documents_[d];
        const int last = document.last_number - (document.first_number == 1 ? 1 : 0);
        std::int64_t sum = prefers_usual && tag.last == last ? -2 : 0;
        if (title_in_tag_[t] && title_in_tag_[t]->phrase == document.title) sum -= 2 * evidence;
        if (named_tags_[d].contains(tag.name)) return sum - 2 * evidence;
        return sum + (tag.last > last ? evidence : 0);
    }

    std::span<const ExportedDocument> documents_;
    std::span<const Tag> tags_;
    std::vector<std::set<std::string>> named_tags_;
    std::vector<std::optional<PhraseIndex::Match>> title_in_tag_;
};

void assign_tags(std::vector<ExportedDocument>& documents, std::span<const Tag> tags, Diagnostics& diagnostics) {
    const TagAssigner assigner(documents, tags);
    const std::vector<int> owners = assigner.assign(true).owners;
    for (std::size_t t = 0; t < tags.size(); ++t) documents[owners[t]].tags.push_back(tags[t]);
    if (assigner.assign(false).is_only_one) return;
    diagnostics.push_back(
        warning(Rule::partly_read,
                fmt::format("it does not say which of its {} documents each tag belongs to, so that is a guess",
                            documents.size()),
                "export it with --tagname-format '{title}_{tag}' and the default --filename-format, or one document at "
                "a time"));
}

/// Whether the numbers start again within one document, as {tagframe} does: the tags reach past every run.
bool counts_within_tags(std::span<const FrameRun> runs, std::span<const Tag> tags) {
    const int tagged = frames_tagged(tags);
    const auto is_part = [&](const FrameRun& run) {
        return run.layer == runs[0].layer && !run.tag &&
               (run.places[0] >= tagged || run.numbers.back() - run.numbers[0] + 1 < tagged);
    };
    const auto starts_a_run = [&](const Tag& tag) {
        return std::ranges::binary_search(runs, tag.first, {}, [](const FrameRun& run) { return run.places[0]; });
    };
    return runs.size() > 1 && tags.size() > 1 && tagged <= runs.back().places.back() + 1 &&
           std::ranges::all_of(runs, is_part) && std::ranges::all_of(tags, starts_a_run);
}

}  // namespace

int frames_tagged(std::span<const Tag> tags) {
    return tags.empty() ? 0 : std::ranges::max(tags, {}, &Tag::last).last + 1;
}

std::vector<ExportedDocument> find_documents(std::vector<FrameRun> runs, std::span<const Tag> tags,
                                             std::span<const std::string> layers, Diagnostics& diagnostics) {
    match_tags_by_length(runs, tags);
    if (std::ranges::is_sorted(tags, {}, &Tag::first) && counts_within_tags(runs, tags)) {
        const std::vector<int> all = frame_range(0, runs.back().places.back());
        runs = {{.places = all, .numbers = all, .is_numbered = true}};
    }
    const bool may_be_one_document = std::ranges::adjacent_find(tags, std::not_fn(may_follow)) == tags.end();
    if (!may_be_one_document && std::ranges::all_of(runs, &std::string::empty, &FrameRun::title)) {
        // Documents that are named after their layers.
        for (FrameRun& run : runs) run.title = std::exchange(run.layer, {});
    }
    std::vector<ExportedDocument> documents = group_runs(std::move(runs));
    if (may_be_one_document) join_unnamed_layers(documents, layers);
    std::ranges::for_each(documents, measure_numbers);
    if (!tags.empty()) assign_tags(documents, tags, diagnostics);
    return documents;
}

}  // namespace celmill::readers
