// Uses the installed library: prints the frame of the first sprite at 200 ms, and builds the art.
#include <iostream>

#include <celmill/celmill.h>

int main() {
    const celmill::Options options{.art = {"art"}, .settings = {{"out", "from_library"}}};
    const celmill::LoadedArt art = celmill::load_art(options);
    if (!art.succeeded) return 1;
    std::cout << art.sprites[0].name << ' ' << celmill::frame_at(art.sprites[0].animations[0], 200).value_or(-1)
              << '\n';
    return celmill::build_art(options).succeeded ? 0 : 1;
}
