"""An anytime search over merges, for samples too sparse for EDSM.

It starts from EDSM's answer, and widens its beam until it has an automaton that is much shorter to write down than the
labels are. Chance does not give such an automaton (Blumer, Ehrenfeucht, Haussler and Warmuth 1987).

When the positive strings were drawn by walking the target, how often each arc is taken says far more than the labels
do. Held-out strings decide whether to use that.
"""

import math
import random
from collections import deque

from gi_cli.core.merging.hypothesis import Hypothesis
from gi_cli.errors import counted
from gi_cli.learners.entry import Run
from gi_cli.learners.labelled.greedy import edsm_decisions
from gi_cli.learners.labelled.problem import Problem, conclude
from gi_cli.learners.labelled.search import Lead, Search, until_time_limit
from gi_cli.models.dfa import Dfa
from gi_cli.progress import report
from gi_cli.sample import Sample

# Bounds on `Answer.share`
TRUSTED = 0.5
BEYOND_DOUBT = 0.125

PATIENCE = 40  # revisions in a row that may fail
ON_TRACK = 12.0  # bits of merit; a sweep that gets no more has found nothing to revise
CHEAP_WIDTH = 128  # up to here, a trusted answer is checked by a wider sweep
MAX_WIDTH = 1 << 17
FOLDS = 5
HELD_OUT = 1000  # strings that are enough to choose a score
TRIAL_NODES = 100_000  # and the most work to spend on further folds
USELESS_ERROR, TRUSTED_ERROR = 0.4, 0.05


def learn(sample: Sample, run: Run, noise: float) -> Dfa:
    problem = Problem.of(sample, noise)
    greedy = problem.hypothesis()
    by_labels = Search(problem, walks=False, seed=run.seed, jobs=run.jobs)
    by_walks, walk_error = None, None
    with until_time_limit(run):
        lead = by_labels.adopt(_edsm(problem, greedy))
        if by_labels.share > BEYOND_DOUBT:
            walk_error = _error_if_walks_are_better(problem, run.seed)
        if walk_error is None:
            _widen(by_labels, lead, MAX_WIDTH)
        else:
            by_walks = Search(problem, walks=True, seed=run.seed)
            by_walks.widen_walks()
            if walk_error > TRUSTED_ERROR + noise or by_labels.share < by_walks.share:
                _widen(by_labels, lead, CHEAP_WIDTH)

    if by_walks and by_walks.best and by_labels.share >= min(TRUSTED, by_walks.share):
        search = by_walks
        thin = walk_error is not None and walk_error > TRUSTED_ERROR + noise
        why = f"in a trial on held-out strings, {walk_error:.0%} of the verdicts were wrong"
    else:
        search = by_labels
        thin = search.share > TRUSTED
        bits = counted(round(problem.label_bits), "bit")
        why = f"the labels hold {bits}, and an automaton of this size could fit them by chance"
    model = conclude(search.answer() if search.best else greedy.automaton(), sample, run, noise)
    run.record |= {"evidence": "walks" if search.walks else "labels", "trusted": not thin}
    if thin:
        cure = "give more strings" + (", or a longer --time-limit" if run.cut_short else "")
        run.notes.append(f"the data is too thin to trust this result: {why}; {cure}")
    return model


def _edsm(problem: Problem, hypothesis: Hypothesis) -> Hypothesis:
    report("merging greedily")
    deque(edsm_decisions(problem, hypothesis), 0)
    return hypothesis


def _widen(search: Search, lead: Lead, widest: int) -> None:
    """Few labels can pin down only a small automaton, and a narrow beam finds that."""
    widest = min(widest, 512 << int(search.problem.label_bits / 64))
    width = 8
    record = ON_TRACK
    while search.share > BEYOND_DOUBT:
        if lead.merit > (record if search.share <= TRUSTED else ON_TRACK):
            record = max(record, search.revise(lead, PATIENCE).merit)
        if width > widest or (width > CHEAP_WIDTH and search.share <= TRUSTED):
            break
        lead = search.sweep(width)
        width *= 4
    search.polish(PATIENCE if search.share > BEYOND_DOUBT else 2)


def _error_if_walks_are_better(problem: Problem, seed: int) -> float | None:
    """The held-out error of merging by counts, if it beats both EDSM and guessing. Each label's errors weigh half."""
    rows = list(range(len(problem.labels)))
    random.Random(seed).shuffle(rows)
    rows.sort(key=problem.labels.__getitem__)  # so that each fold has its share of either label
    held, edsm_wrong, walks_wrong = b"", b"", b""
    for fold in range(FOLDS):
        train = problem.select(sorted(row for i, row in enumerate(rows) if i % FOLDS != fold))
        test = problem.select(rows[fold::FOLDS])
        if len(held) >= HELD_OUT or fold * problem.tree.size > TRIAL_NODES or not train.label_bits:
            break
        by_walks = Search(train, walks=True)
        by_walks.sweep(1)
        by_edsm = _edsm(train, train.hypothesis())
        held += test.labels
        edsm_wrong += bytes(test.labels[row] for row in test.mistakes(by_edsm.automaton(), train.strings.symbols))
        walks_wrong += bytes(test.labels[row] for row in test.mistakes(by_walks.answer(), train.strings.symbols))
    edsm_error, walks_error = (
        sum(wrong.count(label) / max(held.count(label), 1) for label in (0, 1)) / 2
        for wrong in (edsm_wrong, walks_wrong)
    )
    lucky_error = 0.5 - 1 / math.sqrt(len(held) + 1)  # two standard deviations below a guess
    return walks_error if walks_error < min(edsm_error, lucky_error, USELESS_ERROR) else None
