/* celmill.h: plays and draws the sprites that celmill generates.
 *
 * Freestanding C99, also valid as C++. No heap, no floating point, no C library and no division: the caller owns
 * all memory, and only the functions that are called end up in flash.
 *
 *     static uint8_t buffer[128 * 64 / 8];
 *     celmill_screen screen = {buffer, 128, 64};
 *     celmill_clear(&screen);
 *     celmill_draw(&screen, &coin_sprite, celmill_frame_at(&coin_default, now_ms), 10, 20, 0);
 *
 * Names that start with celmill_impl_ are private. This file may be shipped with no licence notice.
 */
#ifndef CELMILL_H
#define CELMILL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* On AVR every sprite, animation and table lives in program memory. Mark your own with CELMILL_FLASH too. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define CELMILL_FLASH PROGMEM
#define CELMILL_IMPL_U8(field) pgm_read_byte(&(field))
#define CELMILL_IMPL_U16(field) pgm_read_word(&(field))
#define CELMILL_IMPL_U32(field) pgm_read_dword(&(field))
#define CELMILL_IMPL_POINTER(type, field) ((type)pgm_read_word(&(field)))
#else
#define CELMILL_FLASH
#define CELMILL_IMPL_U8(field) (field)
#define CELMILL_IMPL_U16(field) (field)
#define CELMILL_IMPL_U32(field) (field)
#define CELMILL_IMPL_POINTER(type, field) (field)
#endif

#ifdef __GNUC__
#define CELMILL_UNUSED __attribute__((unused))
#define CELMILL_ALIGNED __attribute__((aligned(4)))
#define CELMILL_IMPL_OUTLINE static __attribute__((noinline, unused))
#else
#define CELMILL_UNUSED
#define CELMILL_ALIGNED
#define CELMILL_IMPL_OUTLINE static inline
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Time ------------------------------------------------------------------------------------------------------ */

enum { CELMILL_LOOP, CELMILL_ONCE, CELMILL_PINGPONG };

/* A list of entries, each of which shows a frame for a number of steps. */
typedef struct {
    const uint16_t* frames; /* the frame of each entry */
    const uint16_t* holds;  /* the steps of each entry; NULL if all are 1 */
    uint32_t rate_steps;    /* this many steps ... */
    uint32_t rate_ms;       /* ... take this many milliseconds; from rate_steps to 2^30 */
    uint32_t cycle_steps;   /* the steps until it repeats, or ends */
    uint16_t count;         /* entries; at least 1 */
    uint8_t mode;           /* CELMILL_LOOP, CELMILL_ONCE or CELMILL_PINGPONG */
} celmill_anim;

/* Returns (value * times + *rest) / per, and leaves the remainder in *rest. Needs times <= per and *rest < per.
 * Long multiplication and division in one pass: nothing overflows, and no 64-bit library routine is linked. */
CELMILL_IMPL_OUTLINE uint32_t celmill_impl_scale(uint32_t value, uint32_t times, uint32_t per, uint32_t* rest) {
    uint32_t quotient = 0, remainder = 0, bit = (uint32_t)1 << (value >> 16 ? 31 : value >> 8 ? 15 : 7);
    for (; bit; bit >>= 1) {
        quotient <<= 1;
        remainder <<= 1;
        if (value & bit) remainder += times;
        if (bit == 1) remainder += *rest;
        for (; remainder >= per; remainder -= per) ++quotient;
    }
    *rest = remainder;
    return quotient;
}

/* Where `steps` after `start` falls in the cycle. An animation that plays once stops at cycle_steps. */
static inline uint32_t celmill_impl_advance(const celmill_anim* anim, uint32_t start, uint32_t steps) {
    const uint32_t cycle = CELMILL_IMPL_U32(anim->cycle_steps);
    if (CELMILL_IMPL_U8(anim->mode) == CELMILL_ONCE) return steps < cycle - start ? start + steps : cycle;
    celmill_impl_scale(steps, 1, cycle, &start);
    return start;
}

/* The number of whole steps in `elapsed_ms`. */
static inline uint32_t celmill_step_at(const celmill_anim* anim, uint32_t elapsed_ms) {
    uint32_t rest = 0;
    return celmill_impl_scale(elapsed_ms, CELMILL_IMPL_U32(anim->rate_steps), CELMILL_IMPL_U32(anim->rate_ms), &rest);
}

