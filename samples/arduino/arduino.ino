/* One figure walks past another on a 128x64 SSD1306, on the board's I2C pins. It needs no library but Wire.
 * First make the sprites, in this folder:
 *
 *     celmill build -o src --to c
 */
#include <Wire.h>

#include "src/sprites.h"

const uint8_t ADDRESS = 0x3C, COMMANDS = 0x00, DATA = 0x40;
const int WIDTH = 128, PAGES = 8;

/* An Uno has no room for two whole screens, so each page of 8 rows is drawn alone, and compared with what was sent. */
uint8_t pixels[WIDTH];
uint8_t sent[PAGES][WIDTH];
celmill_copy copies[PAGES];
uint8_t page;

celmill_player idler, walker;

/* Wire holds 32 bytes on AVR, and the first tells the panel what the rest are. */
void transmit(uint8_t kind, const uint8_t* bytes, unsigned count) {
    for (unsigned at = 0; at < count; at += 31) {
        Wire.beginTransmission(ADDRESS);
        Wire.write(kind);
        Wire.write(bytes + at, count - at < 31 ? count - at : 31);
        Wire.endTransmission();
    }
}

void sendColumns(unsigned, unsigned x, const uint8_t* columns, unsigned count) {
    const uint8_t place[] = {uint8_t(0xB0 | page), uint8_t(x & 0x0F), uint8_t(0x10 | x >> 4)};
    transmit(COMMANDS, place, sizeof place);
    transmit(DATA, columns, count);
}

void setup() {
    const uint8_t start[] = {
        0xA8, 0x3F, /* 64 rows */
        0xDA, 0x12, /* as they are wired on a 128x64 module */
        0xA1, 0xC8, /* the origin at the top left */
        0x20, 0x02, /* page addressing */
        0x8D, 0x14, /* the charge pump */
        0xAF,       /* on */
    };
    delay(100); /* for the panel to power up */
    Wire.begin();
    Wire.setClock(400000);
    transmit(COMMANDS, start, sizeof start);
    for (page = 0; page < PAGES; ++page) copies[page] = {sent[page], WIDTH, false};
    celmill_play(&walker, &hero_walk, millis());
    celmill_play(&idler, &hero_idle, millis());
}

void loop() {
    const uint32_t now = millis();
    const uint16_t idleFrame = celmill_frame(&idler, now), walkFrame = celmill_frame(&walker, now);
    const int walkX = int(now / 40 % (WIDTH + HERO_W)) - HERO_W;
    celmill_screen strip = {pixels, WIDTH, 8};
    for (page = 0; page < PAGES; ++page) {
        const int top = 8 * page;
        celmill_clear(&strip);
        celmill_draw(&strip, &hero_sprite, idleFrame, 56, 20 - top, 0);
        celmill_draw(&strip, &hero_sprite, walkFrame, walkX, 28 - top, 0);
        celmill_send_changes(&strip, &copies[page], sendColumns);
    }
}
