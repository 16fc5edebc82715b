"""Measures whole processes, ours beside a peer's in the same run, and prints a Markdown table.

A topic is a module with `def run(bench: Bench) -> None`. `python -m benchmarks TOPIC` runs it.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
Command = Sequence[str | Path | int | float]

# A process inherits its parent's peak memory, so a bare interpreter starts each one and reports on it.
_METER = """import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024,
          os.waitstatus_to_exitcode(status), file=file)"""


class Usage(NamedTuple):
    """Wall and CPU seconds, and peak memory. In-process measurements leave `megabytes` at 0."""

    seconds: float
    cpu: float
    megabytes: float = 0
    out: str = ""
    err: str = ""

    def __str__(self) -> str:
        time = f"{self.seconds * 1000:.3g} ms" if self.seconds < 0.1 else f"{self.seconds:.3g} s"
        return time + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")


def total(usages: Sequence[Usage]) -> Usage:
    """Several processes as one: their total time and highest peak."""
    return Usage(sum(u.seconds for u in usages), sum(u.cpu for u in usages), max(u.megabytes for u in usages))


class Bench:
    """`data` is the folder of public data sets, `peers` maps a program's name to its path, and `work` is scratch."""

    def __init__(self, work: Path, data: Path | None, peers: dict[str, Path], full: bool) -> None:
        self.work = work
        self.data = data
        self.peers = peers
        self.full = full

    def dataset(self, name: str) -> Path | None:
        """A file or folder under the data folder. If it is missing, say so; the caller skips its rows."""
        if self.data and (self.data / name).exists():
            return self.data / name
        self.figure(name, "skipped: not under --data")
        return None

    def gi(self, *arguments: str | Path | int | float, repeat: int = 1) -> Usage:
        return self.process([sys.executable, "-P", "-m", "gi_cli", *arguments], repeat=repeat)

    def python(self, *arguments: str | Path | int | float, repeat: int = 1) -> Usage:
        """For a baseline or a Python peer: `bench.python("-m", "benchmarks.baselines", ...)`."""
        return self.process([sys.executable, *arguments], repeat=repeat)

    def process(self, command: Command, *, repeat: int = 1) -> Usage:
        """The quickest of `repeat` runs, in the scratch folder. A status above 1 is an error."""
        return min(self._once([str(part) for part in command]) for _ in range(repeat))

    def _once(self, command: list[str]) -> Usage:
        report = self.work / "usage"
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as out:
            meter = [sys.executable, "-I", "-S", "-c", _METER, str(report), *command]
            environment = os.environ | {"PYTHONPATH": str(ROOT)}
            done = subprocess.run(meter, stdout=out, stderr=subprocess.PIPE, cwd=self.work, env=environment)
            err = done.stderr.decode(errors="replace")
            seconds, cpu, megabytes, status = map(float, report.read_text().split())
            if done.returncode or status not in (0, 1) or "Traceback" in err:
                raise RuntimeError(f"{' '.join(command)} failed:\n{err[-2000:]}")
            out.seek(0)
            return Usage(seconds, cpu, megabytes, out.read(), err)

    def row(self, task: str, ours: Usage, peer_name: str = "", peer: Usage | None = None, note: str = "") -> None:
        """One timing, with the peer's and the ratios if there is one."""
        ratio = ""
        if peer:
            ratio = f"{peer.seconds / ours.seconds:.3g}× ({peer.cpu / max(ours.cpu, 1e-9):.3g}× CPU)"
            ratio += f", {peer.megabytes / ours.megabytes:.3g}× memory" if peer.megabytes and ours.megabytes else ""
        print(f"| {task} | {ours} | {f'{peer_name}: {peer}' if peer else ''} | {ratio} | {note} |", flush=True)

    def figure(self, task: str, value: str, peer: str = "") -> None:
        """A result that is not a timing: an accuracy, a size, a count of queries."""
        print(f"| {task} | {value} | {peer} | | |", flush=True)
