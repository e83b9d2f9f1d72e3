/* ---- A pool of sprites ----------------------------------------------------------------------------------------- */

#ifndef CELMILL_POOL_SIZE
#define CELMILL_POOL_SIZE 32
#endif

/* Flags of a slot. They share a byte with the flags of celmill_draw; 0x40 and 0x80 are the game's own. */
enum { CELMILL_DEADLY = 0x10, CELMILL_HIDDEN = 0x20 };

/* How celmill_collide compares two slots. */
enum { CELMILL_BOXES, CELMILL_PIXELS };

struct celmill_pool;
struct celmill_slot;
typedef void (*celmill_handler)(struct celmill_pool* pool, struct celmill_slot* slot);

/* A slot's id is its index in the pool. */
typedef struct celmill_slot {
    celmill_handler handler;      /* NULL while the slot is free */
    const celmill_sprite* sprite; /* NULL for a box that is never drawn */
    celmill_player player;
    union {
        uint8_t u8[8];
        int8_t i8[8];
        int16_t i16[4];
        int32_t i32[2];
    } vars;
    int16_t x, y;
    uint16_t w, h;  /* the box that collides */
    uint16_t frame; /* follows the player while an animation plays; else the handler's to set */
    int8_t layer;
    uint8_t flags;
} celmill_slot;

typedef struct celmill_pool {
    celmill_slot* slots;
    uint16_t count;
    uint32_t now_ms; /* the time of the latest update */
} celmill_pool;

/* Frees all `count` slots, usually CELMILL_POOL_SIZE. They must outlive the pool. */
static inline void celmill_pool_init(celmill_pool* pool, celmill_slot* slots, uint16_t count, uint32_t now_ms) {
    pool->slots = slots;
    pool->count = count;
    pool->now_ms = now_ms;
    while (count--) slots[count].handler = NULL;
}

/* The handler of a sprite that needs none. */
static inline void celmill_idle(celmill_pool* pool, celmill_slot* slot) {
    (void)pool;
    (void)slot;
}

/* Takes the first free slot, with zeros in its variables, layer and flags. Returns NULL if the pool is full.
 * `sprite`, `anim` and `handler` may each be NULL. */
static inline celmill_slot* celmill_add(celmill_pool* pool, const celmill_sprite* sprite, const celmill_anim* anim,
                                        int x, int y, celmill_handler handler) {
    celmill_slot *slot = pool->slots, *const end = slot + pool->count;
    while (slot != end && slot->handler) ++slot;
    if (slot == end) return NULL;
    slot->handler = handler ? handler : celmill_idle;
    slot->sprite = sprite;
    celmill_restart(&slot->player, anim, pool->now_ms);
    slot->vars.i32[0] = slot->vars.i32[1] = 0;
    slot->x = (int16_t)x;
    slot->y = (int16_t)y;
    slot->w = sprite ? CELMILL_IMPL_U16(sprite->w) : 0;
    slot->h = sprite ? CELMILL_IMPL_U16(sprite->h) : 0;
    slot->frame = celmill_frame(&slot->player, pool->now_ms);
    slot->layer = 0;
    slot->flags = 0;
    return slot;
}

/* Frees the slot. A handler may remove any slot, its own too. */
static inline void celmill_remove(celmill_slot* slot) {
    slot->handler = NULL;
}

/* Calls the handler of each slot in use, by id, and then brings that slot's frame up to date.
 * A slot that a handler adds is called in the same update if its id is higher. */
static inline void celmill_update(celmill_pool* pool, uint32_t now_ms) {
    celmill_slot* slot;
    pool->now_ms = now_ms;
    for (slot = pool->slots; slot != pool->slots + pool->count; ++slot) {
        if (slot->handler) slot->handler(pool, slot);
        if (slot->handler && slot->player.anim) slot->frame = celmill_frame(&slot->player, now_ms);
    }
}

/* Up to 8 pixels of the slot's shape, from (x, y) of the screen downwards. */
static inline unsigned celmill_impl_shape(const celmill_slot* slot, int32_t x, int32_t y, int32_t rows) {
    const celmill_sprite* from = slot->sprite;
    const unsigned flips = slot->flags & (CELMILL_FLIP_X | CELMILL_FLIP_Y);
    uint8_t over_dark = 0, over_lit = 0xFF;
    celmill_screen probe;
    celmill_unpacker unpack;
    if (!from) return 0xFF;
    probe.w = 1;
    probe.h = (uint16_t)(rows < 8 ? rows : 8);
    probe.buffer = &over_dark;
    if (!celmill_can_draw(from)) {
        if (!(unpack = CELMILL_IMPL_POINTER(celmill_unpacker, from->unpack))) return 0xFF;
        unpack(&probe, from, slot->frame, (int)(slot->x - x), (int)(slot->y - y), flips);
        return over_dark;
    }
    /* Whatever drawing changes, on a dark screen or on a lit one, is part of the shape. */
    celmill_draw(&probe, from, slot->frame, (int)(slot->x - x), (int)(slot->y - y), flips);
    probe.buffer = &over_lit;
    celmill_draw(&probe, from, slot->frame, (int)(slot->x - x), (int)(slot->y - y), flips);
    return over_dark | (over_lit ^ 0xFFu);
}

