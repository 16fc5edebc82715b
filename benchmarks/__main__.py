import argparse
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Bench
from gi_cli.core import is_compiled

TOPICS = (
    "regular",
    "labelled",
    "stochastic",
    "grammars",
    "queries",
    "lattices",
    "corpus",
    "programs",
    "choosing",
    "scale",
)
PEERS = ("flexfringe", "mkcls", "kedavra")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Time gi beside its peers.")
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    parser.add_argument("--data", type=Path, help="the folder of public data sets")
    parser.add_argument("--full", action="store_true", help="also run the slow rows")
    for peer in PEERS:
        parser.add_argument(f"--{peer}", type=Path, metavar="PATH", help=f"your build of {peer}")
    asked = parser.parse_args()
    if not is_compiled():
        parser.error("the core is interpreted; run `make build` first")
    peers = {peer: path.resolve() for peer in PEERS if (path := getattr(asked, peer))}
    for topic in asked.topics or TOPICS:
        print(f"\n## {topic}\n\n| Task | gi | Peer | Peer / gi | Note |\n|---|---|---|---|---|")
        with tempfile.TemporaryDirectory() as work:
            bench = Bench(Path(work), asked.data and asked.data.resolve(), peers, asked.full)
            import_module(f"benchmarks.{topic}").run(bench)


main()
