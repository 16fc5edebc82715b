"""Running a state-merging learner to its end, and telling its steps to a user who asked for them."""

from collections.abc import Callable, Collection, Iterable, Sequence

from gi_cli.core.merging.greedy import Decision
from gi_cli.core.merging.hypothesis import PROMOTED, Hypothesis
from gi_cli.errors import counted
from gi_cli.learners.entry import Run, Step
from gi_cli.models.pictures import automaton_graph
from gi_cli.models.views import Graph
from gi_cli.progress import report


def hypothesis_graph(hypothesis: Hypothesis, symbols: Sequence[str], marked: Collection[int] = ()) -> Graph:
    """The hypothesis as it stands. Nodes go by their numbers in the prefix tree, here and in `marked`."""
    nodes = list(hypothesis.nodes())
    states = [state for state, node in enumerate(nodes) if node in marked]
    return automaton_graph(hypothesis.automaton(), symbols, names=[str(node) for node in nodes], marked=states)


def follow(
    hypothesis: Hypothesis,
    decisions: Iterable[Decision],
    symbols: Sequence[str],
    run: Run,
    reason: Callable[[Decision], str],
) -> None:
    """Make all the decisions, which an order of `gi_cli.core.merging.greedy` yields for the hypothesis."""
    if run.step:
        run.step(
            Step(f"The prefix tree has {counted(hypothesis.size, 'node')}.", hypothesis_graph(hypothesis, symbols))
        )
    for made, decision in enumerate(decisions):
        if made % 64 == 0:
            report(f"merging: {counted(len(hypothesis.reds), 'state')} so far")
        if run.step:
            blue, red, _ = decision
            text, changed = (f"Keep {blue} as a state", blue) if red == PROMOTED else (f"Merge {blue} into {red}", red)
            run.step(Step(f"{text}: {reason(decision)}.", hypothesis_graph(hypothesis, symbols, [changed])))
