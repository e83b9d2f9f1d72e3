#include "celmill/qa/scene.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>

#include "celmill/atlas/atlas.h"
#include "celmill/base/json.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/qa/timeline_report.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/playback.h"

namespace celmill {
namespace {

/// In the order of `Verb`. A word in capitals is a value, one in brackets may be left out, and any other is literal.
constexpr auto forms = std::to_array<std::string_view>({"art PATH", "spawn ID SPRITE ANIMATION X Y [LAYER]",
                                                        "play ID ANIMATION", "move ID X Y", "hide ID", "show ID",
                                                        "remove ID", "tick MS", "expect ID frame FRAME"});

/// The words of a line; one with spaces goes in double quotes.
std::vector<std::string_view> fields_of(std::string_view line) {
    std::vector<std::string_view> fields;
    const std::vector<std::string_view> pieces = split(line, '"');
    if (pieces.size() % 2 == 0)
        fail(Rule::bad_scene, "a quote is not closed", "put a name with spaces between two double quotes");
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const std::vector<std::string_view> own = i % 2 == 1 ? std::vector{pieces[i]} : words(pieces[i]);
        fields.insert(fields.end(), own.begin(), own.end());
    }
    return fields;
}

void fill_field(SceneLine& line, std::string_view slot, std::string_view field, const std::string& hint) {
    const auto number = [&](int low, int high) {
        const std::optional<std::int64_t> value = parse_integer(field);
        if (!value || *value < low || *value > high)
            fail(Rule::bad_scene,
                 fmt::format("expected {}, a whole number from {} to {}, not '{}'", slot, low, high, field), hint);
        return static_cast<int>(*value);
    };
    if (slot == "PATH") line.name = field;
    if (slot == "SPRITE") line.name = normal_name(field);
    if (slot == "ANIMATION") line.animation = field;
    if (slot == "ID") line.id = number(0, INT32_MAX);
    if (slot == "X") line.at.x = number(INT16_MIN, INT16_MAX);
    if (slot == "Y") line.at.y = number(INT16_MIN, INT16_MAX);
    if (slot == "LAYER") line.layer = number(INT8_MIN, INT8_MAX);
    if (slot == "MS") line.amount = number(0, INT32_MAX);
    if (slot == "FRAME") line.amount = number(0, limits::frames);
    if (slot == "frame" && fold_case(field) != slot)
        fail(Rule::bad_scene, fmt::format("expected the word 'frame', not '{}'", field), hint);
}

SceneLine parse_line(const Line& text) {
    std::vector<std::string_view> fields = fields_of(text.text);
    static const std::vector<std::string> verbs = [] {
        std::vector<std::string> all;
        for (const std::string_view form : forms) all.emplace_back(words(form)[0]);
        return all;
    }();
    const auto verb = std::ranges::find(verbs, fold_case(fields[0]));
    if (verb == verbs.end())
        fail(Rule::bad_scene, fmt::format("expected a command, not '{}'", fields[0]), suggestion(fields[0], verbs));

    SceneLine line{.number = text.number, .verb = static_cast<Verb>(verb - verbs.begin())};
    // A path is the rest of its line, so it needs no quotes.
    if (line.verb == Verb::art && fields.size() > 2)
        fields = {fields[0], trim(std::string_view(text.text).substr(verb->size()))};
    const std::string_view form = forms[verb - verbs.begin()];
    const std::vector<std::string_view> slots = words(form, " []");
    const std::size_t least = slots.size() - (form.ends_with(']') ? 1 : 0);
    const std::string hint = fmt::format("write '{}'", form);
    if (fields.size() < least)
        fail(Rule::bad_scene, fmt::format("expected {} after '{}'", slots[fields.size()], fields.back()), hint);
    if (fields.size() > slots.size())
        fail(Rule::bad_scene, fmt::format("expected the end of the line, not '{}'", fields[slots.size()]),
             hint + "; a name with spaces goes in double quotes");
    for (std::size_t i = 1; i < fields.size(); ++i) fill_field(line, slots[i], fields[i], hint);
    return line;
}

constexpr int most_ids = 1'024;
constexpr int most_commands = 4'000'000;
constexpr int most_run_faults = 10'000;
constexpr int most_draws = 1'000'000;
constexpr int most_ticks = 1'000'000;
constexpr int most_events = 1'000'000;

void check_scene_limit(std::int64_t count, int most, std::string_view what, const char* hint) {
    if (count > most) fail(Rule::limit, fmt::format("the scene is over the limit of {} {}", most, what), hint);
}

/// Counts what a script draws without running it, so that one past a limit is refused at once.
class DrawCounter {
public:
    void count(const SceneLine& line) {
        check_scene_limit(++commands_, most_commands, "commands", "split it");
        if (line.verb == Verb::spawn || line.verb == Verb::show) visible_.insert(line.id);
        if (line.verb == Verb::hide || line.verb == Verb::remove) visible_.erase(line.id);
        if (line.verb != Verb::tick) return;
        check_scene_limit(++ticks_, most_ticks, "ticks", "use longer ticks");
        draws_ += std::ssize(visible_);
        check_scene_limit(draws_, most_draws, "sprites drawn", "use fewer ticks or ids");
    }

private:
    std::set<int> visible_;
    std::int64_t commands_ = 0;
    std::int64_t ticks_ = 0;
    std::int64_t draws_ = 0;
};

template <class Item>
const Item& find_named(std::span<const Item> items, const std::string& name, std::string_view missing) {
    const auto found = std::ranges::find(items, name, &Item::name);
    if (found != items.end()) return *found;
    std::vector<std::string> names;
    for (const Item& item : items) names.push_back(item.name);
    fail(Rule::bad_scene, fmt::format("{} '{}'", missing, name),
         names.empty() ? "start the script with an 'art' line" : suggestion(name, names));
}

/// An animation and its events, as the runtime takes them.
struct ScenePlayback {
    ScenePlayback(const Animation& animation, const EventTable& table)
        : playback(animation),
          steps(table.steps.begin(), table.steps.end()),
          ids(table.ids.begin(), table.ids.end()),
          events{&playback.anim(), steps.data(), ids.data(), static_cast<std::uint32_t>(ids.size())} {}

