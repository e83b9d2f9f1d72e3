#include "celmill/plan/regrouping.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>

#include "celmill/base/text.h"
#include "celmill/plan/numbering.h"

namespace celmill {
namespace {

std::vector<std::string> possible_names(const Source& source) {
    std::vector<std::string> names{source.name};
    if (source.description) {
        for (const DescribedSprite& sprite : source.description->sprites)
            names.push_back(name_in(source.description->is_ours ? folder_of(source.name) : source.name, sprite.name));
        return names;
    }
    if (source.pictures.size() > 1) names.push_back(name_beside_namesake(source.name));
    for (const Picture& picture : source.pictures) {
        for (const NameFit fit : {NameFit::cell_and_gap, NameFit::cell, NameFit::nothing}) {
            std::string name = picture_name(picture, source.siblings->folder_name, fit);
            if (name != names.back()) names.push_back(std::move(name));
        }
    }
    return names;
}

class Proposer {
public:
    Proposer(std::span<Source> sources, const ClassifiedFolder& folder, const FileSystem& files)
        : sources_(sources), folder_(folder), files_(files) {}

    Regroupings propose() {
        for (Source& source : sources_) {
            if (!source.text) separate_sheets(source);
        }
        if (sources_.size() > 1 && std::ranges::any_of(sources_, has_inner_number)) find_series();
        return std::move(proposed_);
    }

private:
    static bool has_inner_number(const Source& source) {
        const Stem& stem = source.pictures[0].stem;
        return std::ranges::any_of(stem.number ? stem.base : stem.plain, is_digit);
    }

    void add(Regrouping regrouping, std::span<Source* const> replaced) {
        const auto& shared = proposed_.emplace_back(std::make_shared<Regrouping>(std::move(regrouping)));
        for (Source* source : replaced) {
            append(shared->replaced, possible_names(*source));
            source->regrouping = shared;
        }
    }

    Source source_of(std::string name, std::vector<Picture> pictures) const {
        Source source{.name = std::move(name), .pictures = std::move(pictures), .siblings = sources_[0].siblings};
        source.folder = folder_of(source.name);
        return source;
    }

    Source source_of(const Picture& picture) const { return source_of(picture_name(picture, folder_.name), {picture}); }

    void separate_sheets(Source& source) {
        const auto is_sheet = [](const Picture& picture) {
            return parse_table_or_nine_patch(picture.stem.whole).has_value();
        };
        // Beside "walk.8", "walk.9" is a frame.
        const auto is_dotted_frame = [](const Picture& picture) {
            return picture.stem.whole.ends_with(".8") || picture.stem.whole.ends_with(".10");
        };
        if (std::ranges::none_of(source.pictures, is_sheet) || std::ranges::any_of(source.pictures, is_dotted_frame))
            return;
        Regrouping regrouping;
        std::vector<Picture> rest;
        for (Picture picture : source.pictures) {
            if (std::optional<Stem> stem = parse_table_or_nine_patch(picture.stem.whole)) {
                picture.stem = std::move(*stem);
                regrouping.sources.push_back(source_of(picture));
            } else {
                rest.push_back(std::move(picture));
            }
        }
        if (!rest.empty()) {
            Source others = rest.size() == 1 ? source_of(rest[0]) : source_of(source.name, std::move(rest));
            regrouping.sources.insert(regrouping.sources.begin(), std::move(others));
        }
        add(std::move(regrouping), std::array{&source});
    }

    void find_series() {
        std::vector<const Stem*> stems;
        for (Source& source : sources_) {
            if (source.text || source.regrouping) continue;
            for (const Picture& picture : source.pictures) {
                members_.push_back({&source, &picture});
                stems.push_back(&picture.stem);
            }
        }
        for (const std::vector<NamePattern>& family : find_name_patterns(stems)) {
            // Series that run across the same sources are chosen all together, or not at all.
            std::vector<NamePattern> crosswise;
            for (const NamePattern& pattern : family) {
                if (!propose_series({&pattern, 1})) crosswise.push_back(pattern);
            }
            propose_series(crosswise);
        }
    }

    /// Returns whether the patterns have all the pictures of the sources that they draw on.
    bool propose_series(std::span<const NamePattern> patterns) {
        std::map<Source*, std::size_t> taken;
        for (const NamePattern& pattern : patterns) {
            for (const int member : pattern.members) ++taken[members_[member].source];
        }
        std::vector<Source*> replaced;
        for (const auto& [source, count] : taken) {
            if (count < source->pictures.size()) return false;
            replaced.push_back(source);
        }
        if (replaced.size() < 2) return true;
        Regrouping regrouping{.of_series = std::ranges::min_element(patterns, {}, &NamePattern::evidence)->evidence};
        for (const NamePattern& pattern : patterns) regrouping.sources.push_back(series_of(pattern));
        add(std::move(regrouping), replaced);
        return true;
    }

    Source series_of(const NamePattern& pattern) const {
        std::vector<Picture> pictures;
        for (std::size_t i = 0; i < pattern.members.size(); ++i)
            pictures.emplace_back(*members_[pattern.members[i]].picture).stem.number = pattern.numbers[i];
        const bool is_nameless = pattern.name == density_suffix(pattern.name);
        return source_of(
            is_nameless ? folder_as_name(folder_, files_) + pattern.name : name_in(folder_.name, pattern.name),
            std::move(pictures));
    }

    struct Member {
        Source* source;
        const Picture* picture;
    };

    std::span<Source> sources_;
    const ClassifiedFolder& folder_;
    const FileSystem& files_;
    std::vector<Member> members_;
    Regroupings proposed_;
};

/// Equal for names that would make one file name or one symbol.
std::string clash_key(std::string_view name) {
    const auto is_punctuation = [](char c) {
        return static_cast<unsigned char>(c) < 128 && !is_letter(c) && !is_digit(c);
    };
    std::string key = fold_case(name);
    std::ranges::replace_if(key, is_punctuation, ' ');
    std::string joined;
    for (const std::string_view word : words(key)) joined.append(word).push_back('_');
    return joined;
}

}  // namespace

Regroupings propose_regroupings(std::span<Source> sources, const ClassifiedFolder& folder, const FileSystem& files) {
    return Proposer(sources, folder, files).propose();
}

void avoid_taken_names(const Regroupings& regroupings, std::span<const Source> sources) {
    if (regroupings.empty()) return;
    // For each name, the regroupings that would free it; null where none would.
    std::unordered_map<std::string, std::set<const Regrouping*>> holders;
    for (const Source& source : sources) {
        for (const std::string& name : possible_names(source)) holders[clash_key(name)].insert(source.regrouping.get());
    }
    // A likely series has the first choice.
    Regroupings in_order = regroupings;
    std::ranges::stable_partition(in_order, [](const auto& each) { return each->of_series != Evidence::none; });
    for (const std::shared_ptr<Regrouping>& regrouping : in_order) {
        const auto claim = [&](const std::string& name) {
            std::set<const Regrouping*>& others = holders[clash_key(name)];
            const bool is_free = others.size() == others.count(regrouping.get());
            if (is_free) others.insert(nullptr);
            return is_free;
        };
        for (Source& source : regrouping->sources) {
            if (claim(source.name)) continue;
            if (source.pictures.size() == 1) {
                source.pictures[0].keeps_size = true;
                source.name = picture_name(source.pictures[0], source.siblings->folder_name);
                continue;
            }
            const std::string beside = name_beside_namesake(source.name);
            source.name = beside;
            for (int number = 2; !claim(source.name); ++number) source.name = beside + "_" + std::to_string(number);
        }
    }
}

}  // namespace celmill
