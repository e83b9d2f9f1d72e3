// Asks the library for what is new in 1.2: an engine's data, the new rules, and keys. include/ has the header as 1.2
// had it, which adds nothing to that of 1.1.
#include <fstream>
#include <iostream>
#include <iterator>
#include <set>

#include <celmill/celmill.h>

namespace {

void print(const celmill::SpriteDetails& sprite) {
    std::cout << sprite.name << ' ' << sprite.w << 'x' << sprite.h << ' ' << sprite.frames.size();
    if (const auto pivot = sprite.geometry.at(0).pivot) std::cout << " pivot " << pivot->x << ',' << pivot->y;
    const celmill::AnimationData& played = sprite.animations.at(0);
    std::cout << "\n  " << played.name << ' ' << played.mode;
    for (std::size_t i = 0; i < played.frames.size(); ++i)
        std::cout << ' ' << played.frames[i] << '/' << 1000 * played.holds.at(i) * played.rate_den / played.rate_num;
    for (const celmill::EventData& event : sprite.events.at(0)) std::cout << ' ' << event.name << '@' << event.entry;
    std::cout << '\n';
}

void print_new_findings(const celmill::CheckOutcome& checked) {
    const std::set<std::string> rules{"lost-transparency", "missing-frame", "stale-slice", "wrong-scale"};
    std::set<std::string> lines;
    for (const celmill::Finding& each : checked.findings) {
        if (rules.contains(each.rule)) lines.insert(each.rule + ' ' + each.severity + ' ' + each.sprite);
    }
    for (const std::string& line : lines) std::cout << line << '\n';
    std::cout << "checked " << checked.succeeded << '\n';
}

celmill::FileMap read_files(const std::vector<std::string>& paths) {
    celmill::FileMap files;
    for (const std::string& path : paths) {
        std::ifstream file(path, std::ios::binary);
        files[path] = {std::istreambuf_iterator<char>(file), {}};
    }
    return files;
}

}  // namespace

int main() {
    print(celmill::load_details({.settings = {{"sprite", "cat"}}}).sprites.at(0));
    print_new_findings(celmill::check_art({}));
    print_new_findings(celmill::check_art({.settings = {{"baseline", "baseline.json"}}}));

    // With no project file, the engine's data is read unasked.
    const celmill::FileMap files = read_files({"godot/project.godot", "godot/imp.png", "godot/imp.tres"});
    print(celmill::load_details({.art = {"godot"}}, &files).sprites.at(0));
    const celmill::Options keyed{
        .art = {"godot"},
        .settings = {{"to", "pixi"}, {"frame-key", "{stem}_{index}"}, {"animation-key", "{sprite}:{animation}"}}};
    const std::vector<std::uint8_t> bytes = celmill::build_in_memory(keyed, files).files.at("pixi/imp.json");
    const std::string json(bytes.begin(), bytes.end());
    for (const char* key : {"\"imp_2\"", "\"imp:hop\""}) std::cout << key << ' ' << (json.find(key) != json.npos) << '\n';
}
