/* Moon Run on a 240x240 ST7789. */
#include "board.h"
#include "moon_run.h"
#include "st7789.h"
#include "wiring.h"

static void paint(celmill_canvas* strip) {
    static const char prompt[] = "Press to run";
    const int32_t gold = CELMILL_RGB(248, 200, 56);
    /* The sky covers the whole map, so nothing needs clearing. */
    celmill_paint_map(strip, &level_map, game.view_x, game.view_y, game.pool.now_ms);
    if (game.is_playing) {
        celmill_paint_pool_from(strip, &game.pool, game.view_x, game.view_y);
    } else {
        const int x = (ST7789_W - celmill_text_width(&font_font, prompt)) / 2;
        celmill_paint(strip, &title_sprite, 0, (ST7789_W - TITLE_W) / 2, 70, 0);
        celmill_paint_text(strip, &font_font, prompt, x, 110, CELMILL_OWN_COLORS);
    }
    const int after_star = celmill_paint_text(strip, &font_font, "★ ", 6, 6, gold);
    celmill_paint_number(strip, &font_font, game.score, 4, after_star, 6, CELMILL_OWN_COLORS);
}

int main(void) {
    board_init();
    wiring_init();
    st7789_init();
    moon_run_start(ST7789_W, ST7789_H, board_ms());
    for (;;) {
        const bool is_pressed = wiring_button();
        moon_run_step(is_pressed, board_ms());
        st7789_show(paint);
    }
}
