"""Fails if an #include goes against the table of layers in docs/architecture.md, or on inexact maths."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ROW = re.compile(r"^\| `(?:lib/)?(?:celmill/)?(\w+)/` \|[^|]*\|([^|]*)\|([^|]*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'^#\s*include [<"]([^>"]+)[>"]', re.MULTILINE)
STANDARD = re.compile(r"[a-z_]+|fmt/format\.h|std(bool|def|int|lib)\.h|avr/pgmspace\.h")
# Their last digit differs between systems; base/maths.h has what is needed.
INEXACT = re.compile(r"\bstd::(a?(sin|cos|tan)h?|atan2|cbrt|erfc?|exp(2|m1)?|hypot|[lt]gamma|log(2|10|1p)?|pow)[fl]?\(")


def read_table() -> dict[str, tuple[set[str], list[str]]]:
    """For each layer: the layers that it may use, directly or not, and the outside headers that it may see."""
    table: dict[str, tuple[set[str], list[str]]] = {}
    for layer, uses, headers in ROW.findall((ROOT / "docs/architecture.md").read_text()):
        # A row can name only rows above it, so there is no cycle.
        below = [table[name][0] for name in re.findall(r"\w+", uses)]
        table[layer] = ({layer}.union(*below), re.findall(r"`([^`]+)`", headers))
    return table


def layer_of(path: str) -> str:
    parts = path.removeprefix("lib/").removeprefix("celmill/").split("/")
    return parts[0] if len(parts) > 1 else "commands"


def main() -> int:
    table = read_table()
    faults = []
    for file in sorted([*ROOT.glob("lib/**/*.[ch]*"), *ROOT.glob("tool/**/*.[ch]*")]):
        if file.is_relative_to(ROOT / "lib/web"):
            continue
        path = file.relative_to(ROOT).as_posix()
        layers, headers = table[layer_of(path)]
        for name in INCLUDE.findall(file.read_text()):
            if name.startswith(("celmill/", "runtime/", "tool/")):
                allowed = layer_of(name) in layers
            elif name.startswith("parts/"):
                allowed = path == "lib/runtime/celmill.h"
            else:
                allowed = (
                    bool(STANDARD.fullmatch(name))
                    or name.startswith(tuple(headers))
                    or file.stem.endswith(("_posix", "_windows"))
                )
            if not allowed:
                faults.append(f"{path}: the layer '{layer_of(path)}' may not include {name}")
        if inexact := INEXACT.search(file.read_text()):
            faults.append(f"{path}: {inexact[0]}) differs between systems; use base/maths.h")
    print("\n".join(faults) or f"the includes of {len(table)} layers follow docs/architecture.md")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
