"""The adjuncts that a search found, and how they are ranked and shown."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from gi_cli.models.views import Table
from gi_cli.tokens import Tokenizer, Word

LONGEST = 4  # symbols in an element, unless the user says otherwise
TOP = 20
EXAMPLES = 3
SHOWN_CONTEXT = 4  # symbols on each side of an example, in a table


class Finding(NamedTuple):
    """Of the element's `occurrences`, so many are `optional` and so many `repeatable`.

    `examples` are contexts (u, v). `variants` are its lower-ranked rotations and powers: deleting `of the N` from
    `the N of the N` leaves the same string as deleting `N of the`.
    """

    element: Word
    score: float
    occurrences: int
    optional: int
    repeatable: int
    examples: Sequence[tuple[Word, Word]]
    variants: Sequence[Word] = ()


class Findings(NamedTuple):
    """Best first. `note` says what the counts mean, and what was left out."""

    ranked: Sequence[Finding]
    tokens: Tokenizer
    note: str

    def table(self) -> Table:
        rows = [
            (
                self.tokens.show(found.element),
                f"{found.score:,.0f}" if found.score >= 100 else f"{found.score:.3g}",
                *(f"{count:,}" for count in (found.occurrences, found.optional, found.repeatable)),
                "  |  ".join(self._example(left, found.element, right) for left, right in found.examples[:2]),
            )
            for found in self.ranked
        ]
        return Table("Adjuncts", ("element", "score", "seen", "optional", "repeatable", "examples"), rows, self.note)

    def _example(self, left: Word, element: Word, right: Word) -> str:
        before = ("…",) * (len(left) > SHOWN_CONTEXT) + left[-SHOWN_CONTEXT:]
        after = right[:SHOWN_CONTEXT] + ("…",) * (len(right) > SHOWN_CONTEXT)
        parts = [self.tokens.show(part) if part else "" for part in (before, element, after)]
        return (
            ("" if self.tokens.mode in ("chars", "exact") else " ").join([parts[0], f"({parts[1]})", parts[2]]).strip()
        )

    def records(self) -> list[dict[str, Any]]:
        value = self.tokens.value
        return [
            {
                "element": value(found.element),
                "score": found.score,
                "occurrences": found.occurrences,
                "optional": found.optional > 0,
                "repeatable": found.repeatable > 0,
                "optional_count": found.optional,
                "repeatable_count": found.repeatable,
                "examples": [{"left": value(left), "right": value(right)} for left, right in found.examples],
                "variants": [value(variant) for variant in found.variants],
            }
            for found in self.ranked
        ]


def best_findings(ranked: Iterable[Word], examine: Callable[[Word], Finding], top: int) -> list[Finding]:
    """The first `top` elements that are not a rotation or a power of an earlier one."""
    leaders: dict[Word, Word] = {}
    variants: dict[Word, list[Word]] = {}
    for element in ranked:
        size = len(element)
        roots = [element[:n] for n in range(1, size + 1) if element[:n] * (size // n) == element]
        leader = next((leaders[root] for root in roots if root in leaders), None)
        if leader is not None:
            variants[leader].append(element)
        elif len(variants) == top:
            break
        else:
            variants[element] = []
            leaders.update({element[n:] + element[:n]: element for n in range(size)})
    return [examine(element)._replace(variants=others) for element, others in variants.items()]
