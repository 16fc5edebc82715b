"""Why a learner of substitutable languages took two strings to be interchangeable, or did not."""

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.substrings import Congruence
from gi_cli.errors import GiError
from gi_cli.learners.contextfree import nts, substitutable
from gi_cli.learners.contextfree.chains import Chains
from gi_cli.learners.contextfree.limits import short_rows
from gi_cli.learners.entry import Run
from gi_cli.learners.registry import check_options, find
from gi_cli.models.base import Model
from gi_cli.models.classed import Classed
from gi_cli.models.views import Table
from gi_cli.sample import Sample
from gi_cli.tokens import Tokenizer, Word, quoted

CHAINS_SHOWN = 12
CONTEXTS_SHOWN = 5


def why(model: Model, sample: Sample, one: Word, other: Word) -> tuple[bool, list[Table]]:
    """Whether the strings are in one class, and the chain that shows it. The model's learner is run on `sample`."""
    if isinstance(model, Classed):  # its learner saw classes
        sample, one, other = model.classes.rewrite(sample), model.classes.classify(one), model.classes.classify(other)
    congruence = _congruence(model, sample.positives)
    chains = Chains(congruence, sample.tokens)
    u, v = (_substring(congruence, word, sample.tokens) for word in (one, other))
    both = f"{chains.text(u)} and {chains.text(v)}"
    if congruence.sets.find(u) != congruence.sets.find(v):
        number = congruence.substrings.number
        spans = [(s, [span for span, at in enumerate(number) if at == s][:CONTEXTS_SHOWN]) for s in (u, v)]
        rows = [(chains.text(s), chains.context(span)) for s, found in spans for span in found]
        return False, [Table(f"No chain of shared contexts joins {both}", ("string", "occurs in"), rows)]
    if u == v:
        return True, [Table(f"{both} are the same string", (), ())]
    tables: list[Table] = []
    pending: list[tuple[int, int, int | None]] = [(u, v, None)]
    asked = {frozenset((u, v))}
    while pending and len(tables) < CHAINS_SHOWN:
        left, right, before = pending.pop(0)
        links = chains.between(left, right, before)
        title = f"Why {chains.text(left)} = {chains.text(right)}"
        steps = [(link.left, link.right, link.reason) for link in links]
        tables.append(Table(title if tables else f"{both} are interchangeable", ("this", "is like", "why"), steps))
        for link in links:
            pending += [(*pair, link.time) for pair in link.parts if frozenset(pair) not in asked]
            asked.update(map(frozenset, link.parts))
    if pending:
        tables[-1] = tables[-1]._replace(note="Ask again about any pair that is not explained here.")
    return True, tables


def _congruence(model: Model, sample: Sample) -> Congruence:
    algorithm, recorded = model.learned.get("algorithm"), model.learned.get("parameters")
    if algorithm not in ("subst", "klsubst", "nts"):
        raise GiError("--why explains the grammars that subst, klsubst and nts learn, and this is not one")
    learner = find(algorithm)
    settings = {option.name: option.default for option in learner.options}
    settings |= recorded if isinstance(recorded, dict) else {}
    check_options(learner, settings)
    sample = short_rows(sample, Run(), settings["max_length"])
    if algorithm == "nts":
        return nts.congruence(sample, settings["min_count"], settings["threshold"])
    return substitutable.congruence(sample, settings.get("k", 0), settings.get("l", 0))


def _substring(congruence: Congruence, word: Word, tokens: Tokenizer) -> int:
    if not word:
        raise GiError("the empty string is in no class; --why takes two non-empty strings")
    numbers = {symbol: number for number, symbol in enumerate(congruence.substrings.sentences.symbols)}
    substring = congruence.substrings.find(vec[i32]([numbers.get(symbol, -1) for symbol in word]))
    if substring < 0:
        raise GiError(f"{quoted(tokens.show(word))} occurs nowhere in the sample, so it has no context to share")
    return substring
