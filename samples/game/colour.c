/* Moon Run on a 240x240 ST7789. */
#include "board.h"
#include "moon_run.h"
#include "st7789.h"
#include "wiring.h"

enum { MARGIN = 6 };

static celmill_changes changes;
static const char star[] = "★ ";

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
    const int after_star = celmill_paint_text(strip, &font_font, star, MARGIN, MARGIN, gold);
    celmill_paint_number(strip, &font_font, game.score, 4, after_star, MARGIN, CELMILL_OWN_COLORS);
}

static void mark_score(int32_t score) {
    char text[CELMILL_NUMBER_SIZE];
    const int x = MARGIN + celmill_text_width(&font_font, star);
    celmill_mark_text(&changes, &font_font, celmill_format_number(text, score, 4), x, MARGIN);
}

/* The runtime follows the map and the pool. The title and the score are ours to mark. */
static void find_changes(void) {
    static bool was_playing;
    static int32_t old_score;
    celmill_find_changes(&changes, game.is_playing ? &game.pool : NULL, &level_map, game.view_x, game.view_y,
                         game.pool.now_ms);
    if (game.is_playing != was_playing) celmill_mark(&changes, 0, 0, ST7789_W, ST7789_H);
    if (game.score != old_score) {
        mark_score(old_score);
        mark_score(game.score);
    }
    was_playing = game.is_playing;
    old_score = game.score;
}

int main(void) {
    static celmill_shown shown[LEVEL_OBJECTS];
    board_init();
    wiring_init();
    st7789_init(&changes, shown, LEVEL_OBJECTS);
    moon_run_start(ST7789_W, ST7789_H, board_ms());
    for (;;) {
        const bool is_pressed = wiring_button();
        moon_run_step(is_pressed, board_ms());
        find_changes();
        st7789_show(&changes, paint);
    }
}
