/* The least driver for a 240x240 ST7789 on SPI. It has one strip of pixels, and no frame buffer. */
#ifndef ST7789_DRIVER_H
#define ST7789_DRIVER_H

#include "celmill.h"

enum { ST7789_W = 240, ST7789_H = 240 };

/* Turns the display on, and starts `changes`. `shown` has an entry for each slot of the pool. */
void st7789_init(celmill_changes* changes, celmill_shown* shown, uint16_t shown_count);

/* Calls `paint` for each strip of what changed, and sends it. */
void st7789_show(celmill_changes* changes, void (*paint)(celmill_canvas* strip));

#endif
