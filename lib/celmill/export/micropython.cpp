#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/embedded.h"
#include "celmill/device/compress.h"
#include "celmill/device/packers.h"
#include "celmill/export/device_code.h"
#include "celmill/export/python_code.h"
#include "celmill/export/symbol.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

std::string_view framebuf_format(Layout layout) {
    if (const std::string_view format = layout_info(layout).framebuf; !format.empty()) return format;
    std::vector<std::string> usable;
    for (const LayoutInfo& other : layouts()) {
        if (!other.framebuf.empty() || other.index_packer == &index_rows) usable.emplace_back(other.name);
    }
    fail(Rule::bad_setting, fmt::format("MicroPython's framebuf has no format for the {} layout", name_of(layout)),
         fmt::format("use {} or {}; or --to bin for the bytes alone",
                     join(std::vector(usable.begin(), usable.end() - 1), ", "), usable.back()));
}

/// Literals that follow each other become one constant, which stays in flash when the module is frozen.
void append_bytes(std::string& text, std::string_view name, ByteView bytes) {
    text += fmt::format("{} = (\n", name);
    append_hex_lines(text, bytes, {24, "    b\"", "\\x", "", "\"\n"});
    text += ")\n";
}

std::string tuple_of_rows(const NumberRows& rows) {
    std::string text = "(\n";
    for (const std::vector<int>& row : rows) text += "    " + python_tuple(row) + ",\n";
    return text + ")";
}

void append_font(std::string& text, const Font& font) {
    text += fmt::format("\nGLYPHS = {}\nSPACE = {}\n", tuple_of_rows(glyph_rows(font)), font.space);
    text +=
        fmt::format("GLYPH_X, GLYPH_Y = {}, {}\nLINE_HEIGHT = {}\n", font.offset.x, font.offset.y, font.line_height);
    Bytes widths;
    for (const int width : font.widths) widths += static_cast<char>(width);
    if (widths.empty()) {
        text += "WIDTHS = None\n";
    } else {
        append_bytes(text, "WIDTHS", widths);
    }
}

std::string python_value(const PropertyValue& value) {
    if (const auto* const text = std::get_if<std::string>(&value)) return python_string(*text);
    if (const auto* const flag = std::get_if<bool>(&value)) return *flag ? "True" : "False";
    if (const auto* const whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
    const std::string real = fmt::format("{}", std::get<double>(value));
    return real.find_first_of(".e") == std::string::npos ? real + ".0" : real;
}

/// The index of each owner's list, and the lists. The lists are tuples, which stay in flash when the module is frozen.
void append_properties(std::string& text, const PropertyTable& table) {
    text += "MAP_PROPERTIES = ({\n";
    for (const auto& [owner, list] : table.owners) text += fmt::format("    {:#x}: {},\n", owner, list);
    text += "}, (\n";
    for (const PropertyTable::List& list : table.lists) {
        std::vector<std::string> pairs;
        for (const auto& [name, value] : *list.properties)
            pairs.push_back(python_tuple(std::array{python_string(name), python_value(value)}));
        text += "    " + python_tuple(pairs) + ",\n";
    }
    text += "))\n";
}

/// `animations` are the module's names for the sprite's animations.
void append_map(std::string& text, const Sprite& sprite, std::span<const std::string> animations) {
    const TileMap& map = *sprite.map;
    text += fmt::format("\nMAP_ANIMS = {}\nMAP_LAYERS = {}\nMAP_TILES = {}\nMAP_OBJECTS = {}\nCELL_BYTES = {}\n",
                        python_tuple(animations.subspan(1)), tuple_of_rows(layer_rows(map)),
                        tuple_of_rows(tile_rows(sprite)), tuple_of_rows(object_rows(map)), map.cell_bytes());
    if (!map.properties.empty()) append_properties(text, property_table(map));
    append_bytes(text, "CELLS", map_cells(map));
}

std::string_view index_format(const DeviceSprite& device) {
    const int bits = bits_for_colours(device.palette.colours.size());
    return bits == 1 ? "MONO_HLSB" : bits == 2 ? "GS2_HMSB" : bits == 4 ? "GS4_HMSB" : "GS8";
}

/// A sprite's pixels as its module holds them. Only compressed indexed ones differ from the C runtime's.
class ModulePixels {
public:
    ModulePixels(const DeviceSprite& device, int height, Workers& workers) : device_(device) {
        if (!device.indexed || !device.compressed) return;
        constexpr std::size_t most_band_bytes = 1024;
        const std::size_t row_bytes = device.frame_bytes / height;
        band_rows_ = std::max<std::size_t>(1, most_band_bytes / row_bytes);
        bands_ = compress_bands(device.plain_data(), device.frame_bytes, band_rows_ * row_bytes, workers);
        if (bands_.size() >= device.plain_data().size()) bands_.clear();
    }

    bool is_compressed() const { return device_.compressed && (!device_.indexed || !bands_.empty()); }

    ByteView data() const {
        if (band_rows_ == 0) return device_.data;
        return bands_.empty() ? device_.plain_data() : bands_;
    }

    std::vector<PythonConstant> indexed_constants() const {
        if (!device_.indexed) return {};
        std::vector<std::string> colours;
        for (const Rgba colour : device_.palette.colours) colours.push_back(fmt::format("0x{:04X}", to_rgb565(colour)));
        const std::vector<int>& stored = device_.indexed->stored;
        std::vector<PythonConstant> constants{
            {"palette", python_tuple(colours)},
            {"has_clear", device_.palette.has_clear() ? "True" : "False"},
            {"stored", stored.empty() || device_.compressed ? "None" : python_tuple(stored)}};
        if (is_compressed()) constants.emplace_back("band_rows", std::to_string(band_rows_));
        return constants;
    }

private:
    const DeviceSprite& device_;
    std::size_t band_rows_ = 0;
    Bytes bands_;
};

/// On any board but a Thumby the data stays bytes, which a frozen module keeps in flash.
std::string for_thumby(bool has_mask) {
    return fmt::format(
        "\ntry:  # A Thumby's Sprite takes only a bytearray.\n    __import__(\"thumbySprite\")\n"
        "    DATA = bytearray(DATA)\n{}except ImportError:\n    pass\n",
        has_mask ? "    MASK = bytearray(MASK)\n" : "");
}

/// The file holds the data and then the mask. The module checks it when imported, and needs no runtime to load DATA
/// or MASK. Built-in functions are named in full, since an animation may be called `open`.
std::string from_file(std::size_t data_bytes, std::size_t mask_bytes) {
    return fmt::format(R"py(
import builtins as _builtins

FILE = __file__.rsplit(".", 1)[0] + ".bin"
_PLANES = {{"DATA": (0, {0}){1}}}


def _open():
    try:
        file = _builtins.open(FILE, "rb")
    except OSError as error:
        if error.args[0] != 2:
            raise
    else:
        if file.seek(0, 2) == {2}:
            return file
        file.close()
    raise OSError(FILE + " is missing or from another build: copy it with its module, or build with --file-above {2}")


def __getattr__(name):
    if name not in _PLANES:
        raise AttributeError(name)
    at, size = _PLANES[name]
    plane = _builtins.bytearray(size)
    with _open() as file:
        file.seek(at)
        file.readinto(plane)
    _builtins.globals()[name] = plane
    return plane


_open().close()
)py",
                       data_bytes, mask_bytes == 0 ? "" : fmt::format(R"(, "MASK": ({}, {}))", data_bytes, mask_bytes),
                       data_bytes + mask_bytes);
}

}  // namespace

