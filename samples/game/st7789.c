#include "st7789.h"

#include "wiring.h"

enum { STRIP_H = 16 };
enum { RESET = 0x01, WAKE = 0x11, INVERT = 0x21, ON = 0x29, COLUMNS = 0x2A, ROWS = 0x2B, WRITE = 0x2C, FORMAT = 0x3A };

static void send(uint8_t command, const uint8_t* data, size_t count) {
    wiring_spi_write(false, &command, 1);
    if (count) wiring_spi_write(true, data, count);
}

void st7789_init(void) {
    static const uint8_t rgb565 = 0x55;
    static const uint8_t columns[] = {0, 0, 0, ST7789_W - 1}, rows[] = {0, 0, 0, ST7789_H - 1};
    send(RESET, NULL, 0);
    wiring_wait_ms(150);
    send(WAKE, NULL, 0);
    wiring_wait_ms(10);
    send(FORMAT, &rgb565, 1);
    send(INVERT, NULL, 0); /* IPS panels show true colours only so. */
    send(COLUMNS, columns, sizeof columns);
    send(ROWS, rows, sizeof rows);
    send(ON, NULL, 0);
}

void st7789_show(void (*paint)(celmill_canvas* strip)) {
    static uint16_t pixels[ST7789_W * STRIP_H];
    static celmill_canvas strip = {pixels, 0, 0, ST7789_W, STRIP_H, true};
    send(WRITE, NULL, 0);
    for (strip.y = 0; strip.y < (int16_t)ST7789_H; strip.y += STRIP_H) {
        paint(&strip);
        wiring_spi_write(true, pixels, sizeof pixels);
    }
}
