// A PICO-8 cart: the sprite sheet, and the Lua that plays its animations.

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/export/symbol.h"
#include "celmill/export/writers.h"
#include "celmill/image/image.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/playback.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

/// PICO-8's sprites are squares of this many pixels.
constexpr int pico8_tile = 8;

/// The number of each sprite's frames in the cart's sheet.
using SheetNumbers = std::map<const Sprite*, std::vector<int>>;

// Reads what `pack_sprite` writes, in that order, and runs in standard Lua too.
constexpr std::string_view lua_unpacker = R"( local sub,tonum=sub or string.sub,tonum or tonumber
 local part,at=1,1
 local function number()
  if at>#packed[part] then part,at=part+1,1 end
  local text,from=packed[part],at
  while sub(text,at,at)~="," do at=at+1 end
  at=at+1
  return tonum(sub(text,from,at-2))
 end
 local function list()
  local items={}
  for i=1,number() do items[i]=number() end
  return items
 end
 local function named(read)
  local items
  for i=1,number() do
   local length=number()
   local name=sub(packed[part],at,at+length-1)
   at=at+length
   items=items or {}
   items[name]=read()
  end
  return items
 end
 sprites=named(function()
  return {
   w=number(),h=number(),frames=list(),
   pivot=number()==1 and {x=number(),y=number()} or nil,
   boxes=named(function()
    return {x=number(),y=number(),w=number(),h=number()}
   end),
   anims=named(function()
    return {frames=list(),ends=list(),loop=number()==1}
   end) or {}
  }
 end)
)";

// Times are in seconds, because PICO-8's numbers end at 32767.
constexpr std::string_view lua_functions = R"(
-- the sprite number t seconds into an animation
function sprite_at(sprite,name,t)
 local anim=sprite.anims[name or "default"]
 local ends=anim.ends
 if anim.loop then t=t%ends[#ends] end
 local i=1
 while i<#ends and t>=ends[i] do i=i+1 end
 return anim.frames[i]
end

function sprite_draw(sprite,name,t,x,y,flip_x,flip_y)
 palt(0,false)
 palt(sprite_clear,true)
 spr(sprite_at(sprite,name,t),x,y,sprite.w,sprite.h,flip_x,flip_y)
 palt()
end
)";

// Only a cart whose art has events, or frames with their own pivots or boxes, spends tokens on these two.
// The first reads what `pack_frame_data` writes.
constexpr std::string_view lua_frame_data_unpacker = R"( local function name()
  local length=number()
  at=at+length
  return sub(packed[part],at-length,at-1)
 end
 for i=1,number() do
  local sprite=sprites[name()]
  sprite.geometry={}
  for frame=1,number() do
   sprite.geometry[frame]={
    pivot=number()==1 and {x=number(),y=number()} or nil,
    boxes=named(function()
     return {x=number(),y=number(),w=number(),h=number()}
    end) or {}
   }
  end
  for j=1,number() do
   local anim=sprite.anims[name()]
   anim.places,anim.events=list(),{}
   for k=1,number() do
    anim.events[k]={t=anim.ends[number()] or 0,name=name()}
   end
  end
 end
)";

constexpr std::string_view lua_frame_data_functions = R"(
-- the pivot and boxes t seconds into an animation
function sprite_geometry(sprite,name,t)
 local anim=sprite.anims[name or "default"]
 local by_place={frames=anim.places or {},ends=anim.ends,loop=anim.loop}
 local place=sprite_at({anims={default=by_place}},nil,t)
 return place and sprite.geometry[place] or sprite
end

