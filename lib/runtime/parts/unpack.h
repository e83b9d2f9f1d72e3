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
