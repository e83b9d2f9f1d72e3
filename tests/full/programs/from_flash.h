/* Reads every kind of data through the runtime, and sends what comes of it as lines of hex. Include the sprites first.
 */

static void put(char character);

static void put_line(const void* bytes, size_t count) {
    const uint8_t* byte = (const uint8_t*)bytes;
    put('=');
    for (; count; --count, ++byte) {
        put("0123456789abcdef"[*byte >> 4]);
        put("0123456789abcdef"[*byte & 15]);
    }
    put('\n');
}

static void show_sprite(const celmill_sprite* sprite, uint16_t frame, unsigned flags) {
    static uint16_t pixels[12 * 4];
    static celmill_canvas canvas = {pixels, 0, 0, 12, 4, false};
    static celmill_screen screen = {(uint8_t*)pixels, 12, 16};
    celmill_fill_rect(&canvas, 0, 0, 12, 4, 0x1234);
    celmill_paint(&canvas, sprite, frame, -1, -3, flags);
    put_line(pixels, sizeof pixels);
    celmill_fill_rect(&canvas, 0, 0, 12, 4, 0x1234);
    celmill_draw(&screen, sprite, frame, -1, 3, flags);
    celmill_draw_gray(&screen, sprite, frame, -1, 3, flags);
    put_line(pixels, sizeof pixels);
}

static void show_text_and_map(uint32_t now_ms) {
    static uint16_t pixels[20 * 3];
    static celmill_canvas canvas = {pixels, 0, 0, 20, 3, false};
    static celmill_screen screen = {(uint8_t*)pixels, 20, 16};
    celmill_paint_map(&canvas, &level_map, 237, 98, now_ms);
    pixels[0] = celmill_tile_at(&level_map, LEVEL_LAYER_GROUND, 245, 100);
    pixels[1] = celmill_class_at(&level_map, LEVEL_LAYER_GROUND, 245, 100);
    put_line(pixels, sizeof pixels);
    celmill_draw_number(&screen, &font_font, -1234567, 0, -22, 8, CELMILL_OPAQUE);
    pixels[50] = (uint16_t)celmill_draw_text(&screen, &font_font, "A\xe2\x98\x85i", 0, 0, CELMILL_OPAQUE);
    put_line(pixels, sizeof pixels);
}

static void show_all(void) {
    static const celmill_sprite* const sprites[] = {&mono_sprite, &packed_sprite, &indexed_sprite,
                                                    &runs_sprite, &gray_sprite,   &full_sprite};
    static celmill_listener listener;
    uint16_t facts[4];
    celmill_box box;
    unsigned turn;
    celmill_listen(&listener, &hero_swing_events, 0);
    for (turn = 0; turn < 2; ++turn) {
        const uint32_t now_ms = 50 + turn * 300;
        const uint16_t frame = celmill_frame_at(&hero_swing, now_ms);
        const celmill_sprite* const* sprite;
        for (sprite = sprites; sprite != sprites + 6; ++sprite) show_sprite(*sprite, frame, turn * CELMILL_FLIP_X);
        facts[0] = frame;
        facts[1] = celmill_next_event(&listener, now_ms);
        facts[2] = celmill_box_of(&hero_frame_boxes_hit, frame, &box);
        facts[3] = box.w;
        put_line(facts, sizeof facts);
        show_text_and_map(now_ms);
    }
}
