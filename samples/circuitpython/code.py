"""Coins spin and the hero runs, on a board with a colour screen of its own.

celmill build -o build
Copy the files in build/circuitpython to CIRCUITPY/lib, and this file to CIRCUITPY.
"""

import time

import board
import celmill
import coin
import displayio
import hero

SCALE = 4
display = board.DISPLAY
scene = displayio.Group(scale=SCALE)
coins = [coin.new_grid(x, 4) for x in (8, 20, 32)]
for grid in coins + [hero.grid]:
    scene.append(grid)
hero.grid.y = display.height // SCALE - hero.H
display.root_group = scene
display.auto_refresh = False

spin = celmill.Player(coin.default)
pose = celmill.Player(hero.run)

while True:
    for grid in coins:
        coin.show(spin.frame(), grid)
    hero.show(pose.frame())
    hero.grid.x = (hero.grid.x + 1) % (display.width // SCALE)
    display.refresh()
    time.sleep(0.03)
