"""The concept lattice of whatever is given (Clark 2009).

a cross table            its concepts
a sample                 Sub(D) by Con(D): the exact lattice of the finite language D
a sample and an oracle   B(K, L, F), with K = Sub(D) and F = Con(D) unless they are given
an automaton alone       the exact lattice of its language
"""

from collections.abc import Sequence

from gi_cli.errors import GiError, Unsuited
from gi_cli.learners.entry import Run
from gi_cli.models.contexts import Context
from gi_cli.models.lattice import CrossTable, Lattice
from gi_cli.oracles import Oracle
from gi_cli.sample import Sample
from gi_cli.tokens import Word


def learn(
    sample: Sample,
    run: Run,
    oracle: Oracle | None,
    strings: Sequence[Word] | None,
    contexts: Sequence[Context] | None,
    close: bool,
    lexical: bool,
    window: int | None,
    min_support: int,
    table: CrossTable | None = None,
) -> Lattice:
    chosen = strings is not None or contexts is not None
    if table is not None and (oracle or chosen or close or lexical or window):
        raise GiError("a cross table takes only --min-support; the other options, and oracles, are for samples")
    if window and (oracle or chosen or not lexical):
        raise GiError("--window applies only with --lexical, to a sample alone")
    if close and (lexical or min_support > 1):
        raise GiError("--close has no meaning with --lexical or --min-support: such a lattice has no concatenation")

    if table is not None:
        lattice = Lattice(table, sample.tokens, min_support)
    else:
        from gi_cli.learners.lattice import sources  # a cross table needs none of it

        positives = sample.positives.distinct() if len(sample) else sample
        if oracle and not chosen and not len(positives):
            lattice = sources.of_automaton(oracle, lexical)
        elif not oracle and not len(positives):
            raise Unsuited("lattice needs a cross table, positive strings, or an automaton as --oracle-model")
        elif oracle or chosen:
            lattice = sources.of_table(positives, oracle, strings, contexts, run, close, lexical)
        else:
            lattice = sources.of_sample(positives, lexical, window, min_support)
        if min_support > 1:
            lattice = Lattice(lattice.table, sample.tokens, min_support)
    lattice.sizes()  # so that the time limit covers the enumeration
    return lattice
