// Reads the chunks of an Aseprite file.

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/import/aseprite/aseprite.h"
#include "celmill/import/aseprite/document.h"

namespace celmill::aseprite {
namespace {

enum ChunkType : std::uint16_t {
    old_palette = 0x0004,
    oldest_palette = 0x0011,
    layer = 0x2004,
    cel = 0x2005,
    tags = 0x2018,
    palette = 0x2019,
    slice = 0x2022,
    tileset = 0x2023,
};

constexpr int deepest_group = 64;

// Only a chunk's header is read here. Its pixels are read when they are drawn.
constexpr int longest_cel_header = 48;
constexpr int longest_tileset_header = 46 + UINT16_MAX;  // with the longest name

std::string read_name(ByteReader& in) {
    return normal_name(in.take(in.u16()));
}

class Parser {
public:
    Parser(std::int64_t max_pixels, OpenedPicture& picture) : max_pixels_(max_pixels), picture_(picture) {}

    Document parse(const FileBytes& file) {
        FileReader in(file);
        const int frames = read_header({in.take(128), Endian::little});
        FileRange rest = in.skip(in.left());
        for (int i = 0; i < frames; ++i) read_frame(in, sized_part(in, rest));
        // Only versions before 1.3.5 wrote both kinds of palette. Such a file is blended as its artist saw it.
        if (has_old_palette_ && has_new_palette_) {
            for (Layer& each : document_.layers) each.blend_mode = old_blend_mode(each.blend_mode);
        }
        add_slices(slices_, picture_.metadata, picture_.diagnostics, frame_range(0, frames - 1));
        return std::move(document_);
    }

private:
    /// Cuts `count` bytes off the front of `range`.
    static FileRange split_off(FileRange& range, std::int64_t count) {
        if (count > range.size) fail_damaged("the file is truncated: it ends in the middle of its data");
        const FileRange front{range.offset, count};
        range = {range.offset + count, range.size - count};
        return front;
    }

    static ByteReader fields_of(FileReader& file, FileRange range, std::int64_t most = INT64_MAX) {
        return {file.take({range.offset, std::min(range.size, most)}), Endian::little};
    }

    /// The rest of the next frame or chunk in `range`, which starts with its own length.
    static FileRange sized_part(FileReader& file, FileRange& range) {
        const std::uint32_t length = fields_of(file, split_off(range, 4)).u32();
        if (length < 6) fail_damaged("the file is corrupt: a chunk is shorter than its own header");
        return split_off(range, length - 4);
    }

    int read_header(ByteReader in) {
        in.skip(6);
        const int frames = in.u16();
        document_.size = {in.u16(), in.u16()};
        const int depth = in.u16();
        const std::uint32_t flags = in.u32();
        default_duration_ms_ = in.u16();
        in.skip(8);
        document_.clear_index = in.u8();
        in.skip(5);
        report_pixel_ratio({in.u8(), in.u8()});
        if (frames == 0 || (depth != 8 && depth != 16 && depth != 32))
            fail_damaged("the file is corrupt: it has no frames, or an unknown colour depth");
        limits::check_pictures("the sprite", document_.size.w, document_.size.h, frames, max_pixels_);
        document_.bytes_per_pixel = depth / 8;
        has_layer_opacity_ = (flags & 1) != 0;
        document_.groups_blend = (flags & 2) != 0;
        return frames;
    }

    /// A side of 0 stands for square pixels.
    void report_pixel_ratio(Size pixel) {
        if (pixel.w == pixel.h || pixel.area() == 0) return;
        picture_.diagnostics.push_back(warning(
            Rule::partly_read, fmt::format("its pixel ratio is {}:{}; the pixels are read as square", pixel.w, pixel.h),
            "stretch the sprite where it is drawn, or export it with Aseprite's 'Apply pixel ratio'"));
    }

