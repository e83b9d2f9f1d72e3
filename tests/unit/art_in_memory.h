#pragma once

#include <atomic>
#include <map>

#include "celmill/base/file_system.h"
#include "celmill/base/files.h"
#include "celmill/image/png.h"
#include "celmill/pipeline/art.h"
#include "celmill/pipeline/build.h"

namespace celmill::test {

/// A small walker, whose shirt tells `pose`.
inline Image figure(int pose, Size size = {16, 16}) {
    Image image(size);
    const auto paint = [&](Rect sixteenths, Rgba colour) {
        image.fill({sixteenths.x * size.w / 16, sixteenths.y * size.h / 16, sixteenths.w * size.w / 16,
                    sixteenths.h * size.h / 16},
                   colour);
    };
    paint({6, 1, 4, 5}, rgb(0xF0C8A0));
    paint({3, 6, 10, 5}, rgba(200, pose % 256, pose / 256));
    paint({5 - pose % 2, 11, 2, 4}, rgb(0x14143C));
    paint({9 + pose % 3, 11, 2, 4}, rgb(0x14143C));
    return image;
}

/// Figures of poses 0, 1, 2... left to right and then down.
inline Image sheet_of_figures(Size shape, const Grid& grid = {{16, 16}}) {
    const Size pitch{grid.cell.w + grid.spacing.x, grid.cell.h + grid.spacing.y};
    Image sheet({2 * grid.margin.x + shape.w * pitch.w - grid.spacing.x,
                 2 * grid.margin.y + shape.h * pitch.h - grid.spacing.y});
    for (int i = 0; i < shape.area(); ++i)
        sheet.paste(figure(i, grid.cell),
                    {grid.margin.x + i % shape.w * pitch.w, grid.margin.y + i / shape.w * pitch.h});
    return sheet;
}

using Flags = std::vector<std::pair<std::string, std::string>>;

/// A project whose files are in memory, with its art in "art".
class ArtInMemory : public MemoryFileSystem {
public:
    mutable std::atomic<int> pictures_read = 0;
    Diagnostics diagnostics;  ///< of the last run

    Bytes read_start(const Path& path, std::int64_t most) const override {
        if (path.extension() == ".png" && *path.begin() == "art") ++pictures_read;
        return MemoryFileSystem::read_start(path, most);
    }

    void put(const Path& path, std::string_view text) { replace_file(*this, path, text); }
    void put(const Path& path, const Image& image) { put(path, encode_png(image)); }

    Project project(const Flags& flags = {}) {
        Request request{.art = {"art"}, .files = this};
        for (const auto& [name, value] : flags) request.flags.push_back({find_setting(name), {value}});
        return Project(std::move(request));
    }

    std::map<std::string, Sprite> load(const Flags& flags = {}) {
        const Project opened = project(flags);
        Workers workers(1);
        PlannedArt art = plan_art(opened, workers);
        const auto named = map_sprites(opened, art, workers, [](const Sprite& sprite, const Settings& /*settings*/) {
            return std::pair{sprite.name, sprite};
        });
        diagnostics = art.diagnostics;
        return {named.begin(), named.end()};
    }

    /// "coin: 3 of 16x16" for each sprite.
    std::vector<std::string> shapes(const Flags& flags = {}) {
        std::vector<std::string> lines;
        for (const auto& [name, sprite] : load(flags))
            lines.push_back(name + ": " + std::to_string(sprite.frames.count()) + " of " + to_text(sprite.size()));
        return lines;
    }

    BuildResult build(const Flags& flags = {}) {
        pictures_read = 0;
        BuildResult result = celmill::build(project(flags));
        diagnostics = result.diagnostics;
        return result;
    }

    std::vector<std::string> rules() const {
        std::vector<std::string> ids;
        for (const Diagnostic& diagnostic : diagnostics) ids.emplace_back(id_of(diagnostic.rule));
        return ids;
    }
};

}  // namespace celmill::test
