#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/import/atlas_file.h"

/// Works out what the JSON of an Aseprite export holds. Its --filename-format is not known, and it lists the frames of
/// all its documents, and then all their tags, with nothing between one document and the next.
namespace celmill::readers {

/// Finds known names in a text, as whole words and whatever separates them: "elf_run" is in "elf #run".
class PhraseIndex {
public:
    struct Match {
        std::string phrase;  ///< as it was added
        std::string rest;    ///< the text without it
    };

    void add(const std::string& phrase);

    /// The longest that `text` holds; of those, the last.
    std::optional<Match> find_in(std::string_view text) const;

private:
    std::map<std::string, std::string> phrases_;  ///< by their words
    std::set<std::size_t, std::greater<>> lengths_;
};

/// Frames that follow each other in the list under one name, with rising numbers.
struct FrameRun {
    std::string label;  ///< the name without its number and extension
    std::string title;  ///< the label without its layer and tag
    std::string layer;
    std::optional<std::string> tag;
    std::vector<int> places;   ///< in the list
    std::vector<int> numbers;  ///< from the names, or from 0 if they have none
    bool is_numbered = false;
};

inline bool names_tags(std::span<const FrameRun> runs) {
    return std::ranges::any_of(runs, [](const FrameRun& run) { return run.tag.has_value(); });
}

struct FrameNames {
    std::vector<FrameRun> runs;
    bool read_as_files = false;  ///< no name is repeated, and each ends in its number
};

/// A frame's name without the extension of its document, or the separators that an empty field leaves at its ends.
std::string stem_of_frame(const std::string& name);

FrameNames parse_frame_names(std::span<const Region> frames, std::span<const Tag> tags,
                             std::span<const std::string> layers);

/// A document's frames, or those of one layer if its layers were split.
struct ExportedLayer {
    std::string name;
    std::vector<FrameRun> runs;
};

struct ExportedDocument {
    std::string title;
    std::vector<ExportedLayer> layers;
    std::vector<Tag> tags;

    // Over all its layers.
    int first_number = 0;
    int last_number = 0;
    bool has_gaps = false;  ///< empty frames were left out
};

/// One more than the last frame that the tags reach.
int frames_tagged(std::span<const Tag> tags);

/// Warns if the tags could be shared among the documents in more than one way.
std::vector<ExportedDocument> find_documents(std::vector<FrameRun> runs, std::span<const Tag> tags,
                                             std::span<const std::string> layers, Diagnostics& diagnostics);

}  // namespace celmill::readers
