"""A ranking as one self-contained HTML page. It runs no script and fetches nothing."""

import base64
import math
from collections.abc import Sequence
from html import escape
from itertools import islice
from random import Random
from typing import NamedTuple

from gi_cli.errors import GiError
from gi_cli.models.base import Model
from gi_cli.models.views import Table
from gi_cli.progress import report, time_limit
from gi_cli.render.layout import model_picture

EXAMPLES = 6
EXAMPLE_LENGTH = 300
PICTURE_NODES = 16
WIDTH, HEIGHT, LEFT, BOTTOM, TOP, RIGHT = 860, 400, 60, 50, 20, 110
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2330; background: #fff; max-width: 60rem; margin: 2rem auto;
       padding: 0 1rem }
h1, code { overflow-wrap: anywhere }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #dde1e7; text-align: right; vertical-align: top }
:is(th, td):is(:first-child, :last-child) { text-align: left }
td:first-child { white-space: nowrap }
tbody tr:first-child { background: #eef4ff }
section { border-top: 1px solid #dde1e7; margin-top: 1.5rem }
code { background: #f3f4f6; padding: .1rem .3rem; white-space: pre-wrap }
img { max-width: 100%; max-height: 34rem }
a { color: #1d4ed8 }
.wide { overflow-x: auto }
.quiet { color: #566070 }
svg { width: 100%; font-size: 12px } svg line { stroke: #dde1e7 } svg circle { fill: #1d4ed8; fill-opacity: .75 }
"""


class Entry(NamedTuple):
    """A learner that finished. `name` is also the first cell of its row."""

    name: str
    quality: float
    size: int
    model: Model


def page(title: str, summary: str, table: Table, entries: Sequence[Entry]) -> str:
    """The entries are best first."""
    anchors = {entry.name: f"model-{number}" for number, entry in enumerate(entries)}
    head = "".join(f"<th>{escape(cell)}</th>" for cell in table.header)
    rows = "".join(_row(row, anchors.get(row[0])) for row in table.rows)
    sections = "".join(_section(entry, anchors[entry.name]) for entry in entries)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{STYLE}</style>
<h1>{escape(title)}</h1>
<p>{escape(summary)}</p>
<div class="wide"><table><thead><tr>{head}</tr></thead><tbody>
{rows}</tbody></table></div>
<p class="quiet">{escape(table.note)}</p>
<h2>Quality against size</h2>
{_plot(entries, anchors) if entries else ""}
<h2>The models</h2>
<p class="quiet">Each was learned from the training part of the first fold.</p>
{sections}</html>
"""


def _row(cells: Sequence[str], anchor: str | None) -> str:
    name, *rest = map(escape, cells)
    first = f'<a href="#{anchor}">{name}</a>' if anchor else name
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in (first, *rest))}</tr>\n"


def _section(entry: Entry, anchor: str) -> str:
    report(f"drawing {entry.name}")
    model = entry.model
    parts = [f'<section id="{anchor}"><h3>{escape(entry.name)}</h3><p>{escape(model.describe())}</p>']
    try:
        svg = base64.b64encode(model_picture(model, "svg", PICTURE_NODES)[0]).decode()
        parts.append(f'<img alt="The model of {escape(entry.name)}" src="data:image/svg+xml;base64,{svg}">')
        with time_limit(5):
            drawn = dict.fromkeys(islice(model.random_members(Random(0)), 5 * EXAMPLES))
        texts = [model.tokens.show(word) for word in islice(drawn, EXAMPLES)]
        shown = (escape(text[:EXAMPLE_LENGTH]) + "…" * (len(text) > EXAMPLE_LENGTH) for text in texts)
        parts.append(
            f"<p>It accepts, for example:</p><ul>{''.join(f'<li><code>{text}</code></li>' for text in shown)}</ul>"
        )
    except GiError as error:
        parts.append(f'<p class="quiet">{escape(str(error))}</p>')
    return "".join(parts) + "</section>\n"


def _plot(entries: Sequence[Entry], anchors: dict[str, str]) -> str:
    """Size runs along a log scale. A point is labelled where there is room, the best first; all have a tooltip."""
    decades = max(1, math.ceil(math.log10(max(entry.size for entry in entries) + 1)))
    lowest = min(5, math.floor(10 * min(entry.quality for entry in entries)))

    def x_of(size: float) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * math.log10(max(1, size)) / decades, 1)

    def y_of(quality: float) -> float:
        return round(TOP + (HEIGHT - TOP - BOTTOM) * (10 - 10 * quality) / (10 - lowest), 1)

    parts = []
    for x, size in ((x_of(10**power), 10**power) for power in range(decades + 1)):
        parts.append(f'<line x1="{x}" x2="{x}" y1="{TOP}" y2="{HEIGHT - BOTTOM}"/>')
        parts.append(f'<text x="{x}" y="{HEIGHT - BOTTOM + 18}" text-anchor="middle">{size:,}</text>')
    for y, quality in ((y_of(tenth / 10), tenth / 10) for tenth in range(lowest, 11)):
        parts.append(f'<line x1="{LEFT}" x2="{WIDTH - RIGHT}" y1="{y}" y2="{y}"/>')
        parts.append(f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{quality}</text>')
    parts.append(f'<text x="{x_of(10 ** (decades / 2))}" y="{HEIGHT - 8}" text-anchor="middle">size</text>')
    parts.append(f'<text transform="translate(16 {HEIGHT // 2}) rotate(-90)">quality</text>')
    labelled: list[tuple[float, float]] = []
    for name, quality, size, _ in entries:
        x, y = x_of(size), y_of(quality)
        tip = escape(f"{name}: quality {quality:.3f}, size {size:,}")
        parts.append(f'<a href="#{anchors[name]}"><circle cx="{x}" cy="{y}" r="5"><title>{tip}</title></circle></a>')
        if all(abs(x - other_x) > 90 or abs(y - other_y) > 13 for other_x, other_y in labelled):
            labelled.append((x, y))
            parts.append(f'<text x="{x + 7}" y="{y - 6}">{escape(name)}</text>')
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="Quality against size">{"".join(parts)}</svg>'
