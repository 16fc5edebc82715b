"""Grammars from positive data, by substitutability."""

from gi_cli.learners.entry import Learner, Option

_COMMON = (
    Option("reduce", "flag", True, "Keep the canonical grammar, with a nonterminal for every class."),
    Option("max_length", "int", None, "Leave out the sentences of more symbols than this.", low=1),
)

LEARNERS = (
    Learner(
        "subst",
        "contextfree.substitutable:subst",
        needs="sample",
        gives="cfg",
        learns="substitutable context-free languages",
        source="Clark and Eyraud 2007",
        options=_COMMON,
        grid=({},),
        stricter="--algo klsubst",
    ),
    Learner(
        "klsubst",
        "contextfree.substitutable:klsubst",
        needs="sample",
        gives="cfg",
        learns="k,l-substitutable context-free languages",
        source="Yoshinaka 2008",
        options=(
            Option("k", "int", 1, "Symbols that interchangeable strings must share at the left.", high=1_000_000),
            Option("l", "int", 1, "Symbols that interchangeable strings must share at the right.", high=1_000_000),
            *_COMMON,
        ),
        grid=({"k": 1, "l": 1}, {"k": 2, "l": 2}),
        stricter="a larger -k and -l",
    ),
    Learner(
        "nts",
        "contextfree.nts:nts",
        needs="repeats",
        gives="cfg",
        learns="unambiguous NTS languages, from the frequencies of contexts",
        source="Clark 2006",
        options=(
            Option("min_count", "int", 100, "Use only the substrings that occur this often.", low=1, high=2**62),
            Option("threshold", "float", 0.1, "Contexts' shares must differ by less.", high=2, exclusive=True),
            *_COMMON,
        ),
        stricter="a smaller --threshold",
    ),
    Learner(
        "mcfg",
        "contextfree.multiple:mcfg",
        needs="sample",
        gives="mcfg",
        learns="multidimensionally substitutable multiple context-free languages",
        source="Yoshinaka 2009, 2011",
        options=(
            Option("dimension", "int", 2, "The most strings in one tuple.", low=1, high=8),
            Option("rank", "int", 1, "The most nonterminals on a right side.", low=1, high=2),
            *_COMMON,
        ),
        stricter="--dimension 1",
    ),
)
