"""The fields of a `pfa` file, to and from an automaton."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64

from gi_cli.core.document import Value
from gi_cli.core.stochastic.weighted import Builder, Weighted, zeros
from gi_cli.core.strings import in_symbol_order

SLACK: Final = 0.002  # by which a state's probabilities may miss 1, so that three times 0.333 will do
LEAST: Final = 1e-100  # of a probability that is not 0, so that products do not vanish
MOST_VISITS: Final = 1e18


def read_weighted(document: Value, counted: bool) -> tuple[Weighted, tuple[str, ...], list[str]]:
    """What the start reaches: the automaton, its symbols and its states' names. If `counted`, each state has visits."""
    start = document.need("start")
    table = document.need("transitions").entries()
    finals = document.need("final").entries()
    places = {start.text(): start} | finals | table  # where each state is defined
    numbers = {name: number for number, name in enumerate(places)}
    builder = Builder(len(numbers))
    codes: dict[str, int] = {}
    for name, value in finals.items():
        builder.stop[numbers[name]] = _probability(value)
    for name, place in places.items():
        total = builder.stop[numbers[name]]
        for symbol, targets in table[name].entries().items() if name in table else {}.items():
            if not symbol:
                raise targets.error("a PFA has no transitions on the empty string")
            if targets.map is None:
                raise targets.error('expected next states with their probabilities, such as "a": {1: 0.5}')
            for after, value in targets.map.items():
                if after not in numbers:
                    raise value.error(f"state {after!r} is under neither `final` nor `transitions`")
                builder.add(numbers[name], codes.setdefault(symbol, len(codes)), numbers[after], _probability(value))
                total += _probability(value)
        if abs(total - 1) > SLACK:
            raise place.error(f"the probabilities of state {name!r}, stopping included, sum to {total:.4g}, not 1")

    visits = zeros(len(numbers))
    for name in places if counted else {}:
        visits[numbers[name]] = document.need("visits").need(name).number(LEAST, MOST_VISITS)
    symbols = in_symbol_order(list(codes), builder.symbol, vec[i32]([0])).symbols
    automaton = builder.from_probabilities(visits)
    symbols = in_symbol_order(list(symbols), automaton.symbol, vec[i32]([0])).symbols
    every = list(places)
    names = [every[state] for state in builder.reached]
    distances = automaton.skeleton().distances()
    for state in range(automaton.size):
        if distances[state] < 0:
            raise places[names[state]].error(f"no string can end once it is in state {names[state]!r}; add to `final`")
    return automaton, symbols, names


def _probability(value: Value) -> float:
    number = value.number()
    if 0 < number < LEAST:
        raise value.error(f"a probability is 0 or at least {LEAST:g}")
    return number


def transition_lines(automaton: Weighted, keys: list[str]) -> list[str]:
    """A line for each state that has arcs. `keys` are the symbols, as YAML."""
    lines = []
    for state in range(automaton.size):
        low = i64(automaton.first[state])
        parts = [f"  {state}: {{"]
        for arc in range(low, i64(automaton.first[state + 1])):
            symbol = automaton.symbol[arc]
            if arc == low or symbol != automaton.symbol[arc - 1]:
                parts.append(f"{'' if arc == low else '}, '}{keys[symbol]}: {{")
            else:
                parts.append(", ")
            parts.append(f"{automaton.target[arc]}: {_number(automaton.chance[arc])}")
        if len(parts) > 1:
            lines.append("".join(parts) + "}}\n")
    return lines


def _number(value: float) -> str:
    text = repr(value)
    return text if "." in text else text.replace("e", ".0e")  # YAML 1.1 takes 1e-05 for text
