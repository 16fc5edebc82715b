import io
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import gi_cli
from gi_cli.cli.main import run
from gi_cli.core import is_compiled

PACKAGE = Path(gi_cli.__file__).parent
os.environ["GI_TRACEBACK"] = "1"
os.environ["PYTHONPATH"] = str(PACKAGE.parent)  # child processes run the same copy of the package


def pytest_report_header():
    return f"gi: {'compiled' if is_compiled() else 'interpreted'}, from {PACKAGE}"


def pytest_sessionstart():
    """An in-place build hides edits to its source, so make sure of what is being tested."""
    expected = os.environ.get("GI_EXPECT")
    if expected and (expected == "compiled") != is_compiled():
        pytest.exit(f"the core was expected to be {expected}", 2)
    for source in (PACKAGE / "core").rglob("*.py"):
        if any(
            built.stat().st_mtime < source.stat().st_mtime for built in source.parent.glob(f"{source.stem}__mypyc.*")
        ):
            pytest.exit(f"{source} is newer than its build; run `make build`", 2)


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def gi(tmp_path, monkeypatch, capfd):
    """Runs the command in this process, in a scratch folder: `status, out, err = gi("accept", "m.yaml", "ab")`."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capfd.readouterr()
        status = run([str(argument) for argument in arguments])
        return Result(status, *capfd.readouterr())

    return call
