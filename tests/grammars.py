"""Small grammars written briefly, random ones, and their languages worked out naively."""

from itertools import product

from gi_cli.models.cfg import Cfg
from gi_cli.models.rules import Nonterminal
from gi_cli.tokens import Tokenizer


def grammar(**rules):
    """`grammar(S="aSb|")`: a capital is a nonterminal, and the first one starts."""
    bodies = {
        head: [[Nonterminal(c) if c.isupper() else c for c in body] for body in text.split("|")]
        for head, text in rules.items()
    }
    return Cfg(bodies, next(iter(rules)), Tokenizer())


def random_grammar(rng):
    heads = "SABC"[: rng.randint(1, 4)]
    lengths = rng.choice([(0, 1, 1, 2, 2, 3), (1, 2, 2, 3, 4), (1, 2)])

    def body():
        return "".join(rng.choices(heads + "aabb", k=rng.choice(lengths)))

    return grammar(**{head: "|".join(body() for _ in range(rng.randint(1, 4))) for head in heads})


def all_words(alphabet, length):
    return [word for n in range(length + 1) for word in product(alphabet, repeat=n)]


def parse_counts(cfg, length):
    """Each sentence of at most `length` symbols, with 1 if it has one parse and 2 if it has more."""
    counts = {name: {} for name in cfg.rules}
    while True:
        new = {name: {} for name in cfg.rules}
        for name, bodies in cfg.rules.items():
            for body in bodies:
                partial = {(): 1}
                for item in body:
                    longer = {}
                    options = counts[item.name] if isinstance(item, Nonterminal) else {(item,): 1}
                    for (left, m), (right, n) in product(partial.items(), options.items()):
                        if len(left + right) <= length:
                            longer[left + right] = longer.get(left + right, 0) + m * n
                    partial = longer
                for word, n in partial.items():
                    new[name][word] = min(new[name].get(word, 0) + n, 2)
        if new == counts:
            return counts[cfg.start]
        counts = new
