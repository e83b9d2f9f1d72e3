#include "board.h"
#include "game.h"
#include "ssd1306.h"

enum { STEP_MS = 25 }; /* enough to send the whole screen at 400 kHz */

int main(void) {
    celmill_screen screen = {NULL, SSD1306_W, SSD1306_H};
    board_init();
    screen.buffer = ssd1306_init();
    uint32_t last_ms = board_ms();
    game_start(last_ms);
    for (;;) {
        const uint32_t now_ms = board_ms();
        if (now_ms - last_ms < STEP_MS) continue;
        last_ms = now_ms;
        game_step(&screen, now_ms);
        ssd1306_show();
    }
}
