"""A parser for multiple context-free grammars.

It works top down. A goal is a nonterminal and a tuple of strings. Matching a rule's left side against the strings gives
subgoals, and proofs then spread upwards, so cycles do no harm. A goal is known by its text, not its place, and is
opened once. For dimension p and rank r the worst case is O(n^(p(r + 1))) matches.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from gi_cli.errors import LimitError
from gi_cli.models.mcfg_rules import Rule, Variable
from gi_cli.progress import beat

MAX_MATCHES = 2_000_000  # for one string; a match of long strings counts as several
LETTERS_A_MATCH = 400

Goal = tuple[str, tuple[str, ...]]  # each symbol is one letter here
Proof = tuple[Rule, tuple[Goal, ...]]


class _Pattern:
    """A rule's left side. Each of `parts` is the fixed texts around and between its variables."""

    def __init__(self, rule: Rule, letters: dict[str, str]) -> None:
        self.rule = rule
        self.parts: list[list[str]] = []
        for part in rule.parts:
            self.parts.append([""])
            for item in part:
                if isinstance(item, Variable):
                    self.parts[-1].append("")
                else:
                    self.parts[-1][-1] += letters[item]
        variables = rule.variables()
        places = sorted(range(len(variables)), key=variables.__getitem__)
        self.children = [
            (name, [place for place in places if variables[place].child == child])
            for child, name in enumerate(rule.children)
        ]

    def subgoals(self, texts: tuple[str, ...], least: int) -> Iterator[tuple[Goal, ...] | None]:
        """Each way to give every variable `least` letters or more, and None for each step on the way to one."""
        for fixed, text in zip(self.parts, texts, strict=True):
            if not (text == fixed[0] if len(fixed) == 1 else text.startswith(fixed[0]) and text.endswith(fixed[-1])):
                return
        pending: list[tuple[int, int, int, tuple[str, ...]]] = [(0, 1, len(self.parts[0][0]), ())]
        while pending:
            part, piece, at, values = pending.pop()
            fixed, text = self.parts[part], texts[part]
            end = len(text) - len(fixed[-1])
            if piece < len(fixed) - 1:
                cut = text.find(fixed[piece], at + least, end)
                while cut >= 0:
                    pending.append((part, piece + 1, cut + len(fixed[piece]), (*values, text[at:cut])))
                    cut = text.find(fixed[piece], cut + 1, end)
                    yield None
            elif len(fixed) == 1 or end - at >= least:
                values += (text[at:end],) if len(fixed) > 1 else ()
                if part + 1 < len(texts):
                    pending.append((part + 1, 1, len(self.parts[part + 1][0]), values))
                else:
                    yield tuple([(name, tuple([values[i] for i in places])) for name, places in self.children])


class McfgParser:
    def __init__(self, rules: Sequence[Rule]) -> None:
        symbols = sorted({symbol for rule in rules for symbol in rule.symbols()})
        self.letters = {symbol: chr(number) for number, symbol in enumerate(symbols)}
        self.least = int(all(part for rule in rules for part in rule.parts))
        self.patterns: dict[tuple[str, str, str], list[_Pattern]] = {}  # by head, first letter and last, where fixed
        self.work = 0
        for rule in rules:
            pattern = _Pattern(rule, self.letters)
            self.patterns.setdefault((rule.head, pattern.parts[0][0][:1], pattern.parts[-1][-1][-1:]), []).append(
                pattern
            )

    def _candidates(self, goal: Goal) -> Iterator[_Pattern]:
        head, texts = goal
        for first, last in dict.fromkeys(product((texts[0][:1], ""), (texts[-1][-1:], ""))):
            yield from self.patterns.get((head, first, last), ())

    def proofs(self, root: Goal, enough: float = 1, given: Iterable[Goal] = ()) -> dict[Goal, list[Proof]]:
        """The last steps by which each goal was proved; following the first of each ends.

        The search stops once the root has `enough` of them. The goals that are `given` need no proof.
        """
        proved: dict[Goal, list[Proof]] = {goal: [] for goal in given}
        waiting: dict[Goal, list[tuple[Goal, Proof]]] = {root: []}
        unopened = [root]
        limit = self.work + MAX_MATCHES
        while unopened and len(proved.get(root, ())) < enough:
            beat()
            goal = unopened.pop()
            cost = 1 + sum(map(len, goal[1])) // LETTERS_A_MATCH
            steps = []
            for pattern in self._candidates(goal):
                for match in pattern.subgoals(goal[1], self.least):
                    self.work += cost
                    if self.work > limit:
                        raise LimitError(
                            f"parsing with an MCFG tries at most {MAX_MATCHES:,} matches; use a shorter string"
                        )
                    if match is not None:
                        steps.append((goal, (pattern.rule, match)))
            while steps:
                step = head, proof = steps.pop()
                missing = next((subgoal for subgoal in proof[1] if subgoal not in proved), None)
                if missing is None:
                    steps += [] if head in proved else waiting[head]
                    proved.setdefault(head, []).append(proof)
                    continue
                if missing not in waiting:
                    unopened.append(missing)
                waiting.setdefault(missing, []).append(step)
        return proved
