/* ---- Tile maps --------------------------------------------------------------------------------------------------- */

/* What a cell holds. Each flip of a tile that is in use has a frame of its own. */
typedef struct {
    uint16_t id;    /* Tiled's global id */
    uint16_t frame; /* past the sprite's frames it counts on through the map's `anims`; or CELMILL_NO_FRAME */
    uint8_t class_id;
    uint8_t is_opaque;
} celmill_tile;

/* The part of a layer that has tiles. */
typedef struct {
    uint32_t first; /* among the map's cells */
    int16_t x, y;   /* in pixels */
    uint16_t columns, rows;
    uint8_t is_shown;
} celmill_layer;

typedef struct {
    int16_t x, y;
    uint16_t w, h;
    uint8_t class_id;
} celmill_object;

typedef struct {
    const celmill_sprite* sprite;
    const uint8_t* cells; /* row by row, little-endian: 0 for none, or 1 + an index into `tiles` */
    const celmill_tile* tiles;
    const celmill_layer* layers; /* from the bottom */
    const celmill_anim* const* anims;
    uint8_t layer_count;
    uint8_t cell_bytes;
} celmill_map;

/* The cells of one layer that touch a rectangle. */
typedef struct {
    const celmill_map* map;
    const celmill_sprite* sprite;
    const uint8_t* row; /* the cell of the next row's first column */
    size_t row_bytes, cell_bytes;
    int32_t x, y, w, h; /* of the next row's first tile, from the rectangle's corner */
    unsigned columns, rows;
    uint32_t now_ms;
    unsigned last_anim, last_frame;
} celmill_impl_window;

/* Of `count` cells of `size` along one side, those in the `length` pixels from `start`: returns how many, and gives
 * the first and its place. */
CELMILL_IMPL_OUTLINE unsigned celmill_impl_span(int32_t start, int32_t length, unsigned size, unsigned count,
                                                unsigned* first, int32_t* place) {
    uint32_t skipped = 0, rest = 0;
    unsigned seen = 0;
    int32_t at;
    if (start > 0) skipped = celmill_impl_scale((uint32_t)start, 1, size, &rest);
    if (skipped >= count) return 0;
    *first = (unsigned)skipped;
    *place = start > 0 ? -(int32_t)rest : -start;
    for (at = *place; at < length && skipped + seen < count; at += (int32_t)size) ++seen;
    return seen;
}

/* Whether the layer has any cell in that rectangle of the map. */
CELMILL_IMPL_OUTLINE bool celmill_impl_open_window(celmill_impl_window* window, const celmill_map* map, unsigned index,
                                                   int32_t x, int32_t y, int32_t w, int32_t h) {
    const celmill_layer* layer = CELMILL_IMPL_POINTER(const celmill_layer*, map->layers);
    unsigned column, row;
    if (index >= CELMILL_IMPL_U8(map->layer_count)) return false;
    layer += index;
    window->map = map;
    window->sprite = CELMILL_IMPL_POINTER(const celmill_sprite*, map->sprite);
    window->w = CELMILL_IMPL_U16(window->sprite->w);
    window->h = CELMILL_IMPL_U16(window->sprite->h);
    window->rows = celmill_impl_span(y - (int16_t)CELMILL_IMPL_U16(layer->y), h, (unsigned)window->h,
                                     CELMILL_IMPL_U16(layer->rows), &row, &window->y);
    if (!window->rows) return false;
    window->columns = celmill_impl_span(x - (int16_t)CELMILL_IMPL_U16(layer->x), w, (unsigned)window->w,
                                        CELMILL_IMPL_U16(layer->columns), &column, &window->x);
    if (!window->columns) return false;
    window->cell_bytes = CELMILL_IMPL_U8(map->cell_bytes);
    window->row_bytes = CELMILL_IMPL_U16(layer->columns) * window->cell_bytes;
    window->row = CELMILL_IMPL_POINTER(const uint8_t*, map->cells) + row * window->row_bytes +
                  ((size_t)CELMILL_IMPL_U32(layer->first) + column) * window->cell_bytes;
    window->last_anim = window->last_frame = CELMILL_NO_FRAME;
    return true;
}

/* NULL for an empty cell. */
CELMILL_IMPL_INLINE const celmill_tile* celmill_impl_tile_in(const celmill_impl_window* window, const uint8_t* cell) {
    unsigned value = CELMILL_IMPL_U8(cell[0]);
    if (window->cell_bytes == 2) value |= (unsigned)CELMILL_IMPL_U8(cell[1]) << 8;
    return value ? CELMILL_IMPL_POINTER(const celmill_tile*, window->map->tiles) + (value - 1) : NULL;
}

