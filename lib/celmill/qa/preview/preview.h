#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/workers.h"
#include "celmill/device/device_options.h"
#include "celmill/qa/qa_options.h"
#include "celmill/qa/scene.h"
#include "celmill/qa/timeline.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// A sprite to show, with its own settings and what `check` found in it.
struct PreviewItem {
    Sprite sprite;
    QaOptions qa;
    DeviceOptions device;
    Diagnostics findings;
    std::vector<Rule> allow;  ///< the rules that are silenced for the sprite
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
    Diagnostics findings;                     ///< that belong to no item, such as an unreadable file
    std::vector<std::string> hidden_folders;  ///< left out of the paths that it shows
};

/// A page that needs no other file. It is made a sprite at a time, so that their pixels need not be held together.
class PreviewPage {
public:
    /// Borrows `workers`. The page offers a screen of `hz` beside the usual ones.
    PreviewPage(int hz, Workers& workers);

    /// Encodes the item's pictures, and then frees them: its frames may no longer be read. Thread-safe.
    void take_pictures(PreviewItem& item);

    /// The page of `items`, whose pictures it has taken. Call it once.
    ByteSource finish(PreviewItems items, const PageOptions& options);

private:
    struct Parts;

    int hz_;
    Workers& workers_;
    std::shared_ptr<Parts> parts_;
};

/// As many animations as fit a terminal, drawn in half blocks: two pixels to a character.
class TerminalPreview {
public:
    /// Borrows `items`. Without `colour`, bright pixels are blocks and no colour code is written.
    TerminalPreview(PreviewItems items, Size terminal, bool colour);

    /// The same number of lines at any time. A frame is decoded only as it comes on.
    std::vector<std::string> lines_at(std::uint32_t ms);

private:
    struct Tile {
        Tile(const PreviewItem& item, const Animation& animation, Size terminal);

        const Sprite* sprite;
        std::string title;
        Timeline timeline;
        Size shown;  ///< in pixels
        Rect place;  ///< in characters
        int frame = -1;
        Image picture;  ///< of `frame`, at the size `shown`
    };

    std::deque<Tile> tiles_;
    int rows_ = 0;
    std::string footer_;
    bool colour_;
};

}  // namespace celmill
