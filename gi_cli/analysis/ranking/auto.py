"""`--algo auto`: choose a learner by what the data is, and then by a quick ranking."""

import math
import random
from typing import TYPE_CHECKING, NamedTuple

from gi_cli.analysis.ranking.folds import Fold, has_repeats, make_folds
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
MAX_SYMBOLS = 250_000  # ranked; the winner then learns from all
SECONDS = 10.0  # for each trial, and well above what `_is_quick` allows
FINALISTS = 4
CHANCE = 0.6  # a quality below this is no ground for choosing
TOLERANT = 0.75  # share of held-out strings
GENERAL = 0.98  # recall from which a model is taken not to be remembering
RETRIED_SYMBOLS = 100_000
SOLVED = 0.995
BEAM = Candidate("beam", {})
FEW_SYMBOLS = 4

Choice = tuple[list[Candidate], str]
"""The learners to try in turn, and why the first was picked."""


def choose(sample: Sample, oracle: "Oracle | None", run: Run, pool: Pool) -> Choice:
    if oracle is not None:
        algorithm, reason = _with_oracle(sample, oracle)
        return [Candidate(algorithm, {})], reason
    sample.check_consistent()
    sample = sample.labelled
    if len(sample) < TINY or not fold_count(sample):
        return _by_rule(sample)
    part = _part_of(sample, run.seed)
    race = _Race(make_folds(part, fold_count(part), run.seed), run, pool)
    if NEGATIVE in sample.labels:
        choice = _by_labels(part, race)
    else:
        choice = (has_repeats(sample) and _by_perplexity(part, race)) or _by_decoys(part, race)
    return choice or _by_rule(sample)


def _by_labels(sample: Sample, race: "_Race") -> Choice | None:
    """`beam` can search for long, so it joins only if the others leave room to improve."""
    heat = race.heat([entrant for entrant in race.entrants(sample) if entrant != BEAM])
    if heat and heat[0].quality < SOLVED and (heat[0].quality >= CHANCE or _is_quick(BEAM, sample)):
        heat = sorted([*race.heat([BEAM]), *heat], key=Standing.order)
    standings = race.finals(heat)
    if standings and standings[0].quality < CHANCE:
        return [BEAM], "no learner did well on held-out strings, and it needs the least data"
    return _winners(standings, len(heat), "negatives")


def _by_perplexity(sample: Sample, race: "_Race") -> Choice | None:
    counting = [entrant for entrant in race.entrants(sample) if registry.find(entrant.algorithm).gives == "pfa"]
    standings = sorted(race.heat(counting), key=lambda standing: standing.perplexity or math.inf)
    if not standings:
        return None
    reason = "the strings repeat, so their frequencies matter, and it has the best held-out perplexity"
    hint = "" if Candidate("pfa", {}) in counting else "; --algo pfa is slower, and often more accurate"
    return _picks(standings), f"{reason} ({standings[0].perplexity:.3f}){hint}"


def _by_decoys(sample: Sample, race: "_Race") -> Choice | None:
    heat = race.heat(race.entrants(sample))
    erratic = [standing for standing in heat if _is_erratic(standing) and len(sample.strings.data) <= RETRIED_SYMBOLS]
    standings = race.finals([standing for standing in heat if standing not in erratic])
    standings += race.retried(erratic, sample) if erratic else []
    standings.sort(key=Standing.order)
    tolerant = [standing for standing in heat if standing.tally.recall >= TOLERANT]
    if standings and standings[0].assured <= 0.5 and tolerant:
        tolerant.sort(key=lambda standing: standing.tally.false_accepts)
        return _picks(tolerant), "no learner tells the sample from decoys, and it is the strictest to accept most of it"
    return _winners(standings, len(heat), "decoys")


def _is_erratic(standing: Standing) -> bool:
    """A statistical learner may find the structure in one fold and miss it in the whole sample, or the reverse."""
    name = standing.candidate.algorithm
    return (name == "mdl" or registry.find(name).gives == "pfa") and standing.tally.recall >= GENERAL


def _winners(standings: list[Standing], tried: int, others: str) -> Choice | None:
    if not standings:
        return None
    tally = standings[0].tally
    reason = f"of {tried} tried, it did best on held-out strings, accepting {tally.recall:.1%}"
    return _picks(standings), reason + (
        f" and rejecting {tally.specificity:.1%} of {others}" if tally.negatives else ""
    )


