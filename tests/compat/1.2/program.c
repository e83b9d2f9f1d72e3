/* Uses each generated symbol and each function of the runtime that is new in 1.2. It prints what a panel ends up
 * showing, and not how the changes were split, which a later release may do differently. */
#include <stdio.h>
#include <string.h>

#include "sprites.h"

#if COIN_WIDTH != 4 || HERO_HEIGHT != 6 || LEVEL_MAP_WIDTH != 24 || LEVEL_MAP_HEIGHT != 12
#error "the sizes must serve in #if"
#endif

enum { W = 32, H = 16, STRIP = 4 };

static void properties(void) {
    const celmill_property_table *table = &level_properties;
    const celmill_properties map = celmill_map_properties(table);
    const celmill_properties bat = celmill_object_properties(table, LEVEL_OBJECT_BAT);
    const celmill_properties star = celmill_object_properties(table, LEVEL_OBJECT_STAR);
    char cry[4];
    for (int i = 0; i < LEVEL_OBJECTS; ++i) {
        const celmill_object object = celmill_read_object(&level_objects[i]);
        printf("object %d,%d,%d,%d %d\n", object.x, object.y, object.w, object.h, object.class_id == LEVEL_CLASS_FOE);
    }
    printf("map %.1f %d %lx %ld\n", celmill_float_of(map, "gravity", 0), celmill_bool_of(map, "dark", false),
           (long)celmill_int_of(map, "sky", 0), (long)celmill_int_of(map, "layer/Ground/depth", 0));
    printf("tile %ld\n", (long)celmill_int_of(celmill_tile_properties(table, 1), "grip", 0));
    const size_t length = celmill_string_of(bat, "cry", cry, sizeof cry);
    printf("bat %ld %ld %s %d\n", (long)celmill_int_of(bat, "speed", 0), (long)celmill_int_of(bat, "guards", -1), cry,
           (int)length);
    printf("star %ld %d %d\n", (long)celmill_int_of(star, "@tile", 0), celmill_bool_of(star, "@flip_x", false),
           celmill_bool_of(star, "@flip_y", false));
    printf("none %ld\n", (long)celmill_int_of(celmill_map_properties(NULL), "speed", 42));
}

static uint8_t oled[W * H / 8];
static unsigned bytes_sent;

static void send(unsigned page, unsigned x, const uint8_t *columns, unsigned count) {
    memcpy(oled + page * W + x, columns, count);
    bytes_sent += count;
}

static const char *share(unsigned sent, unsigned whole) {
    return sent == 0 ? "nothing" : sent < whole ? "a part" : "all";
}

static void show(celmill_screen *screen, celmill_copy *copy, int coin_x) {
    const celmill_sender sender = send;
    celmill_clear(screen);
    celmill_draw(screen, &coin_sprite, 0, coin_x, 6, 0);
    celmill_draw_text(screen, &signs_font, "+-", celmill_draw_text(screen, &digits_font, "10", 0, 0, 0), 0, 0);
    bytes_sent = 0;
    celmill_send_changes(screen, copy, sender);
    puts(share(bytes_sent, sizeof oled));
}

static void one_bit_changes(void) {
    static uint8_t buffer[W * H / 8], sent[W * H / 8];
    celmill_screen screen = {buffer, W, H};
    celmill_copy copy = {sent, sizeof sent, false};
    show(&screen, &copy, 20);
    show(&screen, &copy, 20);
    copy.is_valid = false;
    show(&screen, &copy, 20);
    show(&screen, &copy, 22);
    for (int y = 0; y < H; ++y) {
        for (int x = 0; x < W; ++x) putchar(oled[y / 8 * W + x] >> y % 8 & 1 ? '#' : '.');
        putchar('\n');
    }
}

static uint16_t panel[W * H];

static void update(celmill_changes *changes, const celmill_pool *pool, const char *score, int bar, uint32_t now_ms) {
    unsigned sent = 0;
    celmill_find_changes(changes, pool, &level_map, 0, 0, now_ms);
    for (celmill_canvas *part; (part = celmill_next_strip(changes)) != NULL;) {
        celmill_fill(part, CELMILL_RGB(0, 0, 0));
        celmill_paint_map(part, &level_map, 0, 0, now_ms);
        celmill_paint_pool(part, pool);
        celmill_paint_text(part, &digits_font, score, 24, 0, CELMILL_RGB(0, 255, 255));
        celmill_fill_rect(part, 0, 14, bar, 1, CELMILL_RGB(0, 255, 0));
        for (int y = 0; y < part->h; ++y)
            memcpy(panel + (part->y + y) * W + part->x, part->pixels + y * part->w, part->w * sizeof *panel);
        sent += (unsigned)(part->w * part->h);
    }
    puts(share(sent, W * H));
}

static void colour_changes(void) {
    static uint16_t pixels[W * STRIP];
    static celmill_slot slots[2];
    static celmill_shown shown[2];
    static celmill_changes changes;
    const celmill_canvas strip = {pixels, 0, 0, W, STRIP, false};
    celmill_pool pool;
    celmill_pool_init(&pool, slots, 2, 0);
    celmill_slot *hero = celmill_add(&pool, &hero_sprite, &hero_walk, 1, 2, celmill_idle);
    celmill_changes_init(&changes, &strip, H, shown, 2);
    update(&changes, &pool, "0", 8, 0);
    update(&changes, &pool, "0", 8, 50);

    hero->x = 4;
    celmill_mark(&changes, 0, 14, 8, 1);
    celmill_mark_text(&changes, &digits_font, "0", 24, 0);
    celmill_mark_text(&changes, &digits_font, "10", 24, 0);
    update(&changes, &pool, "10", 5, 100);
    for (int i = 0; i < W * H; ++i) {
        putchar(".bgcrmyw"[(panel[i] >> 13 & 4) | (panel[i] >> 9 & 2) | (panel[i] >> 4 & 1)]);
        if (i % W == W - 1) putchar('\n');
    }
}

int main(void) {
    properties();
    one_bit_changes();
    colour_changes();
    return CELMILL_MAX_RECTS > 0 ? 0 : 1;
}
