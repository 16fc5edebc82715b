import math
import pickle
import random
from collections import Counter

import pytest
from librt.vecs import vec
from mypy_extensions import i32

import gi_cli
from gi_cli.analysis.tagging import tag_scores
from gi_cli.core.classes.exchange import Exchange, Lexicon, Pairs
from gi_cli.core.classes.text import Neighbours, RunningText
from gi_cli.core.strings import strings_of
from gi_cli.errors import GiError
from gi_cli.formats import modelfile
from gi_cli.formats.samples import read_samples
from gi_cli.learners.corpus.over import fit_over
from gi_cli.learners.entry import Run
from tests.cases import SAMPLES, random_strings

CORPUS = SAMPLES / "sentences.txt"
PARTS = [
    "the a his my her",
    "big old red small happy",
    "dog cat bird child teacher farmer horse",
    "sees likes follows feeds hears",
    "sleeps sings waits",
    "often never rarely",
    "near behind with",
    "he she",
    "him me",
]
HEAD = "gi: 1\nkind: classes\ntokens: words\n"
HAND = HEAD + "classes:\n  D: [the, a]\n  N: {dog: 3, cat: 1}\n"


@pytest.fixture(scope="module")
def classes():
    return gi_cli.learn("classes", CORPUS, clusters=9)


def over(classes, name, data=CORPUS, **options):
    return fit_over(classes, name, read_samples([data]), Run(), **options)


@pytest.mark.parametrize("seed", range(3))
def test_finds_the_parts_of_speech(seed):
    model = gi_cli.learn("classes", CORPUS, clusters=9, seed=seed)
    assert sorted(map(sorted, model.counts.values())) == sorted(sorted(part.split()) for part in PARTS)


def test_her_is_both_determiner_and_pronoun(classes):
    assert list(classes.memberships) == ["her"]
    shares = classes.memberships["her"]
    assert shares.keys() == {classes.words["his"], classes.words["him"]}
    assert min(shares.values()) > 0.3


def naive_likelihood(sentences, homes, traits, clusters):
    """The model of `exchange_for`, from its definition. The boundary is the class `clusters`."""

    def rising(prior, count):
        return math.lgamma(prior + count) - math.lgamma(prior)

    total = 0.0
    for distance in (1, 2):
        seen = Counter()
        for sentence in sentences:
            padded = [None, None, *sentence, None, None]
            seen.update(pair for pair in zip(padded, padded[distance:], strict=False) if pair != (None, None))
        cells, margins = Counter(), Counter()
        for (one, other), count in seen.items():
            weight = int(count**0.6 + 0.5)
            cells[homes.get(one), homes.get(other)] += weight
            margins["before", homes.get(one)] += weight * (one is not None)
            margins["after", homes.get(other)] += weight * (other is not None)
        likelihood = sum(rising(0.5, n) for n in cells.values())
        total += (likelihood - sum(rising(0.5 * clusters, n) for n in margins.values())) / distance
    for size in Counter(homes.values()).values():
        total += 1.5 * rising(1, size) - rising(10, size)
    priors = Counter(traits.values())
    for (_, trait), count in Counter((homes[word], traits[word]) for word in homes).items():
        total += rising(10 * priors[trait] / len(homes), count)
    return total


def exchange_for(text, traits, clusters):
    sides = {d: (Neighbours(text, -d, 0.6), Neighbours(text, d, 0.6)) for d in (1, 2)}
    models = [Pairs(*pair, clusters, 0.5, 1 / distance) for distance, pair in sides.items()]
    return Exchange(text.counts, models, Lexicon(vec[i32](list(traits.values())), 1, clusters, 10.0, 1.5), 1)


@pytest.mark.quick
@pytest.mark.parametrize("seed", range(15))
def test_a_greedy_sweep_matches_the_definition(seed):
    rng = random.Random(seed)
    sentences = ["abcdef", *random_strings(rng, "aabcdefg", most=25, longest=9)]
    text = RunningText(strings_of(sentences))
    traits = {word: rank % 2 for rank, word in enumerate(text.words)}
    exchange = exchange_for(text, traits, 3)
    exchange.sweep(text.size, 5.0)
    homes = dict(zip(text.words, exchange.classes, strict=False))
    assert set(homes.values()) == {0, 1, 2}
    assert exchange.likelihood() == pytest.approx(naive_likelihood(sentences, homes, traits, 3))
    for word in text.words:
        if list(homes.values()).count(homes[word]) > 1:
            homes[word] = max(range(3), key=lambda home: naive_likelihood(sentences, homes | {word: home}, traits, 3))
    exchange.sweep(text.size, 0.0)
    assert exchange.likelihood() == pytest.approx(naive_likelihood(sentences, homes, traits, 3))


@pytest.mark.quick
@pytest.mark.parametrize("data, clusters, expected", [(["a"], None, 1), (["aaaa", ""], 1, 1), (["ab", "ba"], 50, 2)])
def test_tiny_corpora(data, clusters, expected):
    assert gi_cli.learn("classes", data, clusters=clusters).sizes() == {"clusters": expected}


