"""Runs every example of the README and the manual. `...` in an expected output stands for anything."""

import doctest
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.cases import ROOT, SAMPLES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    """Each command, with its continuation lines or here-document, and the output shown for it."""
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            pattern = r"[^\n]*<<-? ?'?(\w+)'?[^\n]*\n.*?^\1\n|(?:[^\n]*\\\n)*[^\n]*\n"
            command = re.match(pattern, example, re.M | re.S)[0]
            yield command, example[len(command) :]


def tidy(text):
    return "\n".join(line.rstrip() for line in text.strip("\n").split("\n"))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_page(page, tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    programs = tmp_path / ".bin"
    programs.mkdir()
    for name, start in (("gi", "-m gi_cli"), ("python", ""), ("python3", "")):
        (programs / name).write_text(f'#!/bin/sh\nexec "{sys.executable}" {start} "$@"\n')
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)

    for command, shown in commands(page):
        done = subprocess.run(["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
        output = tidy(done.stdout.decode())
        assert done.returncode in (0, 1) or "gi: " in shown, f"$ {command}{output}"
        pattern = ".*".join(map(re.escape, re.split(r"\n?\.\.\.\n?", tidy(shown))))
        assert re.fullmatch(pattern, output, re.S), f"$ {command}{output}"

    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", prose) if not (page.parent / link).exists()] == []
