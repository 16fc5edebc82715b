"""The lattice of strings and contexts, from a sample, an oracle or an automaton."""

from collections.abc import Sequence

from gi_cli.core.automaton import from_tree
from gi_cli.core.trie import PrefixTree
from gi_cli.errors import Unsuited
from gi_cli.learners.entry import Run
from gi_cli.learners.lattice import occurrences
from gi_cli.learners.lattice.dlg import atoms, closed, write_down
from gi_cli.learners.lattice.search import check_cells, given_table
from gi_cli.models.contexts import Context, bits
from gi_cli.models.dfa import Dfa
from gi_cli.models.lattice import Lattice
from gi_cli.models.syntactic import SyntacticLattice
from gi_cli.oracles import Oracle
from gi_cli.sample import Sample
from gi_cli.tokens import Word


def of_sample(sample: Sample, lexical: bool, window: int | None, min_support: int) -> Lattice:
    words = sample.words()
    found = occurrences.of_symbols(words, window) if lexical else occurrences.of_substrings(words, min_support)
    rows, contexts = occurrences.tabulated(found, min_support)
    if not rows:
        raise Unsuited(f"no context holds {min_support:,} strings; lower --min-support, or try --lexical --window 1")
    if lexical or min_support > 1:
        return Lattice(occurrences.named(rows, contexts, sample.tokens), sample.tokens)
    language = Dfa.minimal(from_tree(PrefixTree(sample.strings)), sample.symbols, sample.tokens)
    return SyntacticLattice(list(rows), contexts, rows.values(), language)


def of_table(
    sample: Sample,
    oracle: Oracle | None,
    strings: Sequence[Word] | None,
    contexts: Sequence[Context] | None,
    run: Run,
    close: bool,
    lexical: bool,
) -> Lattice:
    """With no oracle, the sample stands for the language."""
    words = sample.words()
    always = atoms(oracle.alphabet if oracle else sample.symbols, strings)
    if not lexical:
        table = given_table(oracle or words, words, always, strings, contexts, empty=True)
        grammar = write_down(table, sample.tokens)
        return (closed(grammar, table, run) if close else grammar).lattice
    if contexts is None and words:
        contexts = occurrences.tabulated(occurrences.of_symbols(words, None), 1)[1]
    table = given_table(oracle or words, words, (), strings or always[1:], contexts, empty=False)
    check_cells(len(table.strings), len(table.contexts))
    rows = {word: list(bits(row)) for word, row in zip(table.strings, table.rows(), strict=True)}
    if not rows:
        raise Unsuited("--lexical needs a sample with at least one symbol")
    return Lattice(occurrences.named(rows, table.contexts, sample.tokens), sample.tokens)


def of_automaton(oracle: Oracle, lexical: bool) -> Lattice:
    from gi_cli.learners.lattice.monoid import exact_lattice

    if oracle.model is None or oracle.model.walker() is None:
        raise Unsuited("only an automaton has an exact lattice; give a sample too, or both --strings and --contexts")
    if lexical:
        raise Unsuited("--lexical needs a sample, or --contexts")
    language = oracle.model.to_dfa()
    if language.symbols != oracle.alphabet:
        language = Dfa.from_walker(language, oracle.alphabet, oracle.tokens)
    return exact_lattice(language)
