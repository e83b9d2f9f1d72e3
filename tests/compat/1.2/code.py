# Uses each name of a module of --to circuitpython. Each line that it prints is JSON.
import json

import celmill
import hero

print(json.dumps([hero.W, hero.H, hero.FRAMES, len(hero.BITMAPS), hero.PALETTE is not None]))

player, listener = celmill.Player(hero.walk, 0), celmill.Listener(hero.walk_events, 0)
other = hero.new_grid(3, 4)
hero.show(player.frame(150))
hero.show(celmill.frame_at(hero.walk_left, 0), other)
floor = hero.new_grid(width=3, height=2)
floor[5] = 3
print(json.dumps([hero.grid[0], other[0], other.x, other.y, floor[5]]))
print(json.dumps([hero.EVENTS[listener.next_event(150)], celmill.pivot_of(hero, 1), celmill.box_of(hero, "hit", 1)]))