def test_no_words():
    with pytest.raises(GiError, match="needs words"):
        gi_cli.learn("classes", [""])


def test_spelling_places_rare_and_unseen_words():
    rng = random.Random(0)
    stems = ["".join(rng.choices("bdfgklmpt", k=5)) for _ in range(150)]
    lines = [f"{rng.choice(['is', 'was'])} {stem}ing {rng.choice(stems)}ly {rng.randrange(900)}" for stem in stems]
    model = gi_cli.learn("classes", lines, clusters=4)
    assert model.classify(("zorbing", "zorbly", "12345")) == model.classify(tuple(lines[0].split()[1:]))
    assert len(set(model.classify(tuple(lines[0].split())))) == 4


@pytest.mark.parametrize("name", ["", "ngram", "krev", "lt", "klsubst", "alergia"])
def test_saving_and_pickling_change_nothing(classes, name):
    model = over(classes, name) if name else classes
    text = modelfile.dumps(model)
    for copy in (modelfile.loads(text), pickle.loads(pickle.dumps(model))):
        assert modelfile.dumps(copy) == text
        assert copy.facts()["words"] == classes.words


@pytest.mark.parametrize(
    "text, message",
    [
        (HAND + "  V: [dog]\n", ':7: "dog" is in "N" already'),
        (HAND + "  V: []\n", ":7: a class needs a name and at least one word"),
        (HAND + "  V: [runs off]\n", ":7: .* holds a space"),
        (HAND + "  V: {runs: 0}\n", ":7: expected a whole number"),
        (HAND + "memberships:\n  dog: {N: 0.5, V: 0.5}\n", ':8: there is no class "V"'),
        (HAND + "memberships:\n  dog: {N: 0.5}\n", ":8: .* sum to 0.5"),
        (HAND + "memberships:\n  cow: {N: 1}\n", ":8: .* is in no class"),
        (HEAD + "classes:\n", ":4: there must be at least one class"),
        (
            HAND.replace("kind: classes", "kind: classed")
            + "model: {kind: dfa, start: 0, final: [0], transitions: {0: {V: 0}}}\n",
            ':7: the model uses "V"',
        ),
    ],
)
def test_faults_in_a_file_name_their_line(text, message):
    with pytest.raises(GiError, match=message):
        modelfile.loads(text)


def test_a_classed_model_generalises_over_words(classes):
    model = over(classes, "ngram")
    assert model.accepts("my happy small child never waits behind the old red horse")
    assert not model.accepts("dog the sleeps")
    assert model.reason(("dog",)).startswith("as classes, ")
    assert all(map(model.accepts, model.generate(50)))


def test_members_and_the_automaton_agree():
    model = over(modelfile.loads(HAND), "finite", ["the dog", "dog dog", "cat"])
    members = list(model.members())
    assert members == list(model.to_dfa().members())
    assert len(members) == 2 + 4 + 4
    assert model.accepts("the aardvark") == (model.classes.class_of("aardvark") == "N")


def test_word_probabilities_within_a_class_sum_to_at_most_one(classes):
    for name, words in classes.counts.items():
        unseen = [word for word in ("x", "dogs", "é") if classes.class_of(word) == name]
        assert 0.95 < sum(math.exp(-classes.surprisal(word)) for word in [*words, *unseen]) < 1


def test_a_classed_model_scores_classes_and_then_words():
    model = over(modelfile.loads(HAND), "alergia", {"the dog": 150, "cat": 50})
    dog, cat, unseen = model.surprisals(strings_of([("the", "dog"), ("the", "cat"), ("the", "gnu")]))
    assert len(dog) == 3
    assert sum(cat) - sum(dog) == pytest.approx(math.log(3))
    assert sum(cat) < sum(unseen) < math.inf
    assert not over(model.classes, "ngram", ["the dog"]).probabilistic


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--algo", "classes", "--over", "c.yaml"], "cannot run over classes"),
        (["--algo", "ngram", "--over", "c.yaml", "--lowercase"], "splits text as its classes did"),
        (["--algo", "ngram", "--over", SAMPLES / "permutations.yaml"], "classes"),
    ],
)
def test_mistakes_with_over(gi, classes, arguments, message):
    classes.save("c.yaml")
    status, out, err = gi("learn", *arguments, CORPUS)
    assert (status, out) == (2, "")
    assert message in err


def test_tag_scores():
    model = modelfile.loads(HAND)
    words = read_samples([["the dog", "a cat"]])

    def scores(*tags):
        return tag_scores(model, words, read_samples([tags]))

    assert set(scores("X Y", "X Y").values()) == {1}
    assert scores("X X", "Y Y") == pytest.approx(
        {"many_to_one": 0.5, "v_measure": 0, "homogeneity": 0, "completeness": 0}
    )
    assert scores("X Y", "X Z") == pytest.approx(
        {"many_to_one": 0.75, "v_measure": 0.8, "homogeneity": 2 / 3, "completeness": 1}
    )
    with pytest.raises(GiError, match="strings:2: 1 tag for the 2 words"):
        scores("X Y", "X")
    with pytest.raises(GiError, match="1 line of tags for 2 sentences"):
        scores("X Y")
