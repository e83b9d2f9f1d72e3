// Reads what Aseprite adds to the JSON of an atlas, under each of its options for export.

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/import/aseprite/aseprite.h"
#include "celmill/import/aseprite/export.h"
#include "celmill/import/text_formats.h"

namespace celmill::readers {
namespace {

Tag moved_to(Tag tag, int first, int count) {
    tag.first = first;
    tag.last = first + count - 1;
    return tag;
}

struct PlacedTags {
    std::vector<Tag> tags;
    std::vector<int> document_frames;  ///< the number that each of the layer's frames has in its document
};

/// The tags of a document, counted in the frames that one of its layers has in the export. A tag with no frames there
/// is left out. Warns where the names of the frames allow another reading.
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
        if (!names_tags(runs_)) return by_counting();
        const bool rises = std::ranges::adjacent_find(numbers_, std::greater_equal()) == numbers_.end();
        for (const int base : {0, 1}) {
            if (rises && agrees_with_names(numbers_, base)) return by_numbers(numbers_, base);
        }
        const std::vector<int> places = frame_range(0, count_of(numbers_) - 1);
        return agrees_with_names(places, 0) ? by_numbers(places, 0) : by_names();
    }

private:
    void warn_of_guess(const std::string& message) {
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
        if (count >= tag.length()) return;
        diagnostics_.push_back(
            note(Rule::partly_read, count <= 0 ? fmt::format("the tag '{}' has no frames in this export", tag.name)
                                               : fmt::format("the tag '{}' plays the {} of its {} that were exported",
                                                             tag.name, count, plural(tag.length(), "frame"))));
    }

