#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include "celmill/base/embedded.h"
#include "celmill/base/text.h"
#include "celmill/device/index_frames.h"
#include "celmill/export/device_code.h"
#include "celmill/export/python_code.h"
#include "celmill/export/symbol.h"
#include "celmill/export/writers.h"

namespace celmill {
namespace {

/// A sprite's module is at the top level, where it must not hide a file that CircuitPython runs, nor a module of
/// CircuitPython or one of Python that Blinka imports.
std::string circuitpython_module(std::string_view name, std::string_view prefix) {
    constexpr std::string_view taken =
        "boot code lib main repl safemode sd secrets settings "
        "aesio alarm analogbufio analogio array atexit audiobusio audiocore audiodelays audiofilters audioio "
        "audiomixer audiomp3 audiopwmio asyncio binascii bitbangio bitmapfilter bitmaptools bitops board builtins "
        "busdisplay busio camera canio codeop collections countio cyw43 digitalio displayio dotclockframebuffer "
        "dualbank epaperdisplay errno espcamera espidf espnow espulp floppyio fontio fourwire framebufferio "
        "frequencyio gc getpass gifio gnss hashlib i2cdisplaybus i2ctarget imagecapture io ipaddress is31fl3741 jpegio "
        "json keypad keypad_demux locale lvfontio math max3421e mdns memorymap microcontroller micropython msgpack "
        "neopixel neopixel_write nvm onewireio os paralleldisplaybus picodvi ps2io pulseio pwmio qrio rainbowio random "
        "re rgbmatrix rotaryio rp2pio rtc samd sdcardio sdioio select sharpdisplay socketpool ssl stage storage struct "
        "supervisor synthio sys terminalio tilepalettemapper time touchio traceback uheap ulab usb usb_cdc usb_hid "
        "usb_host usb_midi usb_video ustack vectorio warnings watchdog wifi zlib "
        "abc ast copy dataclasses dis enum functools glob inspect keyword opcode operator platform "
        "threading token types typing";
    const std::string symbol = sprite_symbol(name, prefix);
    const bool clashes = std::ranges::count(words(taken), symbol) > 0 || symbol.starts_with("adafruit_");
    return clashes ? "sprite_" + symbol : symbol;
}

/// How the frames are shared among sheets of one size.
struct Sheets {
    int count = 0;
    int tiles = 0;
    int columns = 0;
    int rows = 0;
};

/// displayio draws only the first 256 tiles of a bitmap, and its coordinates have 16 bits. It reads the pixels from
/// the file as it draws, so frames go in one column while they fit: each is then in as few sectors as can be.
Sheets sheets_for(const Sprite& sprite) {
    const int most_columns = INT16_MAX / sprite.size().w;
    const int most_rows = INT16_MAX / sprite.size().h;
    if (most_columns == 0 || most_rows == 0) {
        throw Error(sprite.about({.rule = Rule::too_big,
                                  .message = fmt::format("'{}' is {}; the limit of displayio is {} pixels a side",
                                                         sprite.name, to_text(sprite.size()), INT16_MAX),
                                  .hint = "shrink it with --fit, or split it"}));
    }
    Sheets sheets{.count = divide_up(sprite.frames.count(), std::min(256, most_columns * most_rows))};
    sheets.tiles = divide_up(sprite.frames.count(), sheets.count);
    sheets.columns = divide_up(sheets.tiles, most_rows);
    sheets.rows = divide_up(sheets.tiles, sheets.columns);
    return sheets;
}

/// An indexed BMP file, to be filled with pixels.
class BmpSheet {
public:
    /// displayio reads 2 bits a pixel too, but few other programs do.
    BmpSheet(Size size, std::span<const Rgba> colours)
        : height_(size.h),
          bits_(colours.size() <= 2 ? 1 : std::max(4, bits_for_colours(colours.size()))),
          stride_(static_cast<std::size_t>(divide_up(size.w * bits_, 32)) * 4) {
        // displayio fails on a palette of one colour, and on a file that is shorter than the longest header.
        const std::size_t entries = std::max<std::size_t>(colours.size(), 2);
        constexpr std::size_t least_bytes = 138;
        constexpr std::size_t file_header_bytes = 14;
        constexpr std::size_t info_bytes = 40;
        pixels_at_ = file_header_bytes + info_bytes + 4 * entries;
        const std::size_t file_bytes = std::max(least_bytes, pixels_at_ + stride_ * size.h);
        const auto add = [&](auto... fields) { (append_integer(bytes_, fields, 4, Endian::little), ...); };
        constexpr int planes = 1;
        add(file_bytes, 0, pixels_at_);
        add(info_bytes, size.w, size.h, planes | bits_ << 16, 0, stride_ * size.h, 0, 0, entries, 0);
        constexpr int magenta = 0xFF00FF;
        for (const Rgba colour : colours) add(colour.a == 0 ? magenta : colour.r << 16 | colour.g << 8 | colour.b);
        bytes_.resize(file_bytes);
    }

