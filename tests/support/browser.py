"""Drives Chromium, or Firefox if CELMILL_BROWSER is "firefox", with the scripts in tests/full/programs."""

import atexit
import base64
import functools
import io
import json
import os
import subprocess

import pytest
from PIL import Image
from support.rp2040 import PROGRAMS


@functools.cache
def browser():
    """One for the whole run. It ends when its stdin does."""
    process = subprocess.Popen(
        ["node", PROGRAMS / "browser.js"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", cwd=PROGRAMS
    )
    atexit.register(process.communicate)
    return process


def in_browser(script, data):
    print(json.dumps({"folder": os.getcwd(), "script": script, "data": data}), file=browser().stdin, flush=True)
    line = browser().stdout.readline()
    if not line:
        browser.cache_clear()
    answer = json.loads(line or '{"error": "the browser ended"}')
    assert "error" not in answer, answer["error"]
    return answer.get("result")


def from_url(url):
    return Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGBA")


def not_in_firefox(lack: str) -> pytest.MarkDecorator:
    return pytest.mark.skipif(os.environ.get("CELMILL_BROWSER") == "firefox", reason=f"Firefox's driver {lack}")
