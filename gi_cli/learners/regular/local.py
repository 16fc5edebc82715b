"""Learners that remember windows of n symbols. Each pads a string with n - 1 boundary marks a side, in linear time."""

from itertools import chain

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.strings import Strings
from gi_cli.core.windows import Windows, as_sets
from gi_cli.errors import GiError
from gi_cli.learners.entry import Run
from gi_cli.models.factor_sets import FactorSets
from gi_cli.models.factors import Local
from gi_cli.models.grams import LEFT, RIGHT, substrings_of
from gi_cli.sample import Sample
from gi_cli.tokens import Word, quoted, show_symbol


def learn_ngram(sample: Sample, run: Run, *, n: int) -> Local:
    """Store every window. Identifies the strictly n-local languages."""
    return Local(n, _windows(sample.strings, n), sample.symbols, sample.tokens)


def learn_tier(sample: Sample, run: Run, *, n: int, tier: Word | None) -> Local:
    """Erase the symbols off the tier, then store every window."""
    if tier is None:
        tier = _needed_symbols(sample.strings, n)
    elif unseen := [symbol for symbol in tier if symbol not in sample.symbols]:
        example = quoted(sample.tokens.join(sample.symbols[:3]))
        raise GiError(f"--tier has {quoted(unseen[0])}, which is not in the sample; write it as a string: {example}")
    projected = sample.strings.renamed({symbol: symbol for symbol in tier})
    return Local(n, _windows(projected, n), sample.symbols, sample.tokens, tier)


def learn_testable(sample: Sample, run: Run, *, n: int) -> FactorSets:
    """Store each string's whole set of windows. Identifies the locally n-testable languages."""
    windows = Windows(n)
    met, starts = windows.scan(sample.strings, n - 1, True)
    factors = windows.factors(sample.symbols).words()
    index = {factor: i for i, factor in enumerate(sorted(factors))}
    sets = as_sets(met, starts, vec[i32]([index[factor] for factor in factors]))
    return FactorSets(n, list(index), (tuple(sets.codes(int(row))) for row in sets.distinct()[0]), sample.tokens)


def _windows(strings: Strings, n: int) -> Strings:
    windows = Windows(n)
    windows.scan(strings, n - 1, False)
    return windows.factors(strings.symbols)


def _needed_symbols(strings: Strings, n: int) -> Word:
    """Jardine and McMullin (2017): a symbol leaves the tier if the sample shows it free to come and go everywhere."""
    seen = substrings_of(_windows(strings, n + 1).words())
    shorter = [factor for factor in seen if len(factor) == n - 1] if n > 1 else [()]
    longer = [factor for factor in seen if len(factor) == n + 1]

    def is_free(symbol: str) -> bool:
        inserted = (
            (*factor[:i], symbol, *factor[i:])
            for factor in shorter
            for i in range(factor[:1] == (LEFT,), n - (factor[-1:] == (RIGHT,)))
        )
        deleted = (factor[:i] + factor[i + 1 :] for factor in longer for i in range(n + 1) if factor[i] == symbol)
        return all(factor in seen for factor in chain(inserted, deleted))

    return tuple(symbol for symbol in strings.symbols if not is_free(show_symbol(symbol)))
