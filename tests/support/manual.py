"""Follows a page of the manual in the current folder, as its reader would."""

import re
import shlex

from PIL import Image
from support.device import pages
from support.tool import ROOT, WITH_TOOL, run, write

START = ROOT / "docs/start"
INSTALLED = "/usr/share/celmill"
STEP = r"[Ss]ave\s+this\s+as\s+`([^`]+)`[^`]*```\w*\n(.*?)```|```console\n(.*?)```"


def shell(line, status=0):
    """The status is that of the first command of the line that fails."""
    return run("bash -e -o pipefail -c", f"exec 2>&1; {line}", status=status, env=WITH_TOOL).stdout


def pattern_for(shown):
    """A line of ... stands for any lines, and the time taken may differ."""
    lines = [r"(.*\n)*" if line == "..." else re.escape(line) + r"\n" for line in shown.splitlines()]
    return re.sub(r"\\\(\d+\\ ms\\\)", r"\\(\\d+ ms\\)", "".join(lines))


def follow(page):
    """Saves each block that comes after "Save this as `FILE`", and runs each command of the console blocks.

    A command must print what the page shows, and succeed unless it ends in a comment such as '# exits with 1'.
    """
    text, commands = page.read_text(), 0
    for file, content, console in re.findall(STEP, text, re.DOTALL):
        if file:
            write(file, content)
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", console, re.MULTILINE):
            status = re.search(r"# exits with (\d)$", command)
            printed = shell(command.replace(INSTALLED, shlex.quote(str(ROOT))), int(status[1]) if status else 0)
            assert not shown or re.fullmatch(pattern_for(shown), printed), f"{command}\n{printed}"
            commands += 1
    assert commands == text.count("\n$ "), "a command is outside a console block"


def pictured_screen(page):
    """The bytes of the SSD1306 in a start page's picture, which is enlarged three times and has a border of 6."""
    picture = Image.open(START / f"{page}-screen.png").convert("L")
    return pages({(x, y) for x in range(128) for y in range(64) if picture.getpixel((6 + 3 * x, 6 + 3 * y))})
