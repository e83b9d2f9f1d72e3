"""Coins spin, a ball bounces and the hero walks, on an SSD1306 with SDA on GP4 and SCL on GP5.

celmill build --to micropython -o build
mpremote mip install ssd1306 + cp -r build/sprites build/celmill*.py main.py : + run main.py
"""

import time

import celmill
from machine import I2C, Pin
from sprites import ball, coin, hero, title
from ssd1306 import SSD1306_I2C

oled = SSD1306_I2C(128, 64, I2C(0, sda=Pin(4), scl=Pin(5)))
copy = celmill.Copy(oled.buffer, oled.width)

# Page addressing starts a run with three commands, not six. oled.show() does not work in it.
oled.write_cmd(0x20)
oled.write_cmd(0x02)


def send(page: int, x: int, columns: memoryview) -> None:
    oled.write_cmd(0xB0 | page)
    oled.write_cmd(x & 0x0F)
    oled.write_cmd(0x10 | x >> 4)
    oled.write_data(columns)


celmill.draw(oled, title, 0, 0, 0)
copy.send_changes(send)
time.sleep_ms(1000)

spin = celmill.Player(coin.default)
pose = celmill.Player(hero.walk)
hero_x, ball_x, ball_y, speed_x, speed_y = 0, 100, 10, -2, 1

while True:
    ball_x, ball_y = ball_x + speed_x, ball_y + speed_y
    if not 0 < ball_x < 128 - ball.W:
        speed_x = -speed_x
    if not 0 < ball_y < 64 - ball.H:
        speed_y = -speed_y

    if abs(ball_x - hero_x) < hero.W and ball_y + ball.H > 64 - hero.H:
        pose.play(hero.jump)
    elif pose.anim is hero.walk or pose.done():
        pose.play(hero.walk)
        hero_x = (hero_x + 1) % 128

    oled.fill(0)
    for x in (26, 58, 90):
        celmill.draw(oled, coin, spin.frame(), x, 5)
    celmill.draw(oled, hero, pose.frame(), hero_x, 64 - hero.H)
    celmill.draw(oled, ball, 0, ball_x, ball_y)
    copy.send_changes(send)
