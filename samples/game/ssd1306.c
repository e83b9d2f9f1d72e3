#include "ssd1306.h"

#include "board.h"
#include "celmill.h"

enum { ADDRESS = 0x3C, COMMANDS = 0x00, DATA = 0x40 };

static uint8_t buffer[SSD1306_W * SSD1306_H / 8], sent[sizeof buffer];
static celmill_copy copy = {sent, sizeof sent, false};

uint8_t* ssd1306_init(void) {
    static const uint8_t start[] = {
        COMMANDS, 0xAE, /* off */
        0xA8,     0x3F, /* 64 rows */
        0xDA,     0x12, /* as they are wired on a 128x64 module */
        0xA1,     0xC8, /* the origin at the top left */
        0x20,     0x02, /* page addressing */
        0x8D,     0x14, /* the charge pump */
        0xAF,           /* on */
    };
    board_i2c_write(ADDRESS, start, sizeof start);
    copy.is_valid = false;
    return buffer;
}

static void send(unsigned page, unsigned x, const uint8_t* columns, unsigned count) {
    const uint8_t place[] = {COMMANDS, (uint8_t)(0xB0 | page), (uint8_t)(x & 15), (uint8_t)(0x10 | x >> 4)};
    uint8_t message[1 + SSD1306_W];
    message[0] = DATA;
    for (unsigned i = 0; i < count; ++i) message[1 + i] = columns[i];
    board_i2c_write(ADDRESS, place, sizeof place);
    board_i2c_write(ADDRESS, message, 1 + count);
}

void ssd1306_show(void) {
    static const celmill_screen screen = {buffer, SSD1306_W, SSD1306_H};
    celmill_send_changes(&screen, &copy, send);
}
