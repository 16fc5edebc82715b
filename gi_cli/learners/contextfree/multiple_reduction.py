"""The safe reduction, for a learned MCFG: delete derivable rules, and inline nonterminals that have one rule."""

from collections import Counter
from itertools import islice

from gi_cli.core.lengths import ENDLESS
from gi_cli.errors import LimitError, TimeLimitError
from gi_cli.learners.entry import Run
from gi_cli.models.mcfg import Mcfg, Skeleton
from gi_cli.models.mcfg_parser import McfgParser
from gi_cli.models.mcfg_rules import Rule, Variable
from gi_cli.progress import beat, report
from gi_cli.tokens import Tokenizer

MAX_MOVES = 300_000_000  # of the parser, spent on finding derivable rules
MAX_LISTED = 500_000  # tuples, built in trying to write the language as a list


def reduced(rules: list[Rule], start: str, run: Run) -> list[Rule]:
    """Precondition: no nonterminal derives just itself. Then all derivable rules can be deleted at once."""
    budget = MAX_MOVES
    before = -1
    while len(rules) != before:
        report(f"reducing {len(rules):,} rules")
        before = len(rules)
        rules = _inlined(Skeleton(rules, start).rules, start)
        if budget > 0:
            parser = McfgParser([rule for rule in rules if all(rule.parts)], start)
            gone = {
                rule
                for rule in sorted(filter(_size, rules), key=_size)
                if parser.moves < budget and _is_derivable(rule, parser)
            }
            rules = [rule for rule in rules if rule not in gone]
            budget -= parser.moves
    if budget <= 0:
        run.notes.append("the reduction stopped at its limit, so some rules may be redundant; the language is the same")
    return _as_list(rules, start) or rules


def _as_list(rules: list[Rule], start: str) -> list[Rule]:
    """A rule for each sentence, if that is far fewer: overlapping analyses can take hundreds of rules to give one."""
    lengths = Skeleton(rules, start).lengths
    if lengths is None or lengths.longest[0] == ENDLESS:
        return []
    try:
        sentences = list(islice(Mcfg(rules, start, Tokenizer()).members(None, MAX_LISTED), len(rules) // 2 + 1))
    except TimeLimitError:
        raise
    except LimitError:
        return []
    return [Rule(start, (word,)) for word in sentences] if len(sentences) <= len(rules) // 2 else []


def _size(rule: Rule) -> int:
    return sum(map(len, rule.parts))


def _is_derivable(rule: Rule, parser: McfgParser) -> bool:
    beat()
    try:
        return parser.derives_otherwise(rule)
    except TimeLimitError:
        raise
    except LimitError:
        return False


def _inlined(rules: list[Rule], start: str) -> list[Rule]:
    counts = Counter(rule.head for rule in rules)
    single = {rule.head: rule for rule in rules if counts[rule.head] == 1 and rule.head != start}
    result = []
    for rule in rules:
        beat()
        if rule.head not in single:
            while any(child in single for child in rule.children):
                rule = _expanded(rule, single)
            result.append(_in_order(rule))
    return list(dict.fromkeys(result))


def _expanded(rule: Rule, single: dict[str, Rule]) -> Rule:
    """With each child that has a single rule replaced by that rule's right side."""
    variables = rule.variables()
    children: list[str] = []
    values: list[tuple[tuple[str | Variable, ...], ...]] = []
    for child, name in enumerate(rule.children):
        inner = single.get(name) or Rule(
            name, tuple((Variable(0, v.part),) for v in sorted(variables) if v.child == child), (name,)
        )
        shift = len(children)
        values.append(_renumbered(inner, {old: shift + old for old in range(len(inner.children))}))
        children += inner.children
    return Rule(rule.head, rule.apply(values), tuple(children))


def _in_order(rule: Rule) -> Rule:
    """With the children in the order of their first variables, so that equal rules are written alike."""
    order = list(dict.fromkeys(variable.child for variable in rule.variables()))
    parts = _renumbered(rule, {old: new for new, old in enumerate(order)})
    return Rule(rule.head, parts, tuple(rule.children[old] for old in order))


def _renumbered(rule: Rule, new: dict[int, int]) -> tuple[tuple[str | Variable, ...], ...]:
    return tuple(
        tuple(item if isinstance(item, str) else Variable(new[item.child], item.part) for item in part)
        for part in rule.parts
    )