    Playback playback;
    std::vector<std::uint32_t> steps;
    std::vector<std::uint16_t> ids;
    celmill_events events;
};

class SceneRunner {
public:
    /// The pool orders by slot, so each id gets the slot of its rank.
    SceneRunner(const SceneScript& script, std::span<const Sprite> sprites) : sprites_(sprites) {
        for (const SceneLine& line : script.lines) {
            if (line.verb == Verb::spawn) ranks_.try_emplace(line.id);
        }
        check_scene_limit(count_of(ranks_), most_ids, "ids", "use an id again after 'remove'");
        for (auto& [id, rank] : ranks_) {
            rank = count_of(actors_);
            actors_.push_back({.id = id});
        }
        slots_.resize(actors_.size());
        listeners_.resize(actors_.size());
        celmill_pool_init(&pool_, slots_.data(), static_cast<std::uint16_t>(slots_.size()), 0);
    }

    void run(const SceneLine& line) {
        switch (line.verb) {
            case Verb::art: return;
            case Verb::tick: return tick(line.amount);
            case Verb::spawn: return spawn(line);
            case Verb::play: return play(slot_of(line.id), line.animation);
            case Verb::move: return place(slot_of(line.id), line.at);
            case Verb::hide: slot_of(line.id).flags = CELMILL_HIDDEN; return;
            case Verb::show: slot_of(line.id).flags = 0; return;
            case Verb::remove: return celmill_remove(&slot_of(line.id));
            case Verb::expect: return expect(slot_of(line.id), line.amount);
        }
    }

