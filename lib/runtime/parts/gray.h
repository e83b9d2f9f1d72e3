/* ---- Drawing on a gray screen ------------------------------------------------------------------------------------ */

/* As celmill_draw, for the layouts gray4 and gray4-lsb, and nothing for another. Here `screen->buffer` holds h rows of
 * (w + 1) / 2 bytes in the sprite's own layout. It draws what the mask covers, or with no mask all that is not black.
 * `flags` are the flips, and CELMILL_OPAQUE. */
static inline void celmill_draw_gray(celmill_screen* screen, const celmill_sprite* sprite, uint16_t frame, int x, int y,
                                     unsigned flags) {
    const int32_t w = CELMILL_IMPL_U16(sprite->w), h = CELMILL_IMPL_U16(sprite->h);
    const unsigned layout = CELMILL_IMPL_U8(sprite->layout), left_shift = layout == CELMILL_LAYOUT_GRAY4 ? 4 : 0;
    const uint8_t* const data = CELMILL_IMPL_POINTER(const uint8_t*, sprite->data);
    const uint8_t* const mask = CELMILL_IMPL_POINTER(const uint8_t*, sprite->mask);
    int32_t row, column;
    if (layout != CELMILL_LAYOUT_GRAY4 && layout != CELMILL_LAYOUT_GRAY4_LSB) return;
    if (frame >= CELMILL_IMPL_U16(sprite->frames)) return;
    if (x >= (int32_t)screen->w || y >= (int32_t)screen->h || x <= -w || y <= -h) return;
    for (row = y < 0 ? -(int32_t)y : 0; row < h && y + row < (int32_t)screen->h; ++row) {
        const size_t line = (size_t)frame * (size_t)h + (size_t)(flags & CELMILL_FLIP_Y ? h - 1 - row : row);
        const uint8_t* const in = data + line * (size_t)((w + 1) >> 1);
        uint8_t* const out = screen->buffer + (size_t)(y + row) * (((size_t)screen->w + 1) >> 1);
        for (column = x < 0 ? -(int32_t)x : 0; column < w && x + column < (int32_t)screen->w; ++column) {
            const unsigned from = (unsigned)(flags & CELMILL_FLIP_X ? w - 1 - column : column);
            const unsigned to = (unsigned)(x + column), shift = left_shift ^ (to & 1) << 2;
            const unsigned level = (unsigned)CELMILL_IMPL_U8(in[from >> 1]) >> (left_shift ^ (from & 1) << 2) & 15;
            const unsigned covers =
                mask ? CELMILL_IMPL_U8(mask[line * (size_t)((w + 7) >> 3) + (from >> 3)]) & 0x80u >> (from & 7) : level;
            if (covers || (flags & 3) == CELMILL_OPAQUE)
                out[to >> 1] = (uint8_t)((out[to >> 1] & ~(15u << shift)) | level << shift);
        }
    }
}
