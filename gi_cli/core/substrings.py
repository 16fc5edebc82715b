"""Every substring of a sample, numbered, and the classes that shared contexts put them in."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import PairMap, UnionFind, filled, grouped, picked
from gi_cli.core.strings import Strings
from gi_cli.progress import beat


@final
class Substrings:
    """A trie of all suffixes of some distinct sentences. Substring 0 is the empty one.

    A position p is a place in `sentences.data`, in sentence `owner[p]`. The n symbols from p on are substring
    `number[row[p] + n]`; such a place in `number` is a *span*, and starts at `position[span]`. Substring s has
    `length[s]` symbols and is first seen at `place[s]`. From p, the substrings longer than `seen[p]` are new, and those
    of up to `reach[p]` symbols are in use.
    """

    def __init__(self, sentences: Strings) -> None:
        self.sentences = sentences
        positions = len(sentences.data)
        self.owner = filled(positions, 0)
        self.row = filled(positions, 0)
        self.seen = filled(positions, 0)
        self.reach = filled(positions, 0)
        spans: i64 = 0
        for i in range(sentences.size):
            for p in range(i64(sentences.starts[i]), i64(sentences.starts[i + 1])):
                self.owner[p] = i32(i)
                self.row[p] = i32(spans)
                self.reach[p] = sentences.starts[i + 1] - i32(p)
                spans += i64(self.reach[p]) + 1
        self.number = filled(spans, 0)
        self.position = filled(spans, 0)
        self.length = vec[i32]([0])
        self.place = vec[i32]([0])
        children = PairMap(3 * spans // 4)
        for p in range(positions):
            if p & 0xFF == 0:
                beat()
            node: i32 = 0
            for n in range(1, i64(self.reach[p]) + 1):
                node = children.setdefault(node, sentences.data[p + n - 1], i32(len(self.length)))
                if i64(node) == len(self.length):
                    self.length = append(self.length, i32(n))
                    self.place = append(self.place, i32(p))
                else:
                    self.seen[p] = i32(n)
                self.number[i64(self.row[p]) + n] = node
                self.position[i64(self.row[p]) + n] = i32(p)

    def at(self, p: i64, n: i64) -> i32:
        return self.number[i64(self.row[p]) + n] if n > 0 else i32(0)

    def word(self, p: i64, n: i64) -> tuple[str, ...]:
        return tuple([self.sentences.symbols[code] for code in self.sentences.data[p : p + n]])

    def find(self, codes: vec[i32]) -> i32:
        """The number of a non-empty substring, or -1."""
        n = len(codes)
        for s in range(len(self.length)):
            p = i64(self.place[s])
            if i64(self.length[s]) == n and self.sentences.data[p : p + n] == codes:
                return i32(s)
        return -1

    def in_use(self, substring: i64) -> bool:
        return 0 < self.length[substring] <= self.reach[i64(self.place[substring])]

    def contexts(self, left: i64, right: i64) -> vec[i32]:
        """For each span in use, the first span that has its context and the same `left` first and `right` last symbols.

        It is -1 for a span too short to have them.
        """
        first = filled(len(self.number), -1)
        known = PairMap(3 * len(first) // 4)
        for p in range(len(self.row)):
            if p & 0xFF == 0:
                beat()
            begin = i64(self.sentences.starts[i64(self.owner[p])])
            end = i64(self.sentences.starts[i64(self.owner[p]) + 1])
            for n in range(max(left + right, 1), i64(self.reach[p]) + 1):
                span = i64(self.row[p]) + n
                after = p + n - right
                first[span] = known.setdefault(self.at(begin, p + left - begin), self.at(after, end - after), i32(span))
        return first

    def occurrences(self, counts: vec[i32]) -> vec[i64]:
        """How often each substring occurs, given how often each sentence does."""
        total = vec[i64]([0] * len(self.length))
        for span in range(len(self.number)):
            total[i64(self.number[span])] += i64(counts[i64(self.owner[i64(self.position[span])])])
        return total

    def keep_frequent(self, occurrences: vec[i64], min_count: i64) -> None:
        """Put rarer substrings out of use. The parts of one that stays all stay."""
        for p in range(len(self.row)):
            while self.reach[p] > 0 and occurrences[i64(self.at(p, i64(self.reach[p])))] < min_count:
                self.reach[p] -= 1


@final
class Congruence:
    """Classes of substrings, and the links that made them, in order.

    Link i is `links[4 * i:]`: two spans, then where each is cut. Uncut spans (0) share a context. Cut ones have left
    parts in one class, and right parts in one class, by earlier links.
    """

    def __init__(self, substrings: Substrings) -> None:
        self.substrings = substrings
        self.sets = UnionFind(len(substrings.length))
        self.links = vec[i32]()

    def _link(self, span: i32, other: i32, cut: i32, other_cut: i32) -> None:
        self.links = append(append(append(append(self.links, span), other), cut), other_cut)

    def _unite(self, span: i64, other: i64) -> bool:
        return self.sets.unite(self.substrings.number[span], self.substrings.number[other]) >= 0

    def unite_sharing(self, left: i64, right: i64) -> None:
        """Unite the substrings that share a context, their first `left` symbols and their last `right`."""
        first = self.substrings.contexts(left, right)
        for span in range(len(first)):
            if first[span] >= 0 and i64(first[span]) != span:
                self._unite(i64(first[span]), span)
                self._link(first[span], i32(span), 0, 0)

    def unite_similar(self, counts: vec[i32], occurrences: vec[i64], threshold: float) -> None:
        """Unite those that share a context, if no context's share of their occurrences differs by `threshold`."""
        substrings = self.substrings
        context = substrings.contexts(0, 0)
        shares = _Shares(substrings, context, counts, occurrences, threshold)
        earlier = filled(len(context), -1)  # the previous span with the same context
        latest = filled(len(context), -1)
        work: i64 = 0
        for span in range(len(context)):
            if context[span] >= 0:
                one = substrings.number[span]
                other = i64(latest[i64(context[span])])
                earlier[span] = i32(other)
                latest[i64(context[span])] = i32(span)
                while other >= 0:
                    work += 1
                    if work & 0xFFFF == 0:
                        beat()
                    two = substrings.number[other]
                    if self.sets.find(one) != self.sets.find(two) and shares.near(one, two) and shares.near(two, one):
                        self._unite(other, span)
                        self._link(i32(other), i32(span), 0, 0)
                    other = i64(earlier[other])

    def classes(self) -> vec[i32]:
        """Each substring's class, which is named by one of its members."""
        classes = filled(len(self.substrings.length), 0)
        for substring in range(len(classes)):
            classes[substring] = self.sets.find(i32(substring))
        return classes

    def close_once(self) -> bool:
        """Unite uv with u'v' wherever u and u' are in one class, and v and v'. Whether that changed anything.

        The splits are visited by their left class, so an array of right classes does the work of a table of pairs.
        """
        substrings = self.substrings
        row = substrings.row
        of_span = picked(self.classes(), substrings.number)
        size = len(substrings.length)
        first, spans = grouped(of_span, size)
        met = filled(3 * size, 0)  # for a right class: the left class that it last followed, the whole span, the cut
        links = len(self.links)
        for i in range(i64(first[1]), len(spans)):
            if i & 0x3FFF == 0:
                beat()
            span = i64(spans[i])
            left = of_span[span]
            p = i64(substrings.position[span])
            cut = span - i64(row[p])
            if cut >= i64(substrings.reach[p]):
                continue
            rights = i64(row[p + cut])
            for n in range(max(i64(substrings.seen[p]) - cut, 0) + 1, i64(substrings.reach[p]) - cut + 1):
                at = 3 * i64(of_span[rights + n])
                if met[at] != left:
                    met[at] = left
                    met[at + 1] = i32(span + n)
                    met[at + 2] = i32(cut)
                elif of_span[i64(met[at + 1])] != of_span[span + n] and self._unite(i64(met[at + 1]), span + n):
                    self._link(met[at + 1], i32(span + n), met[at + 2], i32(cut))
        return len(self.links) > links


