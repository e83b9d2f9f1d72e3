/* ---- Sprites ----------------------------------------------------------------------------------------------------- */

/* A number that is no macro, for a name such as PLAYER_H, which may be the include guard of a player.h. C++ gets no
 * enum, since it warns when one meets another or a float, and a template would not take it for an int. */
#ifdef __cplusplus
#define CELMILL_IMPL_CONSTANT(type, name, value) static const type name CELMILL_UNUSED = value
#else
#define CELMILL_IMPL_CONSTANT(type, name, value) enum { name = value }
#endif

enum {
    CELMILL_LAYOUT_SSD1306,
    CELMILL_LAYOUT_GFX,
    CELMILL_LAYOUT_XBM,
    CELMILL_LAYOUT_ARDUBOY,
    CELMILL_LAYOUT_LVGL,
    CELMILL_LAYOUT_GRAY4,
    CELMILL_LAYOUT_GRAY4_LSB,
    CELMILL_LAYOUT_RGB565,
    CELMILL_LAYOUT_RGB565_BE,
    CELMILL_LAYOUT_INDEXED,
    CELMILL_LAYOUT_LVGL_INDEXED,
    CELMILL_LAYOUT_LVGL_RGB565,
    CELMILL_LAYOUT_LVGL_RGB565A8,
    CELMILL_LAYOUT_LVGL_ARGB8888,
    CELMILL_LAYOUT_ARDUBOY_PLUS_MASK
};

/* Flags for celmill_draw and celmill_paint: one of the four modes, and any flips. */
enum {
    CELMILL_SET = 0,    /* lights the lit pixels; with a mask, darkens the rest of the shape */
    CELMILL_CLEAR = 1,  /* darkens the lit pixels */
    CELMILL_XOR = 2,    /* inverts the screen under the lit pixels */
    CELMILL_OPAQUE = 3, /* replaces the whole rectangle */
    CELMILL_FLIP_X = 4,
    CELMILL_FLIP_Y = 8
};

/* `buffer` holds w * ((h + 7) / 8) bytes in the ssd1306 layout: each is 8 pixels of a column, lowest bit on top. */
typedef struct {
    uint8_t* buffer;
    uint16_t w, h;
} celmill_screen;

struct celmill_sprite;
typedef void (*celmill_unpacker)(celmill_screen* screen, const struct celmill_sprite* sprite, uint16_t frame, int x,
                                 int y, unsigned flags);

typedef struct celmill_sprite {
    const uint8_t* data;
    const uint8_t* mask;     /* 1 where opaque, or NULL; in the indexed layout, its celmill_indexed */
    celmill_unpacker unpack; /* draws a compressed or indexed sprite, so that other firmware links no decoder */
    uint16_t w, h, frames;
    uint8_t layout;
} celmill_sprite;
