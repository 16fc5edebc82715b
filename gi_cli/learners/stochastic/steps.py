"""`--steps` for the merging learners: the states so far, with the candidates as boxes, and each decision's reason."""

from collections.abc import Iterable, Sequence

from gi_cli.core.merging.greedy import Decision
from gi_cli.core.merging.hypothesis import PROMOTED, Hypothesis
from gi_cli.core.stochastic.likeliest import Likeliest
from gi_cli.core.stochastic.similarity import STOP
from gi_cli.errors import counted
from gi_cli.learners.entry import Step
from gi_cli.models.views import Edge, Graph, Node
from gi_cli.tokens import quoted, show_symbol

MAX_REASONS = 3  # states that a new one is told apart from, in words


def first_step(hypothesis: Hypothesis, symbols: Sequence[str]) -> Step:
    text = f"Start with one state, which owns {counted(hypothesis.visits(0), 'string')}. The boxes are candidates."
    return Step(text, _graph(hypothesis, symbols, 0))


def step_for(decision: Decision, hypothesis: Hypothesis, score: Likeliest, symbols: Sequence[str]) -> Step:
    """For the decision that was just made."""
    blue, red, _ = decision
    states = _numbers(hypothesis.reds)
    parent = next(state for state, node in enumerate(states) if hypothesis.arc(node, hypothesis.symbol(blue)) == blue)
    visits = counted(hypothesis.visits(blue), "suffix", "suffixes")
    candidate = f"The candidate after state {parent} and {quoted(symbols[hypothesis.symbol(blue)])}, with {visits},"
    if red == PROMOTED:
        reasons = _differences(score, blue, states, symbols) or "There is no state that it may join."
        return Step(f"{candidate} becomes state {len(states) - 1}. {reasons}", _graph(hypothesis, symbols, blue))
    if not score.testing:
        reason = "It is not tested: it is under --min-count, or --states is reached."
    elif score.bound >= 1:
        reason = "It has too few to differ from that state, which suits them best."
    else:
        reason = f"Their frequencies agree to within the bound, {score.bound:.2f}."
    return Step(f"{candidate} joins state {states.index(red)}. {reason}", _graph(hypothesis, symbols, red))


def _differences(score: Likeliest, blue: int, states: list[int], symbols: Sequence[str]) -> str:
    reasons = []
    for red in _numbers(score.tried)[:MAX_REASONS] if score.testing else ():
        if not score.test.similar(score.tested, blue, red):
            path, ours, theirs = score.test.witness()
            outcome = " ".join("the end" if code == STOP else quoted(symbols[code]) for code in path)
            reasons.append(
                f"Against state {states.index(red)}, the frequency of {outcome} is {ours:.2f}, not {theirs:.2f}, "
                f"and the bound is {score.test.bound:.2f}."
            )
    if reasons and len(score.tried) > MAX_REASONS:
        reasons.append(f"It differs from {counted(len(score.tried) - MAX_REASONS, 'more state')} too.")
    return " ".join(reasons)


def _numbers(nodes: Iterable[int]) -> list[int]:
    return list(nodes)


def _graph(hypothesis: Hypothesis, symbols: Sequence[str], marked: int) -> Graph:
    reds, blues = _numbers(hypothesis.reds), sorted(_numbers(hypothesis.blues))
    place: dict[int, int] = {node: i for i, node in enumerate(reds + blues)}
    nodes = [Node(str(place[red]), "final" if hypothesis.stops(red) else "state", red == marked) for red in reds]
    nodes += [Node(counted(hypothesis.visits(blue), "suffix", "suffixes"), "box") for blue in blues]
    edges = [
        Edge(place[red], place[hypothesis.target(arc)], show_symbol(symbols[hypothesis.symbol(arc)]))
        for red in reds
        for arc in sorted(_numbers(hypothesis.arcs(red)), key=hypothesis.symbol)
    ]
    return Graph(nodes, edges, starts=[0])
