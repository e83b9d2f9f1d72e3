#include "tests/fuzz/targets.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <stdexcept>

#include <fmt/format.h>
#include <gif_lib.h>

#include "celmill/base/archive.h"
#include "celmill/base/embedded.h"
#include "celmill/base/json.h"
#include "celmill/base/manifest.h"
#include "celmill/commands/json_edit.h"
#include "celmill/device/compress.h"
#include "celmill/device/layout.h"
#include "celmill/device/packers.h"
#include "celmill/editor/session.h"
#include "celmill/export/templates/context.h"
#include "celmill/export/templates/template.h"
#include "celmill/image/compression.h"
#include "celmill/image/gif.h"
#include "celmill/image/png.h"
#include "celmill/image/png_format.h"
#include "celmill/image/readers.h"
#include "celmill/import/aseprite/aseprite.h"
#include "celmill/import/engines/engine_data.h"
#include "celmill/import/importers.h"
#include "celmill/import/sidecar.h"
#include "celmill/pipeline/build_state.h"
#include "celmill/plan/naming.h"
#include "celmill/qa/baseline.h"
#include "celmill/qa/scene.h"
#include "celmill/qa/timeline_report.h"
#include "celmill/sprite/playback.h"
#include "celmill/sprite/tile_map.h"
#include "runtime/celmill.h"
#include "tests/unit/art_in_memory.h"

