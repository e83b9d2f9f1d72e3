#include "celmill/celmill.h"

#include "celmill/base/choice.h"
#include "celmill/project/art.h"
#include "celmill/project/building/build.h"
#include "celmill/sprite/playback.h"

namespace celmill {
namespace {

Project open_project(const Options& options) {
    Request request{.art = {options.art.begin(), options.art.end()}, .project_file = options.project_file};
    for (const auto& [name, value] : options.settings) {
        const Setting* setting = find_setting(name);
        if (setting == nullptr)
            fail(Rule::bad_setting, "there is no setting '" + name + "'", "use the name of a flag, without its dashes");
        if (request.flags.empty() || request.flags.back().setting != setting) request.flags.push_back({setting});
        request.flags.back().values.push_back(value);
    }
    return Project(std::move(request));
}

void add_messages(const Diagnostics& diagnostics, Outcome& outcome) {
    for (const Diagnostic& each : diagnostics)
        outcome.messages.push_back(
            {std::string(name_of(each.severity)), std::string(id_of(each.rule)), each.file, each.message, each.hint});
}

SpriteData to_data(const Sprite& sprite, const Settings& /*settings*/) {
    SpriteData data{.name = sprite.name, .w = sprite.size().w, .h = sprite.size().h};
    for (int index = 0; index < sprite.frames.count(); ++index) {
        const Frame frame = sprite.frames.at(index);
        std::vector<std::uint8_t>& bytes = data.frames.emplace_back();
        for (int y = 0; y < data.h; ++y) {
            for (const Rgba pixel : frame.pixels.row(y))
                bytes.insert(bytes.end(), {pixel.r, pixel.g, pixel.b, pixel.a});
        }
    }
    for (const Animation& each : sprite.animations) {
        data.animations.push_back({each.name, each.frames(), each.holds(), each.rate.num(), each.rate.den(),
                                   std::string(name_of(each.mode))});
    }
    return data;
}

}  // namespace

LoadedArt load_art(const Options& options) {
    LoadedArt art;
    Diagnostics diagnostics;
    attempt(diagnostics, {}, [&] {
        const Project project = open_project(options);
        Workers workers(project.settings().jobs);
        PlannedArt planned = plan_art(project, workers);
        art.sprites = map_sprites(project, planned, workers, to_data);
        diagnostics = std::move(planned.diagnostics);
        art.succeeded = !has_failure(diagnostics, project.settings().strict);
    });
    add_messages(diagnostics, art);
    return art;
}

Outcome build_art(const Options& options) {
    Outcome outcome;
    Diagnostics diagnostics;
    attempt(diagnostics, {}, [&] {
        BuildResult result = build(open_project(options));
        outcome.succeeded = result.succeeded;
        diagnostics = std::move(result.diagnostics);
    });
    add_messages(diagnostics, outcome);
    return outcome;
}

std::optional<int> frame_at(const AnimationData& animation, std::uint32_t elapsed_ms) {
    try {
        Animation own{.entries = entries_of(animation.frames),
                      .rate = Rate(animation.rate_num, animation.rate_den),
                      .mode = parse_choice<Mode>(animation.mode)};
        if (!animation.holds.empty() && animation.holds.size() != own.entries.size()) return std::nullopt;
        for (std::size_t i = 0; i < animation.holds.size(); ++i) {
            if (animation.holds[i] < 1 || animation.holds[i] > longest_hold) return std::nullopt;
            own.entries[i].hold = animation.holds[i];
        }
        validate(own, limits::frames);
        return Playback(own).frame_at(elapsed_ms);
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace celmill
