#ifndef GAME_H
#define GAME_H

#include "celmill.h"

void game_start(uint32_t now_ms);

/* Moves everything on by one step, and draws it. */
void game_step(celmill_screen* screen, uint32_t now_ms);

#endif