/* Whether two slots in use overlap: their boxes, and with CELMILL_PIXELS their shapes too. A shape is the mask or
 * the lit pixels of an ssd1306 sprite, the opaque pixels of an indexed one, and the box of any other. */
static inline bool celmill_collide(const celmill_slot* a, const celmill_slot* b, int how) {
    const int32_t a_right = (int32_t)a->x + a->w, a_bottom = (int32_t)a->y + a->h;
    const int32_t b_right = (int32_t)b->x + b->w, b_bottom = (int32_t)b->y + b->h;
    const int32_t left = a->x > b->x ? a->x : b->x, right = a_right < b_right ? a_right : b_right;
    const int32_t top = a->y > b->y ? a->y : b->y, bottom = a_bottom < b_bottom ? a_bottom : b_bottom;
    int32_t x, y;
    if (!a->handler || !b->handler || left >= right || top >= bottom) return false;
    if (how == CELMILL_BOXES) return true;
    for (y = top; y < bottom; y += 8) {
        for (x = left; x < right; ++x) {
            if (celmill_impl_shape(a, x, y, bottom - y) & celmill_impl_shape(b, x, y, bottom - y)) return true;
        }
    }
    return false;
}

/* The first other slot that has all of `flags` and collides with `slot`, or NULL. Hidden slots collide too. */
static inline celmill_slot* celmill_hit(celmill_pool* pool, const celmill_slot* slot, unsigned flags, int how) {
    celmill_slot* other;
    for (other = pool->slots; other != pool->slots + pool->count; ++other) {
        if (other != slot && other->handler && (other->flags & flags) == flags && celmill_collide(slot, other, how))
            return other;
    }
    return NULL;
}

static inline bool celmill_impl_behind(const celmill_slot* a, const celmill_slot* b) {
    if (a->layer != b->layer) return a->layer < b->layer;
    return a->y != b->y ? a->y < b->y : a < b;
}

/* The visible slot that is drawn next after `after`, by layer, then y, then id. NULL starts the walk and ends it. */
static inline const celmill_slot* celmill_next(const celmill_pool* pool, const celmill_slot* after) {
    const celmill_slot *slot, *next = NULL;
    for (slot = pool->slots; slot != pool->slots + pool->count; ++slot) {
        if (!slot->handler || slot->flags & CELMILL_HIDDEN || (after && !celmill_impl_behind(after, slot))) continue;
        if (!next || celmill_impl_behind(slot, next)) next = slot;
    }
    return next;
}

/* Draws the visible slots, back to front, with the point (view_x, view_y) of the game's world at the screen's corner.
 */
static inline void celmill_draw_pool_from(celmill_screen* screen, const celmill_pool* pool, int view_x, int view_y) {
    const celmill_slot* slot = NULL;
    while ((slot = celmill_next(pool, slot)) != NULL) {
        if (slot->sprite)
            celmill_draw(screen, slot->sprite, slot->frame, slot->x - view_x, slot->y - view_y, slot->flags & 0x0Fu);
    }
}

static inline void celmill_draw_pool(celmill_screen* screen, const celmill_pool* pool) {
    celmill_draw_pool_from(screen, pool, 0, 0);
}

/* The same on a canvas. Only the slots in its rows are put in order, so a strip costs little more than its sprites. */
static inline void celmill_paint_pool_from(celmill_canvas* canvas, const celmill_pool* pool, int view_x, int view_y) {
    const celmill_slot *slot, *next, *last = NULL, *const end = pool->slots + pool->count;
    const int32_t top = (int32_t)view_y + canvas->y, bottom = top + canvas->h;
    for (;; last = next) {
        next = NULL;
        for (slot = pool->slots; slot != end; ++slot) {
            if (!slot->handler || slot->y >= bottom || !slot->sprite) continue;
            if ((int32_t)slot->y + CELMILL_IMPL_U16(slot->sprite->h) <= top || slot->flags & CELMILL_HIDDEN) continue;
            if ((!last || celmill_impl_behind(last, slot)) && (!next || celmill_impl_behind(slot, next))) next = slot;
        }
        if (!next) return;
        celmill_paint(canvas, next->sprite, next->frame, next->x - view_x, next->y - view_y, next->flags & 0x0Fu);
    }
}

static inline void celmill_paint_pool(celmill_canvas* canvas, const celmill_pool* pool) {
    celmill_paint_pool_from(canvas, pool, 0, 0);
}
