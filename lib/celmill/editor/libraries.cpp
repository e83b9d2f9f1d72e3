// The libraries and engines that the page offers by name, and the text that it copies for them.

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "celmill/base/json.h"
#include "celmill/device/layout.h"
#include "celmill/editor/sprite_view.h"
#include "celmill/export/device_code.h"
#include "celmill/export/formats.h"
#include "celmill/pipeline/art.h"

namespace celmill::editor {
namespace {

struct Library {
    std::string_view name;
    std::string_view format;
    std::string_view layout;  ///< empty for an engine
    DriverCall call;          ///< only where the layout's own call is the runtime's
};

// clang-format off
constexpr auto library_table = std::to_array<Library>({
    {.name = "Adafruit GFX / SSD1306", .format = "header", .layout = "gfx"},
    {.name = "Adafruit GFX, colour TFT", .format = "header", .layout = "rgb565"},
    {.name = "u8g2", .format = "header", .layout = "xbm"},
    {.name = "TFT_eSPI", .format = "header", .layout = "rgb565-be",
     .call = {.plain = "tft.pushImage(x, y, {2}, (const uint16_t *)({0}_data + frame * {1}_FRAME_BYTES));",
              .library = "TFT_eSPI, with setSwapBytes off"}},
    {.name = "LVGL 9, colour", .format = "header", .layout = "lvgl-rgb565a8"},
    {.name = "LVGL 9, 1-bit", .format = "header", .layout = "lvgl"},
    {.name = "Arduboy2", .format = "header", .layout = "arduboy"},
    {.name = "Pico SDK, SSD1306", .format = "header", .layout = "ssd1306",
     .call = {.plain = "for (int page = 0; page * 8 < {4}; ++page)\n"
                       "    memcpy(buffer + (y / 8 + page) * 128 + x,\n"
                       "           {0}_data + frame * {1}_FRAME_BYTES + page * {3}, {3});",
              .library = "a 128-wide SSD1306's buffer, all on screen, at a y of 0, 8, 16...; on AVR, write memcpy_P"}},
    {.name = "QMK", .format = "header", .layout = "ssd1306",
     .call = {.plain = "for (uint8_t page = 0; page * 8 < {4}; ++page) {{\n"
                       "    oled_set_cursor(column, line + page);\n"
                       "    oled_write_raw_P((const char *){0}_data + frame * {1}_FRAME_BYTES + page * {3}, {3});\n"
                       "}}",
              .library = "QMK, in oled_task_user"}},
    {.name = "MicroPython, 1-bit", .format = "micropython", .layout = "ssd1306"},
    {.name = "MicroPython, colour", .format = "micropython", .layout = "rgb565-be"},
    {.name = "Thumby", .format = "micropython", .layout = "ssd1306"},
    {.name = "CircuitPython, 1-bit", .format = "circuitpython", .layout = "ssd1306"},
    {.name = "CircuitPython, colour", .format = "circuitpython", .layout = "indexed"},
    {.name = "Godot 4", .format = "godot"},
    {.name = "Godot 3", .format = "godot3"},
    {.name = "Phaser", .format = "phaser"},
    {.name = "PixiJS", .format = "pixi"},
    {.name = "libGDX", .format = "libgdx"},
    {.name = "LÖVE", .format = "love"},
    {.name = "HaxeFlixel / Starling", .format = "sparrow"},
    {.name = "raylib / SDL", .format = "c-rects"},
    {.name = "PICO-8", .format = "pico8"},
    {.name = "Tiled", .format = "tiled"},
    {.name = "CSS", .format = "css"},
});
// clang-format on

/// The named library's call if it takes the layout; else that of the first that does; else the layout's own.
const DriverCall& call_for(const LayoutInfo& layout, std::string_view name) {
    const DriverCall* call = &layout.call;
    for (const Library& library : library_table) {
        const bool fits = library.layout == layout.name && !library.call.plain.empty();
        if (fits && (library.name == name || call == &layout.call)) call = &library.call;
    }
    return *call;
}

/// What `write` gives for a job of that sprite alone. Throws the sprite's first error.
std::string text_of(Catalogue& catalogue, const Item& item, const auto& write) {
    Diagnostics faults = item.diagnostics;
    const std::optional<Sprite> sprite =
        item.plan ? try_to_load(catalogue.plan_to_load(item), catalogue.workers(), faults) : std::nullopt;
    if (!sprite) throw Error(*std::ranges::find(faults, Severity::error, &Diagnostic::severity));
    Job job(item.name, {&*sprite}, catalogue.project().resolve(item.name)->exports_for(*sprite), catalogue.workers());
    return write(job);
}

}  // namespace

Json libraries_json() {
    Json all = Json::array();
    for (const Library& library : library_table)
        all.push_back(Json::object({{"name", library.name}, {"format", library.format}, {"layout", library.layout}}));
    return all;
}

std::string c_code(Catalogue& catalogue, const Item& item, std::string_view library) {
    return text_of(catalogue, item, [&](Job& job) {
        return standalone_c(job, call_for(layout_info(job.options.device.layout), library));
    });
}

std::string pixel_strings(Catalogue& catalogue, const Item& item) {
    return text_of(catalogue, item, [](Job& job) {
        const Format& format = find_format("pixels");
        Exported exported;
        run_format(format, job, exported);
        format.gather(exported.parts, job.options.project_name, exported);
        ExportedFile& file = exported.files[0];
        return file.source ? all_bytes(file.source) : std::move(file.bytes);
    });
}

}  // namespace celmill::editor
