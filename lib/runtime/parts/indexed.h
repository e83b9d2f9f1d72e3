/* ---- The indexed layout ------------------------------------------------------------------------------------------ */

/* Plain data is frame after frame of rows, each padded to a byte. The left pixel of a byte is in its high bits, except
 * at 2 bits a pixel: those are the orders of MicroPython's framebuf.
 *
 * Compressed data starts with a little-endian offset for each row of each frame. A row before `runs_at` is plain. Any
 * other is in runs. If `run_bits` is under 8, a run is a byte: that many low bits of index, and its length - 1 above
 * them. Otherwise a run starts with one byte:
 *     0x00 + n   n + 1 indexes follow      0x80 + n   the next index, n + 1 times      */
typedef struct {
    const uint16_t* colors; /* `count` in RGB565, then the same with their bytes swapped */
    const uint16_t* stored; /* the place of each frame among those in the data; NULL if none is left out */
    uint32_t runs_at;
    uint16_t count;
    uint8_t bits;
    uint8_t has_clear;    /* whether index 0 is clear */
    uint8_t offset_bytes; /* 0 unless compressed */
    uint8_t run_bits;
} celmill_indexed;

/* How indexes become pixels. */
typedef struct {
    const uint16_t* colors;
    const uint16_t* solid; /* NULL, or the one colour of every index; in RAM */
    int32_t step;
    unsigned bits;
    unsigned clear; /* 0, or CELMILL_IMPL_NOTHING_CLEAR */
} celmill_impl_brush;

#define CELMILL_IMPL_NOTHING_CLEAR 0x100u

CELMILL_IMPL_INLINE uint16_t celmill_impl_color(const celmill_impl_brush* brush, unsigned index) {
    return brush->solid ? *brush->solid : CELMILL_IMPL_U16(brush->colors[index]);
}

/* Paints `count` pixels of a plain row, from the one at `first`. */
CELMILL_IMPL_OUTLINE void celmill_impl_paint_any(uint16_t* out, const uint8_t* row, unsigned first, unsigned count,
                                                 const celmill_impl_brush* brush) {
    const unsigned bits = brush->bits, order = bits == 2 ? 0 : 8 - bits, mask = (1u << bits) - 1;
    uint32_t bit = (uint32_t)first * bits;
    ptrdiff_t at = 0;
    for (; count; --count, bit += bits, at += brush->step) {
        const unsigned index = (unsigned)CELMILL_IMPL_U8(row[bit >> 3]) >> ((bit & 7) ^ order) & mask;
        if (index != brush->clear) out[at] = celmill_impl_color(brush, index);
    }
}

/* The two pixels of a 4-bit byte. */
CELMILL_IMPL_INLINE void celmill_impl_paint_pair(uint16_t* left, uint16_t* right, uint32_t byte, const uint16_t* colors,
                                                 bool has_clear) {
    if (!has_clear || byte >> 4) *left = CELMILL_IMPL_U16(colors[byte >> 4]);
    /* Two shifts test the low index and double it, with no mask to keep in a register. */
    byte <<= 28;
    if (!has_clear || byte)
        *right = CELMILL_IMPL_U16(*(const uint16_t*)(const void*)((const uint8_t*)colors + (byte >> 27)));
}

CELMILL_IMPL_INLINE void celmill_impl_paint_eight(uint16_t* out, const uint8_t* in, const uint16_t* colors,
                                                  bool has_clear) {
    celmill_impl_paint_pair(out + 0, out + 1, CELMILL_IMPL_U8(in[0]), colors, has_clear);
    celmill_impl_paint_pair(out + 2, out + 3, CELMILL_IMPL_U8(in[1]), colors, has_clear);
    celmill_impl_paint_pair(out + 4, out + 5, CELMILL_IMPL_U8(in[2]), colors, has_clear);
    celmill_impl_paint_pair(out + 6, out + 7, CELMILL_IMPL_U8(in[3]), colors, has_clear);
}

/* The usual case, as tight as it goes: unflipped rows of 4-bit pixels that start on a byte, `part->w` of them in
 * eights. It goes down each eight in turn, which leaves the inner loop the fewest values to keep. */
