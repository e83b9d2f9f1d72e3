import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, so paths in tests and in messages are short."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def corpus():
    if "CELMILL_CORPUS" not in os.environ:
        pytest.skip("CELMILL_CORPUS does not name a folder of real art")
    return Path(os.environ["CELMILL_CORPUS"])
