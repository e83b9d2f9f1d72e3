/* ---- Drawing on a 1-bit screen ----------------------------------------------------------------------------------- */

static inline void celmill_clear(celmill_screen* screen) {
    /* Volatile, or the compiler would turn the loop into a call of memset. */
    volatile uint8_t* byte = screen->buffer;
    size_t left = (size_t)screen->w * (((size_t)screen->h + 7) >> 3);
    while (left--) *byte++ = 0;
}

static inline unsigned celmill_impl_reverse(unsigned byte) {
    byte = (byte >> 4 | byte << 4) & 0xFF;
    byte = (byte >> 2 & 0x33) | (byte & 0x33) << 2;
    return (byte >> 1 & 0x55) | (byte & 0x55) << 1;
}

/* Draws one byte of a sprite: 8 pixels of `column`, from row 8 * `band`. It clips, and takes every flag. */
CELMILL_IMPL_OUTLINE void celmill_impl_put(celmill_screen* screen, const celmill_sprite* sprite, int32_t x, int32_t y,
                                           unsigned flags, unsigned column, unsigned band, unsigned lit,
                                           unsigned shape) {
    const int32_t rows_left = (int32_t)CELMILL_IMPL_U16(sprite->h) - (int32_t)band * 8;
    unsigned erase = (flags & 3) == CELMILL_XOR ? 0 : (flags & 3) == CELMILL_SET ? lit | shape : lit;
    if ((flags & 3) == CELMILL_OPAQUE) erase = rows_left < 8 ? (1u << rows_left) - 1 : 0xFF;
    if ((flags & 3) == CELMILL_CLEAR) lit = 0;
    x += (int32_t)(flags & CELMILL_FLIP_X ? CELMILL_IMPL_U16(sprite->w) - 1u - column : column);
    y += flags & CELMILL_FLIP_Y ? rows_left - 8 : (int32_t)band * 8;
    if (x < 0 || x >= screen->w || y <= -8) return;
    if (flags & CELMILL_FLIP_Y) {
        lit = celmill_impl_reverse(lit);
        erase = celmill_impl_reverse(erase);
    }
    lit <<= (uint32_t)y & 7;
    erase <<= (uint32_t)y & 7;
    for (y -= (int32_t)((uint32_t)y & 7); (lit | erase) && y < screen->h; y += 8, lit >>= 8, erase >>= 8) {
        const unsigned on_screen = screen->h - y < 8 ? (1u << (screen->h - y)) - 1 : 0xFF;
        uint8_t* byte;
        if (y < 0) continue;
        byte = screen->buffer + (size_t)(y >> 3) * screen->w + x;
        *byte = (uint8_t)((*byte & ~(erase & on_screen)) ^ (lit & on_screen));
    }
}

/* Draws one byte of a sprite in SET mode, `shift` rows down, over two bytes of the screen. */
CELMILL_IMPL_INLINE void celmill_impl_set_byte(uint8_t* upper, uint8_t* lower, unsigned lit, unsigned shape,
                                               unsigned shift) {
    shape |= lit;
    if (!shape) return;
    shape <<= shift;
    lit <<= shift;
    *upper = (uint8_t)((*upper & ~shape) | lit);
    shape >>= 8;
    lit >>= 8;
    *lower = (uint8_t)((*lower & ~shape) | lit);
}

/* The usual case: the bytes 0 to `last` of one band, over two whole pages. One index for all four arrays, in a function
 * of its own, is what a Cortex-M0+ has the registers for. */
CELMILL_IMPL_OUTLINE void celmill_impl_set_run(uint8_t* upper, uint8_t* lower, const uint8_t* lit, const uint8_t* shape,
                                               size_t last, unsigned shift) {
    do {
        celmill_impl_set_byte(upper + last, lower + last, CELMILL_IMPL_U8(lit[last]), CELMILL_IMPL_U8(shape[last]),
                              shift);
    } while (last--);
}

CELMILL_IMPL_OUTLINE void celmill_impl_set_mirrored_run(uint8_t* upper, uint8_t* lower, const uint8_t* lit,
                                                        const uint8_t* shape, size_t last, unsigned shift) {
    do {
        celmill_impl_set_byte(upper++, lower++, CELMILL_IMPL_U8(lit[last]), CELMILL_IMPL_U8(shape[last]), shift);
    } while (last--);
}

/* Whether celmill_draw can draw the sprite: the ssd1306 layout only. Other layouts are for their own drivers. */
static inline bool celmill_can_draw(const celmill_sprite* sprite) {
    return CELMILL_IMPL_U8(sprite->layout) == CELMILL_LAYOUT_SSD1306;
}

/* Draws a frame with its top left corner at (x, y), which may be anywhere: it is clipped to the screen.
 * Draws nothing for a frame that the sprite does not have, or unless celmill_can_draw(sprite). */
static inline void celmill_draw(celmill_screen* screen, const celmill_sprite* sprite, uint16_t frame, int x, int y,
                                unsigned flags) {
    const int32_t w = CELMILL_IMPL_U16(sprite->w), h = CELMILL_IMPL_U16(sprite->h);
    const unsigned bands = (unsigned)((h + 7) >> 3);
    const celmill_unpacker unpack = CELMILL_IMPL_POINTER(celmill_unpacker, sprite->unpack);
    const uint8_t* lit = CELMILL_IMPL_POINTER(const uint8_t*, sprite->data);
    const uint8_t* shape = CELMILL_IMPL_POINTER(const uint8_t*, sprite->mask);
    size_t at;
    int32_t first, end, top = y;
    unsigned band, column, last, i;
    if (!celmill_can_draw(sprite) || frame >= CELMILL_IMPL_U16(sprite->frames)) return;
    if (x >= (int32_t)screen->w || y >= (int32_t)screen->h || x <= -w || y <= -h) return;
    if (unpack) {
        unpack(screen, sprite, frame, x, y, flags);
        return;
    }
    if (!shape) shape = lit;
    /* The sprite's columns that are on the screen are `column` to `column + last`. */
    first = x < 0 ? -(int32_t)x : 0;
    end = x + w > screen->w ? (int32_t)screen->w - x : w;
    if (first >= end || !bands) return;
    last = (unsigned)(end - first - 1);
    column = (unsigned)(flags & CELMILL_FLIP_X ? w - end : first);
    at = (size_t)frame * bands * (size_t)w + column;
    lit += at;
    shape += at;
    for (band = 0;; lit += w, shape += w, top += 8) {
        if (!(flags & ~(unsigned)CELMILL_FLIP_X) && top >= 0 && ((top + 7) | 7) < screen->h) {
            const unsigned shift = (unsigned)top & 7;
            uint8_t* const upper = screen->buffer + (size_t)((unsigned)top >> 3) * screen->w + (x < 0 ? 0 : x);
            uint8_t* const lower = shift ? upper + screen->w : upper;
            if (flags) {
                celmill_impl_set_mirrored_run(upper, lower, lit, shape, last, shift);
            } else {
                celmill_impl_set_run(upper, lower, lit, shape, last, shift);
            }
        } else {
            for (i = 0; i <= last; ++i)
                celmill_impl_put(screen, sprite, x, y, flags, column + i, band, CELMILL_IMPL_U8(lit[i]),
                                 CELMILL_IMPL_U8(shape[i]));
        }
        if (++band == bands) return;
    }
}
