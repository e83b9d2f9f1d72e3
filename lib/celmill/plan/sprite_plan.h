#pragma once

#include <variant>

#include "celmill/config/settings.h"
#include "celmill/import/description/description.h"
#include "celmill/plan/picture_file.h"

namespace celmill {

struct PlannedPicture {
    std::shared_ptr<PictureFile> file;
    PictureHeader header;
};

/// A picture for each of a sprite's own, with the header that it must have. A missing one has no file.
struct PlannedCompanion {
    std::string name;
    std::vector<PlannedPicture> pictures;
};

/// The frames are the pictures' own: a still, the frames of a GIF, or one for each file of a series.
struct WholePictures {};

/// The frames are the cells of a sheet, or of each sheet of a series.
struct GridCut {
    Grid grid;
    bool ignores_remainder = false;  ///< art beside the last whole cell is left out, as Tiled does
};

/// The frames are rectangles. The page of each is an index into the plan's pictures.
struct RegionCut {
    std::vector<Region> regions;
    bool sizes_may_differ = false;  ///< so padding them needs no warning
    bool drops_blank_end = false;   ///< as a grid does
};

namespace tmx {
struct Map;
}

/// The frames are the tiles that a map uses.
struct MapCut {
    std::shared_ptr<const tmx::Map> map;
    std::vector<std::shared_ptr<PictureFile>> pictures;  ///< one for each of the map's; null if it is not there
};

struct SpritePlan;

/// The frames are those of other sprites, one after another.
struct JoinedParts {
    std::vector<SpritePlan> parts;
    std::vector<std::string> animations;  ///< what each part's is called; empty if the parts are only frames
};

/// Every decision about one sprite. Loading carries it out, and guesses nothing.
struct SpritePlan {
    std::string name;
    std::string folder;    ///< the one whose atlas it joins under `--atlas folder`
    std::string run_name;  ///< of the numbered files that it is one of, if they were judged to be no series
    std::vector<PlannedPicture> pictures;
    std::optional<ArtFile> text;        ///< the sidecar, atlas file or Flipper meta.txt that it follows
    std::vector<ArtFile> linked_texts;  ///< the other files of its atlas, or its map's tilesets
    std::variant<WholePictures, GridCut, RegionCut, JoinedParts, MapCut> cut;
    std::optional<int> count;  ///< of its frames, if that is stated
    ArtMetadata metadata;      ///< what `text` states
    Origin origin;             ///< with the reason for the cut, and the confidence of a guess
    ReadOptions options;
    SharedSettings settings;

    // For a part of another sprite, whose name no longer leads to its settings.
    std::uint64_t settings_digest = 0;
    std::vector<Rule> allow;

    std::vector<PlannedCompanion> companions;

    /// Whether a setting makes it one, or it comes from a font file and no setting gives it another kind.
    bool is_font() const { return options.is_font() || (metadata.font && !options.overrides.kind); }

    /// Changes with whatever the sprite is made from, apart from its settings.
    std::uint64_t digest() const;
};

}  // namespace celmill
