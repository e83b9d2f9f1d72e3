#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/byte_source.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/workers.h"
#include "celmill/device/device_options.h"
#include "celmill/qa/qa_options.h"
#include "celmill/qa/scene.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// A sprite to show, with its own settings and what `check` found in it.
struct PreviewItem {
    Sprite sprite;
    QaOptions qa;
    DeviceOptions device;
    Diagnostics findings;
    std::vector<Rule> allow;  ///< the rules that are silent about it
};

using PreviewItems = std::span<const PreviewItem>;

/// Each animation's frames side by side, in `#` and `.`.
std::string filmstrip(const PreviewItem& item, Workers& workers);

/// A PNG of every animation's frames, with their numbers, times and findings.
Bytes contact_sheet(PreviewItems items);

/// One animation as it is, or several side by side.
Bytes preview_gif(PreviewItems items, Workers& workers);

/// The ticks on a canvas of `screen`, or on one that holds all that is drawn.
Bytes scene_gif(std::span<const Tick> ticks, std::optional<Size> screen, Rgba background, Workers& workers);

struct PageOptions {
    QaOptions qa;
    bool on_device = false;                   ///< the cards start by showing what the device shows
    Diagnostics findings;                     ///< of no item: about a file that could not be read, say
    std::vector<std::string> hidden_folders;  ///< left out of the paths that it shows
};

/// A page that needs no other file.
ByteSource preview_page(PreviewItems items, const PageOptions& options, Workers& workers);

}  // namespace celmill