    std::vector<Tick> take_ticks() { return std::move(ticks_); }

private:
    Drawn& actor_of(const celmill_slot& slot) { return actors_[&slot - slots_.data()]; }

    celmill_listener& listener_of(const celmill_slot& slot) { return listeners_[&slot - slots_.data()]; }

    celmill_slot& slot_of(int id) {
        const auto rank = ranks_.find(id);
        if (rank == ranks_.end() || slots_[rank->second].handler == nullptr)
            fail(Rule::bad_scene, fmt::format("nothing in the scene has id {}", id), "spawn it first");
        return slots_[rank->second];
    }

    static void place(celmill_slot& slot, Point at) {
        slot.x = static_cast<std::int16_t>(at.x);
        slot.y = static_cast<std::int16_t>(at.y);
    }

    void spawn(const SceneLine& line) {
        celmill_slot& slot = slots_[ranks_.at(line.id)];
        if (slot.handler != nullptr)
            fail(Rule::bad_scene, fmt::format("id {} is in use", line.id), "remove it first, or take another id");
        slot = {.layer = static_cast<std::int8_t>(line.layer)};
        listener_of(slot) = {};
        actor_of(slot).sprite = &find_named(sprites_, line.name, "the art has no sprite");
        play(slot, line.animation);
        place(slot, line.at);
        slot.handler = celmill_idle;
    }

    void play(celmill_slot& slot, const std::string& name) {
        Drawn& actor = actor_of(slot);
        actor.animation = &find_named<Animation>(actor.sprite->animations, name,
                                                 fmt::format("'{}' has no animation", actor.sprite->name));
        if (!event_names_.contains(actor.sprite)) event_names_[actor.sprite] = event_names(*actor.sprite);
        const Animation& animation = *actor.animation;
        if (!playbacks_.contains(&animation))
            playbacks_.try_emplace(&animation, animation, event_table(animation, event_names_[actor.sprite]));
        const ScenePlayback& played = playbacks_.at(&animation);
        celmill_play(&slot.player, &played.playback.anim(), pool_.now_ms);
        celmill_listen(&listener_of(slot), played.ids.empty() ? nullptr : &played.events, pool_.now_ms);
    }

    void add_passed_events(Tick& tick) {
        for (const celmill_slot& slot : slots_) {
            if (slot.handler == nullptr) continue;
            const Drawn& actor = actor_of(slot);
            while (const std::uint16_t id = celmill_next_event(&listener_of(slot), pool_.now_ms)) {
                check_scene_limit(++events_passed_, most_events, "events", "use less time, or fewer ids");
                tick.events.push_back({actor.id, event_names_[actor.sprite][id]});
            }
        }
    }

    void expect(celmill_slot& slot, int frame) {
        const int shown = celmill_frame(&slot.player, pool_.now_ms);
        if (shown == frame) return;
        const Drawn& actor = actor_of(slot);
        fail(Rule::expect, fmt::format("at {} ms, id {} ({}) shows frame {}, not {}", now_ms_, actor.id,
                                       title_of(*actor.sprite, *actor.animation), shown, frame));
    }

    void tick(int ms) {
        now_ms_ += ms;
        celmill_update(&pool_, static_cast<std::uint32_t>(now_ms_));
        Tick& tick = ticks_.emplace_back(Tick{.ms = now_ms_});
        add_passed_events(tick);
        for (const celmill_slot* slot = nullptr; (slot = celmill_next(&pool_, slot)) != nullptr;) {
            Drawn& drawn = tick.draw.emplace_back(actor_of(*slot));
            std::vector<Rect>& rects = rects_[drawn.sprite];
            if (rects.empty()) rects = frame_rects(*drawn.sprite);
            drawn.frame = slot->frame;
            drawn.rect = rects[slot->frame];
            drawn.at = {slot->x, slot->y};
            drawn.layer = int{slot->layer};
        }
    }

