/* Draws a masked 16x16 sprite at an unaligned y, with celmill_draw and then a pixel at a time. */
#include "board.h"
#include "sprites.h"

#define MARK() (*(volatile uint32_t*)0x40034000 = 0)

static uint8_t buffers[2][128 * 64 / 8];

/* Volatile, so that neither way is compiled for one sprite or one place. */
static const celmill_sprite* volatile sprite = &hero_sprite;
static volatile int left = 21, top = 13;
static volatile unsigned flags, flipped = CELMILL_FLIP_X;

/* Clear bytes are skipped, so a sprite that has none is the worst case. */
static uint8_t full[32];
static const celmill_sprite block_sprite = {full, full, NULL, 16, 16, 1, CELMILL_LAYOUT_SSD1306};
static const celmill_sprite* volatile block = &block_sprite;

/* The loop that a driver's set_pixel leads to, with that call inlined. */
__attribute__((noinline)) static void draw_by_pixels(celmill_screen* screen, const celmill_sprite* from, int x, int y) {
    for (int row = 0; row < from->h; ++row) {
        for (int column = 0; column < from->w; ++column) {
            const int at = (row >> 3) * from->w + column, to_x = x + column, to_y = y + row;
            if (!(from->mask[at] >> (row & 7) & 1)) continue;
            if (to_x < 0 || to_y < 0 || to_x >= screen->w || to_y >= screen->h) continue;
            uint8_t* byte = &screen->buffer[(to_y >> 3) * screen->w + to_x];
            *byte = (uint8_t)(from->data[at] >> (row & 7) & 1 ? *byte | 1 << (to_y & 7) : *byte & ~(1 << (to_y & 7)));
        }
    }
}

int main(void) {
    celmill_screen screens[2] = {{buffers[0], 128, 64}, {buffers[1], 128, 64}};
    board_init();
    MARK();
    celmill_draw(&screens[0], sprite, 0, left, top, flags);
    MARK();
    draw_by_pixels(&screens[1], sprite, left, top);
    MARK();
    for (int i = 0; i < 2; ++i) board_i2c_write(0, buffers[i], sizeof buffers[i]);
    MARK();
    celmill_draw(&screens[0], sprite, 0, left, top, flipped);
    MARK();
    for (int i = 0; i < 32; ++i) full[i] = 0xFF;
    MARK();
    celmill_draw(&screens[0], block, 0, left, top, flags);
    MARK();
    return 0;
}
