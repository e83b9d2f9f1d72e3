#include "celmill/export/pico8_code.h"

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/export/symbol.h"
#include "celmill/sprite/event_table.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

// It reads what `pack_sprite` writes, in that order, and runs in standard Lua too.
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

}  // namespace

std::string pico8_code(std::span<const Pico8Sprite> sprites, int clear_colour) {
    PackedTable table;
    table.add(sprites.size());
    for (const auto& [sprite, numbers] : sprites) pack_sprite(*sprite, numbers, table);
    std::vector<const Sprite*> with_frame_data;
    for (const auto& [sprite, numbers] : sprites) {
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

}  // namespace celmill
