#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "celmill/import/art_metadata.h"
#include "celmill/sprite/transform.h"

namespace celmill {

enum class Series : std::uint8_t { automatic, on, off };

constexpr auto choice_names(Series /*tag*/) {
    return std::to_array<std::string_view>({"auto", "on", "off"});
}

/// Where a small frame sits in a larger one. Three rows of three.
enum class Anchor : std::uint8_t { top_left, top, top_right, left, center, right, bottom_left, bottom, bottom_right };

constexpr auto choice_names(Anchor /*tag*/) {
    return std::to_array<std::string_view>(
        {"top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right"});
}

/// Where a picture of `inner` starts in one of `outer`.
constexpr Point anchored(Size inner, Size outer, Anchor anchor) {
    const auto place = static_cast<int>(anchor);
    return {(outer.w - inner.w) * (place % 3) / 2, (outer.h - inner.h) * (place / 3) / 2};
}

// The ways to cut a sheet besides by the size of its cell.

struct WholeCell {
    bool operator==(const WholeCell&) const = default;
};
struct Islands {
    bool operator==(const Islands&) const = default;
};
struct GridByCount {
    Size shape;
    bool operator==(const GridByCount&) const = default;
};
struct StatedRects {
    std::shared_ptr<const std::vector<Box>> list;  ///< shared, since the settings of each of its sprites have it
    std::string place;                             ///< in the project file, for messages

    /// With names, each is a sprite of its own; without, they are frames.
    const std::vector<Box>& rects() const { return *list; }
    bool are_sprites() const { return !rects()[0].name.empty(); }
    bool operator==(const StatedRects& other) const { return rects() == other.rects() && place == other.place; }
};
using StatedCut = std::variant<WholeCell, Islands, GridByCount, StatedRects>;

/// In pixels, or a place on the frame's edge or its centre.
using Pivot = std::variant<Point, Anchor>;

enum class Join : std::uint8_t { none, folder };

constexpr auto choice_names(Join /*tag*/) {
    return std::to_array<std::string_view>({"none", "folder"});
}

/// Bit 0 swaps left with right, and bit 1 top with bottom.
enum class Flip : std::uint8_t { none, x, y, xy };

constexpr auto choice_names(Flip /*tag*/) {
    return std::to_array<std::string_view>({"none", "x", "y", "xy"});
}

/// The settings that the art itself may state too.
struct ArtSettings {
    std::optional<Size> cell;
    std::optional<StatedCut> cut;  ///< instead of `cell`
    std::optional<int> count;
    std::optional<Gap> margin;
    std::optional<Gap> spacing;
    std::optional<Rate> fps;
    std::optional<Mode> mode;
    std::optional<std::vector<int>> frames;
    std::optional<Pivot> pivot;
    std::optional<SpriteKind> kind;

    /// The cut, if it is of that way; else null.
    template <class Way>
    const Way* cut_as() const {
        return cut ? std::get_if<Way>(&*cut) : nullptr;
    }

    /// With this margin and spacing.
    Grid grid_of(Size cell_size) const { return {cell_size, margin.value_or(0), spacing.value_or(0)}; }
};

/// An animation of the project file. If it does not say which frames it plays, it adjusts the art's own of that name.
struct NamedAnimation {
    std::string name;
    std::string place;        ///< in the project file, for messages
    std::vector<int> frames;  ///< within the row or the column, if there is one
    std::optional<int> row;
    std::optional<int> column;
    std::vector<int> holds;
    std::optional<Rate> fps;
    std::vector<Delay> delays;  ///< instead of `fps`: one for all entries, or one for each
    std::optional<Mode> mode;
    std::optional<Flip> flip;
    std::optional<std::vector<Event>> events;
    std::vector<Rule> allow;

    bool states_frames() const { return row || column || !frames.empty(); }
};

/// Clockwise, in quarters.
enum class Turn : std::uint8_t { none, right, half, left };

constexpr auto choice_names(Turn /*tag*/) {
    return std::to_array<std::string_view>({"0", "90", "180", "270"});
}

/// How to read one sprite.
struct ReadOptions {
    OpenOptions open;
    ArtSettings overrides;  ///< these win over the art
    ArtSettings defaults;   ///< these count where the art states nothing
    std::vector<NamedAnimation> animations;
    std::set<std::string> removed_animations;  ///< of the art's own
    bool row_animations = false;
    std::vector<Box> boxes;
    std::vector<std::string> removed_boxes;
    std::optional<int> island_gap;
    Join join = Join::none;
    bool is_unconfirmed = false;  ///< its cut is a guess that `init` wrote down
    Series series = Series::automatic;
    bool crop = false;
    Scale scale;
    Resampling resampling = Resampling::automatic;
    std::optional<Size> fit;
    Turn turn = Turn::none;
    Flip flip = Flip::none;
    std::optional<Size> canvas;
    std::optional<Rgba> background;
    bool drop_unused = false;
    bool merge_equal = false;
    Anchor anchor = Anchor::bottom;
    std::string atlas_name;  ///< of the atlas that it joins, whatever `--atlas` says
    std::string frame_key;   ///< a pattern; empty for each format's usual keys
    std::string animation_key;
    bool has_exact_section = false;  ///< the project file names this very sprite
    bool keeps_blank_cells = false;  ///< the last cells of a sheet are frames even if they are blank
    std::u32string chars;            ///< of a font's glyphs; empty for those from the space onwards
    bool proportional = false;

    /// The "rects" that split a sheet into sprites, or null.
    const StatedRects* named_rects() const {
        const auto* stated = overrides.cut_as<StatedRects>();
        return stated != nullptr && stated->are_sprites() ? stated : nullptr;
    }

    /// Only a setting makes a font; a guessed kind does not.
    bool is_font() const {
        return !chars.empty() || (overrides.kind ? overrides.kind : defaults.kind) == SpriteKind::font;
    }
};

/// The first of these that has a value, or none.
template <class T, class... Rest>
std::optional<T> first_of(const std::optional<T>& first, const Rest&... rest) {
    if constexpr (sizeof...(rest) > 0) {
        if (!first) return first_of(rest...);
    }
    return first;
}

}  // namespace celmill
