#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "celmill/qa/preview/preview.h"
#include "celmill/qa/timeline.h"

namespace celmill {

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
