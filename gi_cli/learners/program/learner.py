"""The `program` learner: the grammar of a parser, from a few valid inputs and membership queries.

It is distributional learning (Clark 2010) on a table of its own making. Substrings are templates such as `if ( _ ) _`,
contexts are their slots, and the oracle fills each cell once. Only seeds that the grammar rejects add to the table,
and each is first shrunk, so the queries grow with the size of the grammar and hardly with the seeds. There is no
guarantee of identification: the result is as good as the checks in `lessons` can make it.
"""

import random
from contextlib import suppress

from gi_cli.errors import LimitError, TimeLimitError, Unsuited, counted
from gi_cli.learners.entry import Run
from gi_cli.learners.program.drafts import Drafts
from gi_cli.learners.program.grammar import START, Cell, Claim, Grammar
from gi_cli.learners.program.rules import EXACT
from gi_cli.learners.program.sampling import inputs_like
from gi_cli.learners.program.teacher import Teacher
from gi_cli.learners.program.tidy import readable
from gi_cli.models.cfg import Cfg
from gi_cli.oracles import Oracle
from gi_cli.progress import time_limit
from gi_cli.sample import Sample

MEASURED = 200  # fresh inputs on which precision is measured
MAX_LENGTH = 2_000  # of one of them
SPARED = 0.1  # the share of a limit that is kept for measuring


def learn(sample: Sample, run: Run, *, oracle: Oracle) -> Cfg:
    if not len(sample):
        raise Unsuited("program needs seeds: name a folder of valid inputs, or a .jsonl file of them")
    if sample.tokens != EXACT:
        raise Unsuited(
            "program finds the tokens itself; give --tokens exact, and no --lowercase or --split-punctuation"
        )
    seeds = sorted({"".join(word) for word in sample.words()}, key=lambda seed: (len(seed), seed))
    rng = random.Random(run.seed)
    drafts = Drafts(Teacher(oracle, seeds, rng, spared=min(MEASURED - 1, int(SPARED * oracle.remaining))))
    interrupted = False
    try:
        with time_limit(None if run.time_limit is None else (1 - SPARED) * run.remaining()):
            drafts.run()
    except LimitError as error:
        run.cut_short = isinstance(error, TimeLimitError)
    except KeyboardInterrupt:
        interrupted = True
        run.record["interrupted"] = True
        run.notes.append("interrupted: this is the best grammar so far")
    oracle.stopped = interrupted or run.cut_short
    best = drafts.best()
    unlearned = [seed for seed in seeds if not best.accepts(seed)]
    if unlearned:
        run.notes.append(f"the grammar holds {counted(len(unlearned), 'seed')} verbatim, without generalising")
    grammar = readable(_with_literals(best.grammar, unlearned), seeds)
    asked = counted(oracle.queries, "query", "queries")
    verdicts = [] if interrupted else _fresh_verdicts(grammar, seeds, oracle, run, rng)
    if verdicts:
        run.record["precision"] = precision = round(sum(verdicts) / len(verdicts), 3)
        asked = counted(oracle.queries, "query", "queries")
        asked += f"; precision {precision:.3f} on {counted(len(verdicts), 'fresh input')}"
    run.notes.append(asked)
    return grammar


def _with_literals(grammar: Grammar, texts: list[str]) -> Grammar:
    wider = grammar.copy()
    for text in texts:
        wider.allow(Cell(START, wider.add_template((text,)) if text else Claim.EMPTY))
    return wider


def _fresh_verdicts(grammar: Cfg, seeds: list[str], oracle: Oracle, run: Run, rng: random.Random) -> list[bool]:
    """The oracle's answers on generated inputs that it has not been asked about, as many as the limits allow."""
    verdicts = []
    with suppress(LimitError, KeyboardInterrupt), time_limit(None if run.time_limit is None else run.remaining()):
        for word in inputs_like(grammar, [min(len(seed), MAX_LENGTH) for seed in seeds], MEASURED, rng, oracle.known):
            verdicts.append(oracle(word))
    return verdicts
