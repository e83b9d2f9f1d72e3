#include "celmill/import/description/aseprite_tags.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "celmill/base/text.h"

namespace celmill::description {
namespace {

int length_of(const Tag& tag) {
    return tag.last - tag.first + 1;
}

Tag moved_to(Tag tag, int first, int count) {
    tag.first = first;
    tag.last = first + count - 1;
    return tag;
}

class TagPlacer {
public:
    TagPlacer(const ExportedDocument& document, const ExportedLayer& layer, Diagnostics& diagnostics)
        : document_(document), tags_(document.tags), runs_(layer.runs), diagnostics_(diagnostics) {
        for (const FrameRun& run : runs_) append(numbers_, run.numbers);
        for (const Tag& tag : tags_) by_name_[tag.name].push_back(&tag);
    }

    PlacedTags place() {
        if (tags_.empty()) {
            // Frames are numbered from 0 or from 1; a later start means that the first ones were left out.
            return by_numbers(numbers_, document_.first_number == 1 ? 1 : 0);
        }
        if (std::ranges::none_of(runs_, [](const FrameRun& run) { return run.tag.has_value(); })) return by_counting();
        const bool rises = std::ranges::adjacent_find(numbers_, std::greater_equal()) == numbers_.end();
        for (const int base : {0, 1}) {
            if (rises && agrees_with_names(numbers_, base)) return by_numbers(numbers_, base);
        }
        const std::vector<int> places = frame_range(0, count_of(numbers_) - 1);
        return agrees_with_names(places, 0) ? by_numbers(places, 0) : by_names();
    }

private:
    void doubt(const std::string& message) {
        diagnostics_.push_back(warning(Rule::partly_read, message,
                                       "export it with --split-tags and the default --filename-format, so that each "
                                       "frame's name has its tag"));
    }

    /// Whether, with these numbers, every tag has its end and each frame lies in the tag that its name has.
    bool agrees_with_names(std::span<const int> numbers, int base) const {
        if (numbers.front() < base || numbers.back() - base + 1 < frames_tagged(tags_)) return false;
        for (const FrameRun& run : runs_) {
            const std::span<const int> own = numbers.first(run.places.size());
            numbers = numbers.subspan(own.size());
            if (!run.tag) continue;
            const auto named = by_name_.find(*run.tag);
            if (named == by_name_.end() || std::ranges::none_of(named->second, [&](const Tag* tag) {
                    return own.front() - base >= tag->first && own.back() - base <= tag->last;
                }))
                return false;
        }
        return true;
    }

    /// `numbers` rise, and `base` is that of the document's first frame.
    PlacedTags by_numbers(std::span<const int> numbers, int base) {
        std::vector<int> frames;
        for (const int number : numbers) frames.push_back(number - base);
        std::vector<Tag> placed;
        for (const Tag& tag : tags_) {
            const auto first = std::ranges::lower_bound(numbers, tag.first + base);
            const auto count = static_cast<int>(std::ranges::upper_bound(numbers, tag.last + base) - first);
            if (count > 0) placed.push_back(moved_to(tag, static_cast<int>(first - numbers.begin()), count));
            note_missing(tag, count);
        }
        return {std::move(placed), std::move(frames)};
    }

    void note_missing(const Tag& tag, int count) {
        if (count >= length_of(tag)) return;
        diagnostics_.push_back(
            note(Rule::partly_read, count <= 0 ? fmt::format("the tag '{}' has no frames in this export", tag.name)
                                               : fmt::format("the tag '{}' plays the {} of its {} that were exported",
                                                             tag.name, count, plural(length_of(tag), "frame"))));
    }

    /// The names have no tags, so the numbers are all that there is to go by.
    PlacedTags by_counting() {
        const int first = document_.first_number;
        const int tagged = frames_tagged(tags_);
        const int spanned = document_.last_number - first + 1;
        if (spanned >= tagged) {
            const bool may_hold_more = !runs_[0].is_numbered && spanned > tagged && spanned % tagged == 0;
            if (first > 1 || (first == 1 && spanned > tagged)) {
                doubt(fmt::format("its frames are numbered from {}, which is read as the tags' frame 0", first));
            } else if (may_hold_more) {
                doubt("its frames have no numbers, so the tags are counted from the first of them");
            }
            return by_numbers(numbers_, first);
        }
        if (first > 1 || (first == 1 && document_.last_number + 1 == tagged) || (first == 0 && document_.has_gaps))
            return by_numbers(numbers_, 0);
        // --frame-range numbers its frames from the start again, and --ignore-empty leaves no trace of the last ones.
        const bool is_one_tag = std::ranges::count(tags_, spanned, length_of) == 1;
        const Tag* whole = is_one_tag ? &*std::ranges::find(tags_, spanned, length_of) : nullptr;
        doubt(fmt::format("its tags count {}, but it has {}, which are read as {}", plural(tagged, "frame"), spanned,
                          whole != nullptr ? fmt::format("those of '{}'", whole->name) : "the first ones"));
        return by_numbers(numbers_, first - (whole != nullptr ? whole->first : 0));
    }

    /// Each run plays as the tag in its name.
    PlacedTags by_names() {
        std::vector<int> frames = numbers_;
        std::vector<Tag> placed;
        std::map<std::string, std::size_t> uses;
        std::map<const Tag*, int> whole_at;
        int end = 0;
        for (const FrameRun& run : runs_) {
            const int count = count_of(run.places);
            end += count;
            const auto named = run.tag ? by_name_.find(*run.tag) : by_name_.end();
            if (named == by_name_.end()) continue;
            const Tag& tag = *named->second[uses[*run.tag]++ % named->second.size()];
            placed.push_back(moved_to(tag, end - count, count));
            std::iota(frames.begin() + end - count, frames.begin() + end, tag.first);
            if (count == length_of(tag)) {
                whole_at.try_emplace(&tag, end - count);
            } else if (count > length_of(tag) || (runs_.size() > 1 && holds_another(tag))) {
                doubt(fmt::format("the tag '{}' counts {}, and plays the {} that have its name", tag.name,
                                  plural(length_of(tag), "frame"), count));
            } else {
                note_missing(tag, count);
            }
        }
        // A document lists a tag after those that hold it.
        const Tag* outer = nullptr;
        for (const Tag& tag : tags_) {
            if (outer != nullptr && (tag.first < outer->first || tag.last > outer->last)) outer = nullptr;
            if (outer == nullptr && whole_at.contains(&tag)) outer = &tag;
            if (uses.contains(tag.name)) continue;
            if (outer != nullptr) {
                placed.push_back(moved_to(tag, whole_at[outer] + tag.first - outer->first, length_of(tag)));
            } else {
                note_missing(tag, 0);
            }
        }
        return {std::move(placed), std::move(frames)};
    }

    bool holds_another(const Tag& tag) const { return &tag != &tags_.back() && (&tag)[1].first <= tag.last; }

    const ExportedDocument& document_;
    std::span<const Tag> tags_;
    std::span<const FrameRun> runs_;
    Diagnostics& diagnostics_;
    std::vector<int> numbers_;
    std::map<std::string, std::vector<const Tag*>> by_name_;
};

}  // namespace

PlacedTags place_tags(const ExportedDocument& document, const ExportedLayer& layer, Diagnostics& diagnostics) {
    return TagPlacer(document, layer, diagnostics).place();
}

}  // namespace celmill::description
