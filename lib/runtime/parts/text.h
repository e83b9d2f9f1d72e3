/* ---- Text -------------------------------------------------------------------------------------------------------- */

/* `count` characters from the code point `first`, whose glyphs are the frames from `frame`. */
typedef struct {
    uint32_t first;
    uint16_t count, frame;
} celmill_glyphs;

typedef struct {
    const celmill_sprite* sprite;
    const celmill_glyphs* runs; /* in the order of their characters */
    const uint8_t* widths;      /* how far each frame moves the pen; NULL if that is always the sprite's width */
    uint16_t run_count;
    uint16_t space;       /* the same for a character with no glyph */
    int16_t x, y;         /* where a frame starts, from the pen at the top of the line */
    uint16_t line_height; /* 0 for a sheet's, which is that of the sprite */
} celmill_font;

#define CELMILL_NO_FRAME 0xFFFFu

/* The frame of a character, or CELMILL_NO_FRAME. */
CELMILL_IMPL_OUTLINE uint16_t celmill_glyph_of(const celmill_font* font, uint32_t code_point) {
    const celmill_glyphs* const runs = CELMILL_IMPL_POINTER(const celmill_glyphs*, font->runs);
    unsigned low = 0, high = CELMILL_IMPL_U16(font->run_count);
    while (low < high) {
        const unsigned middle = low + ((high - low) >> 1);
        const uint32_t first = CELMILL_IMPL_U32(runs[middle].first);
        if (code_point < first) {
            high = middle;
        } else if (code_point - first >= CELMILL_IMPL_U16(runs[middle].count)) {
            low = middle + 1;
        } else {
            return (uint16_t)(CELMILL_IMPL_U16(runs[middle].frame) + (code_point - first));
        }
    }
    return CELMILL_NO_FRAME;
}

/* Takes one character off UTF-8 text that is not empty. One that is broken or cut short is U+FFFD. */
static inline uint32_t celmill_impl_take_character(const char** text) {
    uint32_t value = (uint8_t)*(*text)++;
    unsigned more = value >= 0xF0 ? 3 : value >= 0xE0 ? 2 : 1;
    if (value < 0x80) return value;
    if (value < 0xC2 || value > 0xF4) return 0xFFFD;
    for (value &= 0x3Fu >> more; more; --more, ++*text) {
        if (((uint8_t)**text & 0xC0) != 0x80) return 0xFFFD;
        value = value << 6 | ((uint8_t)**text & 0x3F);
    }
    return value;
}

/* Walks through text. `frame` is the glyph to put at (x, y). */
typedef struct {
    const char* text;
    int32_t left, x, y, next_x, top;
    uint16_t frame;
} celmill_impl_pen;

CELMILL_IMPL_INLINE void celmill_impl_start_pen(celmill_impl_pen* pen, const char* text, int x, int y) {
    pen->text = text;
    pen->left = pen->next_x = x;
    pen->top = y;
}

CELMILL_IMPL_OUTLINE bool celmill_impl_next_glyph(celmill_impl_pen* pen, const celmill_font* font) {
    const celmill_sprite* const sprite = CELMILL_IMPL_POINTER(const celmill_sprite*, font->sprite);
    const uint8_t* const widths = CELMILL_IMPL_POINTER(const uint8_t*, font->widths);
    const uint16_t line_height = CELMILL_IMPL_U16(font->line_height);
    uint32_t character;
    for (; *pen->text == '\n'; ++pen->text) {
        pen->next_x = pen->left;
        pen->top += line_height ? line_height : (uint16_t)CELMILL_IMPL_U16(sprite->h);
    }
    if (!*pen->text) return false;
    character = celmill_impl_take_character(&pen->text);
    pen->frame = celmill_glyph_of(font, character);
    if (pen->frame == CELMILL_NO_FRAME && character != ' ') pen->frame = celmill_glyph_of(font, '?');
    pen->x = pen->next_x + (int16_t)CELMILL_IMPL_U16(font->x);
    pen->y = pen->top + (int16_t)CELMILL_IMPL_U16(font->y);
    pen->next_x += widths && pen->frame != CELMILL_NO_FRAME ? (uint16_t)CELMILL_IMPL_U8(widths[pen->frame])
                                                            : (uint16_t)CELMILL_IMPL_U16(font->space);
    return true;
}

