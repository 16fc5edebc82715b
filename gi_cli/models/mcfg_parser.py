"""Gives the compiled MCFG parser its rules and its texts as numbers."""

from collections.abc import Sequence

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.tuple_chart import END, VARIABLE, Patterns, TupleChart
from gi_cli.models.mcfg_rules import Rule, Variable
from gi_cli.tokens import Word

UNKNOWN = -1


class McfgParser:
    """Every nonterminal but `start` must have a rule. Nonterminal A is `names[A]`."""

    def __init__(self, rules: Sequence[Rule], start: str) -> None:
        dimensions = {start: 1} | {rule.head: len(rule.parts) for rule in rules}
        self.names = list(dimensions)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.letters: dict[str, int] = {}
        self.moves = 0  # made by `derives_otherwise`, in all
        self.patterns = Patterns(vec[i32](dimensions.values()), int(all(all(rule.parts) for rule in rules)))
        for rule in rules:
            children = vec[i32]([self.numbers[name] for name in rule.children])
            self.patterns.add(self.numbers[rule.head], vec[i32](self._left_side(rule)), children)

    def _left_side(self, rule: Rule) -> list[int]:
        codes: dict[Variable | None, int] = {v: VARIABLE - number for number, v in enumerate(sorted(rule.variables()))}
        return [
            self.letters.setdefault(item, len(self.letters)) if isinstance(item, str) else codes.get(item, END)
            for part in rule.parts
            for item in (*part, None)
        ]

    def chart(self, word: Word) -> tuple[TupleChart, int]:
        """A chart still to be searched, and the goal that the word is a sentence."""
        chart = TupleChart(self.patterns, vec[i32]([self.letters.get(symbol, UNKNOWN) for symbol in word]))
        return chart, chart.goal(0, vec[i32]([0, len(word)]))

    def derives_otherwise(self, rule: Rule) -> bool:
        """Whether a rule has a second proof, with its left side as the text and its children granted."""
        text = self._left_side(rule)
        chart = TupleChart(self.patterns, vec[i32](text))
        spans = vec[i32](
            [at + i for v in range(len(rule.variables())) for at in [text.index(VARIABLE - v)] for i in (0, 1)]
        )
        low = 0
        for child in map(self.numbers.__getitem__, rule.children):
            chart.grant(chart.goal(child, spans, low))
            low += 2 * self.patterns.dimensions[child]
        ends = [at for at, item in enumerate(text) if item == END]
        bounds = [at for before, end in zip([-1, *ends], ends, strict=False) for at in (before + 1, end)]
        try:
            return chart.search(chart.goal(self.numbers[rule.head], vec[i32](bounds)), 2)
        finally:
            self.moves += chart.moves
