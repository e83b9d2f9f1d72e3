/* Wire the button from GP15 to ground, and an ST7789 to GP16 (D/C), 17 (CS), 18 (clock), 19 (data) and 20 (reset). */
#include "hardware/spi.h"
#include "pico/stdlib.h"
#include "wiring.h"

enum { BUTTON_PIN = 15, DC_PIN = 16, CS_PIN = 17, CLOCK_PIN = 18, DATA_PIN = 19, RESET_PIN = 20 };

void wiring_init(void) {
    const uint32_t outputs = 1u << DC_PIN | 1u << CS_PIN | 1u << RESET_PIN;
    gpio_init_mask(outputs | 1u << BUTTON_PIN);
    gpio_pull_up(BUTTON_PIN);
    gpio_set_mask(outputs);
    gpio_set_dir_out_masked(outputs);
    spi_init(spi0, 62500 * 1000);
    /* Mode 3, which also suits the modules that have no CS pin. */
    spi_set_format(spi0, 8, SPI_CPOL_1, SPI_CPHA_1, SPI_MSB_FIRST);
    gpio_set_function(CLOCK_PIN, GPIO_FUNC_SPI);
    gpio_set_function(DATA_PIN, GPIO_FUNC_SPI);
}

bool wiring_button(void) {
    return !gpio_get(BUTTON_PIN);
}

void wiring_wait_ms(uint32_t ms) {
    sleep_ms(ms);
}

void wiring_spi_write(bool is_data, const void* bytes, size_t count) {
    gpio_put(DC_PIN, is_data);
    gpio_put(CS_PIN, false);
    spi_write_blocking(spi0, bytes, count);
    gpio_put(CS_PIN, true);
}