/* An animated tile often lies beside its like, so the last answer is kept. */
CELMILL_IMPL_INLINE unsigned celmill_impl_frame_of(celmill_impl_window* window, const celmill_tile* tile) {
    const unsigned frame = CELMILL_IMPL_U16(tile->frame), frames = CELMILL_IMPL_U16(window->sprite->frames);
    if (frame < frames || frame == CELMILL_NO_FRAME) return frame;
    if (frame != window->last_anim) {
        const celmill_anim* const* const anims = CELMILL_IMPL_POINTER(const celmill_anim* const*, window->map->anims);
        window->last_anim = frame;
        window->last_frame =
            celmill_frame_at(CELMILL_IMPL_POINTER(const celmill_anim*, anims[frame - frames]), window->now_ms);
    }
    return window->last_frame;
}

CELMILL_IMPL_INLINE bool celmill_impl_is_shown(const celmill_map* map, unsigned layer) {
    return layer < CELMILL_IMPL_U8(map->layer_count) &&
           CELMILL_IMPL_U8(CELMILL_IMPL_POINTER(const celmill_layer*, map->layers)[layer].is_shown);
}

static inline const celmill_tile* celmill_impl_tile_at(const celmill_map* map, unsigned layer, int x, int y) {
    celmill_impl_window window;
    return celmill_impl_open_window(&window, map, layer, x, y, 1, 1) ? celmill_impl_tile_in(&window, window.row) : NULL;
}

/* Tiled's global id of the tile at that pixel of the map; 0 if the layer has none there. A hidden layer answers too. */
static inline uint16_t celmill_tile_at(const celmill_map* map, unsigned layer, int x, int y) {
    const celmill_tile* const tile = celmill_impl_tile_at(map, layer, x, y);
    return tile ? (uint16_t)CELMILL_IMPL_U16(tile->id) : (uint16_t)0;
}

/* The same for the class that the tileset gives it, such as LEVEL_CLASS_SOLID. */
static inline uint8_t celmill_class_at(const celmill_map* map, unsigned layer, int x, int y) {
    const celmill_tile* const tile = celmill_impl_tile_at(map, layer, x, y);
    return tile ? (uint8_t)CELMILL_IMPL_U8(tile->class_id) : (uint8_t)0;
}

/* A copy of an object, such as &level_objects[i], which on AVR and the ESP8266 cannot be read directly. */
static inline celmill_object celmill_read_object(const celmill_object* stored) {
    celmill_object object;
    object.x = (int16_t)CELMILL_IMPL_U16(stored->x);
    object.y = (int16_t)CELMILL_IMPL_U16(stored->y);
    object.w = CELMILL_IMPL_U16(stored->w);
    object.h = CELMILL_IMPL_U16(stored->h);
    object.class_id = CELMILL_IMPL_U8(stored->class_id);
    return object;
}

/* Draws one layer, with the pixel (view_x, view_y) of the map at the screen's corner. Its animations began at 0 ms. */
static inline void celmill_draw_layer(celmill_screen* screen, const celmill_map* map, unsigned layer, int view_x,
                                      int view_y, uint32_t now_ms) {
    celmill_impl_window window;
    if (!celmill_impl_is_shown(map, layer)) return;
    if (!celmill_impl_open_window(&window, map, layer, view_x, view_y, screen->w, screen->h)) return;
    window.now_ms = now_ms;
    for (;; window.row += window.row_bytes, window.y += window.h) {
        const uint8_t* cell = window.row;
        int32_t x = window.x;
        unsigned left;
        for (left = window.columns; left; --left, cell += window.cell_bytes, x += window.w) {
            const celmill_tile* const tile = celmill_impl_tile_in(&window, cell);
            if (!tile) continue;
            celmill_draw(screen, window.sprite, (uint16_t)celmill_impl_frame_of(&window, tile), (int)x, (int)window.y,
                         0);
        }
        if (!--window.rows) return;
    }
}

/* Draws all its layers. */
static inline void celmill_draw_map(celmill_screen* screen, const celmill_map* map, int view_x, int view_y,
                                    uint32_t now_ms) {
    unsigned layer;
    for (layer = 0; layer < CELMILL_IMPL_U8(map->layer_count); ++layer)
        celmill_draw_layer(screen, map, layer, view_x, view_y, now_ms);
}

/* Paints the window's next row. If `fours` is not NULL the tiles are plain, of 4 bits, and a multiple of 8 wide. Those
 * that are whole from left to right then share one set-up, and go straight to the tightest loop. */
