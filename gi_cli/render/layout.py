"""Pictures. Graphviz runs in a child process under a time limit, since a tangled graph can take it hours."""

import shutil
import subprocess
import sys

from gi_cli.errors import GiError, LimitError
from gi_cli.formats.files import StrPath, suffix_of, write_file
from gi_cli.models.base import PICTURE_NODES, Model
from gi_cli.models.views import Graph
from gi_cli.progress import report
from gi_cli.render.dot import joined_edges, to_dot

FORMATS = {".svg": "svg", ".png": "png", ".pdf": "pdf", ".dot": "dot", ".gv": "dot"}
DOT_NODES = 100_000  # DOT text needs no layout, so it holds far more than a picture
MAX_LAID_OUT = 2_000
SECONDS = 10
TANGLED = 70  # edges; past this, `dot` takes seconds unless its search is cut short

# pygraphviz's wheels hold Graphviz itself.
_CHILD = """import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format=sys.argv[2], prog=sys.argv[1]))"""


def format_of(path: StrPath) -> str:
    if suffix_of(path) not in FORMATS:
        raise GiError(f"{path}: the suffix chooses the picture's format; use .svg, .png, .pdf or .dot")
    return FORMATS[suffix_of(path)]


def picture(graph: Graph, form: str) -> bytes:
    """SVG, PNG, PDF or DOT. Layered if that is quick, and otherwise laid out by springs."""
    if form != "dot" and len(graph.nodes) > MAX_LAID_OUT:
        raise LimitError(
            f"a picture holds at most {MAX_LAID_OUT:,} nodes, not {len(graph.nodes):,}; write .dot instead"
        )
    if form == "dot":
        return to_dot(graph).encode()
    report("laying out the picture")
    size = {"dpi": "144", "size": "55,55"} if form == "png" else {}
    hurried = {"nslimit": "1", "nslimit1": "1", "mclimit": "0.3"} if len(joined_edges(graph.edges)) > TANGLED else {}
    springs = {"overlap": "prism", "splines": "true", "sep": "+30"}
    for engine, settings in (("dot", hurried), ("neato", springs)):
        program = shutil.which("dot")
        command = (
            [program, f"-K{engine}", f"-T{form}"] if program else [sys.executable, "-P", "-c", _CHILD, engine, form]
        )
        text = to_dot(graph, **size, **settings).encode()
        try:
            done = subprocess.run(command, input=text, capture_output=True, timeout=SECONDS)
        except subprocess.TimeoutExpired:
            continue
        if done.returncode or not done.stdout:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise GiError(f"Graphviz failed: {cause}; install a system Graphviz, or write .dot instead")
        return done.stdout
    raise LimitError(f"the layout took over {SECONDS} s; draw less with --max-nodes, or write .dot instead")


def model_picture(model: Model, form: str, max_nodes: int | None = None) -> tuple[bytes, str]:
    """The picture and its caption. If the usual part of a large model cannot be laid out in time, a smaller one is."""
    if max_nodes is None and form != "dot":
        try:
            return model_picture(model, form, PICTURE_NODES)
        except LimitError:
            max_nodes = PICTURE_NODES // 4
    graph = model.graph(max_nodes or DOT_NODES)
    return picture(graph, form), graph.caption


def draw(model: Model, path: StrPath, max_nodes: int | None = None) -> str:
    """Write the model's picture. Gives the caption, which says if it is only a part."""
    content, caption = model_picture(model, format_of(path), max_nodes)
    write_file(path, [content])
    return caption
