#include "celmill/celmill.h"

#include <functional>
#include <utility>

#include "celmill/base/choice.h"
#include "celmill/base/file_system.h"
#include "celmill/base/files.h"
#include "celmill/base/manifest.h"
#include "celmill/commands/review.h"
#include "celmill/pipeline/art.h"
#include "celmill/pipeline/build.h"
#include "celmill/sprite/kind.h"
#include "celmill/sprite/playback.h"

namespace celmill {
namespace {

void store(const FileMap& files, MemoryFileSystem& memory) {
    for (const auto& [path, bytes] : files) {
        try {
            const Path place = memory.canonical(path);
            create_folders(memory, place.parent_path());
            memory.write(place, Bytes(bytes.begin(), bytes.end()));
        } catch (const Error&) {
            fail_at(path, Rule::bad_usage, "its path makes one name both a file and a folder", "rename one of them");
        }
    }
}

Request request_of(const Options& options, FileSystem& files) {
    Request request{
        .art = {options.art.begin(), options.art.end()}, .project_file = options.project_file, .files = &files};
    for (const auto& [name, value] : options.settings) {
        const Setting* setting = find_setting(name);
        if (setting == nullptr)
            fail(Rule::bad_setting, "there is no setting '" + name + "'", "use the name of a flag, without its dashes");
        if (request.flags.empty() || request.flags.back().setting != setting) request.flags.push_back({setting});
        request.flags.back().values.push_back(value);
    }
    return request;
}

/// Opens the project, in `files` or else on the disk, and gives what `work` reports of it or the faults that stop it.
Diagnostics with_project(const Options& options, const FileMap* files,
                         const std::function<Diagnostics(const Project&)>& work) {
    Diagnostics diagnostics;
    attempt(diagnostics, {}, [&] {
        MemoryFileSystem memory;
        if (files != nullptr) store(*files, memory);
        try {
            diagnostics = work(Project(request_of(options, files != nullptr ? memory : disk())));
        } catch (const SettingsError& error) {
            diagnostics = error.faults();
        }
    });
    return diagnostics;
}

Message to_message(const Diagnostic& each) {
    return {std::string(name_of(each.severity)), std::string(id_of(each.rule)), each.file, each.message, each.hint};
}

std::vector<Message> to_messages(const Diagnostics& diagnostics) {
    std::vector<Message> messages;
    for (const Diagnostic& each : diagnostics) messages.push_back(to_message(each));
    return messages;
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

GeometryData to_geometry(const FrameGeometry& geometry) {
    GeometryData data;
    if (geometry.pivot) data.pivot = PivotData{geometry.pivot->x, geometry.pivot->y};
    for (const auto& [name, rect] : geometry.boxes) data.boxes.push_back({name, rect.x, rect.y, rect.w, rect.h});
    return data;
}

SpriteDetails to_details(const Sprite& sprite, const Settings& settings) {
    SpriteDetails details{to_data(sprite, settings), std::string(name_of(kind_of(sprite)))};
    for (int index = 0; index < sprite.frames.count(); ++index)
        details.geometry.push_back(to_geometry(sprite.geometry_of(index)));
    for (const Animation& animation : sprite.animations) {
        std::vector<EventData>& events = details.events.emplace_back();
        for (const Event& event : animation.events) events.push_back({event.entry, event.name});
    }
    return details;
}

template <class Art>
Art load_as(const Options& options, const FileMap* files, auto convert) {
    Art art;
    art.messages = to_messages(with_project(options, files, [&](const Project& project) {
        Workers workers(project.settings().jobs);
        PlannedArt planned = plan_art(project, workers);
        art.sprites = map_sprites(project, planned, workers, convert);
        art.succeeded = !has_failure(planned.diagnostics, project.settings().strict);
        return std::move(planned.diagnostics);
    }));
    return art;
}

FileMap outputs_of(const Project& project) {
    const Path& out = project.settings().out;
    FileMap outputs;
    for (const std::string& path : built_files(project.files(), out).value_or(std::vector<std::string>())) {
        const Bytes bytes = project.files().read(out / path);
        outputs[path].assign(bytes.begin(), bytes.end());
    }
    return outputs;
}

}  // namespace

LoadedArt load_art(const Options& options) {
    return load_as<LoadedArt>(options, nullptr, to_data);
}

DetailedArt load_details(const Options& options, const FileMap* files) {
    return load_as<DetailedArt>(options, files, to_details);
}

CheckOutcome check_art(const Options& options, const FileMap* files) {
    // It is a flag of `check` alone, and so no setting.
    Options rest = options;
    BaselinePaths baselines;
    if (const auto named = rest.settings.extract("baseline")) baselines.read = named.mapped();

    CheckOutcome outcome;
    const Diagnostics findings = with_project(rest, files, [&](const Project& project) {
        Workers workers(project.settings().jobs);
        CheckReport report = check_project(project, workers, baselines);
        outcome.succeeded = !has_failure(report.findings, report.strict);
        return std::move(report.findings);
    });
    for (const Diagnostic& each : findings)
        outcome.findings.push_back({to_message(each), each.sprite, each.animation, each.frame});
    return outcome;
}

Outcome build_art(const Options& options) {
    Outcome outcome;
    outcome.messages = to_messages(with_project(options, nullptr, [&](const Project& project) {
        BuildResult result = build(project);
        outcome.succeeded = result.succeeded;
        return std::move(result.diagnostics);
    }));
    return outcome;
}

BuiltFiles build_in_memory(const Options& options, const FileMap& files) {
    BuiltFiles built;
    built.messages = to_messages(with_project(options, &files, [&](const Project& project) {
        BuildResult result = build(project);
        if (result.succeeded) built.files = outputs_of(project);
        built.succeeded = result.succeeded;
        return std::move(result.diagnostics);
    }));
    return built;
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
