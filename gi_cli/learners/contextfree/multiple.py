"""Multidimensionally substitutable languages (Yoshinaka 2009, 2011).

Tuples of at most p separate pieces of a sentence are united when they leave the same sentence with holes. Their classes
are the nonterminals of an MCFG. A sentence of m symbols has O(m^2p) tuples.

The papers write a rule for every way to build a tuple from terminals and at most r smaller tuples. Each such rule is a
chain of simple ones, which add one terminal or join two tuples exactly, so only those are made.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations, islice, pairwise
from math import comb
from typing import NamedTuple

from gi_cli.core.arrays import UnionFind
from gi_cli.errors import LimitError
from gi_cli.learners.contextfree.classes import short_names
from gi_cli.learners.contextfree.limits import check_cost, short_rows
from gi_cli.learners.contextfree.multiple_reduction import reduced
from gi_cli.learners.entry import Run
from gi_cli.models.mcfg import Mcfg, Skeleton
from gi_cli.models.mcfg_rules import Rule, Variable
from gi_cli.progress import beat, report
from gi_cli.sample import Sample
from gi_cli.tokens import Tokenizer, Word

MAX_STEPS = 1_000_000
MAX_RULES = 200_000  # found, before any is reduced away

Mask = int  # a tuple's positions in its sentence, as bits. Each run of ones is a piece.
Children = tuple[Mask, ...]  # the tuples on a rule's right side


class Tuples(NamedTuple):
    """Those of one sentence, smaller ones first. A tuple has the same rules anywhere, so only the `new` give any."""

    class_of: dict[Mask, str]
    new: set[Mask]


def mcfg(sample: Sample, run: Run, *, dimension: int, rank: int, reduce: bool, max_length: int | None) -> Mcfg:
    sample = short_rows(sample, run, max_length)
    check_cost(sample, lambda length: _steps(length, dimension, rank), MAX_STEPS, "steps of work on tuples")
    sentences = list(sample.counts())
    classes, shared = _classes([word for word in sentences if word], dimension)
    run.record["classes"] = len({name for tuples in classes.values() for name in tuples.class_of.values()})
    ways: dict[str, list[tuple[Word, Mask, Children]]] = {}
    room = MAX_RULES
    for done, (sentence, tuples) in enumerate(classes.items(), 1):
        report(f"finding the rules of sentence {done:,} of {len(classes):,}")
        found = _best_ways(tuples, shared, dimension, rank) if reduce else _all_ways(tuples, dimension, rank)
        for mask, children in found:
            ways.setdefault(tuples.class_of[mask], []).append((sentence, mask, children))
            if (room := room - 1) < 0:
                raise LimitError(
                    f"the sample's tuples give more than {MAX_RULES:,} rules, which is the limit;\n"
                    "give fewer sentences, leave the long ones out with --max-length, or lower --dimension or --rank"
                )

    reached = [tuples.class_of[(1 << len(sentence)) - 1] for sentence, tuples in islice(classes.items(), 1)]
    start, rules = "S", [Rule("S", ((),)), *(Rule("S", ((Variable(0, 0),),), (name,)) for name in reached)]
    if () not in sentences:
        start, rules = reached[0], []
    for name in reached:
        for sentence, mask, children in ways.pop(name, ()):
            beat()
            rules.append(_rule(sentence, classes[sentence].class_of, mask, children))
            reached += rules[-1].children
    rules = list(dict.fromkeys(rules))
    return _renamed(Skeleton(reduced(rules, start, run) if reduce else rules, start), sample.tokens)


def _renamed(skeleton: Skeleton, tokens: Tokenizer) -> Mcfg:
    name = dict(zip(skeleton.names, short_names(), strict=False))
    rules = [Rule(name[head], parts, tuple(map(name.__getitem__, below))) for head, parts, below in skeleton.rules]
    return Mcfg(rules, "S", tokens)


def _steps(length: int, dimension: int, rank: int) -> int:
    """A sentence's tuples, each dearer as the sentence is longer, and at rank 2 the cuts in two, dearer still."""
    tuples = sum(comb(length + 1, 2 * pieces) for pieces in range(1, dimension + 1))
    return tuples * (1 + length // 16) + (8 * comb(length + 2 * dimension - 1, 4 * dimension - 1) if rank > 1 else 0)


@lru_cache(maxsize=1)
def _tuples(length: int, dimension: int) -> dict[Mask, tuple[int, ...]]:
    """Each tuple's mask, and where its pieces begin and end. Smaller tuples come first."""
    bounds = (cuts for pieces in range(1, dimension + 1) for cuts in combinations(range(length + 1), 2 * pieces))
    masks = {sum((1 << j) - (1 << i) for i, j in zip(cuts[::2], cuts[1::2], strict=True)): cuts for cuts in bounds}
    return dict(sorted(masks.items(), key=lambda entry: entry[0].bit_count()))


def _classes(sentences: list[Word], dimension: int) -> tuple[dict[Word, Tuples], set[str]]:
    """The class of each tuple of each sentence, and the classes that have two members or hold the sentences."""
    sets = UnionFind()
    numbers: dict[str, int] = {}  # tuples and contexts are texts, with a letter for each symbol and \\0 between pieces
    first_in: dict[str, int] = {}
    letters: dict[str, str] = {}
    found: dict[Word, dict[Mask, int]] = {}
    new: dict[Word, set[Mask]] = {}
    shared: list[int] = []
    for sentence in sorted(sentences, key=len):
        report(f"uniting the tuples of sentence {len(found) + 1:,} of {len(sentences):,}")
        text = "".join([letters.setdefault(symbol, chr(len(letters) + 1)) for symbol in sentence])
        found[sentence], new[sentence] = {}, set()
        for mask, cuts in _tuples(len(text), dimension).items():
            pieces = [text[i:j] for i, j in pairwise((0, *cuts, None))]
            inside, context = "\0".join(pieces[1::2]), "\0".join(pieces[::2])
            if inside not in numbers:
                numbers[inside] = sets.add()
                new[sentence].add(mask)
            number = found[sentence][mask] = numbers[inside]
            if sets.unite(first_in.setdefault(context, number), number) >= 0 or inside == text:
                shared.append(number)
    names = [str(sets.find(number)) for number in range(len(numbers))]
    classes = {word: Tuples({mask: names[n] for mask, n in own.items()}, new[word]) for word, own in found.items()}
    return classes, {names[number] for number in shared}


def _bits(mask: Mask) -> Iterator[Mask]:
    while mask:
        yield mask & -mask
        mask &= mask - 1


def _beginnings(mask: Mask) -> Mask:
    return mask & ~(mask << 1)


def _less_one(mask: Mask, dimension: int) -> list[Mask]:
    """The tuples that lack one of this one's symbols. To lose one inside a piece is to gain a piece."""
    inside = mask & mask << 1 & mask >> 1 if _beginnings(mask).bit_count() == dimension else 0
    return [mask ^ bit for bit in _bits(mask ^ inside) if bit != mask]


def _halves(mask: Mask, tuples: dict[Mask, str], dimension: int) -> Iterator[Children]:
    """Each pair of tuples that make up this one exactly. Reading it, one passes between them under 2p times."""
    tails = [mask & -bit for bit in _bits(mask)][1:]
    level = [(0, 0)]
    for _ in range(2 * dimension - 1):
        level = [(second ^ tails[i], i + 1) for second, begin in level for i in range(begin, len(tails))]
        yield from ((mask ^ second, second) for second, _ in level if second in tuples and mask ^ second in tuples)


def _all_ways(found: Tuples, dimension: int, rank: int) -> Iterator[tuple[Mask, Children]]:
    tuples, new = found
    for mask in filter(new.__contains__, tuples):
        beat()
        yield from ((mask, (smaller,)) for smaller in _less_one(mask, dimension))
        if mask.bit_count() == 1:
            yield mask, ()
        elif rank > 1:
            yield from ((mask, halves) for halves in _halves(mask, tuples, dimension))


def _best_ways(found: Tuples, shared: set[str], dimension: int, rank: int) -> Iterator[tuple[Mask, Children]]:
    """The same language in fewer rules: a class of one member is inlined, unless its rules have two children, and
    a rule is left out if another's children hold all of its own."""
    offers: dict[Mask, list[Children]] = {}  # what stands for a tuple on a right side
    tuples, new = found
    for mask, name in tuples.items():
        if name in shared and mask not in new:
            offers[mask] = [(mask,)]
            continue
        beat()
        ways = {way for smaller in _less_one(mask, dimension) for way in offers[smaller]}
        if rank > 1 and any(ways):
            for first, second in _halves(mask, tuples, dimension):
                ways.update(tuple(sorted(u + v, key=_start)) for u in offers[first] for v in offers[second])
        best = _greatest(ways) or [()]
        if name in shared or any(len(way) > 1 for way in best):
            yield from ((mask, way) for way in best if mask in new)
            best = [(mask,)]
        offers[mask] = best


def _start(mask: Mask) -> int:
    return mask & -mask


def _greatest(ways: Iterable[Children]) -> list[Children]:
    best: list[Children] = []
    outsides: list[tuple[Mask, Mask]] = []
    for way in sorted(filter(None, ways), key=lambda way: (-sum(way).bit_count(), len(way), way)):
        first, last = way[0], way[-1]
        if all((first & one and first & other) or (last & one and last & other) for one, other in outsides):
            best.append(way)
            outsides.append((~first, ~last))
    return best


def _rule(sentence: Word, class_of: dict[Mask, str], mask: Mask, children: Children) -> Rule:
    items: dict[Mask, str | Variable] = {bit: sentence[bit.bit_length() - 1] for bit in _bits(mask - sum(children))}
    for place, child in enumerate(children):
        items.update((bit, Variable(place, part)) for part, bit in enumerate(_bits(_beginnings(child))))
    parts: list[list[str | Variable]] = []
    for bit in sorted(items):
        if not mask & bit >> 1:
            parts.append([])
        parts[-1].append(items[bit])
    return Rule(class_of[mask], tuple(map(tuple, parts)), tuple(class_of[child] for child in children))
