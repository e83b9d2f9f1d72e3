"""What `--watch` and the editor take of a core while nothing changes, and how soon they notice a save."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from bench import make_large_art
from bench.measure import WORK, generated, heading, row
from support.editor import Editor
from support.tool import CELMILL, write

IDLE_SECONDS = 8
# As lib/web/editor/model/watch.js does.
POLL_SECONDS = 0.25


def processor_seconds(process: subprocess.Popen) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def idle_share(process: subprocess.Popen, poll: Callable[[], object]) -> str:
    def idle_for(seconds: float) -> None:
        for _ in range(round(seconds / POLL_SECONDS)):
            poll()
            time.sleep(POLL_SECONDS)

    # Its first look takes in every file.
    idle_for(1)
    start, used = time.perf_counter(), processor_seconds(process)
    idle_for(IDLE_SECONDS)
    return f"{(processor_seconds(process) - used) / (time.perf_counter() - start):.1%}"


def ms_after_saving(picture: Path, wait: Callable[[], object]) -> str:
    start = time.perf_counter()
    picture.write_bytes(picture.read_bytes())
    wait()
    return f"{(time.perf_counter() - start) * 1000:.0f}"


def report(shrink: int) -> None:
    count = 20_000 // shrink
    art = generated(make_large_art.icons, count)
    picture = max(art.rglob("*.png"))
    heading(f"watching {count:,} files", "of a core, when idle", "ms after a save")

    project = write(WORK / f"watched-{count}.json", {"art": [art.name], "cell": "8x8", "out": f"watched-{count}"})
    command = [CELMILL, "build", "--project", project, "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert process.stdout
            assert "sprites" in process.stdout.readline()
            row(
                "`build --watch`, until it has built",
                idle_share(process, lambda: None),
                ms_after_saving(picture, process.stdout.readline),
            )
        finally:
            process.send_signal(signal.SIGINT)

    with Editor("--project", project) as editor:
        seen = editor.ask("list")["art"]

        def wait() -> None:
            time.sleep(POLL_SECONDS)
            while editor.ask("poll")["art"] == seen:
                time.sleep(POLL_SECONDS)

        row(
            "the editor, until its page is told",
            idle_share(editor.process, lambda: editor.ask("poll")),
            ms_after_saving(picture, wait),
        )
