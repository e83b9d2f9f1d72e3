/* ---- Painting on a colour screen --------------------------------------------------------------------------------- */

CELMILL_IMPL_OUTLINE void celmill_impl_paint_rgb565(const celmill_impl_part* part, const celmill_sprite* sprite,
                                                    uint16_t frame, unsigned flags, bool swap, const uint16_t* solid) {
    const size_t w = CELMILL_IMPL_U16(sprite->w), first_row = (size_t)frame * CELMILL_IMPL_U16(sprite->h) + part->top;
    const uint8_t* const mask =
        (flags & 3) == CELMILL_OPAQUE ? NULL : CELMILL_IMPL_POINTER(const uint8_t*, sprite->mask);
    const unsigned low = swap != (CELMILL_IMPL_U8(sprite->layout) == CELMILL_LAYOUT_RGB565_BE);
    unsigned row, column;
    for (row = 0; row < part->h; ++row) {
        const uint8_t* in =
            CELMILL_IMPL_POINTER(const uint8_t*, sprite->data) + 2 * ((first_row + row) * w + part->left);
        const size_t mask_row = (first_row + row) * ((w + 7) >> 3);
        ptrdiff_t at = (ptrdiff_t)row * part->stride;
        for (column = part->left; column < part->left + part->w; ++column, in += 2, at += part->step) {
            if (mask && !(CELMILL_IMPL_U8(mask[mask_row + (column >> 3)]) & 0x80 >> (column & 7))) continue;
            part->out[at] =
                solid ? *solid : (uint16_t)(CELMILL_IMPL_U8(in[low]) | (unsigned)CELMILL_IMPL_U8(in[1 - low]) << 8);
        }
    }
}

/* Paints the set bits of one plane of an ssd1306 sprite. */
CELMILL_IMPL_OUTLINE void celmill_impl_paint_plane(const celmill_impl_part* part, const celmill_sprite* sprite,
                                                   const uint8_t* plane, uint16_t frame, uint16_t color) {
    const unsigned w = CELMILL_IMPL_U16(sprite->w);
    const bool is_compressed = CELMILL_IMPL_POINTER(celmill_unpacker, sprite->unpack) != NULL;
    celmill_impl_runs key, change;
    unsigned top, column, row;
    if (is_compressed) celmill_impl_open(sprite, plane, frame, &key, &change);
    if (!is_compressed) plane += (size_t)frame * (((size_t)CELMILL_IMPL_U16(sprite->h) + 7) >> 3) * w;
    for (top = 0; top < part->top + part->h; top += 8) {
        for (column = 0; column < w; ++column) {
            unsigned byte = is_compressed ? celmill_impl_next(&key) ^ celmill_impl_next(&change)
                                          : CELMILL_IMPL_U8(plane[(size_t)(top >> 3) * w + column]);
            if (column - part->left >= part->w || top + 8 <= part->top) continue;
            for (row = top - part->top; byte; byte >>= 1, ++row) {
                if (byte & 1 && row < part->h)
                    part->out[(ptrdiff_t)row * part->stride + (ptrdiff_t)(column - part->left) * part->step] = color;
            }
        }
    }
}

/* Whether celmill_paint can paint the sprite: the layouts indexed, rgb565, rgb565-be and ssd1306. */
static inline bool celmill_can_paint(const celmill_sprite* sprite) {
    const unsigned layout = CELMILL_IMPL_U8(sprite->layout);
    return layout == CELMILL_LAYOUT_INDEXED || layout == CELMILL_LAYOUT_RGB565 || layout == CELMILL_LAYOUT_RGB565_BE ||
           layout == CELMILL_LAYOUT_SSD1306;
}

CELMILL_IMPL_OUTLINE void celmill_impl_paint(celmill_canvas* canvas, const celmill_sprite* sprite, uint16_t frame,
                                             int x, int y, unsigned flags, const uint16_t* solid) {
    const uint16_t w = CELMILL_IMPL_U16(sprite->w), h = CELMILL_IMPL_U16(sprite->h);
    const unsigned layout = CELMILL_IMPL_U8(sprite->layout);
    celmill_impl_part part;
    if (!celmill_touches(canvas, x, y, w, h) || frame >= CELMILL_IMPL_U16(sprite->frames)) return;
    celmill_impl_clip(&part, canvas, x, y, w, h, flags);
    if (layout == CELMILL_LAYOUT_INDEXED) {
        celmill_impl_paint_indexed(&part, sprite, frame, flags, canvas->swap_bytes, solid);
    } else if (layout == CELMILL_LAYOUT_SSD1306) {
        const uint8_t* const mask = CELMILL_IMPL_POINTER(const uint8_t*, sprite->mask);
        if ((flags & 3) == CELMILL_OPAQUE) celmill_fill_rect(canvas, x, y, w, h, 0);
        if (mask) celmill_impl_paint_plane(&part, sprite, mask, frame, 0);
        celmill_impl_paint_plane(&part, sprite, CELMILL_IMPL_POINTER(const uint8_t*, sprite->data), frame,
                                 solid ? *solid : 0xFFFF);
    } else if (celmill_can_paint(sprite)) {
        celmill_impl_paint_rgb565(&part, sprite, frame, flags, canvas->swap_bytes, solid);
    }
}

/* Paints a frame with its top left corner at (x, y) of the screen, which may be anywhere: it is clipped to the canvas.
 * `flags` are the flips, and CELMILL_OPAQUE, which paints the clear pixels black. An rgb565 sprite has clear pixels
 * only if it has a mask. A 1-bit sprite is white, and the rest of its mask black. Paints nothing for a frame that the
 * sprite does not have, or unless celmill_can_paint(sprite). */
static inline void celmill_paint(celmill_canvas* canvas, const celmill_sprite* sprite, uint16_t frame, int x, int y,
                                 unsigned flags) {
    celmill_impl_paint(canvas, sprite, frame, x, y, flags, NULL);
}

/* The same, all in one colour: for a flash, a shadow or text. Of a 1-bit sprite, the lit pixels take the colour. */
static inline void celmill_paint_solid(celmill_canvas* canvas, const celmill_sprite* sprite, uint16_t frame, int x,
                                       int y, unsigned flags, uint16_t color) {
    color = celmill_impl_swap_if(canvas->swap_bytes, color);
    celmill_impl_paint(canvas, sprite, frame, x, y, flags, &color);
}

/* What the `unpack` of an indexed sprite points to. It lights the sprite's shape on the one byte that celmill_collide
 * asks about. */
static inline void celmill_indexed_shape(celmill_screen* probe, const celmill_sprite* sprite, uint16_t frame, int x,
                                         int y, unsigned flags) {
    uint16_t column[8];
    celmill_canvas canvas;
    unsigned row;
    canvas.pixels = column;
    canvas.x = canvas.y = 0;
    canvas.w = 1;
    canvas.h = probe->h;
    canvas.swap_bytes = false;
    celmill_impl_fill_run(column, 8, 0);
    celmill_paint_solid(&canvas, sprite, frame, x, y, flags, 1);
    for (row = 0; row < 8; ++row) *probe->buffer |= (uint8_t)(column[row] << row);
}