def _is_quick(entrant: Candidate, sample: Sample) -> bool:
    """Whether a trial should take no more than a few seconds. A bound on work, unlike one on time, is reproducible."""
    lengths = (int(sample.strings.length(row)) for row in range(len(sample)))
    merging = len(sample.strings.data) * len(sample.symbols)
    match entrant.algorithm:
        case "pfa":  # on few strings it takes as long, and gains nothing that a test could show
            return len(sample) >= 500 and merging <= 300_000 and NEGATIVE not in sample.labels
        case "beam" | "mdl":
            return merging <= 100_000
        case "edsm" | "clark-thollard" | "rlips" | "apfa":
            return merging <= 50_000_000
        case "subst" | "klsubst":
            return sum(length**3 for length in lengths) <= 10_000_000
        case "sp":
            return bool(sum(min(length, len(sample.symbols)) ** entrant.options["n"] for length in lengths) <= 10**8)
    return True


def _picks(standings: list[Standing]) -> list[Candidate]:
    return [standing.candidate for standing in standings]


def _with_oracle(sample: Sample, oracle: "Oracle") -> tuple[str, str]:
    if oracle.model is not None and oracle.model.walker() is not None:
        return "kv", "the oracle is an automaton, so it can be learned exactly"
    if not len(sample.positives) and oracle.model is None:
        return "kv", "there is an oracle but no sample; for a language that is not regular, add a sample"
    if len(sample.positives) and sample.tokens == Tokenizer("exact") and len(oracle.alphabet) > FEW_SYMBOLS:
        return "program", "there is an oracle, and the sample looks like a program's input"
    return "congruential", "there is an oracle, and the language need not be regular"


def _by_rule(sample: Sample) -> Choice:
    reason = "the sample is too small to hold strings out"
    if NEGATIVE in sample.labels:
        return [Candidate("edsm", {})], f"{reason}, and this learner agrees with every label"
    for candidate in (Candidate("0rev", {}), Candidate("krev", {"k": 1}), Candidate("krev", {"k": 2})):
        if not registry.fit(candidate.algorithm, sample, Run(), **candidate.options).is_universal():
            return [candidate], f"{reason}, and this is the boldest learner that does not accept everything"
    return [Candidate("0rev", {})], reason


def _part_of(sample: Sample, seed: int) -> Sample:
    rows = max(TINY, len(sample) * MAX_SYMBOLS // (len(sample.strings.data) + len(sample)))
    return (
        sample if rows >= len(sample) else sample.select(sorted(random.Random(seed).sample(range(len(sample)), rows)))
    )


class _Race(NamedTuple):
    """Cross-validation in which those who fail, or fall clearly behind, run no more folds."""

    folds: list[Fold]
    run: Run
    pool: Pool

    def entrants(self, sample: Sample) -> list[Candidate]:
        return [entrant for entrant in candidates(sample) if self.run.time_limit or _is_quick(entrant, sample)]

    def heat(self, entrants: list[Candidate]) -> list[Standing]:
        return self._after(list(map(Standing, entrants)), self.folds[0]) if self.folds else []

    def finals(self, standings: list[Standing]) -> list[Standing]:
        for number, fold in enumerate(self.folds[1:]):
            close = [standing for standing in standings if not _is_behind(standing, standings[0])]
            if len(close) < 2:
                break
            standings = self._after(close[: FINALISTS * (1 if number else 2)], fold)
        return standings

    def retried(self, standings: list[Standing], sample: Sample) -> list[Standing]:
        """Each keeps its held-out recall, but its model of the whole sample is the one that meets the decoys."""
        recalls = {str(standing.candidate): standing.tally for standing in standings}
        wholes = self._after([Standing(s.candidate) for s in standings], self.folds[0]._replace(train=sample))
        return [
            Standing(
                candidate, [last._replace(tally=last.tally._replace(true_accepts=recalls[str(candidate)].true_accepts))]
            )
            for candidate, (last,) in wholes
        ]

    def _after(self, standings: list[Standing], fold: Fold) -> list[Standing]:
        seconds = min(SECONDS, max(self.run.remaining(), 0) / (3 * len(standings) or 1))
        # `pfa` plans its work by its time limit, so it must have none here if it will have none on the whole sample.
        unlimited = () if self.run.time_limit else ("pfa",)
        standings = advance(standings, [fold], self.pool, self.run.seed, seconds, unlimited=unlimited)
        self.run.cut_short |= any(standing.cut_short for standing in standings)
        return sorted((standing for standing in standings if not standing.failure), key=Standing.order)


def _is_behind(standing: Standing, leader: Standing) -> bool:
    return leader.quality - standing.quality > 2 * math.hypot(leader.error, standing.error)