    void read_frame(FileReader& file, FileRange frame) {
        ByteReader in = fields_of(file, split_off(frame, 12));
        if (in.u16() != 0xF1FA)
            fail_damaged(fmt::format("the file is corrupt: frame {} lacks its mark", document_.frames.size()));
        const std::uint32_t short_count = in.u16();
        const int duration = in.u16();
        in.skip(2);
        const std::uint32_t long_count = in.u32();
        document_.frames.push_back({.duration_ms = std::max(1, duration > 0 ? duration : default_duration_ms_)});
        for (std::uint32_t left = long_count != 0 ? long_count : short_count; left > 0; --left) {
            FileRange chunk = sized_part(file, frame);
            switch (fields_of(file, split_off(chunk, 2)).u16()) {
                case old_palette: read_old_palette(fields_of(file, chunk), 255); break;
                case oldest_palette: read_old_palette(fields_of(file, chunk), 63); break;
                case palette: read_palette(fields_of(file, chunk)); break;
                case layer: read_layer(fields_of(file, chunk)); break;
                case cel: read_cel(file, chunk); break;
                case tags: read_tags(fields_of(file, chunk)); break;
                case slice: read_slice(fields_of(file, chunk)); break;
                case tileset: read_tileset(file, chunk); break;
                default: break;  // User data, colour profiles and the like do not change the picture.
            }
        }
    }

    void read_old_palette(ByteReader in, int top) {
        has_old_palette_ = true;
        if (has_new_palette_) return;
        const auto channel = [&] { return std::min(255, divide_nearest(in.u8() * 255, top)); };
        int index = 0;
        for (int packets = in.u16(); packets > 0; --packets) {
            index += in.u8();
            const int count = in.u8();
            for (int i = 0; i < (count == 0 ? 256 : count); ++i) {
                const std::array colour{channel(), channel(), channel()};
                document_.frames.back().palette.push_back({index++, rgba(colour[0], colour[1], colour[2])});
            }
        }
    }

    void read_palette(ByteReader in) {
        has_new_palette_ = true;
        in.skip(4);
        const std::uint32_t first = in.u32();
        const std::uint32_t last = in.u32();
        in.skip(8);
        for (std::uint32_t index = first; index <= std::min(last, 255U); ++index) {
            const bool has_name = (in.u16() & 1) != 0;
            document_.frames.back().palette.push_back({static_cast<int>(index), {in.u8(), in.u8(), in.u8(), in.u8()}});
            if (has_name) read_name(in);
        }
    }

    void read_layer(ByteReader in) {
        const int flags = in.u16();
        const int type = in.u16();
        const std::size_t depth = in.u16();
        in.skip(4);
        Layer read{.is_group = type == 1,
                   .visible = (flags & 1) != 0,
                   .is_background = (flags & 8) != 0,
                   .is_reference = (flags & 64) != 0};
        if (const int mode = in.u16(); !read.is_background) read.blend_mode = mode;
        const int opacity = in.u8();
        in.skip(3);
        read.name = read_name(in);
        if (has_layer_opacity_ && !read.is_background) read.opacity = opacity;
        if (type == 2) read.tileset = in.u32();
        if (type > 2 || read.blend_mode >= blend_mode_count) {
            fail(Rule::bad_image,
                 fmt::format("layer '{}' is of a type or has a blend mode that celmill does not know", read.name),
                 "export the sprite as a sheet or a GIF");
        }
        if (depth > deepest_group)
            fail(Rule::limit, fmt::format("its groups are nested deeper than the limit of {}", deepest_group),
                 "flatten them");
        if (depth > open_groups_.size())
            fail_damaged(fmt::format("the file is corrupt: layer '{}' is inside no group", read.name));
        open_groups_.resize(depth);
        if (depth > 0) read.parent = open_groups_.back();
        read.place_in_group = child_counts_[read.parent]++;
        if (read.is_group) open_groups_.push_back(count_of(document_.layers));
        document_.layers.push_back(std::move(read));
    }