CELMILL_IMPL_OUTLINE void celmill_impl_paint_eights(const celmill_impl_part* part, const uint8_t* rows,
                                                    size_t row_bytes, const uint16_t* colors, bool has_clear) {
    const ptrdiff_t stride = part->stride;
    const size_t to_last_row = (part->h - 1) * row_bytes;
    size_t eight = part->w >> 3;
    while (eight--) {
        const uint8_t *in = rows + 4 * eight, *const last = in + to_last_row;
        uint16_t* out = part->out + 8 * eight;
        if (has_clear) {
            for (; celmill_impl_paint_eight(out, in, colors, true), in != last; in += row_bytes) out += stride;
        } else {
            for (; celmill_impl_paint_eight(out, in, colors, false), in != last; in += row_bytes) out += stride;
        }
    }
}

/* Paints `count` pixels of a plain 4-bit row in its own colours, in either direction. */
CELMILL_IMPL_OUTLINE void celmill_impl_paint_fours(uint16_t* out, const uint8_t* row, unsigned first, unsigned count,
                                                   const celmill_impl_brush* brush) {
    const uint16_t* const colors = brush->colors;
    const unsigned clear = brush->clear;
    const ptrdiff_t step = brush->step;
    row += first >> 1;
    if (first & 1) {
        const unsigned index = CELMILL_IMPL_U8(row[0]) & 15u;
        if (index != clear) *out = CELMILL_IMPL_U16(colors[index]);
        if (!--count) return;
        out += step;
        ++row;
    }
    for (;; out += step, ++row) {
        const unsigned byte = CELMILL_IMPL_U8(row[0]);
        if (byte >> 4 != clear) *out = CELMILL_IMPL_U16(colors[byte >> 4]);
        if (!--count) return;
        out += step;
        if ((byte & 15) != clear) *out = CELMILL_IMPL_U16(colors[byte & 15]);
        if (!--count) return;
    }
}

/* The same for an 8-bit row, which most tilesets need. */
CELMILL_IMPL_OUTLINE void celmill_impl_paint_bytes(uint16_t* out, const uint8_t* row, unsigned count,
                                                   const celmill_impl_brush* brush) {
    const uint16_t* const colors = brush->colors;
    const unsigned clear = brush->clear;
    const ptrdiff_t step = brush->step;
    ptrdiff_t at = (ptrdiff_t)count * step;
    do {
        const unsigned index = CELMILL_IMPL_U8(row[count - 1]);
        at -= step;
        if (index != clear) out[at] = CELMILL_IMPL_U16(colors[index]);
    } while (--count);
}

CELMILL_IMPL_INLINE void celmill_impl_paint_row(uint16_t* out, const uint8_t* row, unsigned first, unsigned count,
                                                const celmill_impl_brush* brush) {
    if (brush->bits == 4 && !brush->solid) {
        celmill_impl_paint_fours(out, row, first, count, brush);
    } else if (brush->bits == 8 && !brush->solid) {
        celmill_impl_paint_bytes(out, row + first, count, brush);
    } else {
        celmill_impl_paint_any(out, row, first, count, brush);
    }
}

/* Paints `count` pixels of a row of runs, after skipping some. */
CELMILL_IMPL_OUTLINE void celmill_impl_paint_runs(uint16_t* out, const uint8_t* runs, unsigned skip, unsigned count,
                                                  const celmill_impl_brush* brush, unsigned run_bits) {
    for (;;) {
        const unsigned code = CELMILL_IMPL_U8(runs[0]);
        const uint8_t* const indexes = ++runs;
        const bool is_list = run_bits == 8 && code < 0x80;
        unsigned length = (run_bits < 8 ? code >> run_bits : code & 0x7F) + 1;
        if (run_bits == 8) runs += is_list ? length : 1;
        if (length <= skip) {
            skip -= length;
            continue;
        }
        length = length - skip < count ? length - skip : count;
        if (is_list) {
            celmill_impl_paint_any(out, indexes, skip, length, brush);
        } else {
            const unsigned index = run_bits < 8 ? code & ((1u << run_bits) - 1) : CELMILL_IMPL_U8(indexes[0]);
            if (index != brush->clear) {
                celmill_impl_fill_run(brush->step < 0 ? out - (length - 1) : out, length,
                                      celmill_impl_color(brush, index));
            }
        }
        if (!(count -= length)) return;
        out += (ptrdiff_t)length * brush->step;
        skip = 0;
    }
}

