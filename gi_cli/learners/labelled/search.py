"""The search for the likeliest automaton: sweeps of a beam, and revision of what they find.

A sweep starts from the prefix tree. Its best hypothesis is often on the target's track, yet has twin states and a few
wrong merges, made before the evidence was in. Revision keeps a random part of its arcs and searches for the rest
again, now with the evidence that the kept arcs bring (large neighbourhood search).
"""

import math
import random
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from gi_cli.core.automaton import Automaton
from gi_cli.core.merging.beam import FINISHED, Agenda, Arc, Entry, Explorer, Prior
from gi_cli.core.merging.evidence import WalkEvidence
from gi_cli.core.merging.hypothesis import TAKEN, WEIGHT, Hypothesis
from gi_cli.core.minimise import minimised
from gi_cli.errors import TimeLimitError
from gi_cli.learners.entry import Run
from gi_cli.learners.labelled.problem import Problem, automaton_bits
from gi_cli.progress import beat, report, time_limit
from gi_cli.workers import results_of

DEFAULT_SECONDS = 60
PACE = 3.0  # see `Agenda`
ASTRAY = 48.0  # a revision is given up when it falls this many bits below its own best
SHARED_STAGE = 2000  # a stage with this many hypotheses is worth sharing out among processes
WALKED_STATES = 32  # the bound of the prior when counts rate the merges; they usually outweigh it


class Lead(NamedTuple):
    """The hypothesis of most merit that a search met, finished or not."""

    merit: float
    arcs: list[Arc]

    def beats(self, other: "Lead") -> bool:
        """By enough to be worth more search."""
        return self.merit > other.merit + max(1, abs(other.merit) / 1000)


class Answer(NamedTuple):
    """A minimal automaton. The lower its `cost`, the better it is.

    `share` is the bits that it takes to write it down, for each bit of the labels that it explains.
    """

    cost: float
    share: float
    automaton: Automaton
    lead: Lead


