import random
import re

import pytest

import gi_cli
from benchmarks import problems
from gi_cli.errors import GiError, Unsuited
from gi_cli.learners.labelled import search
from tests.cases import all_strings, cases, check_language

LEARNERS = ["rpni", "edsm", "beam"]


def learn(algo, labels, **options):
    yes, no = ([text for text in labels if labels[text] == wanted] for wanted in (True, False))
    return gi_cli.learn(algo, yes, negative=no, **options)


def random_labels(rng, alphabet, count, longest):
    texts = sorted({"".join(rng.choices(alphabet, k=rng.randint(0, longest))) for _ in range(count)} | {"a", "aa"})
    return {text: rng.random() < 0.5 for text in texts} | {"a": True, "aa": False}


def naive_rpni(labels):
    """Copies the whole automaton for each try, and runs every negative string. A state is named by its prefix."""

    def fold(arcs, final, red, blue):
        final[red] |= final[blue]
        for symbol, child in arcs[blue].items():
            if symbol in arcs[red]:
                fold(arcs, final, arcs[red][symbol], child)
            else:
                arcs[red][symbol] = child

    def accepts(arcs, final, text):
        state = ""
        for symbol in text:
            if (state := arcs[state].get(symbol)) is None:
                return False
        return final[state]

    prefixes = {text[:i] for text in labels if labels[text] for i in range(len(text) + 1)}
    arcs = {p: {q[-1]: q for q in sorted(prefixes) if q and q[:-1] == p} for p in prefixes}
    final = {p: labels.get(p, False) for p in prefixes}
    reds = [""]
    while blues := [(len(q), q, p, a) for p in reds for a, q in arcs[p].items() if q not in reds]:
        _, blue, parent, symbol = min(blues)
        for red in reds:
            tried = {p: dict(arcs[p]) for p in arcs}, dict(final)
            tried[0][parent][symbol] = red
            fold(*tried, red, blue)
            if not any(accepts(*tried, text) for text in labels if not labels[text]):
                arcs, final = tried
                break
        else:
            reds.append(blue)
    return lambda text: accepts(arcs, final, text)


def generated(tmp_path, states, strings, seed):
    """The training file, and the labels of the test strings."""
    problems.dfa(states, strings, seed, str(tmp_path / "p"))
    rows = [line.split() for line in (tmp_path / "p.test").read_text().splitlines()[1:]]
    return tmp_path / "p.train", {tuple(row[2:]): row[0] == "1" for row in rows}


def accuracy(model, labels):
    return sum(model.member(tuple(word)) == label for word, label in labels.items()) / len(labels)


def walks(rng, count):
    """Walks through a sparse automaton on 20 letters, and such walks with one letter changed."""
    letters = "abcdefghijklmnopqrst"
    arcs = [{letter: rng.randrange(15) for letter in rng.sample(letters, 3)} for _ in range(15)]
    labels = {}
    while len(labels) < count:
        text, state = "", 0
        while not (state % 2 and rng.random() < 0.3) and len(text) < 30:
            letter, state = rng.choice(list(arcs[state].items()))
            text += letter
        if rng.random() < 0.5:
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(letters) + text[at + 1 :]
        state = 0
        for letter in text:
            state = None if state is None else arcs[state].get(letter)
        labels[text] = state is not None and state % 2 == 1
    return labels


@pytest.mark.quick
@cases("rpni")
def test_cases(case):
    model = gi_cli.learn("rpni", case["sample"], negative=case["negatives"])
    check_language(model, case)
    assert model.sizes()["states"] == case["expect"]["states"]


@pytest.mark.parametrize("alphabet", ["ab", "abcde"])
def test_rpni_matches_a_naive_version(alphabet):
    rng = random.Random(alphabet)
    texts = all_strings(alphabet, 7 if alphabet == "ab" else 4)
    for _ in range(40):
        labels = random_labels(rng, alphabet, 20, 6)
        assert list(map(learn("rpni", labels).accepts, texts)) == list(map(naive_rpni(labels), texts))


@pytest.mark.parametrize("algo", LEARNERS)
def test_models_agree_with_their_labels(algo):
    rng = random.Random(algo)
    for alphabet in ["a", "ab", "abc", "abcdefghijklmnopqrstuvwxyz"] * 2:
        labels = random_labels(rng, alphabet, 25, 7)
        assert accuracy(learn(algo, labels), labels) == 1