CELMILL_IMPL_OUTLINE void celmill_impl_paint_tiles(celmill_canvas* canvas, celmill_impl_window* window,
                                                   const celmill_indexed* fours) {
    const size_t row_bytes = (size_t)window->w >> 1, frame_bytes = row_bytes * (size_t)window->h;
    const uint8_t *cell = window->row, *data = CELMILL_IMPL_POINTER(const uint8_t*, window->sprite->data);
    const uint16_t *colors = NULL, *stored = NULL;
    const int32_t top = window->y < 0 ? 0 : window->y, last_x = fours ? canvas->w - window->w : -1;
    uint16_t* const out = canvas->pixels + (size_t)top * canvas->w;
    int32_t x = window->x;
    celmill_impl_part part;
    unsigned left;
    part.w = (unsigned)window->w;
    part.h = (unsigned)((window->y + window->h < canvas->h ? window->y + window->h : canvas->h) - top);
    part.stride = canvas->w;
    if (fours) {
        data += (size_t)(top - window->y) * row_bytes;
        colors = CELMILL_IMPL_POINTER(const uint16_t*, fours->colors) +
                 (canvas->swap_bytes ? CELMILL_IMPL_U16(fours->count) : 0);
        stored = CELMILL_IMPL_POINTER(const uint16_t*, fours->stored);
    }
    for (left = window->columns; left; --left, cell += window->cell_bytes, x += window->w) {
        const celmill_tile* const tile = celmill_impl_tile_in(window, cell);
        const unsigned frame = tile ? celmill_impl_frame_of(window, tile) : CELMILL_NO_FRAME;
        if (frame == CELMILL_NO_FRAME) continue;
        if (fours && x >= 0 && x <= last_x) {
            part.out = out + x;
            celmill_impl_paint_eights(&part, data + (stored ? CELMILL_IMPL_U16(stored[frame]) : frame) * frame_bytes,
                                      row_bytes, colors, !CELMILL_IMPL_U8(tile->is_opaque));
        } else {
            celmill_paint(canvas, window->sprite, (uint16_t)frame, (int)(canvas->x + x), (int)(canvas->y + window->y),
                          0);
        }
    }
}

/* The same two on a canvas. */
static inline void celmill_paint_layer(celmill_canvas* canvas, const celmill_map* map, unsigned layer, int view_x,
                                       int view_y, uint32_t now_ms) {
    celmill_impl_window window;
    const celmill_indexed* fours = NULL;
    if (!celmill_impl_is_shown(map, layer) || !canvas->w || !canvas->h) return;
    if (!celmill_impl_open_window(&window, map, layer, (int32_t)view_x + canvas->x, (int32_t)view_y + canvas->y,
                                  canvas->w, canvas->h))
        return;
    window.now_ms = now_ms;
    if (CELMILL_IMPL_U8(window.sprite->layout) == CELMILL_LAYOUT_INDEXED && !(window.w & 7)) {
        fours = (const celmill_indexed*)(const void*)CELMILL_IMPL_POINTER(const uint8_t*, window.sprite->mask);
        if (CELMILL_IMPL_U8(fours->bits) != 4 || CELMILL_IMPL_U8(fours->offset_bytes)) fours = NULL;
    }
    for (;; window.row += window.row_bytes, window.y += window.h) {
        celmill_impl_paint_tiles(canvas, &window, fours);
        if (!--window.rows) return;
    }
}

static inline void celmill_paint_map(celmill_canvas* canvas, const celmill_map* map, int view_x, int view_y,
                                     uint32_t now_ms) {
    unsigned layer;
    for (layer = 0; layer < CELMILL_IMPL_U8(map->layer_count); ++layer)
        celmill_paint_layer(canvas, map, layer, view_x, view_y, now_ms);
}

/* ---- Properties of maps ------------------------------------------------------------------------------------------ */

/* Those of one object, tile or map. Each is a letter for its type and a name that ends in a 0; then a string that ends
 * in a 0 for 's', or 4 little-endian bytes for 'i' and 'f'. A 0 ends the list. */
typedef struct {
    const uint8_t* list; /* NULL for none */
} celmill_properties;

typedef struct {
    uint32_t id;     /* 0 for the map, 1 << 28 plus a tile's id, or 2 << 28 plus an object's index */
    uint32_t offset; /* of its list */
} celmill_owner;

/* Such as level_properties. Only a map that has properties has one; pass NULL for any other. */
typedef struct {
    const celmill_owner* owners; /* by their ids */
    const uint8_t* lists;
    uint32_t count;
} celmill_property_table;

