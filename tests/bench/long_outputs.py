"""Peak memory beside the size of outputs that are written as they are made."""

import subprocess
from pathlib import Path

from bench import make_large_art
from bench.measure import WORK, WORKLOADS, art_of, generated, heading, row
from support.tool import CELMILL


def measure(title: str, arguments: list, written: Path | None = None) -> None:
    """With no `written`, the output is what the command prints."""
    printed, peak = WORK / "printed", WORK / "peaks"
    with printed.open("wb") as file:
        subprocess.run(
            ["/usr/bin/time", "-f%M %e", "-o", peak, CELMILL, *arguments],
            stdout=file,
            stderr=subprocess.DEVNULL,
            check=True,
        )
    kib, seconds = peak.read_text().split()
    row(title, f"{(written or printed).stat().st_size / 1e6:.0f}", f"{int(kib) / 1024:.0f}", seconds)
    (written or printed).unlink()


def report(shrink: int) -> None:
    sprites, frames, scale = 2000 // shrink, 1000 // shrink, max(1, 10 // shrink)
    icons, gif = generated(make_large_art.icons, sprites), generated(make_large_art.gif_clip, frames)
    page, out = WORK / "page.html", WORK / "long-header"
    heading("output", "MB", "peak MiB", "seconds")
    for job in ("timeline --hz 60 --json", "inspect --json"):
        measure(f"`{job}` on {sprites:,} sprites", [*job.split(), icons, "--cell", "4x8"])
    measure(f"the page for a GIF of {frames:,} frames of 480x360", ["preview", gif, "-o", page], page)
    oled = ["build", art_of("oled", scale), "-o", out, *WORKLOADS["oled"][0]]
    measure(f"the header of oled, at {scale} times the art", oled, out / "sprites/clip.h")
