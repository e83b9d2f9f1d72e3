# Uses every generated name and every function of the runtime.
import celmill
import framebuf
from sprites import coin, flame, hero

print(coin.W, coin.H, coin.FRAMES, coin.FRAME_BYTES, coin.FORMAT, coin.COMPRESSED, coin.DATA[2], coin.MASK[2])
print(hero.PIVOT, hero.BOX_HIT, celmill.frame_at(hero.walk, 250))
player = celmill.Player(coin.default, 0)
player.play(hero.die, 16)
print(player.frame(300), player.anim is hero.die)
player.restart(hero.jump, 300)
print(player.done(900))

screen = framebuf.FrameBuffer(bytearray(64), 32, 16, framebuf.MONO_VLSB)
celmill.draw(screen, coin, 1, 9, 2, celmill.OPAQUE)
celmill.draw(screen, hero, 9, 2, 0)
celmill.draw(screen, flame, 1, 20, 1, celmill.SET)
celmill.draw(screen, coin, 2, 19, 6, celmill.CLEAR)
celmill.draw(screen, flame, 0, -3, 6, celmill.XOR | celmill.FLIP_X | celmill.FLIP_Y)
for y in range(16):
    print("".join(".#"[screen.pixel(x, y)] for x in range(32)))