    void read_cel(FileReader& file, FileRange chunk) {
        ByteReader in = fields_of(file, chunk, longest_cel_header);
        const std::int64_t fetched = std::ssize(in.rest());
        Cel read{.layer = in.u16(), .at = {in.i16(), in.i16()}, .opacity = in.u8()};
        const int type = in.u16();
        read.z_index = in.i16();
        in.skip(5);
        if (read.layer >= count_of(document_.layers) || type > 3)
            fail_damaged("the file is corrupt: a cel has no layer, or an unknown type");
        if (type == 1) {
            const auto original = cel_places_.find({in.u16(), read.layer});
            if (original == cel_places_.end()) fail_damaged("the file is corrupt: a linked cel leads nowhere");
            // A link shares the picture, and states its own position, opacity and z-index.
            read.picture = document_.frames[original->first.first].cels[original->second].picture;
        } else {
            CelPicture& picture = read.picture;
            picture.size = {in.u16(), in.u16()};
            picture.compressed = type != 0;
            if (type == 3) {
                if (in.u16() != 32) fail_damaged("the file has tiles that are not 32 bits wide");
                picture.tiles = TileMasks{in.u32(), in.u32(), in.u32(), in.u32()};
                in.skip(10);
            }
            split_off(chunk, fetched - std::ssize(in.rest()));
            picture.data = chunk;
        }
        std::vector<Cel>& cels = document_.frames.back().cels;
        cel_places_.try_emplace({count_of(document_.frames) - 1, read.layer}, cels.size());
        cels.push_back(read);
    }

    void read_tags(ByteReader in) {
        const int count = in.u16();
        in.skip(8);
        for (int i = 0; i < count; ++i) {
            Tag tag{.first = in.u16(), .last = in.u16()};
            const int direction = in.u8();
            tag.reversed = direction == 1 || direction == 3;
            tag.pingpong = direction == 2 || direction == 3;
            tag.passes = in.u16();
            in.skip(10);
            tag.name = read_name(in);
            picture_.metadata.tags.push_back(std::move(tag));
        }
    }

    void read_slice(ByteReader in) {
        std::uint32_t keys = in.u32();
        const std::uint32_t flags = in.u32();
        in.skip(4);
        Slice read{.name = read_name(in)};
        const auto coordinate = [&] { return std::clamp(in.i32(), -limits::image_side, limits::image_side); };
        const auto rect = [&] { return Rect{coordinate(), coordinate(), coordinate(), coordinate()}; };
        for (; keys > 0; --keys) {
            const auto frame = static_cast<int>(std::min<std::uint32_t>(in.u32(), limits::frames));
            SliceKey key{.bounds = rect(), .frame = frame};
            if ((flags & 1) != 0) key.center = rect();
            if ((flags & 2) != 0) key.pivot = Point{coordinate(), coordinate()};
            read.keys.push_back(key);
        }
        slices_.push_back(std::move(read));
    }

    void read_tileset(FileReader& file, FileRange chunk) {
        ByteReader in = fields_of(file, chunk, longest_tileset_header);
        const std::int64_t fetched = std::ssize(in.rest());
        Tileset read{.id = in.u32()};
        const std::uint32_t flags = in.u32();
        read.count = in.u32();
        read.tile = {in.u16(), in.u16()};
        in.skip(16);
        read_name(in);
        if ((flags & 1) != 0) in.skip(8);
        if ((flags & 2) != 0) {
            const std::uint32_t length = in.u32();
            split_off(chunk, fetched - std::ssize(in.rest()));
            read.packed = split_off(chunk, length);
        }
        limits::check_pictures("a tile", read.tile.w, read.tile.h, 1, max_pixels_);
        limits::check_pixels("a tileset", read.tile.area() * read.count, max_pixels_);
        document_.tilesets.push_back(read);
    }

    std::int64_t max_pixels_;
    OpenedPicture& picture_;
    Document document_;
    int default_duration_ms_ = 0;
    bool has_layer_opacity_ = false;
    bool has_old_palette_ = false;
    bool has_new_palette_ = false;
    std::vector<int> open_groups_;
    std::map<int, int> child_counts_;  ///< by group
    std::vector<Slice> slices_;
    std::map<std::pair<int, int>, std::size_t> cel_places_;  ///< by frame and layer
};

}  // namespace

Document parse(const FileBytes& file, std::int64_t max_pixels, OpenedPicture& picture) {
    return Parser(max_pixels, picture).parse(file);
}

}  // namespace celmill::aseprite
