/* The least driver for a 128x64 SSD1306 on I2C. Any other will do, if you can reach its buffer. */
#ifndef SSD1306_DRIVER_H
#define SSD1306_DRIVER_H

#include <stdint.h>

enum { SSD1306_W = 128, SSD1306_H = 64 };

/* Turns the display on, and returns its buffer. */
uint8_t* ssd1306_init(void);

/* Sends the columns that changed since the last time. */
void ssd1306_show(void);

#endif
