#include "celmill/editor/session.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/commands/json_edit.h"
#include "celmill/config/project_file.h"
#include "celmill/editor/draft.h"
#include "celmill/editor/sprite_view.h"
#include "celmill/pipeline/build.h"
#include "celmill/qa/check.h"

namespace celmill::editor {

struct Session::State {
    explicit State(Request request)
        : file(std::move(request)), workers(file.project_of(file.read()).settings().jobs), catalogue(file, workers) {}

    /// Plans the catalogue under the request's draft, and returns the draft as JSON.
    Json use_draft(const Json& request) {
        const std::string& draft = string_at(request, "draft");
        catalogue.use(draft);
        return parse_json(draft);
    }

    const Item& item(const Json& request) const { return catalogue.item(string_at(request, "sprite")); }

    SavedFile file;
    Workers workers;
    Catalogue catalogue;
    Progress progress;  ///< of the current request
};

namespace {

using State = Session::State;

std::vector<std::string> names_at(const Json& request, std::string_view key) {
    return as_list(array_at(request, key));
}

/// The text, edited as little as makes it say `root`. Throws an `Error` if it is then faulty.
Json draft_json(const State& state, const std::string& text, const Json& root, const KeptItems& kept = {}) {
    const std::string draft = with_content(text, root, kept);
    state.file.project_of(draft);
    return Json::object({{"draft", draft}});
}

/// The request's draft, changed to say `root`. One that says what the saved file does is that file again.
Json changed_draft(const State& state, const Json& request, const Json& root, const KeptItems& kept = {}) {
    const std::string& base = string_at(request, "base");
    return draft_json(state, parse_json(base) == root ? base : string_at(request, "draft"), root, kept);
}

Json answer_describe(State& state, const Json& /*request*/) {
    Json settings = Json::object();
    for (const Setting& setting : settings_table()) {
        add_member(
            settings, setting.name,
            Json::object({{"help", setting.help},
                          {"value", setting.value},
                          {"is_flag", setting.kind == Kind::flag},
                          {"choices", setting.choices != nullptr ? setting.choices() : std::vector<std::string>()}}));
    }
    Json all_formats = Json::array();
    for (const Format& format : formats())
        all_formats.push_back(Json::object({{"name", format.name}, {"summary", format.summary}}));
    return Json::object({{"path", state.file.path().generic_string()},
                         {"id", state.file.files().canonical(state.file.path()).generic_string()},
                         {"settings", std::move(settings)},
                         {"formats", std::move(all_formats)},
                         {"libraries", libraries_json()}});
}

Json answer_read(State& state, const Json& /*request*/) {
    // The version comes first, so that an edit between the two is noticed later.
    const std::string version = state.file.version();
    return Json::object({{"version", version}, {"text", state.file.read()}});
}

Json answer_poll(State& state, const Json& /*request*/) {
    return Json::object({{"version", state.file.version()}, {"art", state.catalogue.poll_for_changes()}});
}

Json answer_list(State& state, const Json& request) {
    const int art = state.catalogue.look_for_changes();
    const Json root = state.use_draft(request);
    const Project& project = state.catalogue.project();
    Json items = Json::array();
    for (const auto& [name, item] : state.catalogue.items()) {
        Json& json = items.emplace_back(Json::object());
        add_member(json, "name", name);
        add_member(json, "file", item.file);
        add_member(json, "key", review_key(project, item));
        add_member(json, "doubtful", item.is_doubtful());
        add_member(json, "findings", findings_json(item.diagnostics));
    }
    const Settings& settings = project.settings();
    Json to = Json::array();
    for (const Format* format : settings.to) to.push_back(format->name);
    Json list = Json::object({{"art", art},
                              {"findings", findings_json(state.catalogue.general_diagnostics())},
                              {"values", stated_values(project, root, {})},
                              {"to", std::move(to)},
                              {"out", settings.out.generic_string()},
                              {"budget", settings.qa.budget ? Json(*settings.qa.budget) : Json()}});
    list["items"] = std::move(items);
    return list;
}

Json answer_files(State& state, const Json& request) {
    state.use_draft(request);
    return state.catalogue.files_json();
}

Json answer_review(State& state, const Json& request) {
    state.catalogue.use(string_at(request, "draft"));
    return Json::object({{"reviews", reviews_json(state.catalogue, names_at(request, "sprites"))}});
}

Json answer_sprite(State& state, const Json& request) {
    const Json root = state.use_draft(request);
    const std::vector<std::string> known = names_at(request, "known");
    return sprite_view(state.catalogue, root, state.item(request), {known.begin(), known.end()});
}

Json answer_try(State& state, const Json& request) {
    Json root = state.use_draft(request);
    const Item& item = state.item(request);
    change_settings(root, state.catalogue, {&item.name, 1}, member_at(request, "values"));
    const Item tried = state.catalogue.item_under(to_line(root), item.name);
    const ReadOptions read =
        tried.plan ? tried.plan->settings->read : state.catalogue.project().resolve(item.name)->read;
    return cut_json(tried, read, state.catalogue.sheet_of(item));
}

Json answer_set(State& state, const Json& request) {
    Json root = state.use_draft(request);
    const Followed followed =
        change_and_follow(root, state.catalogue, state.file, names_at(request, "sprites"), member_at(request, "values"),
                          request.contains("since") ? string_at(request, "since") : "");
    Json answer = changed_draft(state, request, root, followed.kept);
    answer["notes"] = followed.notes;
    answer["since"] = followed.since;
    return answer;
}

template <auto change>
Json answer_named_change(State& state, const Json& request) {
    Json root = state.use_draft(request);
    change(root, state.catalogue,
           {state.item(request).name, string_at(request, "name"), string_at(request, "old_name")},
           member_at(request, "value"));
    return changed_draft(state, request, root);
}

Json answer_merge(State& state, const Json& request) {
    Json answer = answer_read(state, request);
    const std::string theirs = string_at(answer, "text");
    std::vector<std::string> conflicts;
    const Json both = merged_project(parse_json(string_at(request, "base")), parse_json(string_at(request, "draft")),
                                     parse_json(theirs), conflicts);
    answer.update(draft_json(state, theirs, both));
    answer["conflicts"] = conflicts;
    return answer;
}

Json answer_save(State& state, const Json& request) {
    state.file.save(string_at(request, "draft"), string_at(request, "version"));
    return answer_read(state, request);
}

Json answer_build(State& state, const Json& request) {
    const BuildResult result = build(state.file.project_to_build(string_at(request, "draft")), state.progress);
    return Json::object({{"succeeded", result.succeeded},
                         {"sprites", result.sprites},
                         {"files", result.files},
                         {"written", result.written},
                         {"removed", result.removed},
                         {"findings", findings_json(result.diagnostics)}});
}

Json answer_code(State& state, const Json& request) {
    state.use_draft(request);
    const std::string& name = string_at(request, "format");
    if (name != "header" && name != "pixels") fail(Rule::bad_usage, "only header and pixels can be copied as text");
    const Item& item = state.item(request);
    return Json::object({{"text", name == "pixels" ? pixel_strings(state.catalogue, item)
                                                   : c_code(state.catalogue, item, request.value("library", ""))}});
}

struct RequestType {
    std::string_view name;
    Json (*answer)(State&, const Json& request);
};

constexpr auto request_types = std::to_array<RequestType>({
    {"describe", answer_describe},
    {"read", answer_read},
    {"poll", answer_poll},
    {"list", answer_list},
    {"files", answer_files},
    {"review", answer_review},
    {"sprite", answer_sprite},
    {"try", answer_try},
    {"set", answer_set},
    {"animate", answer_named_change<change_animation>},
    {"box", answer_named_change<change_box>},
    {"merge", answer_merge},
    {"save", answer_save},
    {"build", answer_build},
    {"code", answer_code},
});

Json answer_to(State& state, std::string_view text) {
    if (text.size() > most_request_bytes)
        fail(Rule::limit, fmt::format("the request is over the limit of {} MiB", most_request_bytes >> 20));
    const Json request = parse_json(text);
    const std::string& name = string_at(request, "ask");
    const auto type = std::ranges::find(request_types, name, &RequestType::name);
    if (type == request_types.end()) fail(Rule::bad_usage, fmt::format("there is no request '{}'", name));
    return type->answer(state, request);
}

}  // namespace

Session::Session(Request request) : state_(std::make_unique<State>(std::move(request))) {}
Session::~Session() = default;

const Path& Session::project_file() const {
    return state_->file.path();
}

std::string Session::answer(std::string_view request, Progress progress) {
    state_->progress = std::move(progress);
    std::string answer;
    Diagnostics faults;
    attempt(faults, {}, [&] {
        try {
            answer = to_line(answer_to(*state_, request));
        } catch (const SettingsError& error) {
            faults = error.faults();
        }
    });
    return faults.empty() ? answer : to_line(Json::object({{"faults", findings_json(faults)}}));
}

}  // namespace celmill::editor
