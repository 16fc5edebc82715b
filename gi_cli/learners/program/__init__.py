"""The input grammar of a program, from a few valid inputs and the program's verdicts."""

from gi_cli.learners.entry import Learner

LEARNERS = (
    Learner(
        "program",
        "program.learner:learn",
        needs="sample and oracle",
        gives="cfg",
        learns="the input grammar of a parser: its tokens, white space and recursion",
        source="Clark 2010, applied to programs as in Kulkarni, Lemieux and Sen 2021",
        anytime=True,
        tokens="exact",
    ),
)
