/* ---- Sending only what changed: a 1-bit screen ------------------------------------------------------------------- */

/* A copy of what the panel shows. Give it as many bytes as the screen's buffer: pages that it has no room for are sent
 * whole every time.
 *
 *     static uint8_t bytes[128 * 64 / 8];
 *     static celmill_copy copy = {bytes, sizeof bytes, false};
 */
typedef struct {
    uint8_t* bytes;
    size_t size;
    bool is_valid; /* while false, everything is sent: clear it after a reset of the panel, or a failed write */
} celmill_copy;

/* Sends `count` columns of the rows from 8 * `page`, the first of them to column `x`. */
typedef void (*celmill_sender)(unsigned page, unsigned x, const uint8_t* columns, unsigned count);

/* Calls `send` for each run of columns that differs from the copy, whatever drew them, and updates the copy. */
static inline void celmill_send_changes(const celmill_screen* screen, celmill_copy* copy, celmill_sender send) {
    const unsigned least_gap = 8; /* fewer unchanged columns are quicker to send than the address of another run */
    const unsigned w = screen->w, pages = (unsigned)(((uint32_t)screen->h + 7) >> 3);
    const bool was_valid = copy->is_valid;
    size_t at = 0;
    unsigned page, x, first, last;
    copy->is_valid = true; /* first, so that `send` may clear it */
    for (page = 0; page < pages; ++page, at += w) {
        const uint8_t* const now = screen->buffer + at;
        uint8_t* const sent = at + w <= copy->size ? copy->bytes + at : NULL;
        if (!sent) send(page, 0, now, w);
        for (x = 0; sent && x < w;) {
            if (was_valid && now[x] == sent[x]) {
                ++x;
                continue;
            }
            for (first = last = x; x < w && x - last <= least_gap; ++x) {
                if (!was_valid || now[x] != sent[x]) last = x;
                sent[x] = now[x];
            }
            send(page, first, now + first, last - first + 1);
        }
    }
}

/* ---- Sending only what changed: a colour screen ------------------------------------------------------------------ */

#define CELMILL_MAX_RECTS 8

/* `right` and `bottom` are just outside it. */
typedef struct {
    int16_t left, top, right, bottom;
} celmill_impl_rect;

/* What the panel shows of one slot. */
typedef struct {
    const celmill_sprite* sprite; /* NULL for nothing */
    int16_t x, y;
    uint16_t w, h, frame;
    int8_t layer;
    uint8_t flags;
} celmill_shown;

/* The parts of a screen that are still to be sent. Its fields are private.
 *
 *     celmill_find_changes(&changes, &pool, &level_map, view_x, view_y, now_ms);
 *     if (score != old_score) celmill_mark(&changes, 0, 0, 240, 16);
 *     while ((strip = celmill_next_strip(&changes)) != NULL) {
 *         paint_everything(strip);
 *         send(strip->x, strip->y, strip->w, strip->h, strip->pixels);
 *     }
 */
typedef struct {
    celmill_canvas strip;
    celmill_shown* shown;
    const celmill_map* map;
    uint32_t strip_pixels, now_ms;
    int view_x, view_y;
    uint16_t w, h, shown_count;
    uint8_t rect_count;
    bool has_unknown_slots;
    celmill_impl_rect rects[CELMILL_MAX_RECTS]; /* on the screen, and none overlaps another */
} celmill_changes;

CELMILL_IMPL_INLINE int32_t celmill_impl_least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

