"""From classes of substrings to a grammar: the part that `subst`, `klsubst` and `nts` share."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from math import comb

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.class_rules import ClassRules
from gi_cli.core.substrings import Congruence, Substrings
from gi_cli.errors import LimitError, counted
from gi_cli.learners.contextfree.chains import Chains
from gi_cli.learners.contextfree.limits import check_cost
from gi_cli.learners.entry import Run
from gi_cli.models.cfg import Cfg
from gi_cli.models.cfg_file import Numbered
from gi_cli.progress import report
from gi_cli.sample import Sample

MAX_SUBSTRINGS = 25_000_000
MAX_SPLITS = 1_000_000_000
MAX_RULES = 20_000_000
GIANT_SYMBOLS = 5  # a class is giant with this many symbols and most of the text,
GIANT_VOCABULARY = 100  # or with this many and a fifth of it
CHAINS_TRIED = 30
LINKS_WANTED = 4


def substrings_of(sample: Sample) -> Substrings:
    check_cost(sample, lambda length: comb(length + 1, 3), MAX_SPLITS, "splits of substrings")
    check_cost(sample, lambda length: comb(length + 1, 2), MAX_SUBSTRINGS, "substrings")
    report("numbering the substrings")
    return Substrings(sample.distinct().strings)


def closed(congruence: Congruence) -> Congruence:
    """Congruence closure: [uv] and [u'v'] are one class whenever [u] is [u'] and [v] is [v']."""
    for rounds in count(1):
        report(f"closing the classes, round {rounds}")
        if not congruence.close_once():
            break
    return congruence


def short_names() -> Iterator[str]:
    """S, then A to Z, A1 to Z1, and so on."""
    yield "S"
    for number in count():
        yield from (f"{letter}{number or ''}" for letter in "ABCDEFGHIJKLMNOPQRTUVWXYZ")


def bracketed(texts: list[str]) -> list[str]:
    """`[ab]`, with no blank inside, and primed where two names would be the same."""
    seen: Counter[str] = Counter()
    names = []
    for text in texts:
        name = f"[{text.replace(' ', '_')}]"
        names.append(name + "'" * seen[name])
        seen[name] += 1
    return names


def grammar_of(congruence: Congruence, sample: Sample, run: Run, reduce: bool) -> Cfg:
    """The rules [a] -> a and [uv] -> [u][v], or their reduction. The classes that hold sentences start."""
    substrings, classes = congruence.substrings, congruence.classes()
    sentences = substrings.sentences
    whole = [int(substrings.at(int(sentences.starts[i]), sentences.length(i))) for i in range(len(sentences))]
    starts = dict.fromkeys(classes[substring] for substring in whole if substrings.in_use(substring))
    rules = ClassRules(substrings, classes, vec[i32](starts))
    if reduce:
        report("reducing the grammar")
        rules.reduce()
    report("listing the rules")
    if not rules.list_rules(MAX_RULES):
        cure = "--max-length leaves long sentences out" if reduce else "leave out --no-reduce"
        raise LimitError(f"the grammar would have more than {MAX_RULES:,} rules; {cure}")
    grammar, heads = rules.grammar(0 in whole)
    if reduce:
        names = list(islice(short_names(), len(heads)))
    else:
        shortest = rules.shortest()
        members = [int(shortest[int(head)]) for head in heads]
        words = (substrings.word(int(substrings.place[s]), int(substrings.length[s])) for s in members)
        names = bracketed([sample.tokens.show(word) for word in words])
        names[0] = names[0] if heads[0] else "S"
    run.record["classes"] = rules.count()
    _report_collapse(congruence, classes, sample, run)
    return Cfg(Numbered(grammar, names, sentences.symbols), names[0], sample.tokens)


def _report_collapse(congruence: Congruence, classes: vec[i32], sample: Sample, run: Run) -> None:
    substrings = congruence.substrings
    tokens = Counter(int(substrings.at(p, 1)) for p in range(len(substrings.row)))
    members: dict[int, list[int]] = {}
    for substring, _ in tokens.most_common():
        members.setdefault(classes[substring], []).append(substring)
    giant = max(members.values(), key=lambda symbols: sum(tokens[s] for s in symbols) * (len(symbols) > 1), default=[])
    share = sum(tokens[substring] for substring in giant) / max(tokens.total(), 1)
    if (len(giant) >= GIANT_SYMBOLS and share > 0.5) or (len(giant) >= GIANT_VOCABULARY and share > 0.2):
        run.notes += _collapse_notes(Chains(congruence, sample.tokens), giant, share)


def _collapse_notes(chains: Chains, giant: list[int], share: float) -> Iterator[str]:
    """Of the chains from the commonest symbol to the next few, show one that is brief and all of contexts."""
    candidates = filter(None, (chains.between(giant[0], other, closure=False) for other in giant[1:CHAINS_TRIED]))
    chain = min(candidates, key=lambda links: abs(len(links) - LINKS_WANTED), default=[]) or chains.between(
        giant[0], giant[1]
    )
    yield (
        f"the classes collapsed: one giant class holds {counted(len(giant), 'symbol')}, {share:.0%} of the text, so "
        f"the grammar overgenerates. This chain of shared contexts makes {chain[0].left} like {chain[-1].right}:"
    )
    yield from (f"  {link.left} = {link.right}: {link.reason}" for link in chain)
    yield "`gi show MODEL --why U V --in SAMPLE` explains any two strings; klsubst unites fewer as -k and -l grow"