static inline celmill_properties celmill_impl_properties(const celmill_property_table* table, uint32_t id) {
    celmill_properties found = {NULL};
    size_t low = 0, high = table ? (size_t)CELMILL_IMPL_U32(table->count) : 0;
    while (low < high) {
        const size_t middle = (low + high) >> 1;
        const celmill_owner* const owner = CELMILL_IMPL_POINTER(const celmill_owner*, table->owners) + middle;
        const uint32_t own = CELMILL_IMPL_U32(owner->id);
        if (own == id)
            found.list = CELMILL_IMPL_POINTER(const uint8_t*, table->lists) + (size_t)CELMILL_IMPL_U32(owner->offset);
        if (own <= id) low = middle + 1;
        if (own >= id) high = middle;
    }
    return found;
}

static inline celmill_properties celmill_map_properties(const celmill_property_table* table) {
    return celmill_impl_properties(table, 0);
}

/* `id` is Tiled's global id, as celmill_tile_at gives it. */
static inline celmill_properties celmill_tile_properties(const celmill_property_table* table, uint32_t id) {
    return celmill_impl_properties(table, ((uint32_t)1 << 28) + id);
}

/* `index` is among the map's objects. One that was placed from a tile has that tile's id as the property "@tile". */
static inline celmill_properties celmill_object_properties(const celmill_property_table* table, unsigned index) {
    return celmill_impl_properties(table, ((uint32_t)2 << 28) + index);
}

/* Returns the property's type, or 0 if there is none of that name, and gives where its value lies. */
static inline uint8_t celmill_impl_find_property(const uint8_t** at, const char* name) {
    const uint8_t* byte = *at;
    uint8_t type;
    while (byte && (type = CELMILL_IMPL_U8(*byte)) != 0) {
        const char* letter = name;
        for (++byte; *letter && CELMILL_IMPL_U8(*byte) == (uint8_t)*letter; ++byte) ++letter;
        if (!*letter && !CELMILL_IMPL_U8(*byte)) {
            *at = byte + 1;
            return type;
        }
        while (CELMILL_IMPL_U8(*byte)) ++byte;
        if (type == 's') {
            for (++byte; CELMILL_IMPL_U8(*byte);) ++byte;
        }
        byte += type == 's' ? 1 : 5;
    }
    return 0;
}

/* Returns 'i' or 'f', and gives the value's bits; or 0 if there is no number of that name. */
static inline uint8_t celmill_impl_find_number(const uint8_t* at, const char* name, uint32_t* bits) {
    const uint8_t type = celmill_impl_find_property(&at, name);
    unsigned i = 4;
    *bits = 0;
    if (!type || type == 's') return 0;
    while (i--) *bits = *bits << 8 | CELMILL_IMPL_U8(at[i]);
    return type;
}

/* These three each read an int, a bool or a float. They return `fallback` for a string, or if there is no property of
 * that name. On AVR, `name` must be in RAM. */
static inline int32_t celmill_int_of(celmill_properties properties, const char* name, int32_t fallback) {
    uint32_t bits, whole;
    const uint8_t type = celmill_impl_find_number(properties.list, name, &bits);
    const int exponent = (int)(bits >> 23 & 0xFF) - 127;
    if (type != 'f') return type ? (int32_t)bits : fallback;
    /* A float loses its fraction by shifts, so that a program with no floats links no code for them. */
    whole = exponent < 0 ? 0 : exponent > 30 ? 0x7FFFFFFF : (bits << 8 | (uint32_t)1 << 31) >> (31 - exponent);
    return bits >> 31 ? -(int32_t)whole : (int32_t)whole;
}

static inline bool celmill_bool_of(celmill_properties properties, const char* name, bool fallback) {
    uint32_t bits;
    const uint8_t type = celmill_impl_find_number(properties.list, name, &bits);
    return type ? (type == 'f' ? bits << 1 : bits) != 0 : fallback;
}

static inline float celmill_float_of(celmill_properties properties, const char* name, float fallback) {
    union {
        uint32_t bits;
        float real;
    } value;
    const uint8_t type = celmill_impl_find_number(properties.list, name, &value.bits);
    return type == 'f' ? value.real : type ? (float)(int32_t)value.bits : fallback;
}

/* Copies a string, in UTF-8, as snprintf does: it returns the whole length, so `size` or more means that it was cut.
 * It gives "" if there is no string of that name. */
static inline size_t celmill_string_of(celmill_properties properties, const char* name, char* buffer, size_t size) {
    size_t length = 0;
    if (celmill_impl_find_property(&properties.list, name) == 's') {
        for (; CELMILL_IMPL_U8(properties.list[length]); ++length) {
            if (length < size) buffer[length] = (char)CELMILL_IMPL_U8(properties.list[length]);
        }
    }
    if (size) buffer[length < size ? length : size - 1] = 0;
    return length;
}
