"""Unambiguous NTS languages (Clark 2006): frequent substrings are united when their contexts are distributed alike.

Quadratic in the frequent substrings that share one context. The paper's PAC guarantee takes `min_count` and `threshold`
from bounds on the target grammar, so the defaults carry none. The classes are closed under concatenation, which is
sound for an NTS target.
"""

from gi_cli.core.substrings import Congruence
from gi_cli.errors import Unsuited, counted
from gi_cli.learners.contextfree.classes import closed, grammar_of, substrings_of
from gi_cli.learners.contextfree.limits import short_rows
from gi_cli.learners.entry import Run
from gi_cli.models.cfg import Cfg
from gi_cli.progress import report
from gi_cli.sample import Sample


def congruence(sample: Sample, min_count: int, threshold: float) -> Congruence:
    substrings = substrings_of(sample)
    counts = sample.strings.distinct()[1]
    occurrences = substrings.occurrences(counts)
    substrings.keep_frequent(occurrences, min_count)
    classes = Congruence(substrings)
    classes.unite_similar(counts, occurrences, float(threshold))
    return closed(classes)


def nts(sample: Sample, run: Run, *, min_count: int, threshold: float, reduce: bool, max_length: int | None) -> Cfg:
    sample = short_rows(sample, run, max_length)
    grammar = grammar_of(congruence(sample, min_count, threshold), sample, run, reduce)
    if sample.symbols and not grammar.numbered.grammar.body:
        raise Unsuited(
            f"nts needs a sentence that occurs {min_count:,} times, whole or inside others, and none does; "
            "lower --min-count, or use subst or klsubst"
        )
    report("parsing the sample")
    if rejected := grammar.verdicts(sample.strings).count(0):
        run.notes.append(
            f"the grammar rejects {rejected:,} of the {counted(len(sample), 'sample')}, whose parts are too rare; "
            "a lower --min-count takes in more"
        )
    return grammar