/* The frame at a step of the first cycle, or at its very end. */
static inline uint16_t celmill_impl_frame_in_cycle(const celmill_anim* anim, uint32_t step) {
    const uint16_t* frames = CELMILL_IMPL_POINTER(const uint16_t*, anim->frames);
    const uint16_t* holds = CELMILL_IMPL_POINTER(const uint16_t*, anim->holds);
    const uint32_t last = CELMILL_IMPL_U16(anim->count) - 1u;
    uint32_t turn = 0; /* counts on past the last entry as a ping-pong comes back */
    if (step >= CELMILL_IMPL_U32(anim->cycle_steps)) return CELMILL_IMPL_U16(frames[last]);
    if (!holds) turn = step;
    for (;; ++turn) {
        const uint32_t entry = turn > last ? 2 * last - turn : turn;
        if (!holds || step < CELMILL_IMPL_U16(holds[entry])) return CELMILL_IMPL_U16(frames[entry]);
        step -= CELMILL_IMPL_U16(holds[entry]);
    }
}

/* The frame that shows `elapsed_ms` after the animation began. Exact for every 32-bit time. */
static inline uint16_t celmill_frame_at(const celmill_anim* anim, uint32_t elapsed_ms) {
    return celmill_impl_frame_in_cycle(anim, celmill_impl_advance(anim, 0, celmill_step_at(anim, elapsed_ms)));
}

/* Plays one animation at a time. Start with all zeros. `now_ms` may come from any 32-bit clock that never runs
 * backwards: the player neither drifts nor jumps when it wraps, if it is asked at least once between wraps. */
typedef struct {
    const celmill_anim* anim;
    uint32_t last_ms, step, rest;
} celmill_player;

/* Starts `anim` from its beginning. */
static inline void celmill_restart(celmill_player* player, const celmill_anim* anim, uint32_t now_ms) {
    player->anim = anim;
    player->last_ms = now_ms;
    player->step = player->rest = 0;
}

/* Starts `anim`, unless it is the one already playing. */
static inline void celmill_play(celmill_player* player, const celmill_anim* anim, uint32_t now_ms) {
    if (player->anim != anim) celmill_restart(player, anim, now_ms);
}

/* The frame to show now; 0 if nothing plays. */
static inline uint16_t celmill_frame(celmill_player* player, uint32_t now_ms) {
    const celmill_anim* anim = player->anim;
    uint32_t steps;
    if (!anim) return 0;
    steps = celmill_impl_scale(now_ms - player->last_ms, CELMILL_IMPL_U32(anim->rate_steps),
                               CELMILL_IMPL_U32(anim->rate_ms), &player->rest);
    player->last_ms = now_ms;
    player->step = celmill_impl_advance(anim, player->step, steps);
    return celmill_impl_frame_in_cycle(anim, player->step);
}

/* Whether a `once` animation has shown its last entry for that entry's whole time, or nothing plays. */
static inline bool celmill_done(celmill_player* player, uint32_t now_ms) {
    celmill_frame(player, now_ms);
    return !player->anim || player->step == CELMILL_IMPL_U32(player->anim->cycle_steps);
}

/* A clock for a loop that counts screen refreshes instead of reading a timer. Start with all zeros. */
typedef struct {
    uint32_t ms, rest;
} celmill_clock;

/* Counts one refresh of a loop that runs `hz` times a second, and returns the time. No remainder is lost. */
static inline uint32_t celmill_tick(celmill_clock* clock, uint16_t hz) {
    if (hz) clock->ms += celmill_impl_scale(1000, 1, hz, &clock->rest);
    return clock->ms;
}

/* ---- Events ---------------------------------------------------------------------------------------------------- */

/* The events of one cycle of an animation, in the order that they pass. */
typedef struct {
    const celmill_anim* anim;
    const uint32_t* steps; /* the step of the cycle at which each passes */
    const uint16_t* ids;   /* from 1 */
    uint32_t count;        /* at least 1 */
} celmill_events;

