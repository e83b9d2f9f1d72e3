/* ---- A colour screen --------------------------------------------------------------------------------------------- */

/* A window on a colour screen: all of it, or one strip at a time. Start with all zeros. `pixels` holds w * h colours,
 * row by row, and its first is at (x, y) of the screen. `swap_bytes` puts the high byte first, as SPI panels want:
 *
 *     static uint16_t strip[240 * 16];
 *     celmill_canvas canvas = {strip, 0, 0, 240, 16, true};
 *     for (canvas.y = 0; canvas.y < 240; canvas.y += 16) {
 *         celmill_fill(&canvas, CELMILL_RGB(0, 0, 64));
 *         celmill_paint(&canvas, &hero_sprite, frame, x, y, 0);
 *         send(strip, sizeof strip);
 *     }
 */
typedef struct {
    uint16_t* pixels;
    int16_t x, y;
    uint16_t w, h;
    bool swap_bytes;
} celmill_canvas;

/* A colour in RGB565, from channels of 0 to 255. Every function takes it unswapped. */
#define CELMILL_RGB(r, g, b) \
    ((uint16_t)(((unsigned)(r) & 0xF8u) << 8 | ((unsigned)(g) & 0xFCu) << 3 | (unsigned)(b) >> 3))

CELMILL_IMPL_INLINE uint16_t celmill_impl_swap_if(bool swap, unsigned color) {
    return (uint16_t)(swap ? color << 8 | color >> 8 : color);
}

/* Whether any of that rectangle of the screen is on the canvas. */
CELMILL_IMPL_INLINE bool celmill_touches(const celmill_canvas* canvas, int32_t x, int32_t y, int32_t w, int32_t h) {
    return y < (int32_t)canvas->y + canvas->h && y > canvas->y - h && x < (int32_t)canvas->x + canvas->w &&
           x > canvas->x - w && w > 0 && h > 0 && canvas->w && canvas->h;
}

/* The part of a rectangle that is on a canvas, counted from the rectangle's corner before any flip. */
typedef struct {
    uint16_t* out;        /* where its first pixel goes */
    int32_t step, stride; /* from there to the next pixel, and to the next row */
    unsigned left, top, w, h;
} celmill_impl_part;

/* The rectangle must touch the canvas. */
CELMILL_IMPL_INLINE void celmill_impl_clip(celmill_impl_part* part, const celmill_canvas* canvas, int32_t x, int32_t y,
                                           int32_t w, int32_t h, unsigned flags) {
    const int32_t left = x - canvas->x, top = y - canvas->y;
    const int32_t from_x = left < 0 ? 0 : left, to_x = left + w > canvas->w ? canvas->w : left + w;
    const int32_t from_y = top < 0 ? 0 : top, to_y = top + h > canvas->h ? canvas->h : top + h;
    part->w = (unsigned)(to_x - from_x);
    part->h = (unsigned)(to_y - from_y);
    part->left = (unsigned)(from_x - left);
    part->top = (unsigned)(from_y - top);
    part->step = 1;
    part->stride = canvas->w;
    part->out = canvas->pixels + (size_t)from_y * canvas->w + from_x;
    if (flags & CELMILL_FLIP_X) {
        part->left = (unsigned)(left + w - to_x);
        part->out += part->w - 1;
        part->step = -1;
    }
    if (flags & CELMILL_FLIP_Y) {
        part->top = (unsigned)(top + h - to_y);
        part->out += (size_t)(part->h - 1) * canvas->w;
        part->stride = -part->stride;
    }
}

/* Volatile, or the compiler might call a library's routine. */
CELMILL_IMPL_OUTLINE void celmill_impl_fill_run(volatile uint16_t* out, unsigned count, uint16_t color) {
    for (; count >= 8; count -= 8, out += 8) {
        out[0] = color;
        out[1] = color;
        out[2] = color;
        out[3] = color;
        out[4] = color;
        out[5] = color;
        out[6] = color;
        out[7] = color;
    }
    while (count--) out[count] = color;
}

/* Fills a rectangle of the screen, clipped to the canvas. */
static inline void celmill_fill_rect(celmill_canvas* canvas, int x, int y, uint16_t w, uint16_t h, uint16_t color) {
    celmill_impl_part part;
    unsigned row;
    if (!celmill_touches(canvas, x, y, w, h)) return;
    celmill_impl_clip(&part, canvas, x, y, w, h, 0);
    color = celmill_impl_swap_if(canvas->swap_bytes, color);
    for (row = 0; row < part.h; ++row) celmill_impl_fill_run(part.out + (size_t)row * canvas->w, part.w, color);
}

static inline void celmill_fill(celmill_canvas* canvas, uint16_t color) {
    celmill_fill_rect(canvas, canvas->x, canvas->y, canvas->w, canvas->h, color);
}