CELMILL_IMPL_OUTLINE void celmill_impl_paint_compressed(const celmill_impl_part* part, const uint8_t* data,
                                                        const celmill_indexed* indexed, size_t first_row,
                                                        const celmill_impl_brush* brush) {
    const unsigned width = CELMILL_IMPL_U8(indexed->offset_bytes);
    const uint8_t* entry = data + first_row * width;
    unsigned row, byte;
    for (row = 0; row < part->h; ++row, entry += width) {
        uint16_t* const out = part->out + (ptrdiff_t)row * part->stride;
        uint32_t offset = 0;
        for (byte = width; byte--;) offset = offset << 8 | CELMILL_IMPL_U8(entry[byte]);
        if (offset < CELMILL_IMPL_U32(indexed->runs_at)) {
            celmill_impl_paint_row(out, data + offset, part->left, part->w, brush);
        } else {
            celmill_impl_paint_runs(out, data + offset, part->left, part->w, brush, CELMILL_IMPL_U8(indexed->run_bits));
        }
    }
}

/* Paints `count` columns of a plain frame, and takes them off the part. `rows` is the part's first. */
CELMILL_IMPL_OUTLINE void celmill_impl_paint_columns(celmill_impl_part* part, unsigned count, const uint8_t* rows,
                                                     size_t row_bytes, const celmill_impl_brush* brush) {
    uint16_t* out = part->out;
    unsigned left = part->h;
    for (;; rows += row_bytes, out += part->stride) {
        celmill_impl_paint_row(out, rows, part->left, count, brush);
        if (!--left) break;
    }
    part->left += count;
    part->w -= count;
    if (part->w) part->out += count;
}

/* `solid` is NULL, or the one colour of all its pixels. */
CELMILL_IMPL_INLINE void celmill_impl_paint_indexed(celmill_impl_part* part, const celmill_sprite* sprite,
                                                    uint16_t frame, unsigned flags, bool swap, const uint16_t* solid) {
    const celmill_indexed* const indexed =
        (const celmill_indexed*)(const void*)CELMILL_IMPL_POINTER(const uint8_t*, sprite->mask);
    const uint16_t* const stored = CELMILL_IMPL_POINTER(const uint16_t*, indexed->stored);
    const size_t first_row =
        (size_t)(stored ? CELMILL_IMPL_U16(stored[frame]) : frame) * CELMILL_IMPL_U16(sprite->h) + part->top;
    const uint8_t* data = CELMILL_IMPL_POINTER(const uint8_t*, sprite->data);
    const bool has_clear = CELMILL_IMPL_U8(indexed->has_clear) && (flags & 3) != CELMILL_OPAQUE;
    celmill_impl_brush brush;
    size_t row_bytes;
    brush.colors =
        CELMILL_IMPL_POINTER(const uint16_t*, indexed->colors) + (swap ? CELMILL_IMPL_U16(indexed->count) : 0);
    brush.step = part->step;
    brush.bits = CELMILL_IMPL_U8(indexed->bits);
    brush.clear = has_clear ? 0 : CELMILL_IMPL_NOTHING_CLEAR;
    brush.solid = solid;
    if (CELMILL_IMPL_U8(indexed->offset_bytes)) {
        celmill_impl_paint_compressed(part, data, indexed, first_row, &brush);
        return;
    }
    row_bytes = (size_t)(((uint32_t)CELMILL_IMPL_U16(sprite->w) * brush.bits + 7) >> 3);
    data += first_row * row_bytes;
    if (brush.bits == 4 && !solid && part->step > 0 && part->w >= 8 + (part->left & 1)) {
        unsigned done;
        if (part->left & 1) celmill_impl_paint_columns(part, 1, data, row_bytes, &brush);
        celmill_impl_paint_eights(part, data + (part->left >> 1), row_bytes, brush.colors, has_clear);
        done = part->w & ~7u;
        if (!(part->w -= done)) return;
        part->left += done;
        part->out += done;
    }
    celmill_impl_paint_columns(part, part->w, data, row_bytes, &brush);
}