/* Follows the events of one animation at a time. Start with all zeros. It keeps time as a player does, so the two agree
 * if they start at the same `now_ms`:
 *
 *     celmill_play(&player, &hero_walk, now_ms);
 *     celmill_listen(&listener, &hero_walk_events, now_ms);
 *     while ((event = celmill_next_event(&listener, now_ms)) != 0)
 *         if (event == HERO_EVENT_STEP) beep();
 */
typedef struct {
    const celmill_events* events;
    uint32_t last_ms, rest;
    uint32_t step, step_high; /* 64 bits of steps since the start of the cycle that `next` is in */
    uint32_t next;
} celmill_listener;

/* Follows `events` from the beginning of their animation; NULL is for one that has none. Events of the animation before
 * that were not yet asked for are dropped. */
static inline void celmill_listen_again(celmill_listener* listener, const celmill_events* events, uint32_t now_ms) {
    /* Volatile, or the compiler would turn the zeros into a call of memset. */
    volatile celmill_listener* fresh = listener;
    fresh->events = events;
    fresh->last_ms = now_ms;
    fresh->rest = 0;
    fresh->step = 0;
    fresh->step_high = 0;
    fresh->next = 0;
}

/* The same, unless it already follows them. */
static inline void celmill_listen(celmill_listener* listener, const celmill_events* events, uint32_t now_ms) {
    if (listener->events != events) celmill_listen_again(listener, events, now_ms);
}

/* The id of the earliest event that has passed and was not yet returned; 0 if there is none. An event passes when its
 * entry starts to show. Call it until it returns 0: however late that is, each event of each cycle comes once. */
static inline uint16_t celmill_next_event(celmill_listener* listener, uint32_t now_ms) {
    const celmill_events* events = listener->events;
    const celmill_anim* anim;
    const uint32_t* steps;
    const uint16_t* ids;
    uint32_t passed;
    if (!events) return 0;
    anim = CELMILL_IMPL_POINTER(const celmill_anim*, events->anim);
    steps = CELMILL_IMPL_POINTER(const uint32_t*, events->steps);
    ids = CELMILL_IMPL_POINTER(const uint16_t*, events->ids);
    passed = celmill_impl_scale(now_ms - listener->last_ms, CELMILL_IMPL_U32(anim->rate_steps),
                                CELMILL_IMPL_U32(anim->rate_ms), &listener->rest);
    listener->last_ms = now_ms;
    listener->step += passed;
    if (listener->step < passed) ++listener->step_high;
    if (listener->next == CELMILL_IMPL_U32(events->count)) {
        const uint32_t cycle = CELMILL_IMPL_U32(anim->cycle_steps);
        if (CELMILL_IMPL_U8(anim->mode) == CELMILL_ONCE || (!listener->step_high && listener->step < cycle)) return 0;
        if (listener->step < cycle) --listener->step_high;
        listener->step -= cycle;
        listener->next = 0;
    }
    if (!listener->step_high && listener->step < CELMILL_IMPL_U32(steps[listener->next])) return 0;
    ++listener->next;
    return CELMILL_IMPL_U16(ids[listener->next - 1]);
}

/* ---- Pivots and boxes ------------------------------------------------------------------------------------------ */

typedef struct {
    int16_t x, y;
} celmill_point;

typedef struct {
    int16_t x, y;
    uint16_t w, h;
} celmill_box;

/* A pivot for each of the first `count` frames, at least 1. The last one holds for all the later frames. */
typedef struct {
    const celmill_point* points;
    uint16_t count;
} celmill_pivots;

/* The same for one box. It is all zeros in a frame that does not have it. */
typedef struct {
    const celmill_box* boxes;
    uint16_t count;
} celmill_boxes;

/* Puts the frame's pivot in *pivot. */
static inline void celmill_pivot_of(const celmill_pivots* pivots, uint16_t frame, celmill_point* pivot) {
    const uint16_t count = CELMILL_IMPL_U16(pivots->count);
    const celmill_point* own =
        CELMILL_IMPL_POINTER(const celmill_point*, pivots->points) + (frame < count ? frame : count - 1);
    pivot->x = (int16_t)CELMILL_IMPL_U16(own->x);
    pivot->y = (int16_t)CELMILL_IMPL_U16(own->y);
}

