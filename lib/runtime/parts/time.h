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
