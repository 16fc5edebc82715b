"""`--algo auto`: choose a learner by what the data is, and then by a quick ranking."""

import math
import random
from typing import TYPE_CHECKING

from gi_cli.analysis.ranking.folds import make_folds
from gi_cli.analysis.ranking.pool import Pool
from gi_cli.analysis.ranking.ranking import Standing, advance, candidates, fold_count
from gi_cli.analysis.ranking.trials import Candidate
from gi_cli.learners import registry
from gi_cli.learners.entry import Run
from gi_cli.sample import NEGATIVE, Sample
from gi_cli.tokens import Tokenizer

if TYPE_CHECKING:
    from gi_cli.oracles import Oracle

TINY = 20  # rows; fewer say too little about a learner when held out
REPEATS = 1 / 3  # of the rows, from which their frequencies are taken to matter
MAX_SYMBOLS = 250_000  # ranked; the winner then learns from all
SECONDS = 3.0  # for each trial
FINALISTS = 4
FEW_SYMBOLS = 4


def choose(sample: Sample, oracle: "Oracle | None", run: Run, pool: Pool) -> tuple[list[Candidate], str]:
    """The learners to try in turn, and why the first was picked."""
    if oracle is not None:
        algorithm, reason = _with_oracle(sample, oracle)
        return [Candidate(algorithm, {})], reason
    sample.check_consistent()
    sample = sample.labelled
    if len(sample) < TINY or not fold_count(sample):
        return _by_rule(sample, run)
    part = _part_of(sample, run.seed)
    entrants = candidates(part)
    if NEGATIVE not in sample.labels and _has_repeats(sample):
        counting = [entrant for entrant in entrants if registry.find(entrant.algorithm).gives == "pfa"]
        if standings := _race(counting, part, run, pool, by_perplexity=True):
            figure = f"{standings[0].perplexity:.3f}"
            reason = (
                f"the strings repeat, so their frequencies matter, and it has the best held-out perplexity ({figure})"
            )
            return [standing.candidate for standing in standings], reason
    if not fold_count(part) or not (standings := _race(entrants, part, run, pool, by_perplexity=False)):
        return _by_rule(sample, run)
    tally = standings[0].tally
    others = "negatives" if NEGATIVE in sample.labels else "decoys"
    reason = f"of {len(entrants)} tried, it did best on held-out strings, accepting {tally.recall:.1%}"
    reason += f" and rejecting {tally.specificity:.1%} of {others}" if tally.negatives else ""
    return [standing.candidate for standing in standings], reason + "; `gi rank` shows them all"


def _with_oracle(sample: Sample, oracle: "Oracle") -> tuple[str, str]:
    if oracle.model is not None and oracle.model.walker() is not None:
        return "kv", "the oracle is an automaton, so it can be learned exactly"
    if not len(sample.positives) and oracle.model is None:
        return "kv", "there is an oracle but no sample; for a language that is not regular, add a sample"
    if len(sample.positives) and sample.tokens == Tokenizer("exact") and len(oracle.alphabet) > FEW_SYMBOLS:
        return "program", "there is an oracle, and the sample looks like a program's input"
    return "congruential", "there is an oracle, and the language need not be regular"


def _by_rule(sample: Sample, run: Run) -> tuple[list[Candidate], str]:
    reason = "the sample is too small to hold strings out"
    if NEGATIVE in sample.labels:
        return [Candidate("edsm", {})], f"{reason}, and this learner agrees with every label"
    for candidate in (Candidate("0rev", {}), Candidate("krev", {"k": 1}), Candidate("krev", {"k": 2})):
        if not registry.fit(candidate.algorithm, sample, Run(), **candidate.options).is_universal():
            return [candidate], f"{reason}, and this is the boldest learner that does not accept everything"
    return [Candidate("0rev", {})], reason


def _has_repeats(sample: Sample) -> bool:
    return "pautomac" in sample.formats or len(sample.distinct()) <= (1 - REPEATS) * len(sample)


def _part_of(sample: Sample, seed: int) -> Sample:
    rows = max(TINY, len(sample) * MAX_SYMBOLS // (len(sample.strings.data) + len(sample)))
    return (
        sample if rows >= len(sample) else sample.select(sorted(random.Random(seed).sample(range(len(sample)), rows)))
    )


def _race(entrants: list[Candidate], sample: Sample, run: Run, pool: Pool, *, by_perplexity: bool) -> list[Standing]:
    """All run the first fold. After each, those clearly behind the leader drop out. Gives the rest, best first."""
    folds = make_folds(sample, fold_count(sample), run.seed)
    standings = list(map(Standing, entrants))
    for number, fold in enumerate(folds):
        seconds = min(SECONDS, max(run.remaining(), 0) / (3 * len(standings)))
        standings = advance(standings, [fold], pool, run.seed, seconds)
        run.cut_short |= any(standing.cut_short for standing in standings)
        standings = [standing for standing in standings if not standing.failure]
        if by_perplexity:
            return sorted(standings, key=lambda standing: standing.perplexity or math.inf)
        standings.sort(key=Standing.order)
        standings = [standing for standing in standings if not _is_behind(standing, standings[0])]
        del standings[FINALISTS * (1 if number else 2) :]
        if len(standings) < 2:
            break
    return standings


def _is_behind(standing: Standing, leader: Standing) -> bool:
    """By over two standard errors."""
    variance = sum(
        (accepted + 1) * (total - accepted + 1) / (total + 2) ** 3
        for tally in (standing.tally, leader.tally)
        for accepted, total in ((tally.true_accepts, tally.positives), (tally.false_accepts, tally.negatives))
    )
    return leader.quality - standing.quality > math.sqrt(variance)