/* Puts the frame's box in *box, and returns whether the frame has it. */
static inline bool celmill_box_of(const celmill_boxes* boxes, uint16_t frame, celmill_box* box) {
    const uint16_t count = CELMILL_IMPL_U16(boxes->count);
    const celmill_box* own =
        CELMILL_IMPL_POINTER(const celmill_box*, boxes->boxes) + (frame < count ? frame : count - 1);
    box->x = (int16_t)CELMILL_IMPL_U16(own->x);
    box->y = (int16_t)CELMILL_IMPL_U16(own->y);
    box->w = CELMILL_IMPL_U16(own->w);
    box->h = CELMILL_IMPL_U16(own->h);
    return box->w && box->h;
}

/* ---- Drawing --------------------------------------------------------------------------------------------------- */

enum {
    CELMILL_LAYOUT_SSD1306,
    CELMILL_LAYOUT_GFX,
    CELMILL_LAYOUT_XBM,
    CELMILL_LAYOUT_ARDUBOY,
    CELMILL_LAYOUT_LVGL,
    CELMILL_LAYOUT_GRAY4,
    CELMILL_LAYOUT_GRAY4_LSB,
    CELMILL_LAYOUT_RGB565,
    CELMILL_LAYOUT_RGB565_BE
};

/* Flags for celmill_draw: one of the four modes, and any flips. */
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
    const uint8_t* mask;     /* laid out like data, 1 where opaque; or NULL */
    celmill_unpacker unpack; /* NULL unless compressed, so that other firmware does not link the decoder */
    uint16_t w, h, frames;
    uint8_t layout;
} celmill_sprite;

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

/* The usual case, as tight as it goes: `count` bytes of one band, in SET mode, over two whole pages. */
CELMILL_IMPL_OUTLINE void celmill_impl_set_run(uint8_t* upper, uint8_t* lower, const uint8_t* lit, const uint8_t* shape,
                                               size_t count, unsigned shift) {
    do {
        const unsigned on = (unsigned)CELMILL_IMPL_U8(lit[count - 1]) << shift;
        const unsigned off = (unsigned)CELMILL_IMPL_U8(shape[count - 1]) << shift;
        --count;
        upper[count] = (uint8_t)((upper[count] & ~off) | on);
        lower[count] = (uint8_t)((lower[count] & ~(off >> 8)) | on >> 8);
    } while (count);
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
    unsigned band, column;
    if (!celmill_can_draw(sprite) || frame >= CELMILL_IMPL_U16(sprite->frames)) return;
    if (x >= (int32_t)screen->w || y >= (int32_t)screen->h || x <= -w || y <= -h) return;
    if (unpack) {
        unpack(screen, sprite, frame, x, y, flags);
        return;
    }
    if (!shape) shape = lit;
    /* The columns that are on the screen, counted as they lie there. */
    first = x < 0 ? -(int32_t)x : 0;
    end = x + w > screen->w ? (int32_t)screen->w - x : w;
    if (first >= end) return;
    at = (size_t)frame * bands * (size_t)w;
    for (band = 0; band < bands; ++band, at += (size_t)w, top += 8) {
        const unsigned shift = (unsigned)((uint32_t)top & 7);
        if (!flags && top >= 0 && ((top + 7) | 7) < screen->h) {
            uint8_t* upper = screen->buffer + (size_t)(top >> 3) * screen->w + (x + first);
            celmill_impl_set_run(upper, shift ? upper + screen->w : upper, lit + at + first, shape + at + first,
                                 (size_t)(end - first), shift);
            continue;
        }
        for (column = (unsigned)first; column < (unsigned)end; ++column) {
            const unsigned from = flags & CELMILL_FLIP_X ? (unsigned)w - 1 - column : column;
            celmill_impl_put(screen, sprite, x, y, flags, from, band, CELMILL_IMPL_U8(lit[at + from]),
                             CELMILL_IMPL_U8(shape[at + from]));
        }
    }
}

/* ---- Compressed sprites ---------------------------------------------------------------------------------------- */

/* A compressed plane starts with one byte, the width of an offset. A little-endian offset for each frame follows,
 * and then the key frame's runs. A frame is the key frame XOR the runs at its offset. A run starts with one byte:
 *     0x00 + n   n + 1 zeros      0x80 + n   n + 1 bytes follow      0xC0 + n   the next byte, n + 1 times      */
