"""Learners for running text."""

from gi_cli.learners.entry import Learner, Option

LEARNERS: tuple[Learner, ...] = (
    Learner(
        "classes",
        "corpus.classes:learn",
        needs="corpus",
        gives="classes",
        learns="word classes, from neighbouring words and spelling; other learners run over them with --over",
        source="Kneser and Ney 1993; Clark 2003; Hofmann 1999",
        options=(Option("clusters", "int", None, "Number of classes; 50, or fewer for a small vocabulary.", 1, 1000),),
    ),
)
