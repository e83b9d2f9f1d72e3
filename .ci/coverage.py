"""Reads the summary of `llvm-cov export`, and fails if too few lines of the library ran."""

import json
import sys

LEAST_PERCENT = 90


def main() -> int:
    report = json.load(sys.stdin)["data"][0]
    for file in report["files"]:
        lines = file["summary"]["lines"]
        if lines["percent"] < LEAST_PERCENT:
            print(f"  {lines['percent']:5.1f}%  {file['filename'].split('/lib/')[-1]}")
    total = report["totals"]["lines"]
    print(f"line coverage of lib: {total['percent']:.1f}% of {total['count']} lines; the least is {LEAST_PERCENT}%")
    return 0 if total["percent"] >= LEAST_PERCENT else 1


if __name__ == "__main__":
    sys.exit(main())