class Search:
    """`walks` says whether merges are rated by the counts of the positive strings, or else by labels.

    `best` is the best answer so far. It stays good if a time limit interrupts the search.
    """

    def __init__(self, problem: Problem, walks: bool, seed: int = 0, jobs: int = 1) -> None:
        self.problem = problem
        self.walks = walks
        self.jobs = jobs
        self.rng = random.Random(seed)
        self.best: Answer | None = None
        self.reach = _reach(problem)
        if walks:
            score = WalkEvidence(len(problem.strings.symbols), problem.evidence() if problem.label_bits else None)
            self.explorer = Explorer(problem.hypothesis(), score, Prior(WALKED_STATES), TAKEN)
        else:
            self.explorer = Explorer(problem.hypothesis(), problem.evidence(), Prior(self.reach), WEIGHT)

    def adopt(self, hypothesis: Hypothesis) -> Lead:
        """Consider an answer that was found by other means."""
        explorer = self.explorer
        arcs = Explorer(hypothesis, explorer.score, explorer.prior, explorer.field).arcs()
        return self._follow(explorer.restart(arcs), Agenda(1, 0, 1, 0.0), math.inf)

    def sweep(self, width: int) -> Lead:
        """Only the early stages get the whole width: after them, a hypothesis on the right track is far ahead."""
        if self.walks:
            agenda = Agenda(width, 0, width, 0.0)
        else:
            decisions = 0.35 * self.reach * len(self.problem.strings.symbols)
            broad = max(32, int(decisions + PACE * math.sqrt(decisions)))
            agenda = Agenda(width, broad, max(min(width, 4), width // 16), PACE)
        return self._follow(self.explorer.restart([]), agenda, math.inf)

    def widen_walks(self) -> None:
        """Sweep and revise with ever wider beams, while that helps."""
        lead = self.revise(self.sweep(1), 8)
        width = 4
        while (other := self.revise(self.sweep(width), 8)).beats(lead):
            lead, width = other, 4 * width

    @property
    def share(self) -> float:
        return self.best.share if self.best else math.inf

    def answer(self) -> Automaton:
        """The best so far. Before there is any, the hypothesis in hand, which also fits the sample."""
        return self.best.automaton if self.best else self.explorer.hypothesis.automaton()

    def revise(self, lead: Lead, patience: int) -> Lead:
        """Improve on a lead, until so many tries in a row have failed."""
        failures = 0
        while failures < patience:
            other = self._retry(lead, ASTRAY)
            failures = 0 if other.beats(lead) else failures + 1
            if other.merit >= lead.merit:
                lead = other
        return lead

    def polish(self, patience: int) -> None:
        """Revise the best answer itself. A lead leaves out its last, lightest arcs, and a fault may show only there."""
        failures = 0
        while self.best and failures < patience:
            before = self.best
            self._retry(before.lead, math.inf)
            failures = 0 if self.best.cost < before.cost - 1 else failures + 1

    def _retry(self, lead: Lead, astray: float) -> Lead:
        width = self.rng.choice((2, 4, 8))
        return self._follow(self.explorer.restart(list(self._part(lead.arcs))), Agenda(width, 0, width, 0.0), astray)

    def _part(self, arcs: list[Arc]) -> Iterator[Arc]:
        """The heavier arcs, less some at random, and less all those that enter some states."""
        rng = self.rng
        state_loss, arc_loss = rng.choice((0, 0.05, 0.15)), rng.choice((0, 0.1, 0.25))
        gone = {target for target in sorted({arc[2] for arc in arcs}) if rng.random() < state_loss}
        for arc in arcs[: round(len(arcs) * rng.uniform(0.4, 1))]:
            if arc[2] not in gone and rng.random() >= arc_loss:
                yield arc

    def _follow(self, start: Entry, agenda: Agenda, astray: float) -> Lead:
        """Take stage after stage, until all are finished or have gone astray."""
        explorer = self.explorer
        agenda.stage(0).offer(start)
        peak = start
        while True:
            stage, entries = agenda.take()
            top = max(entries)
            peak = max(peak, top)
            if stage == FINISHED:
                self._consider(top)
            if stage == FINISHED or top[0] < peak[0] - astray:
                explorer.visit(peak[1])
                return Lead(peak[0], explorer.arcs())
            if not self.walks and top[0] < agenda.stage(FINISHED).floor - ASTRAY:
                continue
            if stage % 16 == 0:
                so_far = f"; the best has {self.best.automaton.size:,} states" if self.best else ""
                report(f"searching with a beam of {agenda.width:,}{so_far}")
            if self.jobs > 1 and len(entries) >= SHARED_STAGE:
                self._spread(stage, entries, agenda)
            else:
                explorer.expand(stage, entries, agenda)

    def _consider(self, finished: Entry) -> None:
        self.explorer.visit(finished[1])
        automaton = minimised(self.explorer.hypothesis.automaton())
        problem = self.problem
        bits = automaton_bits(automaton, len(problem.strings.symbols))
        cost = -finished[0] if self.walks else bits + problem.overruled_bits(automaton)
        if self.best is None or cost < self.best.cost:
            explained = problem.label_bits - problem.distinct.overruled_bits(automaton)
            self.best = Answer(cost, bits / max(explained, 1), automaton, Lead(finished[0], self.explorer.arcs()))

    def _spread(self, stage: int, entries: list[Entry], agenda: Agenda) -> None:
        """A stage keeps the same entries in whatever order they come, so the result is that of one process."""
        rounds = math.ceil(len(entries) / (self.jobs * SHARED_STAGE))  # short ones, so that the time limit holds
        size = math.ceil(len(entries) / (self.jobs * rounds))
        shares = [entries[at : at + size] for at in range(0, len(entries), size)]
        for at in range(0, len(shares), self.jobs):
            batch = [
                partial(_expanded, self.problem, self.walks, stage, part, agenda.blank())
                for part in shares[at : at + self.jobs]
            ]
            for filled in results_of(batch, n_jobs=self.jobs):
                agenda.absorb(filled)
            beat()


@contextmanager
def until_time_limit(run: Run) -> Iterator[None]:
    """Leave the block, and mark the run as cut short, when its time is up."""
    try:
        with time_limit(run.remaining(DEFAULT_SECONDS)):
            yield
    except TimeLimitError:
        run.cut_short = True


def _expanded(problem: Problem, walks: bool, stage: int, entries: list[Entry], agenda: Agenda) -> Agenda:
    Search(problem, walks).explorer.expand(stage, entries, agenda)
    return agenda


def _reach(problem: Problem) -> int:
    """The most states that the labels could pin down: those that take two fifths as many bits to write."""
    free_arcs = max(1, len(problem.strings.symbols) - 1)
    states = 8
    while 2.5 * free_arcs * states * math.log2(states) < problem.label_bits:
        states += 1
    return states