@final
class _Shares:
    """Each substring's distribution of contexts."""

    def __init__(
        self, substrings: Substrings, context: vec[i32], counts: vec[i32], occurrences: vec[i64], threshold: float
    ) -> None:
        self.threshold = threshold
        self.context = context
        self.occurrences = occurrences
        self.counts = PairMap()
        self.heavy = filled(len(substrings.length), -1)  # its last span whose context has a share of `threshold`
        self.earlier = filled(len(context), -1)
        for span in range(len(context)):
            if context[span] >= 0:
                substring = substrings.number[span]
                count = counts[i64(substrings.owner[i64(substrings.position[span])])]
                self.counts.put(substring, context[span], count)
                if float(count) >= threshold * float(occurrences[i64(substring)]):
                    self.earlier[span] = self.heavy[i64(substring)]
                    self.heavy[i64(substring)] = i32(span)

    def near(self, one: i32, two: i32) -> bool:
        """Whether no context's share of `one` exceeds its share of `two` by the threshold. Only a heavy one could."""
        ones = float(self.occurrences[i64(one)])
        twos = float(self.occurrences[i64(two)])
        span = i64(self.heavy[i64(one)])
        while span >= 0:
            more = float(self.counts.get(one, self.context[span])) * twos
            less = float(max(self.counts.get(two, self.context[span]), 0)) * ones
            if more - less >= self.threshold * ones * twos:
                return False
            span = i64(self.earlier[span])
        return True


@final
class LinkGraph:
    """The links of a congruence, as edges between substrings. End e of the graph is span `e & 1` of link `e >> 1`."""

    def __init__(self, congruence: Congruence) -> None:
        self.links = congruence.links
        self.substring = filled(len(self.links) // 2, 0)
        for end in range(len(self.substring)):
            self.substring[end] = congruence.substrings.number[i64(self.links[4 * (end >> 1) + (end & 1)])]
        self.first, self.ends = grouped(self.substring, len(congruence.substrings.length))

    def path(self, one: i32, other: i32, before: i64, closure: bool) -> list[int]:
        """The ends by which a shortest path leaves each substring, or nothing. It uses the links below `before`, and
        only with `closure` those that are cut."""
        beat()
        way_on = PairMap()
        way_on.put(other, 0, 0)
        queue = vec[i32]([other])
        done: i64 = 0
        while done < len(queue) and way_on.get(one, 0) < 0:
            for i in range(i64(self.first[i64(queue[done])]), i64(self.first[i64(queue[done]) + 1])):
                end = i64(self.ends[i]) ^ 1
                usable = end >> 1 < before and (closure or self.links[4 * (end >> 1) + 2] == 0)
                if usable and way_on.get(self.substring[end], 0) < 0:
                    way_on.put(self.substring[end], 0, i32(end))
                    queue = append(queue, self.substring[end])
            done += 1
        path: list[int] = []
        while one != other and way_on.get(one, 0) >= 0:
            path.append(way_on.get(one, 0))
            one = self.substring[i64(way_on.get(one, 0)) ^ 1]
        return path
