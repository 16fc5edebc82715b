"""A context-free grammar in flat arrays, and the normal form that parsing and listing work on."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import PairMap, filled, grouped, owners_of
from gi_cli.core.strings import Strings, packed, unpacked
from gi_cli.progress import beat


@final
class Grammar:
    """Nonterminal 0 starts. The rules of A are `first[A]` up to `first[A + 1]`.

    Rule r rewrites `head[r]` as `body[begin[r]:begin[r + 1]]`. An item of a body is a nonterminal, or `~t` for
    terminal t.
    """

    def __init__(self, size: i64, head: vec[i32], begin: vec[i32], body: vec[i32]) -> None:
        self.size = size
        self.head = head
        self.begin = begin
        self.body = body
        self.rules: i64 = len(head)
        self.first = filled(size + 1, 0)
        for nonterminal in head:
            self.first[i64(nonterminal) + 1] += 1
        for i in range(size):
            self.first[i + 1] += self.first[i]

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return _unpickled, (self.size, packed(self.head), packed(self.begin), packed(self.body))

    def rules_of(self, head: i64) -> range:
        return range(self.first[head], self.first[head + 1])

    def length(self, rule: i64) -> i64:
        return i64(self.begin[rule + 1] - self.begin[rule])

    def items(self, rule: i64) -> vec[i32]:
        return self.body[i64(self.begin[rule]) : i64(self.begin[rule + 1])]

    def text(self, low: i64, high: i64, spellings: list[str]) -> str:
        """These rules as indented lines. `spellings` is indexed by an item, negative or not."""
        parts: list[str] = []
        for rule in range(low, high):
            parts.append("  ")
            parts.append(spellings[self.head[rule]])
            parts.append(" ->" if self.length(rule) > 0 else " -> ε")
            for at in range(i64(self.begin[rule]), i64(self.begin[rule + 1])):
                parts.append(" ")
                parts.append(spellings[self.body[at]])
            parts.append("\n")
        return "".join(parts)

    def owners(self) -> vec[i32]:
        """The rule that each place of `body` belongs to."""
        return owners_of(self.begin, len(self.body))

    def uses(self) -> tuple[vec[i32], vec[i32]]:
        """`first` and `places`: nonterminal A stands at `places[first[A]:first[A + 1]]` of `body`."""
        keys = filled(len(self.body), 0)
        for at in range(len(keys)):
            keys[at] = self.body[at] if self.body[at] >= 0 else i32(self.size)
        return grouped(keys, self.size + 1)

    def witnesses(self, terminals: bool) -> vec[i32]:
        """For each nonterminal, a rule by which it derives some string, or -1. Following such rules ends.

        Without `terminals`, the string must be the empty one.
        """
        first, places = self.uses()
        owner = self.owners()
        missing = filled(self.rules, 0)
        for at in range(len(self.body)):
            if self.body[at] >= 0 or not terminals:
                missing[i64(owner[at])] += 1
        ready = vec[i32]()
        for rule in range(self.rules):
            if missing[rule] == 0:
                ready = append(ready, i32(rule))
        witness = filled(self.size, -1)
        done: i64 = 0
        while done < len(ready):
            head = i64(self.head[i64(ready[done])])
            if witness[head] < 0:
                witness[head] = ready[done]
                for i in range(i64(first[head]), i64(first[head + 1])):
                    rule = i64(owner[i64(places[i])])
                    missing[rule] -= 1
                    if missing[rule] == 0:
                        ready = append(ready, i32(rule))
            done += 1
        return witness

    def holds(self, rule: i64, witness: vec[i32]) -> bool:
        """Whether every nonterminal in the rule's body has a witness."""
        for at in range(i64(self.begin[rule]), i64(self.begin[rule + 1])):
            if self.body[at] >= 0 and witness[i64(self.body[at])] < 0:
                return False
        return True

    def trimmed(self) -> tuple["Grammar", vec[i32]]:
        """The rules that some sentence uses, and each nonterminal's old number. They are numbered breadth first."""
        witness = self.witnesses(True)
        number = filled(self.size, -1)
        number[0] = 0
        old = vec[i32]([0])
        kept = Rules()
        done: i64 = 0
        while done < len(old):
            if done & 0xFFFF == 0:
                beat()
            for rule in range(i64(self.first[i64(old[done])]), i64(self.first[i64(old[done]) + 1])):
                if self.holds(rule, witness):
                    for at in range(i64(self.begin[rule]), i64(self.begin[rule + 1])):
                        item = self.body[at]
                        if item >= 0 and number[i64(item)] < 0:
                            number[i64(item)] = i32(len(old))
                            old = append(old, item)
                        kept.push(item if item < 0 else number[i64(item)])
                    kept.end(i32(done))
            done += 1
        return kept.in_order(len(old)), old

    def binarised(self) -> "Grammar":
        """No body is longer than two. Each longer prefix gets one new nonterminal, which all rules share."""
        prefixes = PairMap()
        rules = Rules()
        size = i32(self.size)
        for rule in range(self.rules):
            if rule & 0xFFFF == 0:
                beat()
            low = i64(self.begin[rule])
            high = i64(self.begin[rule + 1])
            if low < high:
                left = self.body[low]
                for at in range(low + 1, high - 1):
                    prefix = prefixes.setdefault(2 * left if left >= 0 else 2 * ~left + 1, self.body[at], size)
                    if prefix == size:
                        rules.push(left)
                        rules.push(self.body[at])
                        rules.end(size)
                        size += 1
                    left = prefix
                rules.push(left)
            if low + 1 < high:
                rules.push(self.body[high - 1])
            rules.end(self.head[rule])
        return rules.grammar(i64(size))


