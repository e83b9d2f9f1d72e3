/* Calls the player and the drawing with nothing known in advance, so that none of their code is left out. */
#include "celmill.h"

bool show(celmill_screen* screen, const celmill_sprite* sprite, celmill_player* player, const celmill_anim* anim,
          uint32_t now_ms, int x, int y, unsigned flags) {
    celmill_play(player, anim, now_ms);
    celmill_clear(screen);
    celmill_draw(screen, sprite, celmill_frame(player, now_ms), x, y, flags);
    return celmill_done(player, now_ms);
}
