/* The sample's board on a bare RP2040: no SDK and no boot ROM. */
#include "board.h"

#define REGISTER(address) (*(volatile uint32_t*)(address))

int main(void);

void start(void) {
    main();
    __builtin_trap();
}

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {(void (*)(void))0x20040000, start};

void board_init(void) {
    REGISTER(0x4004406C) = 1;
}

/* The emulator's timer stands still, so each look at the clock takes 25 ms. It wraps two seconds in. */
uint32_t board_ms(void) {
    static uint32_t now = UINT32_MAX - 2000;
    REGISTER(0x40038000) = 0; /* UART1, by which the emulator counts the looks */
    return now += 25;
}

void board_i2c_write(uint8_t address, const uint8_t* bytes, size_t count) {
    enum { STOP = 1 << 9 };
    REGISTER(0x40044004) = address;
    while (count--) REGISTER(0x40044010) = *bytes++ | (count ? 0 : STOP);
}
