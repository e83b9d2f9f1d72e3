// The public header's functions, with the types of index.d.ts.
#include <emscripten/bind.h>

#include "celmill/celmill.h"
#include "packaging/npm/module/host.h"

namespace celmill {
namespace {

using node::val;

using Members = std::initializer_list<std::pair<const char*, val>>;

val object_of(Members members) {
    val object = val::object();
    for (const auto& [name, value] : members) object.set(name, value);
    return object;
}

template <class T, class Convert>
val array_of(const std::vector<T>& items, Convert convert) {
    val array = val::array();
    for (const T& item : items) array.call<void>("push", convert(item));
    return array;
}

Options to_options(const val& given) {
    Options options{emscripten::vecFromJSArray<std::string>(given["art"]), given["project"].as<std::string>()};
    for (const val& pair : given["settings"])
        options.settings.emplace(pair[0].as<std::string>(), pair[1].as<std::string>());
    return options;
}

val from_message(const Message& message) {
    return object_of({{"severity", val(message.severity)},
                      {"rule", val(message.rule)},
                      {"file", val(message.file)},
                      {"text", val(message.text)},
                      {"hint", val(message.hint)}});
}

val from_outcome(const Outcome& outcome) {
    return object_of({{"succeeded", val(outcome.succeeded)}, {"messages", array_of(outcome.messages, from_message)}});
}

val from_event(const EventData& event) {
    return object_of({{"entry", val(event.entry)}, {"name", val(event.name)}});
}

val from_box(const BoxData& box) {
    return object_of(
        {{"name", val(box.name)}, {"x", val(box.x)}, {"y", val(box.y)}, {"w", val(box.w)}, {"h", val(box.h)}});
}

val from_geometry(const GeometryData& geometry) {
    const std::optional<PivotData>& pivot = geometry.pivot;
    return object_of({{"pivot", pivot ? object_of({{"x", val(pivot->x)}, {"y", val(pivot->y)}}) : val::null()},
                      {"boxes", array_of(geometry.boxes, from_box)}});
}

val from_animation(const AnimationData& animation) {
    return object_of({{"name", val(animation.name)},
                      {"frames", val::array(animation.frames.begin(), animation.frames.end())},
                      {"holds", val::array(animation.holds.begin(), animation.holds.end())},
                      {"rate", object_of({{"num", val(animation.rate_num)}, {"den", val(animation.rate_den)}})},
                      {"mode", val(animation.mode)}});
}

val from_pixels(const std::vector<std::uint8_t>& bytes) {
    return val::global("Uint8ClampedArray").new_(emscripten::typed_memory_view(bytes.size(), bytes.data()));
}

val from_sprite(const SpriteDetails& sprite) {
    return object_of(
        {{"name", val(sprite.name)},
         {"w", val(sprite.w)},
         {"h", val(sprite.h)},
         {"frames", array_of(sprite.frames, from_pixels)},
         {"animations", array_of(sprite.animations, from_animation)},
         {"kind", val(sprite.kind)},
         {"geometry", array_of(sprite.geometry, from_geometry)},
         {"events", array_of(sprite.events, [](const auto& events) { return array_of(events, from_event); })}});
}

val load_for_node(const val& options) {
    const DetailedArt art = load_details(to_options(options));
    val result = from_outcome(art);
    result.set("sprites", array_of(art.sprites, from_sprite));
    return result;
}

val build_for_node(const val& options) {
    return from_outcome(build_art(to_options(options)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(library) {
    emscripten::function("loadArt", load_for_node);
    emscripten::function("buildArt", build_for_node);
}

}  // namespace celmill
