"""DFAs by state merging, from positive and negative strings."""

from gi_cli.learners.entry import Learner, Option

_NOISE = Option("noise", "float", 0.0, "The share of labels that may be wrong.", high=0.45)

LEARNERS = (
    Learner(
        "rpni",
        "labelled.greedy:rpni",
        needs="labelled",
        gives="dfa",
        learns="any regular language: makes the first merge that accepts no negative string",
        source="Oncina and García 1992",
        options=(_NOISE,),
        grid=({},),
        stepwise=True,
    ),
    Learner(
        "edsm",
        "labelled.greedy:edsm",
        needs="labelled",
        gives="dfa",
        learns="any regular language, from less data: makes the merge on which most labels agree",
        source="Lang, Pearlmutter and Price 1998",
        options=(_NOISE,),
        grid=({},),
        stepwise=True,
    ),
    Learner(
        "beam",
        "labelled.beam:learn",
        needs="labelled",
        gives="dfa",
        learns="any regular language, from the least data: searches the merges for the likeliest automaton",
        source="beam search over the merges of Lang, Pearlmutter and Price 1998",
        options=(_NOISE,),
        grid=({},),
        anytime=True,
    ),
    Learner(
        "mdl",
        "labelled.mdl:learn",
        needs="sample",
        gives="dfa",
        learns="regular languages from positive data: the automaton whose walks describe the sample most briefly",
        source="Bayesian model merging, after Stolcke and Omohundro 1993",
        grid=({},),
        stricter="more strings, or --algo krev",
        anytime=True,
    ),
)