/* How far the longest line of the text moves the pen, in pixels. */
static inline int celmill_text_width(const celmill_font* font, const char* text) {
    celmill_impl_pen pen;
    int32_t widest = 0;
    celmill_impl_start_pen(&pen, text, 0, 0);
    while (celmill_impl_next_glyph(&pen, font)) widest = pen.next_x > widest ? pen.next_x : widest;
    return (int)widest;
}

/* Draws UTF-8 text with its top left corner at (x, y), and returns the x at which more would follow. '\n' starts a
 * line. A character that the font lacks is its '?', or else a space. `flags` are those of celmill_draw. */
static inline int celmill_draw_text(celmill_screen* screen, const celmill_font* font, const char* text, int x, int y,
                                    unsigned flags) {
    const celmill_sprite* const sprite = CELMILL_IMPL_POINTER(const celmill_sprite*, font->sprite);
    celmill_impl_pen pen;
    for (;; flags &= ~3u) {
        celmill_impl_start_pen(&pen, text, x, y);
        while (celmill_impl_next_glyph(&pen, font))
            celmill_draw(screen, sprite, pen.frame, (int)pen.x, (int)pen.y, flags);
        /* A font file's glyphs may overlap, so opaque ones are drawn again over what their neighbours erased. */
        if ((flags & 3) != CELMILL_OPAQUE || !CELMILL_IMPL_U16(font->line_height)) return (int)pen.next_x;
    }
}

#define CELMILL_OWN_COLORS (-1)

/* The same on a canvas, in one colour of RGB565, or in CELMILL_OWN_COLORS. */
static inline int celmill_paint_text(celmill_canvas* canvas, const celmill_font* font, const char* text, int x, int y,
                                     int32_t color) {
    const celmill_sprite* const sprite = CELMILL_IMPL_POINTER(const celmill_sprite*, font->sprite);
    const uint16_t solid = celmill_impl_swap_if(canvas->swap_bytes, (uint16_t)color);
    celmill_impl_pen pen;
    celmill_impl_start_pen(&pen, text, x, y);
    while (celmill_impl_next_glyph(&pen, font))
        celmill_impl_paint(canvas, sprite, pen.frame, (int)pen.x, (int)pen.y, 0, color < 0 ? NULL : &solid);
    return (int)pen.next_x;
}

#define CELMILL_NUMBER_SIZE 12

/* Writes `value` in decimal into CELMILL_NUMBER_SIZE characters, and returns them. Zeros pad it to `digits`, up to 10.
 */
CELMILL_IMPL_OUTLINE char* celmill_format_number(char* text, int32_t value, unsigned digits) {
    static const uint32_t powers[10] CELMILL_FLASH = {1,      10,      100,      1000,      10000,
                                                      100000, 1000000, 10000000, 100000000, 1000000000};
    uint32_t rest = value < 0 ? 0 - (uint32_t)value : (uint32_t)value;
    char* out = text;
    unsigned place = 10;
    if (value < 0) *out++ = '-';
    while (place--) {
        const uint32_t power = CELMILL_IMPL_U32(powers[place]);
        if (rest < power && place >= digits && place) continue;
        digits = 10;
        for (*out = '0'; rest >= power; rest -= power) ++*out;
        ++out;
    }
    *out = '\0';
    return text;
}

static inline int celmill_draw_number(celmill_screen* screen, const celmill_font* font, int32_t value, unsigned digits,
                                      int x, int y, unsigned flags) {
    char text[CELMILL_NUMBER_SIZE];
    return celmill_draw_text(screen, font, celmill_format_number(text, value, digits), x, y, flags);
}

static inline int celmill_paint_number(celmill_canvas* canvas, const celmill_font* font, int32_t value, unsigned digits,
                                       int x, int y, int32_t color) {
    char text[CELMILL_NUMBER_SIZE];
    return celmill_paint_text(canvas, font, celmill_format_number(text, value, digits), x, y, color);
}
