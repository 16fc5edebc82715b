"""What every learner in the registry must do, and every kind of model."""

import json
import os
import pickle
import random
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import gi_cli
from gi_cli.errors import GiError
from gi_cli.formats.modelfile import dumps, loads
from gi_cli.formats.samples import read_samples
from gi_cli.learners.registry import LEARNERS, owners
from gi_cli.models import KINDS
from tests.cases import ROOT, all_strings

# Fowlie's ab*c, which nearly every learner can identify.
SAMPLE = {"a" + "b" * n + "c": 2 ** (9 - n) for n in range(6)}
STRINGS = all_strings("abc", 5)
TARGET = gi_cli.from_regex("ab*c")
CANNOT_REPEAT = {"finite", "apfa"}
OTHER_LANGUAGE = {"sp", "classes", "pfa"}
SAVED = sorted((ROOT / "tests/data/version-1").glob("*.yaml"))
each_learner = pytest.mark.parametrize("name", LEARNERS)


@cache
def learned(name):
    needs = LEARNERS[name].needs
    data = SAMPLE if needs in ("sample", "repeats", "corpus") else list(SAMPLE)
    options = {"oracle": TARGET} if "oracle" in needs or needs == "any" else {}
    if needs == "labelled":
        options["negative"] = [text for text in STRINGS if not TARGET.accepts(text)]
    return gi_cli.learn(name, data, **options)


def verdicts(model):
    return [model.accepts(text) for text in STRINGS]


@each_learner
def test_it_gives_its_kind_and_recovers_the_target(name):
    model = learned(name)
    assert model.kind == LEARNERS[name].gives and model.learned["algorithm"] == name
    if name != "classes":
        assert all(map(model.accepts, SAMPLE))
    if name not in OTHER_LANGUAGE:
        assert verdicts(model) == verdicts(TARGET)
        assert model.accepts("a" + "b" * 12 + "c") == (name not in CANNOT_REPEAT)


@each_learner
def test_saving_and_pickling_change_nothing(name):
    model = learned(name)
    for copy in (loads(dumps(model)), pickle.loads(pickle.dumps(model))):
        assert dumps(copy) == dumps(model)
        assert name == "classes" or verdicts(copy) == verdicts(model)


@pytest.mark.parametrize("name", [name for name in LEARNERS if name != "classes"])
def test_every_route_gives_the_same_language(name):
    model = learned(name)
    assert list(map(bool, model.verdicts(read_samples([STRINGS]).strings))) == verdicts(model)
    assert ["".join(word) for word in model.members(5)] == [text for text in STRINGS if model.accepts(text)]
    drawn = model.generate(5, max_length=6)
    assert len(drawn) == 5 and all(len(text) <= 6 and model.accepts(text) for text in drawn)
    assert not model.accepts("axc") and "never seen" in model.reason(tuple("axc"))


def test_the_same_bytes_whatever_the_hash_seed():
    script = "from tests.learners.test_conformance import *; print(json.dumps([dumps(learned(n)) for n in LEARNERS]))"
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, cwd=ROOT, capture_output=True, check=True)
    assert json.loads(done.stdout) == [dumps(learned(name)) for name in LEARNERS]


def test_learners_that_share_an_option_share_its_type_and_flag():
    assert all(len({(option.type, option.flag) for option in takers.values()}) == 1 for takers in owners().values())


@pytest.mark.quick
def test_a_model_of_each_kind_in_format_1_opens_and_gives_the_same_verdicts():
    recorded = json.loads((ROOT / "tests/data/version-1/verdicts.json").read_text())
    models = {path.stem: gi_cli.load(path) for path in SAVED}
    assert {model.kind for model in models.values()} == set(KINDS)
    for name, model in models.items():
        assert model.sizes() == recorded[name]["sizes"]
        assert {text: model.accepts(text) for text in recorded[name]["verdicts"]} == recorded[name]["verdicts"]


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_every_command_works_or_says_why_not(gi, path):
    assert json.loads(gi("show", path, "--json").out)["kind"] == gi_cli.load(path).kind
    assert gi("compare", path, path).out == "equal\n"
    assert gi("show", path).status == gi("draw", path, "-o", "out.svg").status == 0
    Path("strings.txt").write_text("ac\n")
    for command, *rest in (
        ("accept", "ac"),
        ("parse", "abc"),
        ("parse", "abc", "-o", "out.dot"),
        ("score", "ac"),
        ("eval", "strings.txt"),
        ("generate",),
        ("generate", "--all", "--max-length", 3),
        ("compare", SAVED[0], "--max-length", 3),
        ("adjuncts", "--left", "a", "--element", "b", "--right", "c"),
        *(("export", "--to", notation) for notation in ("regex", "att", "nltk", "lark", "gbnf", "aalpy", "cxt")),
    ):
        status, out, err = gi(command, path, *rest)
        assert status in (0, 1) or (not out and err.startswith("gi: ") and err.count("\n") <= 2)


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_damaged_model_is_refused_or_works(path):
    rng = random.Random(0)
    parts = re.findall(r'\w+|"[^"]*"|.', path.read_text(), re.S)
    values = [at for at, part in enumerate(parts) if part.strip(" ,:")]
    outcomes = set()
    for _ in range(150):
        damaged = list(parts)
        for at in rng.sample(values, rng.randint(1, 2)):
            damaged[at] = rng.choice([parts[rng.choice(values)], "", "0", "-1", "99999999999", "[]", "{}", '""', "nan"])
        try:
            model = loads("".join(damaged))
            outcomes.add("opened")
            assert loads(dumps(model)).kind == model.kind and model.describe() and model.tables() and model.graph()
            model.accepts("abc") or model.reason(model.tokens.split("abc"))
            assert all(map(model.accepts, model.generate(2, max_length=4)))
        except GiError:
            outcomes.add("refused")
    assert outcomes == {"opened", "refused"}