    /// The names have no tags, so the numbers are all that there is to go by.
    PlacedTags by_counting() {
        const int first = document_.first_number;
        const int tagged = frames_tagged(tags_);
        const int spanned = document_.last_number - first + 1;
        if (spanned >= tagged) {
            const bool may_hold_more = !runs_[0].is_numbered && spanned > tagged && spanned % tagged == 0;
            if (first > 1 || (first == 1 && spanned > tagged)) {
                warn_of_guess(
                    fmt::format("its frames are numbered from {}, which is read as the tags' frame 0", first));
            } else if (may_hold_more) {
                warn_of_guess("its frames have no numbers, so the tags are counted from the first of them");
            }
            return by_numbers(numbers_, first);
        }
        if (first > 1 || (first == 1 && document_.last_number + 1 == tagged) || (first == 0 && document_.has_gaps))
            return by_numbers(numbers_, 0);
        // --frame-range numbers its frames from the start again, and --ignore-empty leaves no trace of the last ones.
        const bool is_one_tag = std::ranges::count(tags_, spanned, &Tag::length) == 1;
        const Tag* whole = is_one_tag ? &*std::ranges::find(tags_, spanned, &Tag::length) : nullptr;
        warn_of_guess(fmt::format("its tags count {}, but it has {}, which are read as {}", plural(tagged, "frame"),
                                  spanned,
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
            if (count == tag.length()) {
                whole_at.try_emplace(&tag, end - count);
            } else if (count > tag.length() || (runs_.size() > 1 && holds_another(tag))) {
                warn_of_guess(fmt::format("the tag '{}' counts {}, and plays the {} that have its name", tag.name,
                                          plural(tag.length(), "frame"), count));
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
                placed.push_back(moved_to(tag, whole_at[outer] + tag.first - outer->first, tag.length()));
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

Tag read_tag(const Json& json) {
    Tag tag{.name = normal_name(string_at(json, "name")),
            .first = integer_at(json, "from", 0, limits::frames),
            .last = integer_at(json, "to", 0, limits::frames)};
    if (const Json* direction = find_member(json, "direction")) {
        const std::size_t index =
            find_choice(as_string(*direction, "direction"), {"forward", "reverse", "pingpong", "pingpong_reverse"});
        tag.reversed = index % 2 == 1;
        tag.pingpong = index >= 2;
    }
    if (const Json* repeat = find_member(json, "repeat")) {
        tag.passes = as_integer(repeat->is_string() ? parse_json(as_string(*repeat, "repeat")) : *repeat, "repeat", 0,
                                limits::frames);
    }
    return tag;
}

Slice read_slice(const Json& json) {
    Slice slice{.name = normal_name(string_at(json, "name"))};
    for (const Json& stated : array_at(json, "keys")) {
        SliceKey& key = slice.keys.emplace_back(SliceKey{.bounds = read_rect(member_at(stated, "bounds"), -max_side)});
        if (const Json* frame = find_member(stated, "frame"))
            key.frame = as_integer(*frame, "frame", 0, limits::frames);
        if (const Json* center = find_member(stated, "center")) key.center = read_rect(*center, -max_side);
        if (const Json* pivot = find_member(stated, "pivot")) key.pivot = read_point(*pivot);
    }
    return slice;
}

template <class Read>
auto read_each(const Json& meta, std::string_view key, Read read) {
    std::vector<decltype(read(meta))> items;
    if (const Json* list = find_member(meta, key))
        std::ranges::transform(as_array(*list, key), std::back_inserter(items), read);
    return items;
}

/// Without the groups, which have no frames of their own.
std::vector<std::string> read_layer_names(const Json& meta) {
    std::vector<std::string> names;
    const Json* layers = find_member(meta, "layers");
    if (layers == nullptr || !layers->is_array()) return names;
    std::set<std::string> groups;
    for (const Json& layer : *layers) groups.insert(optional_string(layer, "group"));
    for (const Json& layer : *layers) {
        const std::string name = optional_string(layer, "name");
        if (!groups.contains(name)) names.push_back(normal_name(name));
    }
    return names;
}

/// From 1.1.8 to 1.2.34, and in 1.3's betas until 14, --ignore-empty moved the tags to match.
bool moves_tags_over_gaps(const Json& meta) {
    const std::string version = optional_string(meta, "version");
    std::vector<std::int64_t> parts;
    for (const std::string_view part : words(version, ".-beta")) parts.push_back(parse_integer(part).value_or(0));
    parts.resize(3);
    const auto release = std::tuple(parts[0], parts[1], parts[2]);
    if (version.starts_with("1.3-beta")) return parts[2] <= 14;
    return release >= std::tuple(1, 1, 8) && release < std::tuple(1, 2, 35);
}

void close_gaps(ExportedDocument& document) {
    FrameRun& run = document.layers[0].runs[0];
    const int count = count_of(run.places);
    if (document.layers.size() > 1 || document.layers[0].runs.size() > 1 || count < frames_tagged(document.tags))
        return;
    run.numbers = frame_range(0, count - 1);
    document.first_number = 0;
    document.last_number = count - 1;
}

/// --split-grid repeats a frame's name for each cell, and gives the cell's place in the canvas as its offset.
/// If there are tags to play, each cell becomes a layer.
void separate_grid_cells(std::vector<Region>& frames, bool has_tags) {
    const auto is_cell = [](const Region& frame) { return frame.rect.size() == frame.full; };
    if (!std::ranges::all_of(frames, is_cell) ||
        std::ranges::count(frames, Point{}, &Region::offset) == count_of(frames))
        return;
    if (has_tags)
        std::ranges::stable_sort(frames, {},
                                 [](const Region& frame) { return std::pair(frame.offset.y, frame.offset.x); });
    for (int i = 0; i < count_of(frames); ++i) {
        Region& frame = frames[i];
        const Point place = std::exchange(frame.offset, {});
        frame.name = has_tags ? fmt::format("{} (cell {},{})", stem_of_frame(frame.name), place.x, place.y) : "";
    }
}

/// A name that tells the sprite from the others of its export.
std::string sprite_name(const ExportedDocument& document, const ExportedLayer& layer, bool is_only_document) {
    const std::string& title = document.title.empty() ? layer.runs[0].label : document.title;
    if (document.layers.size() == 1 || layer.name.empty()) return title.empty() ? "sprite" : title;
    return is_only_document || document.title.empty() ? layer.name : name_in(title, layer.name);
}

std::vector<AtlasSprite> sprites_of(std::span<const ExportedDocument> documents, std::span<const Region> frames,
                                    std::span<const Slice> slices, Diagnostics& diagnostics) {
    std::vector<AtlasSprite> sprites;
    std::map<std::string, int> uses;
    std::int64_t tags = 0;
    for (const ExportedDocument& document : documents) {
        tags += std::ssize(document.tags) * std::ssize(document.layers);
        if (tags > limits::frames) {
            fail(Rule::limit, fmt::format("its layers have over the limit of {} tags in all", limits::frames),
                 "export fewer layers into one sheet");
        }
        for (const ExportedLayer& layer : document.layers) {
            AtlasSprite& sprite = sprites.emplace_back();
            sprite.name = unused_name(sprite_name(document, layer, documents.size() == 1), uses);
            for (const FrameRun& run : layer.runs) {
                for (const int place : run.places) sprite.frames.push_back(frames[place]);
            }
            PlacedTags placed = TagPlacer(document, layer, diagnostics).place();
            sprite.metadata.tags = std::move(placed.tags);
            add_slices(slices, sprite.metadata, diagnostics, placed.document_frames);
        }
    }
    return sprites;
}

AtlasSprite all_in_one(std::span<const AtlasSprite> sprites) {
    AtlasSprite whole{.metadata = {.pivot = sprites[0].metadata.pivot, .boxes = sprites[0].metadata.boxes}};
    std::vector<FrameGeometry>& geometry = whole.metadata.frame_geometry;
    for (const AtlasSprite& sprite : sprites) {
        for (Tag tag : sprite.metadata.tags) {
            tag.first += count_of(whole.frames);
            tag.last += count_of(whole.frames);
            whole.metadata.tags.push_back(std::move(tag));
        }
        if (!sprite.metadata.frame_geometry.empty()) {
            geometry.resize(whole.frames.size());
            append(geometry, sprite.metadata.frame_geometry);
        }
        append(whole.frames, sprite.frames);
    }
    if (!geometry.empty()) geometry.resize(whole.frames.size());
    return whole;
}

}  // namespace

void read_aseprite_meta(const Json& meta, AtlasFile& atlas, Diagnostics& diagnostics) {
    std::vector<Region>& frames = atlas.regions;
    const std::vector<Tag> tags = read_each(meta, "frameTags", read_tag);
    const std::vector<Slice> slices = read_each(meta, "slices", read_slice);
    const std::string app = fold_case(optional_string(meta, "app"));
    const bool is_aseprite = app.find("aseprite") != std::string::npos ||
                             app.find("libresprite") != std::string::npos || frames[0].name.ends_with(".aseprite") ||
                             frames[0].name.ends_with(".ase");
    const bool is_one_sprite = !tags.empty() || !slices.empty();

    if (is_aseprite) {
        separate_grid_cells(frames, !tags.empty());
        const std::vector<std::string> layers = read_layer_names(meta);
        FrameNames names = parse_frame_names(frames, tags, layers);
        if (!is_one_sprite && names.read_as_files) return;
        std::vector<ExportedDocument> documents = find_documents(std::move(names.runs), tags, layers, diagnostics);
        if (moves_tags_over_gaps(meta)) std::ranges::for_each(documents, close_gaps);
        atlas.sprites = sprites_of(documents, frames, slices, diagnostics);
        if (documents.size() > 1 && !slices.empty()) {
            diagnostics.push_back(warning(Rule::partly_read,
                                          "it does not say which document each slice belongs to, so each gets them all",
                                          "export one document at a time"));
        }
        if (atlas.sprites.size() == 1) {
            atlas.sprites[0].name.clear();
        } else if (is_one_sprite) {
            atlas.sprites.insert(atlas.sprites.begin(), all_in_one(atlas.sprites));
        }
    } else if (is_one_sprite) {
        // Other programs count frames by their places in the list.
        atlas.sprites.push_back({.frames = frames, .metadata = {.tags = tags}});
        add_slices(slices, atlas.sprites.back().metadata, diagnostics, frame_range(0, count_of(frames) - 1));
    } else {
        return;
    }
    frames.clear();
}

}  // namespace celmill::readers
