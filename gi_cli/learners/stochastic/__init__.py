"""Probabilistic automata, from samples in which repeats count."""

from gi_cli.learners.entry import Learner, Option

MIN_COUNT = 5  # visits; at a lenient level, a test would set most smaller nodes apart by chance

_CHOSEN = "chosen on held-out strings if not given."
_ALPHA = Option("alpha", "float", None, f"The test's significance level; {_CHOSEN}", high=1, exclusive=True)
_SMOOTHING = Option("smoothing", "float", None, f"The weight of unseen events; {_CHOSEN}", high=1000, exclusive=True)
_STATES = Option("states", "int", None, "The most states.", low=1, high=2**31 - 1)
_STRICTER = "--algo ngram -n 3, or `gi score` in place of `gi accept`"


def _min_count(default: int | None, help: str = "A node with fewer visits is merged untested.") -> Option:
    return Option("min_count", "int", default, help, low=1, high=2**31 - 1)


LEARNERS = (
    Learner(
        "clark-thollard",
        "stochastic.clark_thollard:learn",
        needs="repeats",
        gives="pfa",
        learns="deterministic probabilistic automata, by comparing the frequencies of suffixes",
        source="Clark and Thollard 2004; Castro and Gavaldà 2008; Fowlie, section 7",
        options=(
            Option(
                "delta", "float", None, f"The adaptive test's significance level; {_CHOSEN}", high=1, exclusive=True
            ),
            Option("mu", "float", None, "Use the fixed test: states differ by this much.", high=2, exclusive=True),
            _min_count(None, f"A node with fewer visits is merged untested: {MIN_COUNT}, or 10 with --mu."),
            _STATES,
            _SMOOTHING,
        ),
        grid=({},),
        stricter=_STRICTER,
        stepwise=True,
    ),
    Learner(
        "alergia",
        "stochastic.alergia:learn",
        needs="repeats",
        gives="pfa",
        learns="deterministic probabilistic automata, by comparing the frequencies of next symbols",
        source="Carrasco and Oncina 1994",
        options=(_ALPHA, _min_count(MIN_COUNT), _STATES, _SMOOTHING),
        grid=({},),
        stricter=_STRICTER,
        stepwise=True,
    ),
    Learner(
        "rlips",
        "stochastic.alergia:learn_rlips",
        needs="repeats",
        gives="pfa",
        learns="the same, with a test that earlier merges cannot mislead",
        source="Carrasco and Oncina 1999",
        options=(_ALPHA, _min_count(MIN_COUNT), _STATES, _SMOOTHING),
        grid=({},),
        stricter=_STRICTER,
        stepwise=True,
    ),
    Learner(
        "apfa",
        "stochastic.apfa:learn",
        needs="repeats",
        gives="pfa",
        learns="acyclic probabilistic automata: no repetition",
        source="Ron, Singer and Tishby 1998",
        options=(
            Option("mu", "float", None, f"States differ by this much; {_CHOSEN}", high=2, exclusive=True),
            _min_count(10, "The nodes of one depth that have fewer visits are pooled."),
            _SMOOTHING,
        ),
        grid=({},),
        stepwise=True,
    ),
    Learner(
        "pfa",
        "stochastic.fitted:learn",
        needs="repeats",
        gives="pfa",
        learns="the probabilistic automaton, deterministic or not, that best predicts held-out strings",
        source="Baum and Welch's EM, in the stepwise form of Liang and Klein 2009",
        options=(_STATES, _SMOOTHING),
        grid=({},),
        stricter=_STRICTER,
        anytime=True,
    ),
)
