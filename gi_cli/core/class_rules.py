"""The grammar of a closed congruence on substrings: with all its rules, or reduced without ever listing them.

Reduction deletes rules that others derive, and inlines nonterminals that have one rule. Closure makes its outcome easy
to describe. Call the classes that stay *kept*. A *cover* of a substring cuts it into two or more parts of kept classes,
and is *tight* if no run of two or more of those parts, short of all, is itself in a kept class. The reduced rules of a
class are the tight covers of its members, and a class need not be kept if they all come to one. A tight cover is known
by two classes: its first part's, and that of the rest, which is kept or else has just one.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import PairMap, filled, grouped, picked
from gi_cli.core.grammar import Grammar, Rules
from gi_cli.core.substrings import Substrings
from gi_cli.progress import beat

NONE: Final = 0  # the class of the empty substring, which is in no rule


@final
class ClassRules:
    """`starts` are the classes that hold sentences. Every class is kept, until `reduce` is called.

    The first rule found for class A is `left[A] right[A]`, or the terminal `left[A]`. `many[A]` is 1 if it has another.
    """

    def __init__(self, substrings: Substrings, classes: vec[i32], starts: vec[i32]) -> None:
        self.reduced = False
        self.limit: i64 = 0
        self.substrings = substrings
        self.classes = classes
        self.starts = starts
        self.of_span = picked(classes, substrings.number)
        size = len(classes)
        self.by_length = grouped(substrings.length, len(substrings.row) + 1)[1]
        self.kept = filled(size, 1)
        self.left = filled(size, NONE)
        self.right = filled(size, NONE)
        self.many = filled(size, 0)
        self.last = filled(size, 1)  # the length of the last part of a substring's cover
        self.listed = PairMap()
        self.found = vec[i32]()  # head, left, right

    def reduce(self) -> None:
        """Keep only what must be, then each class that shows two rules; then let go those left with one."""
        self.reduced = True
        needed = filled(len(self.kept), 0)
        for p in range(len(self.substrings.row)):
            needed[i64(self.classes[i64(self.substrings.at(p, 1))])] = 1
        if len(self.starts) == 1:
            needed[i64(self.starts[0])] = 1
        self.kept = needed[:]
        changed = True
        while changed:
            changed = self._sweep()
            if not changed:
                for head in range(len(needed)):
                    if self.kept[head] > needed[head] and self.many[head] == 0:
                        self.kept[head] = 0
                        changed = True

    def _sweep(self) -> bool:
        """Note the tight covers of every substring, shortest first. Whether another class had to be kept."""
        substrings = self.substrings
        of_span = self.of_span
        kept = self.kept
        row = substrings.row
        self.left = filled(len(kept), NONE)
        self.many = filled(len(kept), 0)
        changed = False
        for i in range(len(self.by_length)):
            if i & 0x3FFF == 0:
                beat()
            substring = i64(self.by_length[i])
            if not substrings.in_use(substring):
                continue
            p = i64(substrings.place[substring])
            n = i64(substrings.length[substring])
            head = i64(self.classes[substring])
            spans = i64(row[p])
            if n == 1:
                self._note(head, ~substrings.sentences.data[p], NONE)
            for cut in range(1, n):
                first = of_span[spans + cut]
                if kept[i64(first)] == 0:
                    continue
                rest = i64(row[p + cut]) + n - cut
                last = n - cut
                if kept[i64(of_span[rest])] == 0:  # then the cover is tight if it is so without its last part
                    last = i64(self.last[i64(substrings.number[rest])])
                    most = i64(of_span[spans + n - last])
                    if kept[most] != 0 or self.left[most] != first or self.right[most] != of_span[rest - last]:
                        continue
                self.last[substring] = i32(last)
                self._note(head, first, of_span[rest])
            if self.many[head] > kept[head]:
                kept[head] = 1
                changed = True
        return changed

    def _note(self, head: i64, left: i32, right: i32) -> None:
        if self.left[head] == NONE:
            self.left[head] = left
            self.right[head] = right
        elif self.left[head] != left or self.right[head] != right:
            self.many[head] = 1
        if len(self.found) < self.limit and self.kept[head] != 0:
            count = i32(self.listed.size)
            if self.listed.setdefault(right, left, count) == count:
                self.found = append(append(append(self.found, i32(head)), left), right)

    def list_rules(self, most: i64) -> bool:
        """Find the rules of the kept classes. False if there are `most` or more."""
        self.limit = 3 * most
        self._sweep()
        self.listed = PairMap()
        return len(self.found) < self.limit

    def grammar(self, empty: bool) -> tuple[Grammar, vec[i32]]:
        """The listed rules that sentences use, and each nonterminal's class. `empty` adds the empty sentence.

        Unless a lone class of sentences will do, the start symbol is new, and its class is `NONE`.
        """
        heads = filled(len(self.found) // 3, 0)
        for i in range(len(heads)):
            heads[i] = self.found[3 * i]
        first, order = grouped(heads, len(self.kept))
        writer = _Writer(self)
        if len(self.starts) == 1 and not (empty and self._is_used(self.starts[0])):
            writer.number(self.starts[0])
        else:
            writer.number(NONE)
            for start in self.starts:
                writer.push(start)
                writer.rules.end(0)
        if empty:
            writer.rules.end(0)
        done: i64 = 0
        while done < len(writer.classes):
            head = i64(writer.classes[done])
            for i in range(i64(first[head]), i64(first[head + 1])):
                if i & 0xFFFF == 0:
                    beat()
                writer.push(self.found[3 * i64(order[i]) + 1])
                writer.push(self.found[3 * i64(order[i]) + 2])
                writer.rules.end(i32(done))
            done += 1
        return writer.rules.in_order(done), writer.classes

    def _is_used(self, head: i32) -> bool:
        """Whether a member of the class is part of a longer substring."""
        substrings = self.substrings
        for p in range(len(substrings.row)):
            whole = substrings.sentences.length(i64(substrings.owner[p]))
            for n in range(1, min(i64(substrings.reach[p]) + 1, whole)):
                if self.of_span[i64(substrings.row[p]) + n] == head:
                    return True
        return False

    def count(self) -> i64:
        """The number of classes in use."""
        count: i64 = 0
        for substring in range(len(self.classes)):
            if i64(self.classes[substring]) == substring and self.substrings.in_use(substring):
                count += 1
        return count

    def shortest(self) -> vec[i32]:
        """Each class's first shortest member."""
        member = filled(len(self.classes), -1)
        for substring in self.by_length:
            if member[i64(self.classes[i64(substring)])] < 0:
                member[i64(self.classes[i64(substring)])] = substring
        return member


@final
class _Writer:
    """Spells right sides out in kept classes, and numbers those as it meets them."""

    def __init__(self, source: ClassRules) -> None:
        self.source = source
        self.rules = Rules()
        self.numbers = filled(len(source.kept), -1)
        self.classes = vec[i32]()

    def number(self, head: i32) -> i32:
        if self.numbers[i64(head)] < 0:
            self.numbers[i64(head)] = i32(len(self.classes))
            self.classes = append(self.classes, head)
        return self.numbers[i64(head)]

    def push(self, item: i32) -> None:
        source = self.source
        while item > 0 and source.kept[i64(item)] == 0:
            self._push_kept(source.left[i64(item)])
            item = source.right[i64(item)]
        if item != NONE:
            self._push_kept(item)

    def _push_kept(self, item: i32) -> None:
        source = self.source
        if item > 0 and source.reduced and source.many[i64(item)] == 0 and source.left[i64(item)] < 0:
            item = source.left[i64(item)]
        self.rules.push(item if item < 0 else self.number(item))
