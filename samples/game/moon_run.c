#include "moon_run.h"

enum { TICK_MS = 20, JUMP_TICKS = 16, IS_COIN = 0x40 };

moon_run game;

static celmill_slot slots[LEVEL_OBJECTS];
static celmill_slot* hero;
static int view_w, view_h, lift;
static uint32_t last_ms;
static bool was_pressed;

/* The class of the ground at a point that is counted from the hero's corner. */
static uint8_t ground(int x, int y) {
    return celmill_class_at(&level_map, LEVEL_LAYER_GROUND, hero->x + x, hero->y + y);
}

static bool is_row_free(int y) {
    return ground(0, y) != LEVEL_CLASS_SOLID && ground(HERO_W - 1, y) != LEVEL_CLASS_SOLID;
}

static bool is_way_free(void) {
    return ground(HERO_W, 0) != LEVEL_CLASS_SOLID && ground(HERO_W, HERO_H / 2) != LEVEL_CLASS_SOLID &&
           ground(HERO_W, HERO_H - 1) != LEVEL_CLASS_SOLID;
}

static void rise(void) {
    if (is_row_free(-1)) hero->y -= UNIT;
}

static void fall(void) {
    if (is_row_free(HERO_H)) hero->y += UNIT;
}

static int clamp(int value, int most) {
    return value < 0 ? 0 : value > most ? most : value;
}

static void follow_hero(void) {
    game.view_x = clamp(hero->x - 32 * UNIT, LEVEL_MAP_W - view_w);
    /* A low screen rests on the ground, and rises only for a high jump. */
    game.view_y = clamp(clamp(hero->y - 10 * UNIT, 44 * UNIT), LEVEL_MAP_H - view_h);
}

static void place_objects(void) {
    const celmill_object* const start = &level_objects[LEVEL_OBJECT_START];
    celmill_pool_init(&game.pool, slots, LEVEL_OBJECTS, game.pool.now_ms);
    hero = celmill_add(&game.pool, &hero_sprite, &hero_run, start->x, start->y, NULL);
    hero->layer = 1;
    lift = 0;
    for (const celmill_object* each = level_objects; each != level_objects + LEVEL_OBJECTS; ++each) {
        if (each->class_id == LEVEL_CLASS_COIN)
            celmill_add(&game.pool, &coin_sprite, &coin_default, each->x, each->y, NULL)->flags = IS_COIN;
    }
    follow_hero();
}

static void move_hero(bool is_pressed) {
    if (is_way_free()) hero->x += UNIT;
    if (is_pressed && !is_row_free(HERO_H)) lift = JUMP_TICKS;
    if (lift > 0) {
        rise();
        if (--lift > 6) rise();
    } else {
        fall();
        fall();
    }
    celmill_play(&hero->player, is_row_free(HERO_H) ? &hero_jump : &hero_run, game.pool.now_ms);
    follow_hero();
}

static void play(bool is_pressed) {
    celmill_slot* coin;
    move_hero(is_pressed);
    while ((coin = celmill_hit(&game.pool, hero, IS_COIN, CELMILL_BOXES)) != NULL) {
        celmill_remove(coin);
        game.score += 10;
    }
    const uint8_t reached = ground(HERO_W / 2, HERO_H / 2);
    if (reached == LEVEL_CLASS_GOAL) game.score += 100;
    game.is_playing = reached != LEVEL_CLASS_GOAL && reached != LEVEL_CLASS_WATER;
}

void moon_run_start(int screen_w, int screen_h, uint32_t now_ms) {
    view_w = screen_w;
    view_h = screen_h;
    last_ms = now_ms;
    place_objects();
}

void moon_run_step(bool is_pressed, uint32_t now_ms) {
    if (!game.is_playing && is_pressed && !was_pressed) {
        place_objects();
        game.score = 0;
        game.is_playing = true;
    }
    was_pressed = is_pressed;
    for (; now_ms - last_ms >= TICK_MS; last_ms += TICK_MS) {
        if (game.is_playing) play(is_pressed);
        celmill_update(&game.pool, game.pool.now_ms + TICK_MS);
    }
}