-- the names of the events after "from" seconds, up to and at
-- "to", in order. "from" is nil for the first call
function sprite_events(sprite,name,from,to)
 local anim=sprite.anims[name or "default"]
 local events,length=anim.events or {},anim.ends[#anim.ends]
 local names,start={},from and anim.loop and from-from%length or 0
 repeat
  for i=1,#events do
   local t=start+events[i].t
   if t>(from or -1) and t<=to then names[#names+1]=events[i].name end
  end
  start=start+length
 until not anim.loop or start>to or start<=0
 return names
end
)";

/// Bytes past ASCII are other glyphs in a cart's text, so they are written as numbers.
std::string lua_string(std::string_view text) {
    return string_literal(text, "\\{:03}");
}

/// Numbers that each end in a comma, and names that each follow their length, so that a name may hold anything.
class PackedTable {
public:
    template <class... Numbers>
    void add(const Numbers&... numbers) {
        (add_field(fmt::format("{},", numbers)), ...);
    }

    void add_name(std::string_view name) { add_field(fmt::format("{},{}", name.size(), name)); }

    template <class Number>
    void add_list(const std::vector<Number>& numbers) {
        add(numbers.size());
        for (const Number& number : numbers) add(number);
    }

    std::string lua() const {
        std::vector<std::string> strings;
        for (const std::string& part : parts_) strings.push_back(lua_string(part));
        return "{" + join(strings, ",\n") + "}";
    }

private:
    void add_field(std::string_view field) {
        // A place in a string must be one of PICO-8's numbers.
        constexpr std::size_t longest_part = 32'000;
        if (parts_.empty() || parts_.back().size() + field.size() > longest_part) parts_.emplace_back();
        parts_.back() += field;
    }

    std::vector<std::string> parts_;
};

void pack_animation(const Animation& animation, std::span<const int> numbers, PackedTable& table) {
    constexpr double most_seconds = 32'767;
    std::vector<int> frames;
    std::vector<std::string> ends;
    double seconds = 0;
    for (const Entry entry : animation.cycle()) {
        frames.push_back(numbers[entry.frame]);
        ends.push_back(decimal(seconds += entry.hold / animation.rate.fps(), 5));
    }
    if (seconds > most_seconds)
        fail(Rule::too_big,
             fmt::format("animation '{}' is over PICO-8's limit of {} seconds", animation.name, most_seconds),
             "raise its rate");
    table.add_name(animation.name);
    table.add_list(frames);
    table.add_list(ends);
    table.add(animation.mode == Mode::once ? 0 : 1);
}

void pack_geometry(const FrameGeometry& geometry, PackedTable& table) {
    geometry.pivot ? table.add(1, geometry.pivot->x, geometry.pivot->y) : table.add(0);
    table.add(geometry.boxes.size());
    for (const auto& [name, rect] : geometry.boxes) {
        table.add_name(name);
        table.add(rect.x, rect.y, rect.w, rect.h);
    }
}

void pack_frame_data(const Sprite& sprite, PackedTable& table) {
    const int frames = has_frame_geometry(sprite) ? sprite.frames.count() : 0;
    table.add_name(sprite.name);
    table.add(frames);
    for (int frame = 0; frame < frames; ++frame) pack_geometry(sprite.geometry_of(frame), table);
    table.add(sprite.animations.size());
    for (const Animation& animation : sprite.animations) {
        std::vector<int> places;
        for (const Entry entry : frames > 0 ? animation.cycle() : std::vector<Entry>())
            places.push_back(entry.frame + 1);
        table.add_name(animation.name);
        table.add_list(places);
        const std::vector<Event> events = animation.cycle_events();
        table.add(events.size());
        for (const Event& event : events) {
            table.add(event.entry);
            table.add_name(event.name);
        }
    }
}

void pack_sprite(const Sprite& sprite, const std::vector<int>& numbers, PackedTable& table) {
    table.add_name(sprite.name);
    table.add(decimal(sprite.size().w / double{pico8_tile}, 3), decimal(sprite.size().h / double{pico8_tile}, 3));
    table.add_list(numbers);
    pack_geometry({sprite.pivot, sprite.boxes}, table);
    table.add(sprite.animations.size());
    for (const Animation& animation : sprite.animations) pack_animation(animation, numbers, table);
}

/// A cart's Lua: `sprite_clear`, the table `sprites`, `sprite_at` and `sprite_draw`. The table is packed in strings,
/// since a cart may have 8,192 tokens, and a string is one. Throws an `Error` if an animation is too long to time.
std::string pico8_code(SpriteList sprites, const SheetNumbers& numbers, int clear_colour) {
    PackedTable table;
    table.add(sprites.size());
    std::vector<const Sprite*> with_frame_data;
    for (const Sprite* sprite : sprites) {
        pack_sprite(*sprite, numbers.at(sprite), table);
        if (has_frame_geometry(*sprite) || !event_names(*sprite).empty()) with_frame_data.push_back(sprite);
    }
    const bool has_any = !with_frame_data.empty();
    if (has_any) table.add(with_frame_data.size());
    for (const Sprite* sprite : with_frame_data) pack_frame_data(*sprite, table);
    return fmt::format(
        "-- made by celmill\nsprite_clear={}\n\n"
        "-- sprites[name] has w, h, frames, pivot, boxes and anims,\n-- packed here to save tokens\n"
        "do\n local packed={}\n{}{}end\n{}{}",
        clear_colour, table.lua(), lua_unpacker, has_any ? lua_frame_data_unpacker : "", lua_functions,
        has_any ? lua_frame_data_functions : "");
}

constexpr int tiles_across = 16;
constexpr int sheet_side = pico8_tile * tiles_across;

constexpr std::array palette{rgb(0x000000), rgb(0x1D2B53), rgb(0x7E2553), rgb(0x008751), rgb(0xAB5236), rgb(0x5F574F),
                             rgb(0xC2C3C7), rgb(0xFFF1E8), rgb(0xFF004D), rgb(0xFFA300), rgb(0xFFEC27), rgb(0x00E436),
                             rgb(0x29ADFF), rgb(0x83769C), rgb(0xFF77A8), rgb(0xFFCCAA)};

Size tiles_of(const Sprite& sprite) {
    return {divide_up(sprite.size().w, pico8_tile), divide_up(sprite.size().h, pico8_tile)};
}

class Sheet {
public:
    /// The sprite number of each frame. Equal frames share one; -1 is for one that found no room.
    std::vector<int> add(const Sprite& sprite) {
        std::vector<int> numbers;
        for (int index = 0; index < sprite.frames.count(); ++index) {
            const Frame frame = sprite.frames.at(index);
            const auto [known, is_new] = numbers_.try_emplace(digest(frame.pixels), -1);
            if (is_new) known->second = place(frame.pixels, tiles_of(sprite));
            numbers.push_back(known->second);
        }
        return numbers;
    }

    Image pixels{{sheet_side, sheet_side}};
    std::int64_t tiles_needed = 0;
    bool overflows = false;
    bool reaches_map = false;

private:
    /// spr() does not wrap at the right edge, so a frame needs a whole block of free tiles.
    int place(ImageView frame, Size tiles) {
        tiles_needed += tiles.area();
        for (int y = 0; !overflows && y + tiles.h <= tiles_across; ++y) {
            for (int x = 0; x + tiles.w <= tiles_across; ++x) {
                const Rect block = Rect::at({x, y}, tiles);
                if (std::ranges::any_of(taken_, [&](Rect other) { return !intersection(block, other).empty(); }))
                    continue;
                taken_.push_back(block);
                pixels.paste(frame, {x * pico8_tile, y * pico8_tile});
                reaches_map = reaches_map || block.bottom() > tiles_across / 2;
                return y * tiles_across + x;
            }
        }
        overflows = true;
        return -1;
    }

    std::vector<Rect> taken_;
    std::map<std::uint64_t, int> numbers_;
};

/// Colour 0 is clear by default, which would make black vanish. So black art takes a colour that nothing uses.
int choose_clear_colour(Image& sheet, Diagnostics& diagnostics) {
    std::array<bool, palette.size()> used{};
    bool exact = true;
    for (const Rgba pixel : sheet.pixels()) {
        if (!pixel.opaque()) continue;
        const int colour = nearest_colour(palette, pixel);
        used[colour] = true;
        exact = exact && pixel == palette[colour];
    }
    if (!exact)
        diagnostics.push_back(
            note(Rule::rounded, "the art has colours that PICO-8 lacks; each becomes the nearest of its 16"));
    if (const auto spare = std::ranges::find(used, false) - used.begin(); spare < count_of(used))
        return static_cast<int>(spare);
    diagnostics.push_back(warning(Rule::format_limit,
                                  "the art uses all 16 colours, and one must be clear, so black becomes dark blue",
                                  "leave one colour unused"));
    return 0;
}

}  // namespace

