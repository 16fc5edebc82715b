"""The reference cases, and small helpers for property tests."""

from itertools import product
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"
AWKWARD = [
    *("<C-v>", "\\", "&amp;", "[i]", "[/b]", "00:00", "a:b:c", "no", "007", "<s>", "^", "$", "S", '"', "'", "#", "|"),
    *("ε", "⋊", "a b", "\\N", "\x1b[0m", "\n", "\u2028", "\x85", "é", "😀"),
]
CASES = yaml.load((ROOT / "tests/data/cases.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)["cases"]


def cases(*learners):
    """Parametrises a test's `case` argument with these learners' cases."""
    chosen = [case for case in CASES if case["learner"] in learners]
    return pytest.mark.parametrize("case", chosen, ids=[case["id"] for case in chosen])


def all_strings(alphabet, max_length, min_length=0):
    """Shortest first, then in the alphabet's order."""
    return ["".join(word) for n in range(min_length, max_length + 1) for word in product(alphabet, repeat=n)]


def random_strings(rng, alphabet="abc", most=6, longest=6):
    return ["".join(rng.choices(alphabet, k=rng.randint(0, longest))) for _ in range(rng.randint(1, most))]


def check_language(model, case):
    """Holds a model to a case's accept, reject and census."""
    assert [text for text in case["accept"] if not model.accepts(text)] == []
    assert [text for text in case["reject"] if model.accepts(text)] == []
    low, high, expected = (case["census"][key] for key in ("min_length", "max_length", "accepted"))
    if len(case["alphabet"]) ** high <= 10_000:
        assert sum(map(model.accepts, all_strings(case["alphabet"], high, low))) == expected
    else:
        assert sum(len(word) >= low for word in model.members(high)) == expected
