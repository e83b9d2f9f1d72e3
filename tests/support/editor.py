"""Runs `celmill edit`, and talks to it as its page does."""

import http.client
import json
import signal
import subprocess
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from support.tool import CELMILL


class Editor:
    """A server that lasts as long as its `with`, and a draft of the project file."""

    def __init__(self, *arguments: str | Path, port: int | None = 0, **options: Any) -> None:
        command = [CELMILL, "edit", *arguments, *([] if port is None else ["--port", str(port)])]
        opening = [] if "env" in options else ["--no-open"]
        self.process = subprocess.Popen(
            command + opening, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.communicate()[1]
        self.port = urlsplit(self.address).port
        self.root = urlsplit(self.address).path.removesuffix("editor/page.html")
        self.read()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.send_signal(signal.SIGINT)
        errors = self.process.communicate(timeout=60)[1]
        assert self.process.returncode == 0, errors

    def fetch(self, path: str, body: Any = None, method: str = "", **headers: str) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method or ("GET" if body is None else "POST"), path, body, named)
        with connection.getresponse() as response:
            self.headers = response.headers
            return response.status, response.read()

    def send(self, body: str | bytes) -> dict[str, Any]:
        status, answer = self.fetch(f"{self.root}editor/request", body)
        assert status == 200
        return json.loads(answer)

    def attempt(self, ask: str, **fields: Any) -> dict[str, Any]:
        return self.send(json.dumps({"ask": ask, "base": self.base, "draft": self.draft, **fields}))

    def ask(self, ask: str, **fields: Any) -> dict[str, Any]:
        answer = self.attempt(ask, **fields)
        assert "faults" not in answer, answer
        self.draft = answer.get("draft", self.draft)
        return answer

    def read(self) -> None:
        saved = self.send('{"ask": "read"}')
        self.version, self.base, self.draft = saved["version"], saved["text"], saved["text"]

    def save(self) -> None:
        self.ask("save", version=self.version)
        self.read()

    def view(self, sprite: str) -> dict[str, Any]:
        return self.ask("sprite", sprite=sprite, known=[])

    def set(self, *sprites: str, **values: Any) -> None:
        self.ask("set", sprites=sprites, values={key.replace("_", "-"): value for key, value in values.items()})

    @property
    def sections(self) -> dict[str, Any]:
        return json.loads(self.draft).get("sprites", {})
