#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "celmill/atlas/atlas.h"
#include "celmill/base/bytes.h"
#include "celmill/base/workers.h"
#include "celmill/device/device_sprite.h"

namespace celmill {

/// Which width a `meta` line gives.
enum class MetaSize : std::uint8_t { strip, frame };

constexpr auto choice_names(MetaSize /*tag*/) {
    return std::to_array<std::string_view>({"strip", "frame"});
}

struct ExportOptions {
    AtlasOptions atlas;
    DeviceOptions device;
    bool bmp_in_colour = true;  ///< if not, CircuitPython's sheets have the levels of the device's layout
    bool trims_nine_slices = true;
    MetaSize meta_size = MetaSize::strip;
    std::string project_name = "sprites";
    Scale variant;  ///< the one of the atlas's variants that the sprites have been scaled to
};

struct NamedBytes {
    std::string name;
    Bytes bytes;

    static void fields(auto& self, auto& visit) { visit(self.name, self.bytes); }
};

struct ExportedFile {
    std::string name;  ///< its path in the output folder
    Bytes bytes;
    ByteSource source;  ///< instead of `bytes`, for a file that may be long. It may borrow from the job or the parts
};

/// What a format makes.
struct Exported {
    std::vector<ExportedFile> files;
    std::vector<NamedBytes> parts;    ///< of the files that all sprites share, by the sprite's name
    std::vector<std::string> claims;  ///< names that must be unique in the build, such as "the C symbol coin_data"
    Diagnostics diagnostics;

    void add(std::string path, Bytes bytes) { files.push_back({std::move(path), std::move(bytes)}); }
    void add_long(std::string path, ByteSource source) { files.push_back({std::move(path), {}, std::move(source)}); }
};

/// The sprites that one call of a format writes: one, those of an atlas, or all, as the format's scope says.
class Job {
public:
    Job(std::string job_name, std::vector<const Sprite*> job_sprites, ExportOptions job_options, Workers& job_workers)
        : name(std::move(job_name)),
          sprites(std::move(job_sprites)),
          options(std::move(job_options)),
          workers(job_workers) {}

    std::string name;
    std::vector<const Sprite*> sprites;
    ExportOptions options;
    Workers& workers;

    const Sprite& sprite() const { return *sprites.front(); }

    /// The device bytes of `sprite()`, made once for all formats.
    const DeviceSprite& device();

    /// `device()` before compression, for the formats that read only plain bytes.
    const DeviceSprite& plain_device();

    /// `plain_device()` if the layout has one bit a pixel; else a conversion to `ssd1306`.
    const DeviceSprite& one_bit_device();

    /// The atlas and its pages are made once, for all the formats that ask.
    const Atlas& atlas(Diagnostics& diagnostics);

    /// This job with its sprites at that scale; made once for all formats.
    Job& variant(Scale scale);

    /// This job with other defaults for its atlas; made once for all formats.
    Job& laid_out_with(bool default_extrusion, bool trimmed_nine_slices);

    /// This job with all sprites enlarged to the highest scale among them, since an atlas states one scale.
    Job& at_one_scale();

    /// The pixels that stand for one unit of the game: the variant's factor, times the art's scale if all share one.
    double scale() const;

    /// "@0.5x" for such a variant; else empty.
    std::string variant_suffix() const;

    /// The stem of its files: "coin", "coin@0.5x", or for a companion "coin_normal@0.5x".
    std::string stem(std::string_view companion = {}) const;

    /// `stem()` for an only page; else "coin.0", "coin.1".
    std::string page_stem(int page, std::string_view companion = {}) const;
    std::string page_file(int page, std::string_view companion = {}) const {
        return page_stem(page, companion) + ".png";
    }

    /// A PNG file with as much effort as the options ask for.
    Bytes png_of(ImageView image) const;

    /// Adds the pages as PNG files in `folder`, and returns the atlas.
    const Atlas& add_pages(std::string_view folder, Exported& exported);

private:
    /// Adds a resized copy of `original` to `sprites`.
    Sprite& add_resized(const Sprite& original, Size size);

    std::optional<DeviceSprite> device_;
    bool has_tried_compression_ = false;
    std::optional<DeviceSprite> one_bit_device_;
    std::optional<Atlas> atlas_;
    std::vector<NamedBytes> pages_;
    std::list<Sprite> scaled_sprites_;
    std::vector<std::unique_ptr<Job>> variants_;
    std::vector<std::unique_ptr<Job>> other_layouts_;
    std::unique_ptr<Job> at_one_scale_;
};

}  // namespace celmill
