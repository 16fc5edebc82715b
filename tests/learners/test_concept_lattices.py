import json
import pickle
import random
from itertools import product

import pytest

import gi_cli
from gi_cli.errors import GiError, LimitError
from gi_cli.formats.modelfile import dumps, loads
from samples import languages
from tests.cases import CASES, SAMPLES, all_strings, random_strings

EXACT = [case for case in CASES if case["learner"] == "lattice" and "dfa" in case]
(DETERMINERS,) = (case for case in CASES if case["id"] == "determiner-noun")
TABLE = "gi: 1\nkind: lattice\n"


def automaton(final, edges):
    moves = {state: {} for state in [0, *final, *(edge[2] for edge in edges)]}
    for source, symbol, target in edges:
        moves.setdefault(source, {})[symbol] = target
    return loads(json.dumps({"gi": 1, "kind": "dfa", "start": 0, "final": final, "transitions": moves}))


def random_automaton(rng):
    edges = [(q, a, rng.randrange(3)) for q in range(3) for a in "ab" if rng.random() < 0.85]
    return automaton(rng.sample(range(3), rng.randint(0, 2)), edges)


@pytest.mark.quick
@pytest.mark.parametrize("case", EXACT, ids=lambda case: case["id"])
def test_exact_lattice(case):
    expect = case["expect"]
    lattice = loads(dumps(gi_cli.learn("lattice", oracle=automaton(case["dfa"]["final"], case["dfa"]["edges"]))))
    sizes = lattice.sizes()
    assert (sizes["strings"], sizes["concepts"], sizes["edges"]) == tuple(
        expect[key] for key in ("monoid_size", "concepts", "hasse_edges")
    )
    theirs = [expect["extents"].index([w.replace("ε", "") for w in lattice.extent(c)]) for c in lattice.concepts]
    assert sorted([theirs[x], theirs[y]] for x, y in lattice.covers()) == expect["covers"]
    for table in lattice.view("operations")[3:]:
        wanted = expect[table.title.split(":")[0]]
        for x, y in product(lattice.concepts, repeat=2):
            assert theirs[int(table.rows[x][y + 1])] == wanted[theirs[x]][theirs[y]]


def check_laws(lattice, rng):
    times, below = lattice.concatenate, lattice.is_below
    for _ in range(30):
        x, y, z = rng.choices(lattice.concepts, k=3)
        assert below(times(x, y), z) == below(x, lattice.over(z, y)) == below(y, lattice.under(x, z))
        assert times(times(x, y), z) == times(x, times(y, z))
        assert times(x, lattice.concept_of("")) == x
        assert below(z, lattice.meet(x, y)) == (below(z, x) and below(z, y))
        assert below(lattice.join(x, y), z) == (below(x, z) and below(y, z))


def test_the_lattice_of_an_automaton_is_residuated_and_defines_its_language():
    rng = random.Random(1)
    for _ in range(30):
        dfa = random_automaton(rng)
        lattice = gi_cli.learn("lattice", oracle=dfa)
        check_laws(lattice, rng)
        language = lattice.concept_with("(ε, ε)")
        for text in all_strings(dfa.symbols, 4):
            phi = int(lattice.derivation(tuple(text)).tables[0].rows[-1][-1])
            assert lattice.is_below(phi, language) == dfa.accepts(text)
        assert gi_cli.compare(lattice, dfa).equal


def test_the_lattice_of_a_sample_is_that_of_its_finite_language():
    rng = random.Random(2)
    for _ in range(30):
        sample = [*random_strings(rng, "ab", 4, 4), "ab"]
        lattice = loads(dumps(gi_cli.learn("lattice", sample)))
        exact = gi_cli.learn("lattice", oracle=gi_cli.learn("finite", sample))
        assert (len(lattice.concepts), len(list(lattice.covers()))) == (len(exact.concepts), len(list(exact.covers())))
        assert set(map("".join, lattice.members())) == set(sample)
        check_laws(lattice, rng)


def test_min_support_keeps_the_concepts_with_many_strings():
    rng = random.Random(3)
    for _ in range(30):
        sample = [*random_strings(rng, "ab", 8, 5), "a", "b"]
        full, iceberg = gi_cli.learn("lattice", sample), loads(dumps(gi_cli.learn("lattice", sample, min_support=2)))
        large = [
            [c for c in lattice.concepts if len(lattice.extent(c)) > 1 and lattice.intent(c)]
            for lattice in (full, iceberg)
        ]
        assert sorted(map(full.extent, large[0])) == sorted(map(iceberg.extent, large[1]))


def test_determiners_and_nouns():
    expect, table = DETERMINERS["expect"], DETERMINERS["table"]
    for lattice in (gi_cli.learn("lattice", table), gi_cli.learn("lattice", SAMPLES / "determiners.csv")):
        lattice = pickle.loads(pickle.dumps(lattice))
        assert (lattice.sizes()["concepts"], lattice.sizes()["edges"]) == (expect["concepts"], expect["hasse_edges"])
        assert lattice.facts()["crosses"] == expect["pairs"]
        assert len(set(map(lattice.concept_of, table))) == expect["distinct_rows"]
        assert len(set(map(lattice.concept_with, table["the"]))) == expect["distinct_columns"]
        assert lattice.intent(lattice.join(lattice.concept_of("a"), lattice.concept_of("those"))) == ["sheep"]
    phrases = [f"{determiner} {noun}" for determiner, nouns in table.items() for noun in nouns]
    assert len(gi_cli.learn("lattice", phrases).concepts) == expect["concepts_of_the_two_word_language"]


