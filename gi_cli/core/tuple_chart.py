"""The parser for multiple context-free grammars.

It works top down. A *goal* is a nonterminal and a span of the text for each of its strings. Matching a rule's left side
against the spans gives a *step*: the rule, and a goal for each child. Proofs then spread upwards, so cycles do no harm.
Each goal is opened once. For dimension p and rank r the worst case is O(n^(p(r + 1))) steps.
"""

from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import PairMap, filled
from gi_cli.errors import LimitError
from gi_cli.progress import beat

END: Final = -1  # of a string, in a left side. A letter is 0 or more, and variable v is `VARIABLE - v`.
VARIABLE: Final = -2
MAX_MOVES: Final = 1_000_000_000  # for one text
MAX_CELLS: Final = 100_000_000  # 4-byte numbers in its goals and steps


@final
class Patterns:
    """The rules. Rule r's left side starts at `items[begin[r]]`, and its variables are numbered child after child.

    After item i, its string needs `needed[i]` more letters. `free[i]` is 1 if another variable follows in it.
    """

    def __init__(self, dimensions: vec[i32], least: i64) -> None:
        self.dimensions = dimensions
        self.least = least  # the fewest letters in any string of a tuple: 0 or 1
        self.variables: i64 = 0
        self.begin = vec[i32]()
        self.items = vec[i32]()
        self.needed = vec[i32]()
        self.free = vec[i32]()
        self.first_child = vec[i32]([0])
        self.children = vec[i32]()
        self.latest = PairMap()  # by head and first letter, or `END` if that is open: the latest rule
        self.earlier = vec[i32]()

    def add(self, head: i32, items: vec[i32], children: vec[i32]) -> None:
        needed = filled(len(items), 0)
        free = filled(len(items), 0)
        i = len(items) - 2
        while i >= 0:
            after = items[i + 1]
            if after != END:
                needed[i] = needed[i + 1] + (i32(1) if after >= 0 else i32(self.least))
                free[i] = free[i + 1] if after >= 0 else i32(1)
            self.variables = max(self.variables, i64(END - items[i]))
            i -= 1
        first = max(items[0], i32(END))
        self.earlier = append(self.earlier, self.latest.get(head, first))
        self.latest.put(head, first, i32(len(self.begin)))
        self.begin = append(self.begin, i32(len(self.items)))
        self.items = extend(self.items, items)
        self.needed = extend(self.needed, needed)
        self.free = extend(self.free, free)
        self.children = extend(self.children, children)
        self.first_child = append(self.first_child, i32(len(self.children)))

    def rank(self, rule: i64) -> i64:
        return i64(self.first_child[rule + 1] - self.first_child[rule])


