"""A `Graph` as DOT."""

import re
import textwrap
from collections.abc import Iterable
from itertools import groupby

import graphviz

from gi_cli.models.views import Edge, Graph, Node, Tree
from gi_cli.tokens import one_line, quoted

FONT = "Helvetica"
ACCENT, TINT, FAINT = "#c0392b", "#fdecea", "#999999"
MAX_JOINED = 8
MAX_LINE = 120
SHAPES = {
    "state": {"shape": "circle"},
    "final": {"shape": "doublecircle"},
    "box": {"shape": "box", "style": "rounded", "height": "0.3", "margin": "0.1,0.05"},
    "text": {"shape": "plaintext", "width": "0", "height": "0", "margin": "0.04"},
    "point": {"shape": "circle", "width": "0.16", "fixedsize": "true"},
}


def _literal(text: str) -> str:
    """A label that Graphviz prints as it is: no HTML, entities, escapes or control characters."""
    lines = [one_line(line) or " " for line in text.split("\n")]  # an empty line can crash Graphviz
    lines = [line if len(line) <= MAX_LINE else line[: MAX_LINE - 1] + "…" for line in lines]
    label: str = graphviz.nohtml("\\n".join(graphviz.escape(line.replace("&", "&amp;")) for line in lines))
    return label


def _joined(labels: list[str]) -> str:
    """The labels of parallel edges as one. Five or more neighbouring letters or digits become a range."""
    if len(labels) == 1:
        return labels[0]
    parts: list[str] = []
    for key, group in groupby(
        enumerate(labels), lambda it: ord(it[1]) - it[0] if re.fullmatch(r"[^\W_]", it[1]) else None
    ):
        run = [label for _, label in group]
        parts += [f"{run[0]}–{run[-1]}"] if key is not None and len(run) >= 5 else run
    if len(parts) > MAX_JOINED + 1:
        shown = sorted(
            sorted(parts, key=lambda part: (len(part) > 15, not part[:1].isalnum()))[:MAX_JOINED], key=parts.index
        )
        parts = [*shown, f"+{len(parts) - MAX_JOINED:,} more"]
    if any(" " in label for label in labels):
        return "\n".join(parts)
    text = ", ".join(quoted(part) if "," in part and part in labels else part.replace(" ", "\xa0") for part in parts)
    return textwrap.fill(text, 24, break_long_words=False, break_on_hyphens=False)


def _node_style(node: Node) -> dict[str, str]:
    style = dict(SHAPES[node.shape])
    if node.shape in ("state", "final") and len(node.label) > 5:
        style |= {"shape": "ellipse", "peripheries": "2" if node.shape == "final" else "1"}
    if node.marked:
        style |= {"style": f"filled,{style.get('style', 'solid')}", "fillcolor": TINT, "color": ACCENT}
    return style | ({"color": FAINT, "fontcolor": FAINT} if node.faint else {})


def joined_edges(edges: Iterable[Edge]) -> dict[tuple[int, int], list[Edge]]:
    pairs: dict[tuple[int, int], list[Edge]] = {}
    for edge in edges:
        pairs.setdefault((edge.source, edge.target), []).append(edge)
    return pairs


def to_dot(graph: Graph, **settings: str) -> str:
    dot = graphviz.Digraph(
        graph_attr={"rankdir": graph.direction, "fontname": FONT, "fontsize": "11", "nodesep": "0.3", "pad": "0.15"},
        node_attr={"fontname": FONT, "fontsize": "12", "width": "0.42", "margin": "0.03"},
        edge_attr={
            "fontname": FONT,
            "fontsize": "12",
            "arrowsize": "0.7",
            "dir": "forward" if graph.arrows else "none",
        },
    )
    dot.attr(**settings)
    if graph.ordered:
        dot.attr(ordering="out", ranksep="0.3")
    if graph.caption:
        dot.attr(label=_literal("\n" + graph.caption), labelloc="b")
    for number, node in enumerate(graph.nodes):
        label = (
            {"label": "", "xlabel": _literal(node.label)} if node.shape == "point" else {"label": _literal(node.label)}
        )
        dot.node(str(number), **label, **_node_style(node))
    for start in graph.starts:
        dot.node(f"start{start}", "", shape="none", width="0", height="0")
        dot.edge(f"start{start}", str(start))
    for (source, target), edges in joined_edges(graph.edges).items():
        style = {}
        if labels := list(dict.fromkeys(edge.label for edge in edges if edge.label)):
            style["label"] = _literal(_joined(labels))
        if weight := min(1.0, sum(edge.weight for edge in edges)):
            style["penwidth"] = f"{0.7 + 3 * weight:.2f}"
        if any(edge.marked for edge in edges):
            style |= {"color": ACCENT, "fontcolor": ACCENT}
        elif all(edge.faint for edge in edges):
            style |= {"color": FAINT, "fontcolor": FAINT, "style": "dashed"}
        dot.edge(str(source), str(target), **style)
    source_text: str = dot.source
    return source_text


def tree_graph(tree: Tree) -> Graph:
    trees = [tree]
    edges = []
    for parent, node in enumerate(trees):
        for child in node.children:
            edges.append(Edge(parent, len(trees)))
            trees.append(child)
    nodes = [Node(node.label, "text" if node.children else "box") for node in trees]
    return Graph(nodes, edges, direction="TB", arrows=False, ordered=True)
