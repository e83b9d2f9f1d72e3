#pragma once

#include <memory>
#include <mutex>
#include <variant>

#include "celmill/config/settings.h"
#include "celmill/import/art_metadata.h"
#include "celmill/import/atlas_file.h"
#include "celmill/plan/list_files.h"

namespace celmill {

/// What a picture file says of itself before any pixel.
struct PictureHeader {
    Size size;
    int frames = 1;
    bool is_document = false;

    bool operator==(const PictureHeader&) const = default;
    static void fields(auto& self, auto& visit) { visit(self.size, self.frames, self.is_document); }
};

/// A picture file that is read when it is first needed. Planning hands it to loading, with what it has kept.
/// Thread-safe. Faults throw an `Error` that names the file.
class PictureFile {
public:
    /// Borrows `files`.
    PictureFile(const FileSystem& files, ArtFile file, OpenOptions options);

    /// For pixels that a text file holds.
    PictureFile(ArtFile file, Frame pixels);

    const ArtFile& file() const { return file_; }
    const OpenOptions& options() const { return options_; }

    // These two keep what they read, until `release`.
    std::shared_ptr<const OpenedPicture> open();
    Frame first_frame();

    /// Uses what is kept, and keeps no more.
    Frame frame(int index);

    PictureHeader header();

    bool is_open() const;
    bool is_decoded() const;
    void release();

private:
    std::shared_ptr<const OpenedPicture> read() const;
    Rect region_in(Size size) const;
    Frame decode(const OpenedPicture& picture, int index) const;

    const FileSystem* files_ = nullptr;
    ArtFile file_;
    OpenOptions options_;
    mutable std::mutex mutex_;
    std::shared_ptr<const OpenedPicture> opened_;
    Frame first_;
};

struct PlannedPicture {
    std::shared_ptr<PictureFile> file;
    PictureHeader header;
    bool is_sheet = false;  ///< in a series with a `GridCut`: the grid cuts this picture
};

/// A picture for each of a sprite's own, with the header that it must have. A missing one has no file.
struct PlannedCompanion {
    std::string name;
    std::vector<PlannedPicture> pictures;
};

/// The frames are the pictures' own: a still, the frames of a GIF, or one for each file of a series.
struct WholePictures {
    bool sizes_may_differ = false;  ///< so padding them needs no warning
};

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
    std::string folder;         ///< the one whose atlas it joins under `--atlas folder`
    std::string numbered_name;  ///< of the numbered files that it is one of, if they were judged to be no series
    std::vector<PlannedPicture> pictures;
    std::optional<ArtFile> text;        ///< the sidecar, atlas file or Flipper meta.txt that it follows
    std::vector<ArtFile> linked_texts;  ///< the other files of its atlas, or its map's tilesets
    std::variant<WholePictures, GridCut, RegionCut, JoinedParts, MapCut> cut;
    std::optional<int> count;  ///< of its frames, if that is stated
    ArtMetadata metadata;      ///< what `text` states
    Origin origin;             ///< with the reason for the cut, and the confidence of a guess
    SharedSettings settings;
    std::vector<PlannedCompanion> companions;
    std::uint64_t engine_digest = 0;  ///< of what it takes from an engine's data

    /// Gives the plan a copy of its settings, which other plans may share, and returns the copy to be changed.
    Settings& own_settings() {
        const auto copy = std::make_shared<Settings>(*settings);
        settings = copy;
        return *copy;
    }

    /// Whether a setting makes it one, or it comes from a font file and no setting gives it another kind.
    bool is_font() const { return settings->read.is_font() || (metadata.font && !settings->read.overrides.kind); }

    /// Changes with whatever the sprite is made from, and with its settings. Without `with_origin`, it is equal for
    /// two copies of the art whose files are known by their content.
    std::uint64_t digest(bool with_origin = true) const;
};

struct Plans {
    std::vector<SpritePlan> sprites;       ///< sorted by name
    std::vector<std::string> known_names;  ///< that a section may have: of groups, and of sprites that were not wanted
    Diagnostics diagnostics;
};

}  // namespace celmill
