#include "board.h"
#include "game.h"
#include "ssd1306.h"

int main(void) {
    celmill_screen screen = {NULL, SSD1306_W, SSD1306_H};
    board_init();
    screen.buffer = ssd1306_init();
    game_start(board_ms());
    /* Sending a frame takes 23 ms at 400 kHz, which paces the loop. */
    for (;;) {
        game_step(&screen, board_ms());
        ssd1306_show();
    }
}
