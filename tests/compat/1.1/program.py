# Uses each generated name and each function of the runtime that is new in 1.1.
import celmill
import framebuf
from sprites import font, gem, hero, level

listener = celmill.Listener()
listener.listen(hero.walk_events, 0)
while event := listener.next_event(350):
    print(hero.EVENTS[event])
listener.listen_again(hero.walk_events, 350)
print(listener.next_event(450) == hero.EVENT_STEP)

mirrored = celmill.frame_at(hero.left, 0)
print(mirrored, celmill.pivot_of(hero, mirrored), celmill.box_of(hero, "hit", mirrored))
print(hero.FRAME_PIVOTS[0], hero.FRAME_BOXES_HIT[0], len(hero.PALETTE) > 0, gem.FORMAT == framebuf.GS2_HMSB)
print(celmill.format_number(-12, 3), celmill.text_width(font, "-12"), celmill.glyph_of(font, ord("2")))
print(level.MAP_W, level.MAP_H, level.COLUMNS, level.ROWS, level.LAYERS, level.MAP_OBJECTS[level.OBJECT_START])
print(celmill.tile_at(level, level.LAYER_GROUND, 5, 5), celmill.class_at(level, 0, 0, 4) == level.CLASS_SOLID)

screen = framebuf.FrameBuffer(bytearray(64), 32, 16, framebuf.MONO_VLSB)
celmill.draw_map(screen, level, 0, -8, 0, size=(32, 16))
celmill.draw_layer(screen, level, level.LAYER_GROUND, -16, -8, 100, size=(32, 16))
celmill.draw_number(screen, font, 2, 2, celmill.draw_text(screen, font, "1-", 0, 0), 0)
for y in range(16):
    print("".join(".#"[screen.pixel(x, y)] for x in range(32)))

canvas = celmill.Canvas(32, 16, swap_bytes=False)
canvas.fill_rect(0, 6, 32, 1, canvas.color(celmill.rgb(0, 0, 255)))
celmill.paint_map(canvas, level, 0, -8, 0)
celmill.paint_layer(canvas, level, level.LAYER_GROUND, -16, -8, 100)
celmill.paint_number(canvas, font, 2, 2, celmill.paint_text(canvas, font, "1-", 0, 0), 0, celmill.rgb(0, 255, 255))
celmill.paint(canvas, hero, 1, 14, 0, celmill.FLIP_X)
celmill.paint(canvas, hero, 0, 19, 0, color=celmill.rgb(255, 0, 255))
for y in range(16):
    row = [canvas.pixel(x, y) for x in range(32)]
    print("".join(".bgcrmyw"[pixel >> 13 & 4 | pixel >> 9 & 2 | pixel >> 4 & 1] for pixel in row))
print(len(canvas.pixels), canvas.x, canvas.y)
