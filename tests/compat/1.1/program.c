/* Uses each generated symbol and each function of the runtime that is new in 1.1. */
#include <stdio.h>

#include "sprites.h"

enum { W = 32, H = 16 };

static uint8_t buffer[W * H / 8];
static uint16_t pixels[W * H];

static void print_screen(celmill_screen *screen) {
    for (int y = 0; y < H; ++y) {
        for (int x = 0; x < W; ++x) putchar(buffer[y / 8 * W + x] >> y % 8 & 1 ? '#' : '.');
        putchar('\n');
    }
    celmill_clear(screen);
}

/* A letter for the channels that are lit. */
static void print_canvas(celmill_canvas *canvas) {
    for (int i = 0; i < W * H; ++i) {
        putchar(".bgcrmyw"[(pixels[i] >> 13 & 4) | (pixels[i] >> 9 & 2) | (pixels[i] >> 4 & 1)]);
        if (i % W == W - 1) putchar('\n');
    }
    celmill_fill(canvas, CELMILL_RGB(0, 0, 0));
}

static void events_and_geometry(void) {
    celmill_listener listener = {0};
    celmill_point pivot;
    celmill_box box;
    uint16_t event;
    celmill_listen(&listener, &hero_walk_events, 0);
    while ((event = celmill_next_event(&listener, 350)) != 0) printf("%s ", hero_event_names[event]);
    celmill_listen_again(&listener, &hero_walk_events, 350);
    printf("%d\n", celmill_next_event(&listener, 450) == HERO_EVENT_STEP);

    const uint16_t mirrored = celmill_frame_at(&hero_left, 0);
    celmill_pivot_of(&hero_frame_pivots, mirrored, &pivot);
    const bool has_box = celmill_box_of(&hero_frame_boxes_hit, mirrored, &box);
    printf("%d %d,%d %d %d,%d,%d,%d\n", mirrored, pivot.x, pivot.y, has_box, box.x, box.y, box.w, box.h);
}

static void tables(void) {
    char number[CELMILL_NUMBER_SIZE];
    const celmill_object *start = &level_objects[LEVEL_OBJECT_START];
    printf("%d %d %d %d %d\n", HERO_COLORS, HERO_BITS, hero_palette[1], GEM_BITS,
           hero_sprite.layout == CELMILL_LAYOUT_INDEXED);
    printf("%s %d %d %d\n", celmill_format_number(number, -12, 3), celmill_text_width(&font_font, "-12"),
           celmill_glyph_of(&font_font, '2'), celmill_glyph_of(&font_font, 'x') == CELMILL_NO_FRAME);
    printf("%d %d %d %d %d %d\n", LEVEL_MAP_W, LEVEL_MAP_H, LEVEL_COLUMNS, LEVEL_ROWS, LEVEL_LAYERS, LEVEL_OBJECTS);
    printf("%d %d %d,%d,%d,%d\n", celmill_tile_at(&level_map, LEVEL_LAYER_GROUND, 5, 5),
           celmill_class_at(&level_map, LEVEL_LAYER_GROUND, 0, 4) == LEVEL_CLASS_SOLID, start->x, start->y, start->w,
           start->h);
}

int main(void) {
    static celmill_slot slots[2];
    uint8_t grays[4] = {0};
    celmill_screen screen = {buffer, W, H}, gray = {grays, 4, 2};
    celmill_canvas canvas = {pixels, 0, 0, W, H, false};
    celmill_pool pool;

    events_and_geometry();
    tables();
    celmill_draw_gray(&gray, &props_key_sprite, 0, 1, 0, 0);
    printf("%02x%02x %02x%02x\n", grays[0], grays[1], grays[2], grays[3]);
    celmill_pool_init(&pool, slots, 2, 0);
    celmill_add(&pool, &coin_sprite, &coin_row0, 28, 0, celmill_idle);

    celmill_draw_map(&screen, &level_map, 0, -8, 0);
    celmill_draw_layer(&screen, &level_map, LEVEL_LAYER_GROUND, -16, -8, 100);
    celmill_draw_number(&screen, &font_font, 2, 2, celmill_draw_text(&screen, &font_font, "1-", 0, 0, 0), 0, 0);
    celmill_draw_pool_from(&screen, &pool, 0, -1);
    celmill_draw(&screen, &arrow_sprite, 0, 14, 0, 0);
    celmill_draw(&screen, &sparks_sprite, 0, 20, 0, 0);
    celmill_draw(&screen, &knight_sprite, celmill_frame_at(&knight_run, 0), 0, 7, 0);
    celmill_draw(&screen, &props_door_sprite, 0, 5, 7, 0);
    print_screen(&screen);

    celmill_fill_rect(&canvas, 0, 6, W, 1, CELMILL_RGB(0, 0, 255));
    celmill_paint_map(&canvas, &level_map, 0, -8, 0);
    celmill_paint_layer(&canvas, &level_map, LEVEL_LAYER_GROUND, -16, -8, 100);
    const int x = celmill_paint_text(&canvas, &font_font, "1-", 0, 0, CELMILL_OWN_COLORS);
    celmill_paint_number(&canvas, &font_font, 2, 2, x, 0, CELMILL_RGB(0, 255, 255));
    if (celmill_can_paint(&hero_sprite)) celmill_paint(&canvas, &hero_sprite, 1, 14, 0, CELMILL_FLIP_X);
    celmill_paint_solid(&canvas, &hero_sprite, 0, 19, 0, 0, CELMILL_RGB(255, 0, 255));
    celmill_paint_pool(&canvas, &pool);
    celmill_paint_pool_from(&canvas, &pool, 5, -7);
    print_canvas(&canvas);
    return 0;
}