@pytest.mark.parametrize(("mark", "concepts"), [("X", 1), (".", 2)])
def test_one_cell(tmp_path, mark, concepts):
    (tmp_path / "t.cxt").write_text(f"B\n\n1\n1\n\ng\ng\n{mark}\n")
    assert len(loads(dumps(gi_cli.learn("lattice", tmp_path / "t.cxt"))).concepts) == concepts


def test_lexical_hierarchy():
    sample = ["see him", "see her", "his dog", "her dog"]
    for options in ({}, {"window": 1}, {"oracle": lambda text: text in sample}):
        lattice = gi_cli.learn("lattice", sample, lexical=True, **options)
        assert lattice.meet(lattice.concept_of("him"), lattice.concept_of("his")) == lattice.concept_of("her")


def test_a_sample_and_an_oracle():
    lattice = loads(dumps(gi_cli.learn("lattice", ["ab", "aabb", "aaabbb"], oracle=languages.anbn1)))
    assert list(map("".join, lattice.members(8))) == ["a" * n + "b" * n for n in range(1, 5)]
    assert lattice.concept_of("aaaaabbbbb") == lattice.concept_with("(ε, ε)")


def test_odd_names_stay_text():
    names = ["no", "007", "a: b", '"', "x\ny", "<b>", "#", "\\", "é" * 2000]
    lattice = gi_cli.learn("lattice", {name: names[:i] for i, name in enumerate(names)})
    copy = loads(dumps(lattice))
    assert (copy.extent(copy.top), copy.intent(0)) == (names, names[:-1])
    assert any(node.label.startswith("<b>\n") for node in copy.graph().nodes)


def test_the_diagram_has_reduced_labels_and_a_large_one_its_top():
    lattice = gi_cli.learn("lattice", SAMPLES / "determiners.csv")
    a = lattice.concept_of("a")
    assert lattice.graph().nodes[a].label == f"company\n[{a}]\na"
    assert (len(lattice.graph().edges), len(lattice.graph(3).edges)) == (14, 2)
    assert "of 10" in lattice.graph(3).caption


def test_an_exponential_lattice_is_refused():
    table = {g: [m for m in range(40) if m != g] for g in range(40)}
    with pytest.raises(LimitError, match="--min-support"):
        gi_cli.learn("lattice", table)
    assert len(gi_cli.learn("lattice", table, min_support=38).concepts) == 1 + 40 + 780 + 1


def test_an_exponential_monoid_is_refused():
    edges = [(q, a, to % 8) for q in range(8) for a, to in (("a", q + 1), ("b", q ^ (q < 2)), ("c", max(q, 1)))]
    with pytest.raises(LimitError, match="--strings and --contexts"):
        gi_cli.learn("lattice", oracle=automaton([0], edges))


@pytest.mark.parametrize("command", [["accept", "x"], ["generate"], ["parse", "x"]])
def test_a_table_has_no_language(gi, command):
    gi("learn", "--algo", "lattice", SAMPLES / "determiners.csv", "-o", "m.yaml")
    status, _, err = gi(command[0], "m.yaml", *command[1:])
    assert (status, "has no language" in err) == (2, True)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (None, {}, "needs a cross table"),
        ({"g": ["m"]}, {"lexical": True}, "takes only --min-support"),
        (["ab"], {"window": 1}, "only with --lexical"),
        (["ab"], {"lexical": True, "close": True}, "no concatenation"),
        (["ab"], {"min_support": 5}, "lower --min-support"),
        (None, {"oracle": languages.dyck, "alphabet": "ab"}, "only an automaton"),
        (["ab" * 50_000], {}, "--lexical"),
        (["ab" * 50_000], {"oracle": languages.dyck}, "--strings and --contexts"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(GiError, match=message):
        gi_cli.learn("lattice", data, **options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("objects: {}", "3: the table has no objects"),
        ("attributes: [m]\nobjects:\n  g: [n]", "5: 'n' is not under `attributes`"),
        ("objects: {g: []}\nproducts: []", "4: `products` has no place"),
        ('objects: {g: [m]}\nconcepts: |\n  0: | objects "g"\n', "5: this concept does not follow"),
    ],
)
def test_faults_in_a_file_name_their_line(text, message):
    with pytest.raises(GiError, match=message):
        loads(TABLE + text)


def test_the_api_names_what_it_cannot_find():
    lattice = loads(TABLE + "objects: {g: [m], h: []}")
    with pytest.raises(GiError, match="from 0 to 1"):
        lattice.meet(0, 2)
    with pytest.raises(GiError, match="no object 'm'"):
        lattice.concept_of("m")


def test_a_file_may_number_concepts_of_one_size_in_any_order():
    table = TABLE + "objects: {g: [m], h: [n]}\nconcepts: |\n"
    g, h = '| objects "g" | attributes "m"', '| objects "h" | attributes "n"'
    for first, second in ((g, h), (h, g)):
        assert len(loads(f"{table}  0: 1 2\n  1: 3 {first}\n  2: 3 {second}\n  3:\n").concepts) == 4
    with pytest.raises(GiError, match="5: this concept does not follow"):
        loads(f"{table}  0: 1\n  1: 3 {g}\n  2: 3 {h}\n  3:\n")
    with pytest.raises(GiError, match="some concepts of the table are missing"):
        loads(f"{table}  1: 3 {g}\n  2: 3 {h}\n  3:\n")
