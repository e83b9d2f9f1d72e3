"""A tarball, unpacked outside the checkout."""

import os
from pathlib import Path

from support.tool import run, tree

PACKAGE = Path(os.environ["CELMILL_PACKAGE"])


def test_tool_is_static() -> None:
    headers = run("readelf --program-headers --dynamic", PACKAGE / "bin/celmill").stdout
    assert "LOAD" in headers
    assert "INTERP" not in headers
    assert "NEEDED" not in headers


def test_it_holds_the_manual_the_cmake_package_and_the_licences() -> None:
    assert {
        "lib/cmake/celmill/celmillConfig.cmake",
        "share/celmill/samples/pico/art/hero.png",
        "share/doc/celmill/README.md",
        "share/doc/celmill/docs/rules/jitter.png",
        "share/doc/celmill/docs/start/pico.md",
        "share/doc/celmill/licences/libdeflate.txt",
        "share/doc/celmill/licences/libwebp.txt",
        "share/doc/celmill/licences/libyaml.txt",
        "share/man/man1/celmill.1",
    } < set(tree(PACKAGE))
