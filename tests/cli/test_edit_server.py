"""Whom the editor's server answers, and what it takes."""

import contextlib
import json
import os
import re
import socket
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.art import blobs, save, sheet
from support.editor import Editor
from support.tool import ROOT, celmill, tree, write

POLL = '{"ask": "poll"}'


@pytest.fixture(autouse=True)
def art() -> None:
    save("art/hero.png", sheet(blobs(4)))


@pytest.fixture
def editor() -> Iterator[Editor]:
    with Editor("art") as running:
        yield running


def test_it_serves_the_page_from_itself_and_forbids_it_any_other_source(editor: Editor) -> None:
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/editor/page\.html", editor.address)
    for name, kind in [("editor/page.html", "html"), ("editor/main.js", "javascript"), ("shared/style.css", "css")]:
        assert editor.fetch(editor.root + name) == (200, (ROOT / "lib/web" / name).read_bytes())
        assert editor.headers["Content-Type"].startswith(f"text/{kind}")
    assert "default-src 'none'" in editor.headers["Content-Security-Policy"]


def test_it_listens_on_the_loopback_address_alone(editor: Editor) -> None:
    listed = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    ours = [row[1] for row in listed if row[1].endswith(f":{editor.port:04X}") and row[3] == "0A"]
    assert ours == [f"0100007F:{editor.port:04X}"]


def test_a_request_needs_the_secret_and_the_servers_own_names(editor: Editor) -> None:
    path, own = f"{editor.root}editor/request", f"127.0.0.1:{editor.port}"
    assert editor.fetch(path, POLL, Origin=f"http://{own}")[0] == 200
    for wrong in ["/editor/request", f"/{'0' * 32}/editor/request", editor.root[:-2] + "/editor/request"]:
        assert editor.fetch(wrong, POLL)[0] == editor.fetch(wrong.replace("request", "page.html"))[0] == 403
    for host in ["other.invalid", f"other.invalid:{editor.port}", "127.0.0.1", f"{own}.other.invalid"]:
        assert editor.fetch(path, POLL, Host=host)[0] == 403
    for origin in ["null", "http://other.invalid", f"https://{own}", f"http://{own}0"]:
        assert editor.fetch(path, POLL, Origin=origin)[0] == 403


def test_it_gives_nothing_outside_the_projects_inputs(editor: Editor, tmp_path_factory: pytest.TempPathFactory) -> None:
    outside = tmp_path_factory.mktemp("outside")
    save(outside / "private.png", sheet(blobs(2)))
    save("beside/private.png", sheet(blobs(2)))
    for path in ["art/hero.png", "../art/hero.png", "editor/../../art/hero.png", "%2e%2e/art/hero.png", ""]:
        assert editor.fetch(editor.root + path)[0] == 404
    for keys in [
        {"art": [str(outside)]},
        {"art": ["."]},
        {"palette": f"{outside}/private.png"},
        {"template": [f"{outside}/a.txt.mustache"]},
        {"out": str(outside)},
    ]:
        draft = json.dumps({"art": ["art"], **keys})
        for ask in ["list", "build", "save"]:
            assert editor.attempt(ask, draft=draft, version="")["faults"][0]["rule"] == "bad-setting"
    assert "faults" in editor.attempt("sprite", sprite="../beside/private", known=[])
    assert list(tree(outside)) == ["private.png"] and not Path("celmill.json").exists()


def test_it_bounds_a_request_and_survives_bad_ones(editor: Editor) -> None:
    path = f"{editor.root}editor/request"
    assert editor.fetch(path, "", Content_Length=str(17 << 20))[0] == 413
    assert editor.fetch(path, "", Transfer_Encoding="chunked")[0] == 411
    assert editor.fetch(path, "", Content_Encoding="gzip")[0] == 400
    assert editor.fetch(f"{editor.root}editor/main.js", Range="bytes=99999-999999")[0] in (400, 416)
    assert editor.fetch(path, method="DELETE")[0] == 405
    for body in [b"", b"\xff\x00", b"[]", b"[" * 9999, b'{"ask": 1}', b'{"ask": "what"}', b'{"ask": "set"}']:
        assert editor.send(body)["faults"][0]["message"]
    for values in [[], {"cell": {}}, {"margin": [[]]}, {"nothing": 1}, {"rects": 3}, {"threshold": 1e99}]:
        assert "faults" in editor.attempt("set", sprites=["hero"], values=values)
    for junk in [b"", b"\x00" * 5000 + b"\r\n\r\n", f"POST {path} HTTP/1.1\r\nContent-Length: 99\r\n\r\n{{".encode()]:
        with socket.create_connection(("127.0.0.1", editor.port)) as connection, contextlib.suppress(OSError):
            connection.sendall(junk)
    assert editor.view("hero")["built"]["frames"]["count"] == 4


@pytest.mark.threads
def test_several_pages_with_drafts_of_their_own_share_it(editor: Editor) -> None:
    def width_under(width: int) -> int:
        draft = json.dumps({"art": ["art"], "sprites": {"hero": {"cell": f"{width}x8"}}})
        return editor.attempt("sprite", draft=draft, sprite="hero", known=[])["built"]["frames"]["w"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(width_under, [4, 8, 16, 32] * 4)) == [4, 8, 16, 32] * 4


def test_a_project_keeps_its_port_and_never_shares_one() -> None:
    with Editor("art", port=None) as first, Editor("art", port=None) as second:
        assert first.port != second.port and first.root != second.root
        assert "cannot listen" in celmill(f"edit art --no-open --port {first.port}", status=1).stderr
    with Editor("art", port=None) as again:
        assert again.port == first.port


@pytest.mark.not_on("windows", reason="the system opens the browser, with no xdg-open")
def test_it_opens_a_browser_on_its_address() -> None:
    write("bin/xdg-open", '#!/bin/sh\necho "$1" > part; /bin/mv part opened\n').chmod(0o755)
    with Editor("art", env={**os.environ, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}) as editor:
        for _ in range(3000):
            if not Path("opened").exists():
                time.sleep(0.01)
        assert Path("opened").read_text().strip() == editor.address


def test_it_does_not_start_where_it_could_not_save() -> None:
    assert celmill("edit nowhere --no-open", status=1).rules == ["missing-art"]
    assert celmill("edit art --no-open --port 99999", status=2).rules == ["bad-usage"]
    save("other/ball.png", blobs(1)[0])
    write("celmill.json", {"art": ["art"]})
    assert "--project" in celmill("edit other --no-open", status=2).stderr
    write("celmill.json", {"art": ["art"], "cel": 8})
    assert "line 1" in celmill("edit --no-open", status=2).stderr