typedef struct {
    const uint8_t* next;
    uint8_t left, code;
} celmill_impl_runs;

static inline void celmill_impl_open(const celmill_sprite* sprite, const uint8_t* plane, uint16_t frame,
                                     celmill_impl_runs* key, celmill_impl_runs* change) {
    unsigned width = CELMILL_IMPL_U8(plane[0]);
    const uint8_t* entry = plane + 1 + (size_t)frame * width;
    size_t offset = 0;
    key->next = plane + 1 + (size_t)CELMILL_IMPL_U16(sprite->frames) * width;
    while (width--) offset = offset << 8 | CELMILL_IMPL_U8(entry[width]);
    change->next = plane + offset;
    key->left = key->code = change->left = change->code = 0;
}

static inline unsigned celmill_impl_next(celmill_impl_runs* runs) {
    unsigned byte;
    if (!runs->left) {
        runs->code = CELMILL_IMPL_U8(runs->next[0]);
        runs->left = (uint8_t)((runs->code & (runs->code < 0x80 ? 0x7F : 0x3F)) + 1);
        ++runs->next;
    }
    --runs->left;
    if (runs->code < 0x80) return 0;
    byte = CELMILL_IMPL_U8(runs->next[0]);
    if (runs->code < 0xC0 || !runs->left) ++runs->next;
    return byte;
}

static inline void celmill_impl_unpack_plane(celmill_screen* screen, const celmill_sprite* sprite, const uint8_t* plane,
                                             uint16_t frame, int x, int y, unsigned flags) {
    celmill_impl_runs key, change;
    unsigned band, column;
    celmill_impl_open(sprite, plane, frame, &key, &change);
    for (band = 0; (uint32_t)band * 8 < CELMILL_IMPL_U16(sprite->h); ++band) {
        for (column = 0; column < CELMILL_IMPL_U16(sprite->w); ++column) {
            const unsigned lit = celmill_impl_next(&key) ^ celmill_impl_next(&change);
            if (lit || (flags & 3) == CELMILL_OPAQUE)
                celmill_impl_put(screen, sprite, x, y, flags, column, band, lit, 0);
        }
    }
}

/* What the `unpack` of a compressed sprite points to. Call celmill_draw, not this. */
static inline void celmill_unpack(celmill_screen* screen, const celmill_sprite* sprite, uint16_t frame, int x, int y,
                                  unsigned flags) {
    const uint8_t* mask = CELMILL_IMPL_POINTER(const uint8_t*, sprite->mask);
    if (mask && (flags & 3) == CELMILL_SET)
        celmill_impl_unpack_plane(screen, sprite, mask, frame, x, y, flags | CELMILL_CLEAR);
    celmill_impl_unpack_plane(screen, sprite, CELMILL_IMPL_POINTER(const uint8_t*, sprite->data), frame, x, y, flags);
}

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
    if (!from || !celmill_can_draw(from)) return 0xFF;
    probe.w = 1;
    probe.h = (uint16_t)(rows < 8 ? rows : 8);
    /* Whatever drawing changes, on a dark screen or on a lit one, is part of the shape. */
    probe.buffer = &over_dark;
    celmill_draw(&probe, from, slot->frame, (int)(slot->x - x), (int)(slot->y - y), flips);
    probe.buffer = &over_lit;
    celmill_draw(&probe, from, slot->frame, (int)(slot->x - x), (int)(slot->y - y), flips);
    return over_dark | (over_lit ^ 0xFFu);
}

/* Whether two slots in use overlap: their boxes, and with CELMILL_PIXELS their masks, or lit pixels, too. */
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

/* Draws the visible slots, back to front. The slots stay where they are. */
static inline void celmill_draw_pool(celmill_screen* screen, const celmill_pool* pool) {
    const celmill_slot* slot = NULL;
    while ((slot = celmill_next(pool, slot)) != NULL) {
        if (slot->sprite) celmill_draw(screen, slot->sprite, slot->frame, slot->x, slot->y, slot->flags & 0x0Fu);
    }
}

#ifdef __cplusplus
}
#endif

#endif /* CELMILL_H */
