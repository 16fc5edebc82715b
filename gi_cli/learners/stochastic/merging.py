"""What the state-merging learners share: one run of the engine, and the choice of its level on held-out strings."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from gi_cli.core.merging.greedy import Decision
from gi_cli.core.merging.hypothesis import Hypothesis
from gi_cli.core.stochastic.likeliest import Likeliest, estimated, heavy_first
from gi_cli.core.stochastic.similarity import Test
from gi_cli.core.stochastic.weighted import Weighted
from gi_cli.core.strings import Strings
from gi_cli.core.trie import PrefixTree
from gi_cli.errors import TimeLimitError, Unsuited, counted
from gi_cli.learners.entry import Run
from gi_cli.learners.stochastic import MIN_COUNT, held_out
from gi_cli.learners.stochastic.steps import first_step, step_for
from gi_cli.models.pfa import Pfa
from gi_cli.progress import report, time_limit
from gi_cli.sample import Sample

TRIAL_STRINGS = 12_500  # the levels are tried on at most this many
FEWEST_TO_CHOOSE = 100  # strings; with fewer, held-out scores are mostly chance
TRIAL_SHARE = 0.3  # of the time that is left, for an anytime method to choose its level


class Method(NamedTuple):
    """`test` makes the test for a value of the option `level`. The first of `levels` is the one to beat.

    If `unmerged`, the test reads the prefix tree as it was at first. If `anytime`, the time limit is no error:
    the nodes that are left then join the states found so far.
    """

    level: str
    levels: Sequence[float]
    test: Callable[[float], Test]
    min_count: int = MIN_COUNT
    states: int | None = None
    order: Callable[[Hypothesis, Likeliest], Iterator[Decision]] = heavy_first
    unmerged: bool = False
    anytime: bool = False


def learn_by_merging(sample: Sample, run: Run, method: Method, level: float | None, smoothing: float | None) -> Pfa:
    """Choose the `level` and the `smoothing` that are not given, and then learn from the whole sample."""
    levels = [level] if level else method.levels if len(sample) >= FEWEST_TO_CHOOSE else method.levels[:1]
    level = levels[0]
    if len(sample) >= held_out.FEWEST and (len(levels) > 1 or not smoothing):
        given, held = held_out.split(sample.strings, run.seed, TRIAL_STRINGS)
        with while_time_lasts(run, TRIAL_SHARE) if method.anytime else nullcontext():
            level, verdict = _best_level(given, held, method, levels, smoothing)
            smoothing = verdict.smoothing
    automaton, decisive = merged(PrefixTree(sample.strings), sample.strings, method, level, run)
    if sample.symbols and not decisive:
        raise too_small(sample)
    run.record["parameters"] = {method.level: level}
    return Pfa(automaton, sample.symbols, sample.tokens, smoothing or held_out.USUAL_SMOOTHING)


@contextmanager
def while_time_lasts(run: Run, share: float) -> Iterator[None]:
    """Leave the block, and mark the run as cut short, once it has taken this share of the time that is left."""
    try:
        with time_limit(run.time_limit, share * run.remaining()):
            yield
    except TimeLimitError:
        run.cut_short = True


def too_small(sample: Sample) -> Unsuited:
    return Unsuited(
        f"a sample of {counted(len(sample), 'string')} is too small for a test of frequencies to tell any two states "
        "apart\ngive more strings, repeats included, or use a learner that needs none: 0rev, krev, ngram or subst"
    )


def _best_level(
    given: Strings, held: Strings, method: Method, levels: Sequence[float], smoothing: float | None
) -> tuple[float, held_out.Verdict]:
    """The first level, unless a later one is clearly better; with its verdict."""
    tree = PrefixTree(given)

    def trial(level: float) -> tuple[float, held_out.Verdict]:
        automaton, _ = merged(tree, given, method, level)
        return level, held_out.judge(automaton, given.symbols, held, smoothing)

    usual = trial(levels[0])
    return next((other for other in map(trial, levels[1:]) if other[1].beats(usual[1])), usual)


def merged(
    tree: PrefixTree, strings: Strings, method: Method, level: float, run: Run | None = None
) -> tuple[Weighted, bool]:
    """The automaton, and whether the test could have told any two states apart."""
    hypothesis = Hypothesis(tree)
    tested = Hypothesis(tree) if method.unmerged else hypothesis
    score = Likeliest(strings, method.test(level), tested, method.min_count, method.states or tree.size)
    step = run.step if run else None
    if step:
        step(first_step(hypothesis, strings.symbols))
    for made, decision in enumerate(method.order(hypothesis, score)):
        if made % 256 == 0:
            report(f"merging with {method.level} {level:g}: {counted(len(hypothesis.reds), 'state')} so far")
            if made and run and method.anytime and run.remaining() <= 0:
                score.hurried = run.cut_short = True
        if step:
            step(step_for(decision, hypothesis, score, strings.symbols))
    return estimated(hypothesis), score.decisive
