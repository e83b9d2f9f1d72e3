/* Paints one 240x240 frame in strips: a scrolled map of 16x16 tiles, and 32 sprites, half of them flipped. */
#include "board.h"
#include "sprites.h"

#define MARK() (*(volatile uint32_t*)0x40034000 = 0)

static uint16_t strip[240 * 16];
static celmill_slot slots[32];

/* Volatile, so that nothing is compiled for one sprite or one place. */
static const celmill_map* volatile map = &level_map;
static const celmill_sprite* volatile figure = &coin_sprite;
static volatile int view_x = 37, view_y = 19;
static volatile uint32_t now_ms = 3600150;

int main(void) {
    static celmill_canvas canvas;
    celmill_pool pool;
    board_init();
    canvas.pixels = strip;
    canvas.w = 240;
    canvas.h = 16;
    canvas.swap_bytes = true;
    celmill_pool_init(&pool, slots, 32, 0);
    for (int i = 0; i < 32; ++i)
        celmill_add(&pool, figure, NULL, (i * 37) & 127, i * 7, NULL)->flags = i & 1 ? CELMILL_FLIP_X : 0;
    for (canvas.y = 0; canvas.y < 240; canvas.y += 16) {
        celmill_fill(&canvas, 0);
        MARK();
        celmill_paint_map(&canvas, map, view_x, view_y, now_ms);
        MARK();
        celmill_paint_pool(&canvas, &pool);
        MARK();
        board_i2c_write(0, (const uint8_t*)strip, sizeof strip);
    }
    return 0;
}
