/* Moon Run on a 128x64 SSD1306. */
#include "board.h"
#include "moon_run.h"
#include "ssd1306.h"
#include "wiring.h"

static void draw(celmill_screen* screen) {
    static const char prompt[] = "Press to run";
    celmill_clear(screen);
    celmill_draw_map(screen, &level_map, game.view_x, game.view_y, game.pool.now_ms);
    if (game.is_playing) {
        celmill_draw_pool_from(screen, &game.pool, game.view_x, game.view_y);
    } else {
        celmill_draw(screen, &title_sprite, 0, (SSD1306_W - TITLE_W) / 2, 10, 0);
        celmill_draw_text(screen, &font_font, prompt, (SSD1306_W - celmill_text_width(&font_font, prompt)) / 2, 26, 0);
    }
    celmill_draw_number(screen, &font_font, game.score, 4, celmill_draw_text(screen, &font_font, "★ ", 1, 1, 0), 1, 0);
}

int main(void) {
    celmill_screen screen = {NULL, SSD1306_W, SSD1306_H};
    board_init();
    wiring_init();
    screen.buffer = ssd1306_init();
    moon_run_start(SSD1306_W, SSD1306_H, board_ms());
    for (;;) {
        const bool is_pressed = wiring_button();
        moon_run_step(is_pressed, board_ms());
        draw(&screen);
        ssd1306_show();
    }
}
