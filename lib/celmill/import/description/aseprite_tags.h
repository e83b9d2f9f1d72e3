#pragma once

#include "celmill/import/description/aseprite_documents.h"

namespace celmill::description {

struct PlacedTags {
    std::vector<Tag> tags;
    std::vector<int> document_frames;  ///< the number that each of the layer's frames has in its document
};

/// The tags of `document`, counted in the frames that `layer` has in the export. A tag with no frames there is left
/// out. Warns where the names of the frames allow another reading.
PlacedTags place_tags(const ExportedDocument& document, const ExportedLayer& layer, Diagnostics& diagnostics);

}  // namespace celmill::description
