#pragma once

#include "celmill/base/diagnostic.h"
#include "celmill/import/description/aseprite_names.h"

/// Finds the documents of an Aseprite export. Its JSON lists all their frames, and then all their tags, with no mark
/// between one document and the next.
namespace celmill::description {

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

}  // namespace celmill::description
