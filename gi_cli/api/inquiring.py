"""Fowlie's two questions, from the user's arguments: which elements are adjuncts, and what must a learner hear?"""

from collections.abc import Callable, Sequence
from typing import Any

from gi_cli.analysis import evidence, findings
from gi_cli.analysis.sample_adjuncts import adjuncts_in_sample
from gi_cli.api.inputs import gather, last_options, take
from gi_cli.api.learning import SEED
from gi_cli.errors import GiError
from gi_cli.formats.samples import Data
from gi_cli.learners.entry import Option
from gi_cli.models.base import Model
from gi_cli.models.classes import Classes
from gi_cli.tokens import MODES, Tokenizer

TOP = Option("top", "int", findings.TOP, "Elements to list.", low=1)
MAX_LENGTH = Option("max_length", "int", findings.LONGEST, "Longest element.", low=1, high=20)
MAX_COUNT = Option(
    "max_count",
    "int",
    None,
    f"The most X's in a string of a set.  [default: {evidence.MAX_COUNT}, or more for a wide -n, -k or -l]",
    low=1,
    high=evidence.COUNT_LIMIT,
)
TOKENS = Option("tokens", "choice", None, "What a symbol is.", choices=tuple(MODES))


def find_adjuncts(
    sources: Sequence[Data], model: Model | None, tell: Callable[[str], None], **options: Any
) -> findings.Findings:
    top, longest = (option.take(options) for option in (TOP, MAX_LENGTH))
    sample = gather(sources, last_options(options, "adjuncts_in"), like=model)
    for remark in sample.remarks:
        tell(remark)
    if model is not None and not isinstance(model, Classes):
        return adjuncts_in_sample(model, sample, longest=longest, top=top)
    from gi_cli.analysis.corpus_adjuncts import adjuncts_in_corpus  # NumPy is slow to import

    return adjuncts_in_corpus(sample if model is None else model.rewrite(sample), longest=longest, top=top)


def inquire(left: str, element: str, right: str, *, algorithms: Sequence[str] = (), **options: Any) -> evidence.Inquiry:
    if not element:
        raise GiError("give the element to ask about, as in --left a --element b --right c")
    mode, seed, max_count = (option.take(options) for option in (TOKENS, SEED, MAX_COUNT))
    tokens = Tokenizer(mode or ("words" if any(len(text.split()) > 1 for text in (left, element, right)) else "chars"))
    question = evidence.Question(tokens.split(left), tokens.split(element), tokens.split(right), tokens)
    options = take(options, list(options))
    max_count = max_count or evidence.counts_for(options)
    learners = evidence.suitable([algorithms] if isinstance(algorithms, str) else algorithms)
    return evidence.Inquiry(question, list(evidence.answers(question, learners, options, max_count, seed)), max_count)
