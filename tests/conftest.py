import os
from pathlib import Path

import pytest
from support.tool import PLATFORM


def pytest_runtest_setup(item: pytest.Item) -> None:
    for mark in item.iter_markers("not_on"):
        reason = mark.kwargs["reason"]
        if PLATFORM in mark.args:
            pytest.skip(f"not on {PLATFORM}: {reason}")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, so paths in tests and in messages are short."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def corpus():
    if "CELMILL_CORPUS" not in os.environ:
        pytest.skip("CELMILL_CORPUS does not name a folder of real art")
    return Path(os.environ["CELMILL_CORPUS"])
