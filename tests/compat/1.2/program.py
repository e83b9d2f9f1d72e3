# Uses each generated name and each function of the runtime that is new in 1.2.
import celmill
import framebuf
from sprites import coin, digits, level, signs

print(sorted(celmill.map_properties(level).items()))
print(celmill.tile_properties(level, 1))
for index in (level.OBJECT_BAT, level.OBJECT_STAR):
    print(level.MAP_OBJECTS[index][:4], sorted(celmill.object_properties(level, index).items()))

buffer, panel = bytearray(64), bytearray(64)
screen = framebuf.FrameBuffer(buffer, 32, 16, framebuf.MONO_VLSB)
copy = celmill.Copy(buffer, 32)


def show(coin_x):
    counts = []

    def send(page, x, columns):
        panel[page * 32 + x : page * 32 + x + len(columns)] = columns
        counts.append(len(columns))

    screen.fill(0)
    celmill.draw(screen, coin, 0, coin_x, 6)
    celmill.draw_text(screen, signs, "+-", celmill.draw_text(screen, digits, "10", 0, 0), 0)
    copy.send_changes(send)
    print("nothing" if not counts else "a part" if sum(counts) < 64 else "all")


show(20)
show(20)
copy.is_valid = False
show(20)
show(22)
for y in range(16):
    print("".join(".#"[panel[y // 8 * 32 + x] >> y % 8 & 1] for x in range(32)))