void write_micropython(Job& job, Exported& exported) {
    const Sprite& sprite = job.sprite();
    const Layout layout = job.options.device.layout;
    const DeviceSprite& device = device_with_notes(job, exported.diagnostics);
    const std::string_view format = device.indexed ? index_format(device) : framebuf_format(layout);
    const ModulePixels pixels(device, sprite.size().h, job.workers);
    const std::string symbol = sprite_symbol(sprite.name, job.options.device.prefix);

    std::vector<std::string> comment = describe_conversion(job, device);
    comment.push_back(fmt::format("To draw a frame: celmill.{}, {}, frame, x, y)",
                                  layout_info(layout).is_colour() ? "paint(canvas" : "draw(display", symbol));
    append(comment, table_calls(sprite, symbol, layout_info(layout), true));
    append(comment, ascii_art(job));
    std::string text;
    for (const std::string& line : comment) text += line.empty() ? "#\n" : "# " + line + "\n";
    text += fmt::format(
        "import framebuf as _framebuf\n\nW = {}\nH = {}\nFRAMES = {}\nFRAME_BYTES = {}\nFORMAT = "
        "_framebuf.{}\nCOMPRESSED = {}\n",
        sprite.size().w, sprite.size().h, sprite.frames.count(), device.frame_bytes, format,
        pixels.is_compressed() ? "True" : "False");
    if (layout_info(layout).packer == &rgb565_big_endian) text += "SWAP_BYTES = True\n";
    std::vector<PythonConstant> constants = pixels.indexed_constants();
    for (const auto& [name, value] : map_constants(sprite)) constants.emplace_back(name, std::to_string(value));
    const std::vector<std::string> animation_names =
        append_python_animations(text, sprite, symbol, std::move(constants), "", exported);
    if (sprite.font) append_font(text, *sprite.font);
    if (sprite.map) append_map(text, sprite, animation_names);
    const std::string path = fmt::format("{}/{}", job.options.project_name, symbol);
    if (device.mask.empty()) {
        text += "\nMASK = None\n";
    } else {
        text += fmt::format("\nMASK_BYTES = {}\nMASK_FORMAT = _framebuf.{}\n", device.mask_bytes,
                            framebuf_format(mask_layout(layout)));
    }
    if (const std::size_t bytes = pixels.data().size() + device.mask.size();
        std::cmp_greater(bytes, job.options.device.file_above)) {
        text += from_file(pixels.data().size(), device.mask.size());
        exported.add(path + ".bin", Bytes(pixels.data()) + device.mask);
    } else {
        // Room for the whole module, so that a clip's text is never copied. A byte takes under 5 characters.
        text.reserve(text.size() + 5 * bytes + 256);
        append_bytes(text, "DATA", pixels.data());
        if (!device.mask.empty()) append_bytes(text, "MASK", device.mask);
        if (layout == Layout::ssd1306 && !device.compressed) text += for_thumby(!device.mask.empty());
    }
    exported.add(path + ".py", std::move(text));
}

std::vector<embedded::File> micropython_runtime() {
    return {{"celmill.py", embedded::celmill_py},
            {"celmill_read.py", embedded::celmill_read_py},
            {"celmill_unpack.py", embedded::celmill_unpack_py},
            {"celmill_paint.py", embedded::celmill_paint_py},
            {"celmill_text.py", embedded::celmill_text_py},
            {"celmill_map.py", embedded::celmill_map_py},
            {"celmill_changes.py", embedded::celmill_changes_py}};
}

void gather_micropython(std::span<const NamedBytes> /*parts*/, std::string_view /*project_name*/, Exported& exported) {
    for (const auto& [path, text] : micropython_runtime()) exported.add(std::string(path), Bytes(text));
}

}  // namespace celmill
