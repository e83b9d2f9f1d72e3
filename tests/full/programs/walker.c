/* A sprite walks over a still picture, through a sample's driver: the ST7789's with -DCOLOUR, else the SSD1306's. */
#include "board.h"
#include "sprites.h"

static celmill_slot slots[1];
static celmill_pool pool;

#ifdef COLOUR
#include "st7789.h"
#include "wiring.h"

static celmill_changes changes;

static void start_panel(void) {
    static celmill_shown shown[1];
    wiring_init();
    st7789_init(&changes, shown, 1);
}

static void paint(celmill_canvas* strip) {
    celmill_paint(strip, &title_sprite, 0, 0, 0, 0);
    celmill_paint_pool(strip, &pool);
}

static void show(void) {
    celmill_find_changes(&changes, &pool, NULL, 0, 0, pool.now_ms);
    st7789_show(&changes, paint);
}
#else
#include "ssd1306.h"

static celmill_screen screen = {NULL, SSD1306_W, SSD1306_H};

static void start_panel(void) {
    screen.buffer = ssd1306_init();
}

static void show(void) {
    celmill_clear(&screen);
    celmill_draw(&screen, &title_sprite, 0, 0, 0, 0);
    celmill_draw_pool(&screen, &pool);
    ssd1306_show();
}
#endif

int main(void) {
    board_init();
    start_panel();
    celmill_pool_init(&pool, slots, 1, board_ms());
    celmill_slot* const walker = celmill_add(&pool, &hero_sprite, NULL, -16, 0, NULL);
    for (;; walker->x += 2, walker->y += 1, walker->frame ^= 1) {
        board_ms();
        show();
    }
}