    std::span<const Sprite> sprites_;
    std::map<int, int> ranks_;
    std::vector<Drawn> actors_;
    std::vector<celmill_slot> slots_;
    celmill_pool pool_{};
    std::vector<celmill_listener> listeners_;
    std::map<const Animation*, ScenePlayback> playbacks_;
    std::map<const Sprite*, std::vector<std::string>> event_names_;
    std::map<const Sprite*, std::vector<Rect>> rects_;
    std::int64_t now_ms_ = 0;
    std::int64_t events_passed_ = 0;
    std::vector<Tick> ticks_;
};

}  // namespace

SceneScript parse_scene(std::string path, std::string_view text, Diagnostics& diagnostics) {
    constexpr std::size_t most_faults = 100;
    SceneScript script{.path = std::move(path)};
    DrawCounter counter;
    for (int number = 1; !text.empty() && diagnostics.size() < most_faults; ++number) {
        const std::string_view raw = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(raw.size() + 1, text.size()));
        const std::vector<Line> content = content_lines(raw);
        if (content.empty()) continue;
        const auto add_line = [&] { counter.count(script.lines.emplace_back(parse_line({number, content[0].text}))); };
        if (!attempt(diagnostics, script.place_of(number), add_line) && diagnostics.back().rule != Rule::bad_scene)
            break;
    }
    return script;
}

std::vector<Tick> run_scene(const SceneScript& script, std::span<const Sprite> sprites, Diagnostics& diagnostics) {
    SceneRunner runner(script, sprites);
    for (const SceneLine& line : script.lines) {
        if (attempt(diagnostics, script.place_of(line.number), [&] { runner.run(line); })) continue;
        if (diagnostics.back().rule != Rule::bad_scene && diagnostics.back().rule != Rule::expect) return {};
        check_scene_limit(count_of(diagnostics), most_run_faults, "faults", "mend the first ones");
    }
    return runner.take_ticks();
}

void scene_text(std::span<const Tick> ticks, const ByteSink& sink) {
    for (const Tick& tick : ticks) {
        std::vector<TableRow> rows;
        for (const Drawn& drawn : tick.draw) {
            rows.push_back({std::to_string(drawn.id), drawn.sprite->name, drawn.animation->name,
                            fmt::format("frame {}", drawn.frame), "rect " + to_text(drawn.rect),
                            fmt::format("at {},{}", drawn.at.x, drawn.at.y), fmt::format("layer {}", drawn.layer)});
        }
        sink(fmt::format("{} ms\n", tick.ms) + to_table(std::move(rows), "><<<<<<"));
        for (const auto& [id, name] : tick.events) sink(fmt::format("  event of {}: {}\n", id, printable(name)));
    }
}

void scene_json(std::span<const Tick> ticks, const ByteSink& sink) {
    const auto tick_json = [&](int index) {
        const Tick& tick = ticks[index];
        Json draw = Json::array();
        for (const Drawn& drawn : tick.draw) {
            draw.push_back(Json::object({{"id", drawn.id},
                                         {"sprite", drawn.sprite->name},
                                         {"animation", drawn.animation->name},
                                         {"frame", drawn.frame},
                                         {"rect", to_json_list(drawn.rect)},
                                         {"x", drawn.at.x},
                                         {"y", drawn.at.y},
                                         {"layer", drawn.layer}}));
            add_geometry(draw.back(), drawn.sprite->geometry_of(drawn.frame));
        }
        Json item = Json::object({{"ms", tick.ms}, {"draw", std::move(draw)}});
        for (const auto& [id, name] : tick.events) item["events"].push_back(Json::object({{"id", id}, {"name", name}}));
        return item;
    };
    write_with_items(Json::object({{"ticks", Json::array()}}), 0, count_of(ticks), tick_json, sink);
    sink("\n");
}

}  // namespace celmill
