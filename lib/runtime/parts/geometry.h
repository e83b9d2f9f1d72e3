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
