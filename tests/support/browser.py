"""Drives Chromium with the scripts in tests/full/programs."""

import base64
import io
import json

from PIL import Image
from support.rp2040 import PROGRAMS
from support.tool import run, write


def in_chromium(script, data):
    return json.loads(run("node", PROGRAMS / "browser.js", script, write("input.json", data), timeout=300).stdout)


def from_url(url):
    return Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGBA")
