"""Clark's lattice representations: concept lattices, CBFGs and distributional lattice grammars."""

from gi_cli.learners.entry import Learner, Option

_STRINGS = Option("strings", "strings", None, "A sample file of the strings K. Writes the model down, with no search.")
_CONTEXTS = Option("contexts", "contexts", None, "The contexts F, one JSON pair of strings a line. Likewise.")
_CLOSE = Option("close", "flag", False, "Add strings until the lattice is closed under concatenation.")

LEARNERS = (
    Learner(
        "cbfg",
        "lattice.cbfg:learn",
        needs="sample and oracle",
        gives="cbfg",
        learns="context-free languages with the finite context and finite kernel properties, as feature grammars",
        source="Clark, Eyraud and Habrard 2008, 2010; Clark's tutorial, part 4",
        options=(_STRINGS, _CONTEXTS),
        anytime=True,
    ),
    Learner(
        "lattice",
        "lattice.concepts:learn",
        needs="any",
        gives="lattice",
        learns="the concept lattice of a cross table, of a sample's substrings and contexts, or of a regular language",
        source="Ganter and Wille 1999; Clark 2009; Clark's tutorial, part 5",
        options=(
            _STRINGS,
            _CONTEXTS,
            _CLOSE,
            Option("lexical", "flag", False, "Relate single words to their contexts: a lexical hierarchy."),
            Option("window", "int", None, "With --lexical, keep only this many symbols of each side of a context.", 1),
            Option("min_support", "int", 1, "Keep only concepts with this many objects.", low=1, high=2**31 - 1),
        ),
    ),
    Learner(
        "dlg",
        "lattice.dlg:learn",
        needs="sample and oracle",
        gives="dlg",
        learns="languages that a finite set of contexts defines, some of them not context-free, as lattice grammars",
        source="Clark 2009, 2010; Clark's tutorial, part 5",
        options=(_STRINGS, _CONTEXTS, _CLOSE),
        anytime=True,
    ),
)
