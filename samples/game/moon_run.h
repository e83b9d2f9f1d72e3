/* The rules of Moon Run, for any screen. The hero runs, and the button makes him jump for coins and over water. */
#ifndef MOON_RUN_H
#define MOON_RUN_H

#include "sprites.h"

/* The screen's pixels to one of the art's: the --scale that it was built with. */
enum { UNIT = LEVEL_W / 8 };

typedef struct {
    bool is_playing; /* else the title shows */
    int32_t score;
    int view_x, view_y;
    celmill_pool pool; /* its now_ms is the game's clock */
} moon_run;

extern moon_run game;

void moon_run_start(int screen_w, int screen_h, uint32_t now_ms);

/* Plays on up to that time. */
void moon_run_step(bool is_pressed, uint32_t now_ms);

#endif
