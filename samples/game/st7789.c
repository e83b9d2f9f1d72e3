#include "st7789.h"

#include "wiring.h"

enum { STRIP_H = 16 };
enum { RESET = 0x01, WAKE = 0x11, INVERT = 0x21, ON = 0x29, COLUMNS = 0x2A, ROWS = 0x2B, WRITE = 0x2C, FORMAT = 0x3A };

static void send(uint8_t command, const void* data, size_t count) {
    wiring_spi_write(false, &command, 1);
    if (count) wiring_spi_write(true, data, count);
}

static void send_range(uint8_t command, int first, int count) {
    const int last = first + count - 1;
    const uint8_t range[] = {(uint8_t)(first >> 8), (uint8_t)first, (uint8_t)(last >> 8), (uint8_t)last};
    send(command, range, sizeof range);
}

void st7789_init(celmill_changes* changes, celmill_shown* shown, uint16_t shown_count) {
    static uint16_t pixels[ST7789_W * STRIP_H];
    static const celmill_canvas strip = {pixels, 0, 0, ST7789_W, STRIP_H, true};
    static const uint8_t rgb565 = 0x55;
    send(RESET, NULL, 0);
    wiring_wait_ms(150);
    send(WAKE, NULL, 0);
    wiring_wait_ms(10);
    send(FORMAT, &rgb565, 1);
    send(INVERT, NULL, 0); /* IPS panels show true colours only so. */
    send(ON, NULL, 0);
    celmill_changes_init(changes, &strip, ST7789_H, shown, shown_count);
}

void st7789_show(celmill_changes* changes, void (*paint)(celmill_canvas* strip)) {
    celmill_canvas* strip;
    while ((strip = celmill_next_strip(changes)) != NULL) {
        paint(strip);
        send_range(COLUMNS, strip->x, strip->w);
        send_range(ROWS, strip->y, strip->h);
        send(WRITE, strip->pixels, sizeof(uint16_t) * strip->w * strip->h);
    }
}
