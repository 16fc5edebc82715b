"""What a model shows of itself, as plain data. `gi_cli.render` turns it into text and pictures.

Every text here is literal: the renderers do all the escaping.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    """`header` may be empty. `note` is printed below the rows."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


class Tree(NamedTuple):
    """A derivation. A leaf has no children."""

    label: str
    children: Sequence["Tree"] = ()


class Node(NamedTuple):
    """`shape` is state, final, box, text or point. A line break in `label` starts a new line."""

    label: str
    shape: str = "state"
    marked: bool = False
    faint: bool = False


class Edge(NamedTuple):
    """Edges between the same two nodes are drawn as one, with their labels joined and their weights added.

    `weight`, from 0 to 1, thickens the line.
    """

    source: int
    target: int
    label: str = ""
    weight: float = 0.0
    marked: bool = False
    faint: bool = False


class Graph(NamedTuple):
    """`starts` are the nodes that get a start arrow. `direction` is LR, TB or BT. `caption` is printed below.

    An `ordered` graph keeps each node's edges in their order, as a tree must.
    """

    nodes: Sequence[Node]
    edges: Sequence[Edge]
    starts: Sequence[int] = ()
    direction: str = "LR"
    arrows: bool = True
    ordered: bool = False
    caption: str = ""


class Derivation(NamedTuple):
    """Why a string is in the language, or how far it got. The picture is `graph`, or else `tree`."""

    accepted: bool
    tables: Sequence[Table] = ()
    tree: Tree | None = None
    graph: Graph | None = None
    note: str = ""
