/* Uses every generated symbol and every function of the runtime. */
#include <stdio.h>

#include "sprites.h"

static void drift(celmill_pool *pool, celmill_slot *slot) {
    slot->x = (int16_t)(slot->x + slot->vars.i8[0] + (pool->now_ms > 1000));
}

int main(void) {
    static uint8_t buffer[32 * 16 / 8];
    static celmill_slot slots[CELMILL_POOL_SIZE];
    celmill_screen screen = {buffer, 32, 16};
    celmill_player player = {0};
    celmill_clock clock = {0};
    celmill_pool pool;

    printf("%d %d %d %d %d\n", COIN_W, COIN_H, COIN_FRAMES, COIN_FRAME_BYTES, COIN_MASK_BYTES);
    printf("%d %d %d %d %d\n", HERO_PIVOT_X, HERO_PIVOT_Y, hero_box_hit.w, coin_data[2], coin_mask[2]);
    printf("%d %d\n", celmill_frame_at(&hero_walk, 250), (int)celmill_step_at(&coin_default, 1000));
    celmill_play(&player, &hero_die, celmill_tick(&clock, 60));
    printf("%d\n", celmill_frame(&player, 300));
    celmill_restart(&player, &hero_jump, 300);
    printf("%d %d\n", celmill_done(&player, 900), celmill_can_draw(&flame_sprite));

    celmill_pool_init(&pool, slots, CELMILL_POOL_SIZE, 0);
    celmill_slot *hero = celmill_add(&pool, &hero_sprite, &hero_walk, 0, 0, drift);
    celmill_slot *coin = celmill_add(&pool, &coin_sprite, &coin_default, 9, 2, celmill_idle);
    celmill_add(&pool, &coin_sprite, NULL, 0, 0, NULL)->flags = CELMILL_HIDDEN;
    celmill_remove(celmill_add(&pool, &coin_sprite, NULL, 20, 0, NULL));
    hero->vars.i8[0] = 2;
    coin->flags = CELMILL_DEADLY;
    coin->layer = -1;
    celmill_update(&pool, 140);
    printf("%d %d %d\n", celmill_collide(hero, coin, CELMILL_BOXES), celmill_hit(&pool, hero, CELMILL_DEADLY, CELMILL_PIXELS) == coin,
           celmill_next(&pool, NULL) == coin);

    celmill_clear(&screen);
    celmill_draw(&screen, &coin_sprite, 0, 26, 8, CELMILL_OPAQUE);
    celmill_draw_pool(&screen, &pool);
    celmill_draw(&screen, &flame_sprite, 1, 20, 1, CELMILL_XOR | CELMILL_FLIP_X | CELMILL_FLIP_Y);
    celmill_draw(&screen, &flame_sprite, 2, -4, 8, CELMILL_CLEAR);
    celmill_draw(&screen, &coin_sprite, 2, -5, -5, CELMILL_SET);
    for (int y = 0; y < 16; ++y) {
        for (int x = 0; x < 32; ++x) putchar(buffer[y / 8 * 32 + x] >> y % 8 & 1 ? '#' : '.');
        putchar('\n');
    }
    return 0;
}
