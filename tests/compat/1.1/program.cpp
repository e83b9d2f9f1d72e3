// Uses each function and each member of the public header. include/ has that header as 1.1 had it.
#include <fstream>
#include <iostream>
#include <iterator>

#include <celmill/celmill.h>

namespace {

void print(const celmill::SpriteData& sprite) {
    std::cout << sprite.name << ' ' << sprite.w << 'x' << sprite.h << ' ' << sprite.frames.size() << ' '
              << int{sprite.frames.at(0).at(4)} << '\n';
    for (const celmill::AnimationData& each : sprite.animations) {
        std::cout << "  " << each.name << ' ' << each.mode << ' ' << each.frames.size() << ' '
                  << 1000 * each.holds.at(1) * each.rate_den / each.rate_num << ' '
                  << celmill::frame_at(each, 350).value() << '\n';
    }
}

void print_details(const celmill::SpriteDetails& sprite) {
    std::cout << sprite.kind << '\n';
    for (const celmill::GeometryData& frame : sprite.geometry) {
        const celmill::PivotData pivot = frame.pivot.value();
        const celmill::BoxData& box = frame.boxes.at(0);
        std::cout << "  " << pivot.x << ',' << pivot.y << ' ' << box.name << ' ' << box.x << ',' << box.y << ','
                  << box.w << ',' << box.h << '\n';
    }
    for (const celmill::EventData& event : sprite.events.at(0)) std::cout << event.entry << ' ' << event.name << '\n';
}

void print_blank_frames(const celmill::CheckOutcome& checked) {
    for (const celmill::Finding& each : checked.findings) {
        if (each.rule != "blank-frame" || each.sprite != "lamp") continue;
        std::cout << each.severity << ' ' << each.file << ' ' << each.animation << ' ' << each.frame.value() << '\n';
    }
    std::cout << "checked " << checked.succeeded << '\n';
}

}  // namespace

int main() {
    const celmill::Options hero{{}, "celmill.json", {{"sprite", "hero"}}};
    const celmill::LoadedArt loaded = celmill::load_art(hero);
    print(loaded.sprites.at(0));
    const celmill::DetailedArt detailed = celmill::load_details(hero);
    print_details(detailed.sprites.at(0));
    print_blank_frames(celmill::check_art({}));
    print_blank_frames(celmill::check_art({.settings = {{"baseline", "baseline.json"}}}));
    std::cout << loaded.succeeded << detailed.succeeded << celmill::build_art(hero).succeeded << '\n';

    std::ifstream picture("art/lamp.png", std::ios::binary);
    const celmill::FileMap files{{"held/lamp.png", {std::istreambuf_iterator<char>(picture), {}}}};
    const celmill::Options held{.art = {"held"}, .settings = {{"cell", "2x2"}, {"kind", "animation"}}};
    print(celmill::load_details(held, &files).sprites.at(0));
    print_blank_frames(celmill::check_art(held, &files));
    const celmill::BuiltFiles built = celmill::build_in_memory(held, files);
    std::cout << built.succeeded << ' ' << built.files.at("lamp.png").at(1) << built.files.at("lamp.json").at(0) << '\n';

    const celmill::Outcome refused = celmill::build_art({.art = {"art"}, .settings = {{"fsp", "8"}}});
    const celmill::Message& why = refused.messages.at(0);
    std::cout << refused.succeeded << ' ' << why.severity << ' ' << why.rule << ' ' << why.text.empty()
              << why.hint.empty() << '\n';
}