    void put(const Bitmap& indexes, Point at) {
        for (int y = 0; y < indexes.size.h; ++y) {
            std::uint8_t* row = unsigned_data(bytes_) + pixels_at_ + stride_ * (height_ - 1 - at.y - y);
            for (int x = 0; x < indexes.size.w; ++x) {
                const int bit = (at.x + x) * bits_;
                row[bit / 8] |= static_cast<std::uint8_t>(indexes.row(y)[x] << (8 - bits_ - bit % 8));
            }
        }
    }

    Bytes take() { return std::move(bytes_); }

private:
    int height_;
    int bits_;
    std::size_t stride_;
    std::size_t pixels_at_ = 0;
    Bytes bytes_ = "BM";
};

Image with_hard_edges(ImageView frame) {
    Image image = Image::copy_of(frame);
    for (Rgba& pixel : image.pixels()) pixel = with_hard_alpha(pixel);
    return image;
}

/// Index 0 is clear even if no pixel is. The colours keep their 24 bits, since displayio converts them for each screen.
ChosenColours colours_after_clear(const Sprite& sprite, DeviceOptions options, Workers& workers) {
    const int most = options.colors.value_or(256);
    ChosenColours chosen = colours_for_device(sprite, options, ColourDepth::rgba8888, workers);
    if (std::ranges::count(chosen.colours, Rgba{}) == 0 && count_of(chosen.colours) == most && most > 2) {
        options.colors = most - 1;
        chosen = colours_for_device(sprite, options, ColourDepth::rgba8888, workers);
    }
    if (const auto clear = std::ranges::find(chosen.colours, Rgba{}); clear != chosen.colours.end())
        chosen.colours.erase(clear);
    chosen.colours.insert(chosen.colours.begin(), Rgba{});
    return chosen;
}

/// The BMP file of each sheet.
std::vector<Bytes> sheet_files(Job& job, const Sheets& sheets, Diagnostics& diagnostics) {
    const Sprite& sprite = job.sprite();
    const Size size = sprite.size();
    DeviceOptions options = job.options.device;
    const bool in_colour = job.options.bmp_in_colour;
    Sprite shown;
    if (in_colour) {
        shown.frames = sprite.frames.transformed(size, with_hard_edges);
        for (const Rgba colour : sprite.origin.palette) shown.origin.palette.push_back(with_hard_alpha(colour));
    } else {
        note_conversion(sprite, job.plain_device(), options, diagnostics);
        shown.frames = device_view(sprite, options, Rgba{}, job.workers).frames;
        options = {};
    }
    const ChosenColours chosen = colours_after_clear(shown, options, job.workers);
    if (in_colour) {
        // The build's other formats may use a dither that this palette does not need, so nothing is said of it.
        DeviceOptions noted = options;
        noted.dither = Dither::none;
        note_conversion(sprite, {.palette = chosen, .is_blank = chosen.colours.size() == 1}, noted, diagnostics);
    }

    std::vector<BmpSheet> pictures(sheets.count, {{size.w * sheets.columns, size.h * sheets.rows}, chosen.colours});
    // Two frames of a row may share a byte.
    std::mutex mutex;
    index_frames(shown.frames, chosen, ColourDepth::rgba8888, options.dither, job.workers,
                 [&](int frame, const Bitmap& indexes) {
                     const int tile = frame % sheets.tiles;
                     const std::scoped_lock lock(mutex);
                     pictures[frame / sheets.tiles].put(
                         indexes, {tile % sheets.columns * size.w, tile / sheets.columns * size.h});
                 });
    std::vector<Bytes> files;
    for (BmpSheet& picture : pictures) files.push_back(picture.take());
    return files;
}

constexpr std::string_view grid_code = R"(
_PATH = __file__.rsplit(".", 1)[0]
BITMAPS = tuple(_displayio.OnDiskBitmap(_PATH + ending) for ending in {})
PALETTE = BITMAPS[0].pixel_shader
PALETTE.make_transparent(0)


def new_grid(x=0, y=0, width=1, height=1):
    return _displayio.TileGrid(
        BITMAPS[0], pixel_shader=PALETTE, tile_width=W, tile_height=H, x=x, y=y, width=width, height=height
    )


grid = new_grid()


def show(frame, on=grid):
    if not 0 <= frame < FRAMES:
        raise IndexError("the sprite has no such frame")
    # Setting either makes displayio draw the grid again.
    if on.bitmap is not BITMAPS[frame // TILES]:
        on.bitmap = BITMAPS[frame // TILES]
    if on[0] != frame % TILES:
        on[0] = frame % TILES
)";

}  // namespace

void write_circuitpython(Job& job, Exported& exported) {
    const Sprite& sprite = job.sprite();
    const std::string module = circuitpython_module(sprite.name, job.options.device.prefix);
    const Sheets sheets = sheets_for(sprite);
    if (job.options.device.compress) {
        exported.diagnostics.push_back(
            note(Rule::ignored_setting,
                 "displayio reads only plain BMP files; --compress is for header, c and micropython"));
    }
    std::vector<std::string> endings;
    for (Bytes& file : sheet_files(job, sheets, exported.diagnostics)) {
        const std::string ending = endings.empty() ? ".bmp" : fmt::format(".{}.bmp", endings.size());
        exported.add(fmt::format("circuitpython/{}{}", module, ending), std::move(file));
        endings.push_back(python_string(ending));
    }

    std::string text = fmt::format(
        "# {0}: {1} of {2}. Made by celmill. Do not edit.\n"
        "# Keep it beside its .bmp. Add {3}.grid to a displayio.Group, and call {3}.show(frame).\n"
        "import displayio as _displayio\n\nW = {4}\nH = {5}\nFRAMES = {6}\nTILES = {7}  # frames in each bitmap\n",
        quoted_for_comment(sprite.name), plural(sprite.frames.count(), "frame"), to_text(sprite.size()), module,
        sprite.size().w, sprite.size().h, sprite.frames.count(), sheets.tiles);
    append_python_animations(text, sprite, "circuitpython/" + module, {}, "grid new_grid show tuple", exported);
    text += fmt::format(grid_code, python_tuple(endings));
    exported.add(fmt::format("circuitpython/{}.py", module), std::move(text));
}

void gather_circuitpython(std::span<const NamedBytes> /*parts*/, std::string_view /*project_name*/,
                          Exported& exported) {
    const std::string_view runtime = embedded::celmill_py;
    exported.add("circuitpython/celmill.py",
                 Bytes(runtime.substr(0, runtime.find("\n\n# CircuitPython has no framebuf"))));
}

}  // namespace celmill