@final
class TupleChart:
    """Goal g is `goals[g:]`: its proofs so far, its first proof, the latest step that waits for it (-1 for none, -2 if
    it is not yet wanted), its nonterminal, and where each span begins and ends.

    Step s is `steps[s:]`: its goal, its rule, the previous step that waits with it, and the children's goals.
    """

    def __init__(self, patterns: Patterns, text: vec[i32]) -> None:
        self.patterns = patterns
        self.text = text
        self.moves: i64 = 0
        self.due: i64 = 0
        self.goals = vec[i32]()
        self.steps = vec[i32]()
        self.index = filled(64, -1)
        self.count: i64 = 0
        self.spans = filled(2 * patterns.variables, 0)
        self.choices = filled(2 * patterns.variables, 0)  # the item and string of each variable that could be longer
        self.ready: list[int] = []

    def _slot(self, nonterminal: i32, spans: vec[i32], low: i64) -> i64:
        goals = self.goals
        index = self.index
        size = 2 * i64(self.patterns.dimensions[i64(nonterminal)])
        mixed = i64(nonterminal)
        for i in range(low, low + size):
            mixed = ((mixed + i64(spans[i])) & 0xFFFFFFFF) * 0x5BD1E995
            mixed ^= mixed >> 29
        slot = mixed & (len(index) - 1)
        while index[slot] >= 0:
            goal = i64(index[slot])
            same: i64 = 0
            while same < size and goals[goal + 3] == nonterminal and goals[goal + 4 + same] == spans[low + same]:
                same += 1
            if same == size:
                break
            slot = (slot + 1) & (len(index) - 1)
        return slot

    def goal(self, nonterminal: i32, spans: vec[i32], low: i64 = 0) -> i64:
        """The goal whose spans are those from `spans[low]` on."""
        slot = self._slot(nonterminal, spans, low)
        if self.index[slot] >= 0:
            return i64(self.index[slot])
        goal = len(self.goals)
        self.index[slot] = i32(goal)
        goals = append(append(append(append(self.goals, 0), -1), -2), nonterminal)
        for i in range(low, low + 2 * i64(self.patterns.dimensions[i64(nonterminal)])):
            goals = append(goals, spans[i])
        self.goals = goals
        self.count += 1
        if 2 * self.count > len(self.index):
            old = self.index
            self.index = filled(4 * len(old), -1)
            for known in old:
                if known >= 0:
                    self.index[self._slot(goals[i64(known) + 3], goals, i64(known) + 4)] = known
        return goal

    def grant(self, goal: i64) -> None:
        """Take the goal as proved."""
        self.goals[goal] = 1

    def proofs(self, goal: i64) -> i64:
        return i64(self.goals[goal])

    def nonterminal(self, goal: i64) -> i64:
        return i64(self.goals[goal + 3])

    def bounds(self, goal: i64) -> vec[i32]:
        return self.goals[goal + 4 : goal + 4 + 2 * i64(self.patterns.dimensions[self.nonterminal(goal)])]

    def subgoals(self, goal: i64) -> vec[i32]:
        """Those of a proved goal's first proof. Following them ends."""
        step = i64(self.goals[goal + 1])
        return self.steps[step + 3 : step + 3 + self.patterns.rank(i64(self.steps[step + 1]))]

    def search(self, root: i64, enough: i64) -> bool:
        """Open goals until the root has `enough` proofs, or none is left. Whether it has."""
        self.goals[root + 2] = -1
        unopened: list[int] = [root]
        while unopened and self.proofs(root) < enough:
            goal: i64 = unopened.pop()
            begin = i64(self.goals[goal + 4])
            self._open(goal, END)
            if begin < i64(self.goals[goal + 5]) and self.text[begin] >= 0:
                self._open(goal, self.text[begin])
            while self.ready:
                wanted = self._advance(self.ready.pop())
                if wanted >= 0:
                    unopened.append(wanted)
        return self.proofs(root) >= enough

    def _advance(self, step: i64) -> i64:
        """Let the step wait for its first unproved child, or else prove its goal. Gives a goal to open, or -1."""
        goals = self.goals
        steps = self.steps
        for i in range(step + 3, step + 3 + self.patterns.rank(i64(steps[step + 1]))):
            child = i64(steps[i])
            if goals[child] == 0:
                steps[step + 2] = goals[child + 2]
                goals[child + 2] = i32(step)
                return child if steps[step + 2] == -2 else i64(-1)
        goal = i64(steps[step])
        goals[goal] += 1
        if goals[goal] == 1:
            goals[goal + 1] = i32(step)
            waiting = i64(goals[goal + 2])
            while waiting >= 0:
                self.ready.append(waiting)
                waiting = i64(steps[waiting + 2])
        return -1

    def _open(self, goal: i64, letter: i32) -> None:
        rule = i64(self.patterns.latest.get(self.goals[goal + 3], letter))
        while rule >= 0:
            self._match(goal, rule)
            rule = i64(self.patterns.earlier[rule])

    def _match(self, goal: i64, rule: i64) -> None:
        """Add a step for each way to fit the rule's left side to the goal's spans, by backtracking."""
        patterns = self.patterns
        items = patterns.items
        text = self.text
        spans = self.spans
        choices = self.choices
        last = goal + 2 + 2 * i64(patterns.dimensions[i64(self.goals[goal + 3])])
        i = i64(patterns.begin[rule])
        string = goal + 4
        at = i64(self.goals[string])
        end = i64(self.goals[string + 1])
        depth: i64 = 0
        while True:
            self.moves += 1
            if self.moves > self.due:
                self._check()
            item = items[i]
            if item >= 0:
                fits = at < end and text[at] == item
                at += 1
            elif item == END:
                fits = at == end and string < last
                if fits:
                    string += 2
                    at = i64(self.goals[string])
                    end = i64(self.goals[string + 1])
                elif at == end:
                    self._step(goal, rule)
            else:
                span = 2 * i64(VARIABLE - item)
                most = end - i64(patterns.needed[i])
                fits = at + patterns.least <= most
                spans[span] = i32(at)
                if fits and patterns.free[i] != 0:
                    choices[depth] = i32(i)
                    choices[depth + 1] = i32(string)
                    depth += 2
                    most = at + patterns.least
                at = most
                spans[span + 1] = i32(at)
            while not fits:
                if depth == 0:
                    return
                i = i64(choices[depth - 2])
                string = i64(choices[depth - 1])
                end = i64(self.goals[string + 1])
                span = 2 * i64(VARIABLE - items[i])
                spans[span + 1] += 1
                at = i64(spans[span + 1])
                fits = at + i64(patterns.needed[i]) <= end
                if not fits:
                    depth -= 2
            i += 1

    def _step(self, goal: i64, rule: i64) -> None:
        patterns = self.patterns
        self.ready.append(len(self.steps))
        self.steps = append(append(append(self.steps, i32(goal)), i32(rule)), -1)
        low: i64 = 0
        for i in range(i64(patterns.first_child[rule]), i64(patterns.first_child[rule + 1])):
            child = patterns.children[i]
            self.steps = append(self.steps, i32(self.goal(child, self.spans, low)))
            low += 2 * i64(patterns.dimensions[i64(child)])

    def _check(self) -> None:
        self.due = self.moves + 100_000
        beat()
        if self.moves > MAX_MOVES or len(self.goals) + len(self.steps) > MAX_CELLS:
            raise LimitError(
                f"parsing with an MCFG may take {MAX_MOVES:,} steps and {4 * MAX_CELLS // 10**6} MB of chart, and this "
                f"grammar needs more for {len(self.text):,} symbols; use a shorter string"
            )