CELMILL_IMPL_INLINE int32_t celmill_impl_most(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* Writes the part of that rectangle which is on the screen, and returns whether there is any. */
CELMILL_IMPL_INLINE bool celmill_impl_on_screen(celmill_impl_rect* rect, const celmill_changes* changes, int32_t x,
                                                int32_t y, int32_t w, int32_t h) {
    if (w <= 0 || h <= 0 || x >= changes->w || y >= changes->h || x <= -w || y <= -h) return false;
    rect->left = (int16_t)celmill_impl_most(x, 0);
    rect->top = (int16_t)celmill_impl_most(y, 0);
    rect->right = (int16_t)(x > changes->w - w ? changes->w : x + w);
    rect->bottom = (int16_t)(y > changes->h - h ? changes->h : y + h);
    return true;
}

/* How many more pixels one rectangle around both has than the two; 0 if they overlap. */
CELMILL_IMPL_OUTLINE int32_t celmill_impl_waste(const celmill_impl_rect* a, const celmill_impl_rect* b) {
    const int32_t a_w = a->right - a->left, a_h = a->bottom - a->top;
    const int32_t b_w = b->right - b->left, b_h = b->bottom - b->top;
    const int32_t w = celmill_impl_most(a->right, b->right) - celmill_impl_least(a->left, b->left);
    const int32_t h = celmill_impl_most(a->bottom, b->bottom) - celmill_impl_least(a->top, b->top);
    return w < a_w + b_w && h < a_h + b_h ? 0 : w * h - a_w * a_h - b_w * b_h;
}

/* Field by field, or the compiler might call memcpy. */
CELMILL_IMPL_INLINE void celmill_impl_set_rect(celmill_impl_rect* to, const celmill_impl_rect* from) {
    to->left = from->left;
    to->top = from->top;
    to->right = from->right;
    to->bottom = from->bottom;
}

/* Marks a rectangle of the screen as changed: do so for whatever you paint besides the pool and the map, where it was
 * and where it is now. It is clipped, and merged with those that it overlaps. When there are
 * CELMILL_MAX_RECTS, it is merged with the one that adds the fewest pixels. */
CELMILL_IMPL_OUTLINE void celmill_mark(celmill_changes* changes, int32_t x, int32_t y, int32_t w, int32_t h) {
    celmill_impl_rect rect;
    if (!celmill_impl_on_screen(&rect, changes, x, y, w, h)) return;
    for (;;) {
        celmill_impl_rect *each, *best = NULL;
        int32_t least = changes->rect_count < CELMILL_MAX_RECTS ? 1 : (int32_t)1 << 30;
        for (each = changes->rects; each != changes->rects + changes->rect_count; ++each) {
            const int32_t waste = celmill_impl_waste(&rect, each);
            if (waste >= least) continue;
            least = waste;
            best = each;
        }
        if (!best) break;
        rect.left = (int16_t)celmill_impl_least(rect.left, best->left);
        rect.top = (int16_t)celmill_impl_least(rect.top, best->top);
        rect.right = (int16_t)celmill_impl_most(rect.right, best->right);
        rect.bottom = (int16_t)celmill_impl_most(rect.bottom, best->bottom);
        celmill_impl_set_rect(best, &changes->rects[--changes->rect_count]);
    }
    celmill_impl_set_rect(&changes->rects[changes->rect_count++], &rect);
}

/* The same for what celmill_paint_text paints: call it with the old text, and with the new. */
static inline void celmill_mark_text(celmill_changes* changes, const celmill_font* font, const char* text, int x,
                                     int y) {
    const celmill_sprite* const sprite = CELMILL_IMPL_POINTER(const celmill_sprite*, font->sprite);
    celmill_impl_pen pen;
    celmill_impl_start_pen(&pen, text, x, y);
    while (celmill_impl_next_glyph(&pen, font))
        celmill_mark(changes, pen.x, pen.y, CELMILL_IMPL_U16(sprite->w), CELMILL_IMPL_U16(sprite->h));
}

/* Starts with the whole screen changed. The screen is as wide as `strip`, whose pixels it paints in, and `screen_h`
 * high. `shown` has an entry for each slot of the pool; with too few, every frame is sent whole. */
static inline void celmill_changes_init(celmill_changes* changes, const celmill_canvas* strip, uint16_t screen_h,
                                        celmill_shown* shown, uint16_t shown_count) {
    changes->strip.pixels = strip->pixels;
    changes->strip.swap_bytes = strip->swap_bytes;
    changes->strip_pixels = (uint32_t)strip->w * strip->h;
    changes->w = strip->w;
    changes->h = screen_h;
    changes->shown = shown;
    changes->shown_count = shown_count;
    while (shown_count--) shown[shown_count].sprite = NULL;
    changes->map = NULL;
    changes->view_x = changes->view_y = 0;
    changes->now_ms = 0;
    changes->has_unknown_slots = false;
    changes->rect_count = 0;
    celmill_mark(changes, 0, 0, changes->w, changes->h);
}

CELMILL_IMPL_OUTLINE void celmill_impl_mark_shown(celmill_changes* changes, const celmill_shown* shown) {
    if (!shown->sprite) return;
    celmill_mark(changes, (int32_t)shown->x - changes->view_x, (int32_t)shown->y - changes->view_y, shown->w, shown->h);
}

/* The order of painting follows from layer, y and id, so a slot that changes its turn has changed one of these. */
CELMILL_IMPL_OUTLINE void celmill_impl_mark_slots(celmill_changes* changes, const celmill_pool* pool) {
    unsigned id;
    for (id = 0; id < changes->shown_count; ++id) {
        const celmill_slot* const slot = pool && id < pool->count ? pool->slots + id : NULL;
        const celmill_sprite* const sprite =
            slot && slot->handler && !(slot->flags & CELMILL_HIDDEN) ? slot->sprite : NULL;
        celmill_shown* const shown = changes->shown + id;
        if (sprite && sprite == shown->sprite && slot->x == shown->x && slot->y == shown->y &&
            slot->frame == shown->frame && slot->layer == shown->layer && (slot->flags & 0x0F) == shown->flags)
            continue;
        celmill_impl_mark_shown(changes, shown);
        shown->sprite = sprite;
        if (!sprite) continue;
        shown->x = slot->x;
        shown->y = slot->y;
        shown->w = CELMILL_IMPL_U16(sprite->w);
        shown->h = CELMILL_IMPL_U16(sprite->h);
        shown->frame = slot->frame;
        shown->layer = slot->layer;
        shown->flags = (uint8_t)(slot->flags & 0x0F);
        celmill_impl_mark_shown(changes, shown);
    }
}

/* Marks the layer's tiles whose frame at `now_ms` is not that of the last time. */
CELMILL_IMPL_OUTLINE void celmill_impl_mark_tiles(celmill_changes* changes, unsigned layer, uint32_t now_ms) {
    const celmill_map* const map = changes->map;
    celmill_impl_window now, then;
    if (!celmill_impl_is_shown(map, layer)) return;
    if (!celmill_impl_open_window(&now, map, layer, changes->view_x, changes->view_y, changes->w, changes->h)) return;
    celmill_impl_open_window(&then, map, layer, changes->view_x, changes->view_y, changes->w, changes->h);
    now.now_ms = now_ms;
    then.now_ms = changes->now_ms;
    for (;; now.row += now.row_bytes, now.y += now.h) {
        const uint8_t* cell = now.row;
        int32_t x = now.x;
        unsigned left;
        for (left = now.columns; left; --left, cell += now.cell_bytes, x += now.w) {
            const celmill_tile* const tile = celmill_impl_tile_in(&now, cell);
            if (tile && celmill_impl_frame_of(&now, tile) != celmill_impl_frame_of(&then, tile))
                celmill_mark(changes, x, now.y, now.w, now.h);
        }
        if (!--now.rows) return;
    }
}

/* Marks what differs from the last call, given what you will pass to celmill_paint_pool_from and celmill_paint_map:
 * slots that came, went, moved or look different, and animated tiles. Another view or map changes the whole screen.
 * `pool` and `map` are each NULL when you paint none. */
CELMILL_IMPL_INLINE void celmill_find_changes(celmill_changes* changes, const celmill_pool* pool,
                                              const celmill_map* map, int view_x, int view_y, uint32_t now_ms) {
    const bool had_unknown_slots = changes->has_unknown_slots;
    unsigned layer;
    changes->has_unknown_slots = pool && pool->count > changes->shown_count;
    if (had_unknown_slots || changes->has_unknown_slots || map != changes->map || view_x != changes->view_x ||
        view_y != changes->view_y) {
        celmill_mark(changes, 0, 0, changes->w, changes->h);
    } else if (map) {
        for (layer = 0; layer < CELMILL_IMPL_U8(map->layer_count); ++layer)
            celmill_impl_mark_tiles(changes, layer, now_ms);
    }
    changes->map = map;
    changes->view_x = view_x;
    changes->view_y = view_y;
    changes->now_ms = now_ms;
    celmill_impl_mark_slots(changes, pool);
}

/* The next part to paint and send, or NULL when the panel is up to date. Its place and size differ each time: paint the
 * whole scene on it, background included, and send its w * h pixels to that window of the panel. */
static inline celmill_canvas* celmill_next_strip(celmill_changes* changes) {
    celmill_canvas* const strip = &changes->strip;
    celmill_impl_rect* rect;
    uint32_t room = changes->strip_pixels;
    if (!changes->rect_count || !room) return NULL;
    rect = &changes->rects[changes->rect_count - 1];
    strip->x = rect->left;
    strip->y = rect->top;
    strip->w = (uint16_t)(rect->right - rect->left);
    for (; rect->top < rect->bottom && room >= strip->w; room -= strip->w) ++rect->top;
    strip->h = (uint16_t)(rect->top - strip->y);
    if (rect->top == rect->bottom) --changes->rect_count;
    return strip;
}