@pytest.mark.quick
@pytest.mark.parametrize("algo", LEARNERS)
def test_a_full_sample_gives_the_target(algo):
    model = learn(algo, {text: text.count("a") % 3 == 0 for text in all_strings("ab", 6)})
    assert model.sizes()["states"] == 3
    assert model.accepts("ab" * 30)


def test_beam_finds_what_edsm_misses(tmp_path):
    train, test = generated(tmp_path, 64, 1521, 109)
    assert accuracy(gi_cli.learn("edsm", train), test) < 0.7
    model = gi_cli.learn("beam", train)
    assert accuracy(model, test) > 0.98
    assert (model.learned["evidence"], model.learned["trusted"]) == ("labels", True)


def test_beam_gives_the_same_on_more_cores(gi, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "SHARED_STAGE", 50)
    train, _ = generated(tmp_path, 16, 100, 1)
    assert gi("learn", "--algo", "beam", train, "--jobs", 2) == gi("learn", "--algo", "beam", train, "--jobs", 1)


def test_walks_are_used_when_they_help():
    rows = list(walks(random.Random(1), 1200).items())
    random.Random(0).shuffle(rows)
    train, test = dict(rows[:800]), dict(rows[800:])
    model = learn("beam", train)
    assert model.learned["evidence"] == "walks"
    assert accuracy(model, train) == 1
    assert accuracy(model, test) > 0.98 > accuracy(learn("edsm", train), test)
    assert accuracy(gi_cli.learn("mdl", [text for text in train if train[text]]), test) > 0.97


@pytest.mark.parametrize("limit", [1e-6, 0.2])
def test_a_cut_short_beam_is_consistent_and_says_that_it_is_thin(gi, tmp_path, limit):
    train, _ = generated(tmp_path, 64, 600, 1)
    status, _, err = gi("learn", "--algo", "beam", train, "--time-limit", limit, "-o", "m.yaml")
    assert status == 0
    assert "too thin" in err
    model = gi_cli.load(tmp_path / "m.yaml")
    assert model.learned["cut_short"]
    rows = [line.split() for line in train.read_text().splitlines()[1:]]
    assert accuracy(model, {tuple(row[2:]): row[0] == "1" for row in rows}) == 1


@pytest.mark.quick
def test_mdl_finds_a_loop():
    model = gi_cli.learn("mdl", ["a" + "b" * n + "c" for n in range(10)])
    assert [text for text in all_strings("abc", 4) if model.accepts(text)] == ["ac", "abc", "abbc"]
    assert model.accepts("a" + "b" * 30 + "c")


@pytest.mark.parametrize("algo", LEARNERS)
def test_noise_overrules_exactly_the_wrong_labels(algo):
    labels = {text: text.count("a") % 3 == 0 for text in all_strings("ab", 9)}
    wrong = random.Random(1).sample(sorted(labels), 30)
    model = learn(algo, labels | {text: not labels[text] for text in wrong}, noise=0.05)
    assert accuracy(model, labels) == 1
    assert sorted(model.learned["overruled"]) == sorted(wrong)


@pytest.mark.parametrize("algo", LEARNERS)
def test_contradictions_need_noise(gi, tmp_path, algo):
    (tmp_path / "yes.txt").write_text("ab\nab\nab\nabab\n")
    (tmp_path / "no.txt").write_text("a\nab\n")
    command = "learn", "--algo", algo, "yes.txt", "--negative", "no.txt"
    status, _, err = gi(*command)
    assert status == 2
    assert re.search("ab.*yes.txt:1.*no.txt:2", err)
    status, _, err = gi(*command, "--noise", 0.1)
    assert status == 0
    assert re.search("no.txt:2: .ab. is negative, but accepted", err)


@pytest.mark.parametrize("algo", LEARNERS)
def test_refusals(algo):
    with pytest.raises(Unsuited, match="0rev"):
        gi_cli.learn(algo, ["a"])
    with pytest.raises(GiError, match="--noise"):
        gi_cli.learn(algo, ["a"], negative=["b"], noise=0.5)


def test_heavy_noise_does_not_make_ample_data_look_thin():
    rng = random.Random(1)
    labels = {text: text.count("a") % 3 == 0 for text in all_strings("ab", 9)}
    model = learn("beam", {text: label != (rng.random() < 0.2) for text, label in labels.items()}, noise=0.2)
    assert accuracy(model, labels) == 1
    assert model.learned["trusted"]
