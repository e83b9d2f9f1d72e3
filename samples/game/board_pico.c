/* The only file that touches the Pico SDK. Wire SDA to GP4 and SCL to GP5. */
#include "board.h"
#include "hardware/i2c.h"
#include "pico/stdlib.h"

enum { SDA_PIN = 4, SCL_PIN = 5 };

void board_init(void) {
    i2c_init(i2c0, 400 * 1000);
    gpio_set_function(SDA_PIN, GPIO_FUNC_I2C);
    gpio_set_function(SCL_PIN, GPIO_FUNC_I2C);
    gpio_pull_up(SDA_PIN);
    gpio_pull_up(SCL_PIN);
    sleep_ms(100); /* The display needs this long after power comes on. */
}

uint32_t board_ms(void) {
    return to_ms_since_boot(get_absolute_time());
}

void board_i2c_write(uint8_t address, const uint8_t* bytes, size_t count) {
    i2c_write_blocking(i2c0, address, bytes, count, false);
}
