"""Learners that put questions to an oracle."""

from gi_cli.learners.entry import Learner, Option

_LENGTH = Option(
    "equivalence_length",
    "int",
    None,
    "Test a hypothesis on every string up to this length. By default, as far as 3,000 strings go.",
)
_TABLE = (
    Option("prefixes", "strings", None, "Close the table with these rows, and ask no equivalence query."),
    Option("suffixes", "strings", None, "Close the table with these columns, and ask no equivalence query."),
)

LEARNERS: tuple[Learner, ...] = (
    Learner(
        name="lstar",
        function="queries.lstar:learn",
        needs="oracle",
        gives="dfa",
        learns="any regular language, by filling a table of prefixes and suffixes",
        source="Angluin 1987; Rivest and Schapire 1993",
        options=(*_TABLE, _LENGTH),
        anytime=True,
        stepwise=True,
    ),
    Learner(
        name="kv",
        function="queries.kv:learn",
        needs="oracle",
        gives="dfa",
        learns="any regular language, with fewer queries than lstar, by sorting prefixes down a tree of suffixes",
        source="Kearns and Vazirani 1994; Rivest and Schapire 1993",
        options=(*_TABLE, _LENGTH),
        anytime=True,
        stepwise=True,
    ),
    Learner(
        name="congruential",
        function="queries.congruential:learn",
        needs="oracle",
        gives="cfg",
        learns="context-free languages whose nonterminals each generate congruent strings",
        source="Clark 2010",
        options=(_LENGTH,),
        anytime=True,
    ),
    Learner(
        name="lattice-cfg",
        function="queries.lattice_cfg:learn",
        needs="sample and oracle",
        gives="cfg",
        learns="context-free languages whose nonterminals are each fixed by k strings (primal) or k contexts (dual)",
        source="Clark 2010; Yoshinaka 2011",
        options=(
            Option(
                "mode",
                "choice",
                "primal",
                "Nonterminals are sets of strings (primal) or of contexts (dual).",
                choices=("primal", "dual"),
            ),
            Option("k", "int", 1, "The most strings or contexts that fix a nonterminal.", low=1),
            _LENGTH,
        ),
        anytime=True,
    ),
)
