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
    /// Borrows `exhibits`. Without `colour`, bright pixels are blocks and no colour code is written.
    TerminalPreview(Exhibits exhibits, Size terminal, bool colour);

    /// The same number of lines at any time.
    std::vector<std::string> lines_at(std::uint32_t ms) const;

private:
    struct Tile {
        Tile(const Exhibit& exhibit, const Animation& animation, Size terminal);

        const Sprite* sprite;
        std::string title;
        Timeline timeline;
        Size shown;  ///< in pixels
        Rect place;  ///< in characters
    };

    std::deque<Tile> tiles_;
    int rows_ = 0;
    std::string footer_;
    bool colour_;
};

}  // namespace celmill
