"""Why two substrings are in one class: a short chain of the links that united them."""

from typing import NamedTuple

from gi_cli.core.substrings import Congruence, LinkGraph
from gi_cli.models.cfg_views import GAP
from gi_cli.tokens import Tokenizer, Word, quoted

SYMBOLS_SHOWN = 24  # of a string, or of one side of a context


class Link(NamedTuple):
    """`parts` are pairs of substrings that this link relies on, each joined by the links before `time`."""

    left: str
    right: str
    reason: str
    parts: list[tuple[int, int]]
    time: int


def _brief(word: Word) -> Word:
    half = SYMBOLS_SHOWN // 2
    return word if len(word) <= SYMBOLS_SHOWN else (*word[:half], "…", *word[-half:])


class Chains:
    def __init__(self, congruence: Congruence, tokens: Tokenizer) -> None:
        self.substrings = congruence.substrings
        self.tokens = tokens
        self.graph = LinkGraph(congruence)

    def _quoted(self, word: Word) -> str:
        """The text of a list is set off by its own brackets."""
        return self.tokens.join(word) if self.tokens.mode == "list" else quoted(self.tokens.join(word))

    def text(self, substring: int) -> str:
        substrings = self.substrings
        word = substrings.word(int(substrings.place[substring]), int(substrings.length[substring]))
        return self._quoted(_brief(word))

    def _extent(self, span: int) -> tuple[int, int]:
        p = int(self.substrings.position[span])
        return p, span - int(self.substrings.row[p])

    def context(self, span: int) -> str:
        substrings = self.substrings
        p, n = self._extent(span)
        row = int(substrings.owner[p])
        word, begin = substrings.sentences.word(row), p - int(substrings.sentences.starts[row])
        return self._quoted((*_brief(word[:begin]), GAP, *_brief(word[begin + n :])))

    def between(self, one: int, other: int, before: int | None = None, closure: bool = True) -> list[Link]:
        """A chain of links from `before` that time, or nothing. Links by `closure` are a last resort."""
        before = len(self.graph.links) if before is None else before
        links: list[Link] = []
        for end in self.graph.path(one, other, before, False) or self.graph.path(one, other, before, closure):
            link = self._link(end)
            if links and not link.parts and link.reason == links[-1].reason:  # a third string in the same context
                link = link._replace(left=links.pop().left)
            links.append(link)
        return links

    def _link(self, end: int) -> Link:
        time, side = divmod(end, 2)
        record = list[int](self.graph.links[4 * time : 4 * time + 4])
        (span, cut), (other, other_cut) = record[side::2], record[1 - side :: 2]
        left, right = (self.text(int(self.substrings.number[at])) for at in (span, other))
        if not cut:
            return Link(left, right, f"both occur in {self.context(span)}", [], time)
        parts = [(u, v) for u, v in zip(self._halves(span, cut), self._halves(other, other_cut), strict=True) if u != v]
        return Link(
            left, right, "as " + " and ".join(f"{self.text(u)} = {self.text(v)}" for u, v in parts), parts, time
        )

    def _halves(self, span: int, cut: int) -> tuple[int, int]:
        p, n = self._extent(span)
        return self.substrings.at(p, cut), self.substrings.at(p + cut, n - cut)
