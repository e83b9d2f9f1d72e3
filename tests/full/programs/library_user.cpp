// Uses the installed library: prints the frame of the first sprite at 200 ms, and checks and builds the art.
#include <iostream>

#include <celmill/celmill.h>

int main() {
    const celmill::Options options{.art = {"art"}, .settings = {{"out", "from_library"}}};
    const celmill::LoadedArt art = celmill::load_art(options);
    if (!art.succeeded) return 1;
    std::cout << art.sprites[0].name << ' ' << celmill::frame_at(art.sprites[0].animations[0], 200).value_or(-1)
              << '\n';
    if (celmill::load_details(options).sprites[0].geometry.size() != art.sprites[0].frames.size()) return 1;
    if (!celmill::check_art(options).succeeded) return 1;
    if (celmill::build_in_memory(options, {}).succeeded) return 1;  // There, it has no art.
    return celmill::build_art(options).succeeded ? 0 : 1;
}
