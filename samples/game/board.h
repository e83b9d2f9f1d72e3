/* All that the demo asks of the hardware. */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

void board_init(void);
uint32_t board_ms(void);
void board_i2c_write(uint8_t address, const uint8_t* bytes, size_t count);

#endif