void write_pico8(Job& job, Exported& exported) {
    std::vector<const Sprite*> tallest_first = job.sprites;
    std::ranges::stable_sort(tallest_first, std::greater(),
                             [](const Sprite* sprite) { return std::pair{tiles_of(*sprite).h, tiles_of(*sprite).w}; });
    Sheet sheet;
    SheetNumbers numbers;
    const Sprite* left_out = nullptr;
    for (const Sprite* sprite : tallest_first) {
        numbers[sprite] = sheet.add(*sprite);
        if (sheet.overflows && left_out == nullptr) left_out = sprite;
    }
    if (left_out != nullptr) {
        throw Error(left_out->about(
            {.rule = Rule::too_big,
             .message = fmt::format("the art needs {} tiles of 8x8, and PICO-8's 128x128 sheet has 256; there is no "
                                    "room for '{}', {} of {}",
                                    sheet.tiles_needed, left_out->name, plural(left_out->frames.count(), "frame"),
                                    to_text(left_out->size())),
             .hint = "leave art out with --exclude, or shrink it with --scale or --fit"}));
    }
    if (sheet.reaches_map)
        exported.diagnostics.push_back(
            note(Rule::format_limit,
                 "the art reaches sprites 128 to 255, which share their memory with the lower half of the map"));

    const int clear = choose_clear_colour(sheet.pixels, exported.diagnostics);
    const std::string code = pico8_code(job.sprites, numbers, clear);
    if (constexpr std::size_t most_characters = 65'535; code.size() > most_characters) {
        exported.diagnostics.push_back(warning(
            Rule::format_limit,
            fmt::format("the cart's code has {} characters, and PICO-8 allows {}", code.size(), most_characters),
            "shorten the names or the animations, or leave art out with --exclude"));
    }
    std::string cart = "pico-8 cartridge // http://www.pico-8.com\nversion 41\n__lua__\n" + code + "__gfx__\n";
    for (int y = 0; y < sheet_side; ++y, cart += '\n') {
        for (const Rgba pixel : sheet.pixels.row(y)) {
            const int colour = pixel.opaque() ? nearest_colour(palette, pixel) : clear;
            cart += "0123456789abcdef"[pixel.opaque() && colour == clear ? 1 : colour];
        }
    }
    exported.add("pico8/" + file_stem(job.name) + ".p8", std::move(cart));
}

}  // namespace celmill
