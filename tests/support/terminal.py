"""Runs celmill on a terminal."""

import os
import pty
import signal
import subprocess
import termios

from support.tool import CELMILL


def in_terminal(*arguments, until=None, columns=60, **environment):
    """What the terminal gets. Once `until` has been shown, the program is interrupted."""
    screen, line = pty.openpty()
    termios.tcsetwinsize(line, (24, columns))
    before = termios.tcgetattr(line)
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    process = subprocess.Popen([CELMILL, *arguments], stdin=line, stdout=line, stderr=line, env=environment)
    shown = b""
    while until and until not in shown:
        shown += os.read(screen, 65536)
    if until:
        process.send_signal(signal.SIGINT)
    os.close(line)
    try:
        while chunk := os.read(screen, 65536):
            shown += chunk
    except OSError:
        pass  # Linux ends a terminal's output with an error.
    assert process.wait(30) == 0
    assert termios.tcgetattr(screen) == before
    return shown.decode()
