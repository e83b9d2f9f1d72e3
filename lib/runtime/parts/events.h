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
