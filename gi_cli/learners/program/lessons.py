"""The learner's main loop: learn from what the grammar rejects, and repair what it wrongly accepts."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, filterfalse, islice

from gi_cli.learners.program.edits import neighbours, renumberings, slips, splices
from gi_cli.learners.program.explain import explained
from gi_cli.learners.program.grammar import ROOT, Cell, Grammar, Kind
from gi_cli.learners.program.guesses import guesses
from gi_cli.learners.program.keywords import without_short_keywords
from gi_cli.learners.program.prune import pruned, without_false_prefixes
from gi_cli.learners.program.repair import Repairer
from gi_cli.learners.program.sampling import inputs_like
from gi_cli.learners.program.shrink import Shrinker, shrunk_mistake
from gi_cli.learners.program.teacher import Hypothesis, Teacher
from gi_cli.learners.program.tidy import readable

MAX_EXAMPLE = 200  # characters; a seed that will not shrink to this is kept as it stands
MAX_RELEARNED = 4  # times that one example may be learned, and then lost again in a repair
MAX_LESSONS = 150  # examples from one seed
MAX_ROUNDS = 8
MAX_EXPLORATIONS = 4
EDITED = 400  # edits of the examples that one exploration asks about
SPLICED = 250  # and splices
GUESSED = 200  # and guesses of each kind
MAX_HINTS = 12  # valid inputs, other than seeds, that it learns from
MAX_FAILED_HINTS = 4
HINT_COST = 4  # the most new literals that one of them may call for
CLEAN_RUN = 200  # random inputs in a row that must be valid
GENERATED = 150  # inputs from the finished rules that each round puts to the oracle
FOR_EACH_RULE = 5  # or this many for each rule, if that is more
SLIPS = 150  # and edits of the seeds that the grammar accepts
MAX_CHECKED = 400  # characters in such an input
MAX_MISTAKES = 12  # that are looked into in one round
TOLERATED = 0.05  # the share of a round's inputs that may stay invalid, before precision is bought with recall


class Course:
    """`hypothesis` is always the best grammar so far, so the course may be stopped at any point.

    The `primer` holds valid inputs that are learned as if they were seeds.
    """

    def __init__(self, teacher: Teacher, primer: Sequence[str] = ()) -> None:
        self.teacher = teacher
        self.hypothesis = Hypothesis(Grammar())
        self._texts = sorted({*teacher.seeds, *primer}, key=lambda text: (len(text), text))
        self._shrinker = Shrinker(teacher)
        self._lessons: Counter[str] = Counter()
        self._hopeless: set[str] = set()

    @property
    def size(self) -> int:
        return len(self.hypothesis.grammar.templates)

    def draft(self, most: float) -> None:
        """Cover the seeds, with few checks. Gives up once the `size` is above `most`."""
        self._cover_seeds(most)
        if self.size <= most:
            self._verify(CLEAN_RUN // 4)
            self._cover_seeds()

    def finish(self) -> None:
        """Look beyond the seeds. Then check and repair, until a round changes nothing."""
        self._explore(MAX_EXPLORATIONS)
        self.hypothesis = without_short_keywords(self.teacher, self.hypothesis)
        self._cover_seeds()
        for turn in range(MAX_ROUNDS):
            self.hypothesis = pruned(self.teacher, self.hypothesis)
            self._verify(CLEAN_RUN)
            verified = self.hypothesis
            self._check_texts()
            self._cover_seeds()
            if turn == 0:  # the repairs may have struck out more than was wrong
                self._explore(1)
                self._cover_seeds()
            if self.hypothesis is verified:
                return

    def coverage(self) -> int:
        return sum(map(self.hypothesis.accepts, self.teacher.seeds))

    def plain_inputs(self) -> list[str]:
        """The examples, and each template in each of its places, as far as those are valid."""
        trees = self.hypothesis
        cells = (Cell(number, filler) for number, slot in trees.grammar.slots.items() for filler in slot.fillers)
        texts = [*self.teacher.examples, *map(trees.witness, cells)]
        return [text for text, valid in zip(texts, self.teacher.ask_all(texts), strict=True) if valid and text]

    def _cover_seeds(self, most: float = math.inf) -> None:
        """Examples too, in case a repair has lost them."""
        for seed in [*self._texts, *self.teacher.examples]:
            if self.size > most:
                return
            lessons = count(1)
            while seed not in self._hopeless and not self.hypothesis.accepts(seed):
                if next(lessons) > MAX_LESSONS or not self._learn_from(seed):
                    self._hopeless.add(seed)

    def _explore(self, rounds: int) -> None:
        """Look for valid inputs that no seed calls for, among edits and splices, for as long as that finds any."""
        teacher = self.teacher
        edited: set[str] = set()
        for _ in range(rounds):
            trees, fresh = self.hypothesis, [example for example in teacher.examples if example not in edited]
            edited.update(fresh)
            texts = [text for text in [*teacher.seeds, *teacher.examples] if len(text) <= MAX_EXAMPLE]
            spliced = islice(splices(teacher, texts, trees.grammar.literals), 10 * SPLICED)
            teacher.ask_all(islice(filterfalse(trees.accepts, neighbours(teacher, fresh)), EDITED))
            teacher.ask_all(islice(filterfalse(trees.accepts, spliced), SPLICED))
            for kind in (*guesses(teacher, trees), renumberings(fresh)):
                new = [text for text in dict.fromkeys(kind) if teacher.is_new(text) and not trees.accepts(text)]
                teacher.ask_all(teacher.some(new, GUESSED))
            if not self._follow_hints():
                return

    def _follow_hints(self) -> bool:
        """Learn from the valid inputs met so far, where that is cheap and loses nothing. Say whether that paid."""
        teacher, learned, failed = self.teacher, 0, 0
        for hint in filter(self._is_hint, sorted(teacher.members, key=len)):
            before, examples = self.hypothesis, dict(teacher.examples)
            needed, refuted = list(filter(before.accepts, examples)), len(teacher.refuted)
            if self._learn_from(hint, HINT_COST) and all(map(self.hypothesis.accepts, needed)):
                learned += 1
                failed += len(teacher.refuted) > refuted  # it may lead into an odd corner of the language
            else:
                teacher.examples, failed = examples, failed + 1
                self.hypothesis = Repairer(teacher, before).consistent()
            if learned == MAX_HINTS or failed == MAX_FAILED_HINTS:
                break
        return learned > failed

    def _is_hint(self, text: str) -> bool:
        """Whether the grammar rejects the text, and not just for want of a space after a keyword or beside a number.

        A lax lexer reads `thenend`, but nobody writes it.
        """
        keywords = tuple(word for word in self.hypothesis.grammar.literals if len(word) > 1 and word.isalpha())
        if any(word.startswith(keywords) for word in set(self.teacher.atoms(text)) - self.teacher.vocabulary):
            return False
        spaced = re.sub(r"(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])", " ", text)
        return not self.hypothesis.accepts(text) and not self.hypothesis.accepts(spaced)

    def _learn_from(self, text: str, most: float = math.inf) -> bool:
        """Extend the grammar by one thing that the text has and it lacks, if that can be done."""
        teacher, old = self.teacher, self.hypothesis.grammar
        example = self._shrinker.shrink(text, self.hypothesis)
        self._lessons[example] += 1
        if self._lessons[example] > MAX_RELEARNED or len(example) > MAX_EXAMPLE:
            return False
        teacher.examples[example] = None
        if (wider := explained(teacher, self.hypothesis, example, most, self._lessons[example] < 3)) is None:
            return False
        repairer = Repairer(teacher, without_false_prefixes(teacher, wider, old))
        repairer.consistent()
        self._check_cells(repairer, old)
        self.hypothesis = trees = repairer.hypothesis
        for number, slot in trees.grammar.slots.items():  # what is optional may well repeat
            if number not in old.slots and slot.kind is Kind.PHRASE and slot.optional and slot.fillers:
                teacher.ask(trees.spell_in(number, 2 * trees.part(Cell(number, slot.fillers[0]))))
        return True

    def _check_cells(self, repairer: Repairer, old: Grammar) -> None:
        """Try the new cells in random company, until several in a row are valid."""
        rng = self.teacher.rng
        cells = [
            (number, filler)
            for number, slot in repairer.hypothesis.grammar.slots.items()
            for filler in slot.fillers
            if slot.kind is Kind.PHRASE and (number not in old.slots or filler not in old.slots[number].fillers)
        ]
        rng.shuffle(cells)
        clean = turn = 0
        while clean < min(12, 3 * len(cells)):
            slot, filler = cells[turn % len(cells)]
            trees, turn, clean = repairer.hypothesis, turn + 1, clean + 1
            if slot in trees.grammar.slots and filler in trees.grammar.slots[slot].fillers:
                clean *= repairer.check(trees.random_around(slot, (trees.random_node(filler, 3, rng),), rng))

    def _check_texts(self) -> None:
        """Check inputs as users will meet them: seeds with a slip in them, and what `gi generate` gives."""
        teacher = self.teacher
        words = [tuple(text) for text in [*teacher.seeds, *teacher.examples] if len(text) <= MAX_CHECKED]
        edits = map("".join, islice(slips(words, teacher.alphabet, teacher.rng), 20 * SLIPS))
        texts = list(islice(filter(self.hypothesis.accepts, edits), SLIPS))
        lengths = [min(len(seed), MAX_CHECKED) for seed in teacher.seeds]
        finished = readable(self.hypothesis.grammar, teacher.seeds)
        wanted = max(GENERATED, FOR_EACH_RULE * finished.sizes()["rules"])
        texts += map(teacher.familiar, inputs_like(finished, lengths, wanted, teacher.rng))
        invalid = [text for text, verdict in zip(texts, teacher.ask_all(texts), strict=True) if not verdict]
        self._refute(invalid)
        stubborn = list(filter(self.hypothesis.accepts, invalid))
        if len(stubborn) > TOLERATED * len(texts):
            teacher.strict = True
            self._refute(stubborn)

    def _refute(self, invalid: list[str]) -> None:
        repairer = Repairer(self.teacher, self.hypothesis)
        for text in sorted(invalid, key=len)[:MAX_MISTAKES]:
            if self.hypothesis.accepts(text):
                repairer.refute(shrunk_mistake(self.teacher, self.hypothesis, text))
                self.hypothesis = repairer.hypothesis

    def _verify(self, wanted: int) -> None:
        """Repair the grammar until this many new random inputs in a row are valid."""
        repairer, rng = Repairer(self.teacher, self.hypothesis), self.teacher.rng
        clean = 0.0
        while clean < wanted:
            asked = self.teacher.oracle.queries
            unchanged = repairer.check(repairer.hypothesis.random_node(ROOT, rng.choice((4, 8, 16, 32)), rng))
            clean = (clean + (1 if self.teacher.oracle.queries > asked else 0.1)) * unchanged
            self.hypothesis = repairer.hypothesis
