#include "ssd1306.h"

#include "board.h"

enum { ADDRESS = 0x3C, COMMANDS = 0x00, DATA = 0x40 };

/* The byte that announces data lies just before the pixels, so that a frame is one write. */
static uint8_t message[1 + SSD1306_W * SSD1306_H / 8];

uint8_t* ssd1306_init(void) {
    static const uint8_t start[] = {
        COMMANDS, 0xAE, /* off */
        0xA8,     0x3F, /* 64 rows */
        0xDA,     0x12, /* as they are wired on a 128x64 module */
        0xA1,     0xC8, /* the origin at the top left */
        0x20,     0x00, /* horizontal addressing */
        0x8D,     0x14, /* the charge pump */
        0xAF,           /* on */
    };
    board_i2c_write(ADDRESS, start, sizeof start);
    message[0] = DATA;
    return message + 1;
}

void ssd1306_show(void) {
    static const uint8_t window[] = {COMMANDS, 0x21, 0, SSD1306_W - 1, 0x22, 0, SSD1306_H / 8 - 1};
    board_i2c_write(ADDRESS, window, sizeof window);
    board_i2c_write(ADDRESS, message, sizeof message);
}
