"""`gi learn --steps FOLDER`: each step as a line of text and a picture."""

import re
import textwrap
from pathlib import Path

from gi_cli.errors import GiError, LimitError
from gi_cli.formats.files import StrPath, write_file
from gi_cli.learners.entry import Step
from gi_cli.render.layout import picture

MAX_STEPS = 200
MAX_NODES = 200


class StepFolder:
    """Collects a learner's steps. Nothing is written until the learner has finished."""

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder)
        self.steps: list[Step] = []
        if self.folder.exists() and not self.folder.is_dir():
            raise GiError(f"{folder}: is a file; --steps takes a folder")

    def add(self, step: Step) -> None:
        if len(self.steps) == MAX_STEPS or len(step.graph.nodes) > MAX_NODES:
            raise LimitError(f"--steps draws at most {MAX_STEPS} steps of {MAX_NODES} states; use a smaller sample")
        self.steps.append(step)

    def write(self) -> None:
        """Replace the steps of any earlier run. Other files in the folder stay."""
        files = {"steps.txt": "".join(f"{i}. {step.text}\n" for i, step in enumerate(self.steps)).encode()}
        for i, (text, graph) in enumerate(self.steps):
            caption = "\n".join(filter(None, [textwrap.fill(f"{i}. {text}", 80), graph.caption]))
            files[f"step-{i:03}.svg"] = picture(graph._replace(caption=caption), "svg")
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            write_file(self.folder / name, [content])
        for path in self.folder.iterdir():
            if path.name not in files and re.fullmatch(r"step-\d{3}\.svg", path.name):
                path.unlink()