def _unpickled(size: int, head: bytes, begin: bytes, body: bytes) -> Grammar:
    return Grammar(size, unpacked(head), unpacked(begin), unpacked(body))


@final
class Rules:
    """Collects rules: `push` each item of a body, then `end` it with its head."""

    def __init__(self) -> None:
        self.head = vec[i32]()
        self.begin = vec[i32]([0])
        self.body = vec[i32]()

    def push(self, item: i32) -> None:
        self.body = append(self.body, item)

    def end(self, head: i32) -> None:
        self.head = append(self.head, head)
        self.begin = append(self.begin, i32(len(self.body)))

    def add(self, head: i32, items: list[int]) -> None:
        for item in items:
            self.push(i32(item))
        self.end(head)

    def renumber(self, nonterminals: vec[i32], terminals: vec[i32]) -> None:
        for rule in range(len(self.head)):
            self.head[rule] = nonterminals[i64(self.head[rule])]
        for at in range(len(self.body)):
            item = i64(self.body[at])
            self.body[at] = nonterminals[item] if item >= 0 else ~terminals[~item]

    def in_order(self, size: i64) -> Grammar:
        """The grammar, if the rules came in the order of their heads."""
        return Grammar(size, self.head, self.begin, self.body)

    def grammar(self, size: i64) -> Grammar:
        """The grammar. Each nonterminal's rules keep their order, and a repeated rule is dropped."""
        _, order = grouped(self.head, size)
        same_body = Strings((), self.body, self.begin).first_copies()
        last_head = filled(len(order), -1)
        rules = Rules()
        for rule in order:
            head = self.head[i64(rule)]
            if last_head[i64(same_body[i64(rule)])] != head:
                last_head[i64(same_body[i64(rule)])] = head
                for at in range(i64(self.begin[i64(rule)]), i64(self.begin[i64(rule) + 1])):
                    rules.push(self.body[at])
                rules.end(head)
        return rules.in_order(size)


@final
class BinaryForm:
    """A grammar for the non-empty strings, whose bodies have one or two items and whose rules all derive something.

    Its size is linear in the original's, whose nonterminals keep their numbers. Rule r of `grammar` is rule `source[r]`
    of `binarised`, less the item at `erased[r]` (0 or 1; -1 for none), which derives the empty string. `empty[A]` is a
    rule of `binarised` by which A does so, or -1.
    """

    def __init__(self, original: Grammar) -> None:
        binarised = self.binarised = original.binarised()
        self.empty = binarised.witnesses(False)
        candidates = Rules()
        source = vec[i32]()
        erased = vec[i32]()
        for rule in range(binarised.rules):
            low = i64(binarised.begin[rule])
            length = binarised.length(rule)
            for gone in range(i64(-1), i64(2) if length == 2 else length - 1):
                if gone < 0 or self.is_nullable(binarised.body[low + gone]):
                    for place in range(length):
                        if place != gone:
                            candidates.push(binarised.body[low + place])
                    candidates.end(binarised.head[rule])
                    source = append(source, i32(rule))
                    erased = append(erased, i32(gone))
        loose = candidates.in_order(binarised.size)
        witness = loose.witnesses(True)
        kept = Rules()
        self.source = vec[i32]()
        self.erased = vec[i32]()
        for rule in range(loose.rules):
            if loose.holds(rule, witness):
                for at in range(i64(loose.begin[rule]), i64(loose.begin[rule + 1])):
                    kept.push(loose.body[at])
                kept.end(loose.head[rule])
                self.source = append(self.source, source[rule])
                self.erased = append(self.erased, erased[rule])
        self.grammar = kept.in_order(loose.size)

    def is_nullable(self, item: i32) -> bool:
        return item >= 0 and self.empty[i64(item)] >= 0
