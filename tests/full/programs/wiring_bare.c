/* The sample game's wiring on a bare RP2040, with a player who presses the button on every seventh frame. */
#include "board.h"
#include "wiring.h"

enum { DC_BIT = 1 << 16 };

static volatile uint32_t* const spi = (volatile uint32_t*)0x4003C000;
static volatile uint32_t* const gpio_out = (volatile uint32_t*)0xD0000010;

void wiring_init(void) {
    spi[0] = 7; /* 8 bits */
    spi[1] = 2; /* on */
}

/* With the game's own, four looks at the clock make a frame 100 ms. */
bool wiring_button(void) {
    static unsigned until_press = 4;
    for (int look = 0; look < 3; ++look) board_ms();
    until_press = until_press ? until_press - 1 : 6;
    return until_press == 0;
}

void wiring_wait_ms(uint32_t ms) {
    (void)ms;
}

void wiring_spi_write(bool is_data, const void* bytes, size_t count) {
    const uint8_t* byte = bytes;
    *gpio_out = is_data ? DC_BIT : 0;
    while (count--) spi[2] = *byte++;
}
