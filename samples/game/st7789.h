/* The least driver for a 240x240 ST7789 on SPI. It has one strip of pixels, and no frame buffer. */
#ifndef ST7789_DRIVER_H
#define ST7789_DRIVER_H

#include "celmill.h"

enum { ST7789_W = 240, ST7789_H = 240 };

void st7789_init(void);

/* Calls `paint` for each strip of the screen, and sends it. */
void st7789_show(void (*paint)(celmill_canvas* strip));

#endif