namespace celmill::fuzz {
namespace {

// Far below the real limit, so that a run spends its time on parsing.
constexpr std::int64_t max_pixels = 1 << 16;

void require(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

/// Whatever a parser accepts must be fit for the stages after it.
void use(const Sprite& sprite) {
    for (int i = 0; i < sprite.frames.count(); ++i)
        require(sprite.frames.at(i).pixels.size() == sprite.size(), "frames of one size");
    for (const Animation& animation : sprite.animations) {
        require(Playback(animation).frame_at(UINT32_MAX) < sprite.frames.count(), "a frame that exists");
    }
    if (sprite.frames.count() < 64) timeline_text(sprite, {}, std::array{0U, 1234U});
}

/// The last frame is made from all before it, and is asked for again once others are kept.
void use(const Clip& clip) {
    const Image last = clip.decode(clip.count - 1);
    require(last.size() == clip.size, "the size that was stated");
    if (clip.count == 1) return;
    for (int i = clip.count - 2; i >= 0; --i) require(clip.decode(i).size() == clip.size, "the size that was stated");
    require(same_pixels(last, clip.decode(clip.count - 1)), "the same frame in any order");
}

/// Mutation breaks checksums, so they are put right and the parser is reached.
void png_file(ByteView input) {
    Bytes file(input);
    for (std::size_t at = png::signature.size(); at + 12 <= file.size();) {
        const std::size_t length = ByteReader(ByteView(file).substr(at), Endian::big).u32();
        if (length > file.size() - at - 12) break;
        Bytes checksum;
        append_integer(checksum, crc32(ByteView(file).substr(at + 4, length + 4)), 4, Endian::big);
        file.replace(at + 8 + length, 4, checksum);
        at += length + 12;
    }
    use(open_png(file, max_pixels));
}

/// The input is a header and filtered rows. Our path must read them as stb_image does.
void png_rows(ByteView input) {
    ByteReader in(input, Endian::little);
    const Bytes palette(768, 'p');
    png::Header header{
        .size = {1 + in.u8() % 40, 1}, .depth = 1 << in.u8() % 4, .colour = static_cast<png::Colour>(in.u8() % 7)};
    if (header.colour == png::Colour::indexed) header.palette = palette;
    const std::size_t length = header.row_bytes(header.size.w) + 1;
    header.size.h = static_cast<int>(in.rest().size() / length);
    Bytes rows(in.rest().substr(0, length * header.size.h));
    for (std::size_t at = 0; at < rows.size(); at += length) unsigned_data(rows)[at] %= 5;  // a filter that exists
    const Bytes file = png::still_file(header, deflate({unsigned_data(rows), rows.size()}, 1));
    const Clip ours = open_png(file, max_pixels);
    require(same_pixels(ours.decode(0), stb::decode(file)), "the pixels of stb_image");
}

void gif_file(ByteView input) {
    use(open_gif(Bytes(input), max_pixels));
}

/// The indexes of a GIF's first frame. Empty if giflib refuses it.
Bytes giflib_indexes(ByteView file) {
    const auto read = [](GifFileType* gif, GifByteType* out, int wanted) {
        ByteView& rest = *static_cast<ByteView*>(gif->UserData);
        const std::size_t count = rest.copy(reinterpret_cast<char*>(out), wanted);
        rest.remove_prefix(count);
        return static_cast<int>(count);
    };
    const auto close = [](GifFileType* gif) { DGifCloseFile(gif, nullptr); };
    const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpen(&file, read, nullptr), close);
    if (DGifSlurp(gif.get()) == GIF_ERROR) return {};
    return {reinterpret_cast<const char*>(gif->SavedImages->RasterBits),
            static_cast<std::size_t>(gif->SWidth) * gif->SHeight};
}

/// The input is a frame's shape and some bytes. As pixels, they must come back from our writer and reader. As LZW
/// codes, they must be refused or give what giflib gives.
void gif_codes(ByteView input) {
    ByteReader in(input, Endian::little);
    const Size size{1 + in.u8(), 1 + in.u8()};
    const int code_size = in.u8() % 9;
    const bool is_interlaced = in.u8() % 2 == 1;
    const ByteView data = in.rest();
    std::vector<Rgba> reds(256);
    for (int i = 0; i < count_of(reds); ++i) reds[i] = rgba(i, 0, 0);
    const auto our_indexes = [](const Bytes& file) {
        Image image = open_gif(file, max_pixels).decode(0);
        Bytes indexes;
        for (const Rgba pixel : image.pixels()) indexes += static_cast<char>(pixel.r);
        return indexes;
    };

    const std::size_t colours = std::size_t{1} << code_size;
    Bytes pixels(data.substr(0, limits::image_side));
    for (char& index : pixels) index = static_cast<char>(index & (colours - 1));
    const Rect row{0, 0, count_of(pixels), 1};
    const Bytes written = gif::start_file(row.size(), 1) +
                          gif::frame({row}, {unsigned_data(pixels), pixels.size()}, {reds.data(), colours}, {});
    Bytes read;
    succeeds([&] { read = our_indexes(written); });
    require(read == pixels, "a round trip");

    Bytes file = gif::start_file(size, 1) + ',';
    for (const int value : {0, 0, size.w, size.h}) append_integer(file, value, 2, Endian::little);
    file += is_interlaced ? '\xC7' : '\x87';  // 256 colours follow
    for (const Rgba red : reds) append_integer(file, red.r, 3, Endian::little);
    file += static_cast<char>(code_size);
    for (std::size_t at = 0; at < data.size(); at += UINT8_MAX) {
        const ByteView block = data.substr(at, UINT8_MAX);
        file.append(1, static_cast<char>(block.size())).append(block);
    }
    file += {'\0', gif::trailer};
    const Bytes ours = our_indexes(file);
    require(ours == giflib_indexes(file), "the pixels of giflib");
}

void webp_file(ByteView input) {
    use(open_webp(Bytes(input), max_pixels));
}

void still_file(ByteView input) {
    use(open_picture(Bytes(input), {.max_pixels = max_pixels}).clip);
}

void aseprite_file(ByteView input) {
    use(open_aseprite(Bytes(input), {.max_pixels = max_pixels}).clip);
}

using Paths = std::span<const std::string_view>;

/// The input's parts, between form feeds, go to `paths` in turn. If they are too few, the last goes to the rest too.
void for_each_file(Paths paths, ByteView input, const std::function<void(std::string_view path, ByteView)>& take) {
    const std::vector<std::string_view> parts = split(input, '\f');
    for (std::size_t i = 0; i < paths.size(); ++i) take(paths[i], parts[std::min(i, parts.size() - 1)]);
}

/// Loads a folder of one picture and the input's files.
void load_with(std::initializer_list<std::string_view> paths, ByteView input) {
    static const Bytes page = encode_png(Image({64, 64}, rgb(0x336699)));
    test::ArtInMemory art;
    art.put("art/page.png", page);
    for_each_file(paths, input, [&](std::string_view path, ByteView part) { art.put(path, part); });
    for (const auto& [name, sprite] : art.load({{"max-pixels", std::to_string(max_pixels)}})) use(sprite);
}

/// One text may hold a <map>, a <tileset> and a <template>, and be all three files.
void map_file(ByteView input) {
    static const Bytes tiles = [] {
        Image sheet = test::sheet_of_figures({4, 4}, {{8, 8}});
        sheet.fill({0, 0, 16, 8}, rgba(9, 99, 199, 120));
        return encode_png(sheet);
    }();
    test::ArtInMemory art;
    art.put("tiles.png", tiles);
    for_each_file(std::to_array<std::string_view>({"level.tmx", "tiles.tsx", "thing.tx"}), input,
                  [&](std::string_view path, ByteView part) { art.put(path, part); });
    Request request{.art = {"level.tmx"}, .files = &art};
    request.flags.push_back({find_setting("max-pixels"), {std::to_string(max_pixels)}});
    const Project project(std::move(request));
    Workers workers(1);
    PlannedArt planned = plan_art(project, workers);
    visit_sprites(project, planned, workers, [](int /*index*/, Sprite& sprite, const Settings& /*settings*/) {
        use(sprite);
        for (const MapLayer& layer : sprite.map->layers) {
            require(count_of(layer.cells) == layer.shape.area(), "a cell for each place");
            for (const int cell : layer.cells) require(cell <= count_of(sprite.map->tiles), "a tile that exists");
        }
        if (sprite.map->size_in_pixels(sprite.size()).area() <= max_pixels) as_whole_picture(sprite).frames.at(0);
    });
}

void described_art(ByteView input) {
    load_with({"art/page.json"}, input);
}

/// An atlas, and the file that times its animations.
void libgdx_files(ByteView input) {
    if (input.find('\f') == ByteView::npos) return load_with({"art/page.atlas"}, input);
    load_with({"art/page.atlas", "art/page.json"}, input);
}

/// It holds its own pixels, so it must not share its name with the picture.
void bdf_file(ByteView input) {
    load_with({"art/font.bdf"}, input);
}

void sidecar_file(ByteView input) {
    const std::string text = decode_text(input);
    parse_stem(normal_name(input.substr(0, 255)));
    if (is_flipper_meta(text)) parse_flipper_meta(text);
    if (parse_sidecar(text)) load_with({"art/page.txt"}, input);
}

void project_file(ByteView input) {
    load_with({"celmill.json"}, input);
}

void scene_script(ByteView input) {
    const Frames frames(std::vector(4, Frame::of(Image({4, 4}))));
    const std::array sprites{
        Sprite{"coin", frames, {{.entries = {{0}, {1}}}}},
        Sprite{"hero", frames, {{"walk", {{0}, {1, 3}}}, {"jump", {{2}, {3}}, Rate(15, 2), Mode::once}}}};
    Diagnostics diagnostics;
    const std::vector<Tick> ticks =
        run_scene(parse_scene("scene.txt", decode_text(input), diagnostics), sprites, diagnostics);
    for (const auto write : {scene_text, scene_json}) write(ticks, [](ByteView) {});
}

/// The checksum is put right, and each cache is marked as this build's.
void manifest_file(ByteView input) {
    Bytes file(input.substr(0, input.size() - std::min<std::size_t>(8, input.size())));
    append_integer(file, digest(file), 8, Endian::little);
    static const Bytes writer = to_archive(digest(embedded::source_digest));
    std::optional<Manifest> manifest = parse_manifest(file);
    if (!manifest) return;
    require(parse_manifest(serialise(*manifest)).has_value(), "a round trip");
    for (BuildSection& section : *manifest) {
        const Bytes cache = serialise(parse_cache(section.cache.replace(0, writer.size(), writer)));
        require(serialise(parse_cache(cache)) == cache, "a round trip of the cache");
    }
}

void baseline_file(ByteView input) {
    const Baseline baseline = parse_baseline(decode_text(input));
    const Baseline again = parse_baseline(baseline_text(baseline));
    require(std::ranges::is_permutation(baseline, again), "a round trip");
    require(match_baseline(baseline, again).unused.empty(), "that a baseline accepts itself");
}

/// The decoder trusts its data, which celmill makes. So the input is frames: compressed, they must draw the same.
void decompressor(ByteView input) {
    ByteReader in(input, Endian::little);
    const Size size{1 + in.u8(), 8 * (1 + in.u8() % 3)};
    const Point at{in.i16() % 300, in.i16() % 40};
    const unsigned flags = in.u8() % 16;
    const std::size_t length = bands.frame_bytes(size);
    const auto count = static_cast<std::uint16_t>(in.rest().size() / length);
    if (count == 0) return;
    Workers workers(1);
    const Bytes packed = compress_plane(in.rest().substr(0, count * length), length, workers);
    // A vector has no byte to spare, so a read past the end is seen.
    const std::vector<std::uint8_t> plane(packed.begin(), packed.end());
    const auto drawn = [&](const std::uint8_t* data, celmill_unpacker unpack, std::uint16_t frame) {
        std::vector<std::uint8_t> buffer(std::size_t{100} * 3, 0x5A);
        celmill_screen screen{buffer.data(), 100, 21};
        const celmill_sprite sprite{data,
                                    nullptr,
                                    unpack,
                                    static_cast<std::uint16_t>(size.w),
                                    static_cast<std::uint16_t>(size.h),
                                    count,
                                    CELMILL_LAYOUT_SSD1306};
        celmill_draw(&screen, &sprite, frame, at.x, at.y, flags);
        return buffer;
    };
    for (std::uint16_t frame = 0; frame < count; ++frame)
        require(drawn(plane.data(), celmill_unpack, frame) == drawn(unsigned_data(in.rest()), nullptr, frame),
                "the same picture");
}

/// The same for indexed frames, which must paint the same.
void colour_decompressor(ByteView input) {
    ByteReader in(input, Endian::little);
    const Size size{1 + in.u8(), 1 + in.u8() % 5};
    const std::size_t colours = 1 + in.u8();
    const Point at{in.i16() % 300, in.i16() % 12};
    const unsigned flags = in.u8() % 16;
    const std::vector<Rgba> palette(colours);
    const std::size_t length = index_rows.frame_bytes(size, palette);
    Bytes frames;
    for (ByteView rest = in.rest(); std::ssize(rest) >= size.area(); rest.remove_prefix(size.area())) {
        Bitmap indexes(size);
        for (std::size_t i = 0; i < indexes.levels.size(); ++i)
            indexes.levels[i] = static_cast<std::uint8_t>(unsigned_data(rest)[i] % colours);
        frames.resize(frames.size() + length);
        index_rows.pack(indexes, palette, unsigned_data(frames) + frames.size() - length);
    }
    const auto count = static_cast<std::uint16_t>(frames.size() / length);
    if (count == 0) return;
    std::vector<std::uint16_t> values(colours);
    std::iota(values.begin(), values.end(), std::uint16_t{1});
    const auto painted = [&](const std::vector<std::uint8_t>& data, const IndexedStorage& storage,
                             std::uint16_t frame) {
        std::vector<std::uint16_t> pixels(std::size_t{100} * 4, 0x5A5A);
        celmill_canvas canvas{pixels.data(), 0, 0, 100, 4, false};
        const celmill_indexed indexed{values.data(),
                                      nullptr,
                                      storage.runs_at,
                                      static_cast<std::uint16_t>(colours),
                                      static_cast<std::uint8_t>(bits_for_colours(colours)),
                                      1,
                                      static_cast<std::uint8_t>(storage.offset_bytes),
                                      static_cast<std::uint8_t>(storage.run_bits)};
        const celmill_sprite sprite{data.data(),
                                    reinterpret_cast<const std::uint8_t*>(&indexed),
                                    nullptr,
                                    static_cast<std::uint16_t>(size.w),
                                    static_cast<std::uint16_t>(size.h),
                                    count,
                                    CELMILL_LAYOUT_INDEXED};
        celmill_paint(&canvas, &sprite, frame, at.x, at.y, flags);
        return pixels;
    };
    IndexedStorage storage;
    const Bytes rows = compress_rows(frames, size.w, colours, storage);
    const std::vector<std::uint8_t> compressed(rows.begin(), rows.end());
    const std::vector<std::uint8_t> plain(frames.begin(), frames.end());
    for (std::uint16_t frame = 0; frame < count; ++frame)
        require(painted(compressed, storage, frame) == painted(plain, {}, frame), "the same picture");
}

void palette_file(ByteView input) {
    const std::size_t count = parse_palette(input).size();
    require(count >= 1 && count <= 256, "1 to 256 colours");
}

/// A file, a NUL, and what it is to say instead.
void json_edit(ByteView input) {
    const ByteView file = input.substr(0, input.rfind('\0'));
    const Json wanted = parse_json(decode_text(input.substr(std::min(file.size() + 1, input.size()))));
    if (!wanted.is_object()) return;
    const Bytes edited = with_content(file, wanted);
    Json read;
    require(succeeds([&] { read = parse_json(decode_text(edited)); }) && read == wanted,
            "a file that says what was wanted");
}

/// A request on each line. As a page would, it adds the latest draft to each that has none.
void editor_requests(ByteView input) {
    test::ArtInMemory files;
    const Image hero = test::sheet_of_figures({4, 2});
    files.put("art/npc/hero.png", hero);
    files.put("art/npc/twin.png", hero);
    for (const int number : {1, 2}) files.put(fmt::format("art/coin_{}.png", number), test::figure(number));
    files.put("celmill.json", R"({"art": ["art"], "jobs": 1, "max-pixels": 65536 /* small */})");
    editor::Session session({.files = &files});
    const Json saved = parse_json(session.answer(R"({"ask": "read"})"));
    Json state = Json::object({{"base", saved["text"]}, {"draft", saved["text"]}, {"version", saved["version"]}});
    for (const std::string_view line : split(input, '\n')) {
        std::string request(line);
        if (request.ends_with('}')) request.replace(request.size() - 1, 1, ',' + to_line(state).substr(1));
        const Json answer = parse_json(session.answer(request));
        if (answer.contains("draft")) state["draft"] = answer["draft"];
        // Without the small limit, a run would spend its time on large pictures.
        if (string_at(state, "draft").find(R"("max-pixels": 65536 )") == std::string::npos) break;
    }
    require(files.read("art/npc/hero.png") == encode_png(hero), "art that is untouched");
    require(succeeds([&] { parse_json(read_text(files, "celmill.json")); }), "a project file that can be read");
}

/// A template that is accepted finds each of its names in the context that is made for it.
void template_file(ByteView input) {
    const Template parsed("a.json.mustache", decode_text(input));
    const Sprite sprite{
        .name = "a",
        .frames = Frames(std::vector(3, Frame::of(Image({2, 2}, rgb(0xFF))))),
        .animations = {{.entries = {{0, 2}, {1}, {0}}, .mode = Mode::pingpong, .events = {{1, "step"}}}},
        .pivot = Point{1, 1},
        .boxes = {{"hit", {0, 0, 1, 1}}}};
    Workers workers(1);
    Job job("a", {&sprite}, {}, workers);
    Diagnostics said;
    TemplateContext context(job, "a", [&](std::string_view name) { return parsed.uses(name); }, said);
    TemplateBudget budget{.steps = 1 << 16, .bytes = 1 << 20};
    const bool is_done = attempt(said, {}, [&] { parsed.render(context.for_page(0), budget); });
    require(is_done || said.back().rule == Rule::limit, "every name in the context");
}

void use(const engine::EngineData& data) {
    for (const engine::Area& area : data.areas) require(!area.rect || !area.rect->empty(), "a sprite with pixels");
    for (const engine::EngineClip& clip : data.clips) {
        for (const engine::ClipFrame& frame : clip.frames)
            require((frame.delay.num > 0 || !frame.area) && frame.delay.den > 0, "a picture that takes time");
        for (const Event& event : clip.events) require(event.entry < count_of(clip.frames), "an entry that exists");
    }
}

/// The files of a project whose pictures are Assets/a.png and Assets/b.png.
struct EngineFiles {
    const engine::Reader* reader;
    std::string_view marker;                ///< makes a folder the project's root
    std::array<std::string_view, 4> paths;  ///< sorted
};

constexpr EngineFiles godot_files{
    &engine::godot_reader, "project.godot", {"Assets/a.png.import", "a.tscn", "b.tscn", "c.tres"}};
constexpr EngineFiles unity_files{&engine::unity_reader,
                                  "ProjectSettings/ProjectVersion.txt",
                                  {"Assets/a.anim", "Assets/a.png.meta", "Assets/b.anim", "Assets/b.png.meta"}};

/// Reads the files and follows their references.
template <const EngineFiles& files>
void engine_data(ByteView input) {
    std::vector<engine::FileSummary> summaries;
    for_each_file(files.paths, input, [&](std::string_view path, ByteView part) {
        summaries.push_back({std::string(path), files.reader->summarise(path, decode_text(part))});
    });
    use(files.reader->link(summaries));
}

/// Also cuts and animates the pictures, which is slower. Refuses a project that gives no animation.
template <const EngineFiles& files>
void engine_project(ByteView input) {
    engine_data<files>(input);
    static const Bytes sheet = encode_png(test::sheet_of_figures({4, 1}));
    test::ArtInMemory art;
    art.put(Path("art") / files.marker, "");
    for (const char* picture : {"art/Assets/a.png", "art/Assets/b.png"}) art.put(picture, sheet);
    for_each_file(files.paths, input, [&](std::string_view path, ByteView part) { art.put(Path("art") / path, part); });
    bool is_animated = false;
    for (const auto& [name, sprite] : art.load({{"max-pixels", std::to_string(max_pixels)}})) {
        use(sprite);
        is_animated |= !sprite.origin.animations_at.empty();
    }
    if (!is_animated) fail(Rule::missing_frame, "no clip is played");
}

struct Target {
    std::string_view name;
    void (*run)(ByteView input);
};

// The targets of described art share a function, and differ in the files that they start from.
constexpr auto table = std::to_array<Target>({
    {"png", png_file},
    {"png-rows", png_rows},
    {"gif", gif_file},
    {"gif-codes", gif_codes},
    {"stills", still_file},
    {"aseprite", aseprite_file},
    {"json", described_art},
    {"xml", described_art},
    {"libgdx", libgdx_files},
    {"map", map_file},
    {"sidecar", sidecar_file},
    {"project", project_file},
    {"json-edit", json_edit},
    {"editor", editor_requests},
    {"scene", scene_script},
    {"manifest", manifest_file},
    {"baseline", baseline_file},
    {"decompressor", decompressor},
    {"colour-decompressor", colour_decompressor},
    {"palette", palette_file},
    {"template", template_file},
    {"webp", webp_file},
    {"bmfont", described_art},
    {"unity", engine_data<unity_files>},
    {"unity-project", engine_project<unity_files>},
    {"godot", engine_data<godot_files>},
    {"godot-project", engine_project<godot_files>},
    {"bdf", bdf_file},
});

}  // namespace

bool run(std::string_view name, ByteView input) {
    const auto* const target = std::ranges::find(table, name, &Target::name);
    require(target != table.end(), "a target of that name");
    return succeeds([&] { target->run(input); });
}

}  // namespace celmill::fuzz
