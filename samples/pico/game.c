/* A title, and then spinning coins, bouncing balls, a circling flame and a hero who jumps when a ball hits him. */
#include "game.h"

#include "sprites.h"

enum { W = 128, H = 64, TITLE_MS = 1000 };

static celmill_slot slots[CELMILL_POOL_SIZE];
static celmill_pool pool;
static uint32_t start_ms;
static bool playing;

/* 20 sin(x), in 32 steps to the turn. */
static const int8_t sine[32] = {0, 4,  8,  11,  14,  17,  18,  20,  20,  20,  18,  17,  14,  11,  8,  4,
                                0, -4, -8, -11, -14, -17, -18, -20, -20, -20, -18, -17, -14, -11, -8, -4};

/* A ball's first two variables are its speed. */
static void bounce(celmill_pool* all, celmill_slot* ball) {
    int8_t* speed = ball->vars.i8;
    (void)all;
    ball->x = (int16_t)(ball->x + speed[0]);
    ball->y = (int16_t)(ball->y + speed[1]);
    if (ball->x <= 0 || ball->x >= W - ball->w) speed[0] = (int8_t)-speed[0];
    if (ball->y <= 0 || ball->y >= H - ball->h) speed[1] = (int8_t)-speed[1];
}

static void circle(celmill_pool* all, celmill_slot* flame) {
    const uint32_t angle = (all->now_ms - start_ms) >> 6;
    flame->x = (int16_t)((W - FLAME_W) / 2 + 2 * sine[(angle + 8) & 31]);
    flame->y = (int16_t)((H - FLAME_H) / 2 + sine[angle & 31]);
}

static void patrol(celmill_pool* all, celmill_slot* hero) {
    if (hero->player.anim == &hero_jump && !celmill_done(&hero->player, all->now_ms)) return;
    if (celmill_hit(all, hero, CELMILL_DEADLY, CELMILL_PIXELS)) {
        celmill_restart(&hero->player, &hero_jump, all->now_ms);
        return;
    }
    celmill_play(&hero->player, &hero_walk, all->now_ms);
    hero->x = (int16_t)(hero->x + (hero->flags & CELMILL_FLIP_X ? -1 : 1));
    if (hero->x == 0 || hero->x == W - HERO_W) hero->flags ^= CELMILL_FLIP_X;
}

static void add_ball(int x, int y, int8_t speed_x, int8_t speed_y) {
    celmill_slot* ball = celmill_add(&pool, &ball_sprite, NULL, x, y, bounce);
    if (!ball) return;
    ball->vars.i8[0] = speed_x;
    ball->vars.i8[1] = speed_y;
    ball->flags = CELMILL_DEADLY;
    ball->layer = 1;
}

void game_start(uint32_t now_ms) {
    start_ms = now_ms;
    celmill_pool_init(&pool, slots, CELMILL_POOL_SIZE, now_ms);
    for (int x = 26; x < 100; x += 32) celmill_add(&pool, &coin_sprite, &coin_default, x, 5, NULL);
    add_ball(10, 10, 2, 1);
    add_ball(100, 30, -1, 2);
    celmill_add(&pool, &flame_sprite, &flame_default, 0, 0, circle);
    celmill_add(&pool, &hero_sprite, &hero_idle, 70, H - HERO_H, patrol);
}

void game_step(celmill_screen* screen, uint32_t now_ms) {
    playing = playing || now_ms - start_ms >= TITLE_MS;
    celmill_clear(screen);
    if (!playing) {
        celmill_draw(screen, &title_sprite, 0, 0, 0, 0);
        return;
    }
    celmill_update(&pool, now_ms);
    celmill_draw_pool(screen, &pool);
}
