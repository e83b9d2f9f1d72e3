/* What the game asks of the hardware besides board.h: a button, and a panel on SPI. */
#ifndef WIRING_H
#define WIRING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void wiring_init(void);
bool wiring_button(void);
void wiring_wait_ms(uint32_t ms);

/* `is_data` is the level of the panel's D/C pin. */
void wiring_spi_write(bool is_data, const void* bytes, size_t count);

#endif
