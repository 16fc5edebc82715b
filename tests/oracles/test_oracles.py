import json
import os
import time
from pathlib import Path

import pytest

import gi_cli
from gi_cli.errors import GiError
from gi_cli.formats.samples import Reading, read_samples
from gi_cli.models.dfa import Dfa
from gi_cli.oracles import Command, PythonFunction, QueryLimit, open_oracle
from gi_cli.tokens import Tokenizer
from samples import languages
from tests.cases import all_strings

CHARS = Tokenizer("chars")
TEXTS = all_strings("ab", 3)
ABSTAR = "grep -Eqx '(ab)+'"


def recording(function):
    def ask(text):
        ask.asked.append(text)
        return function(text)

    ask.asked = []
    return ask


def learn(gi, *flags, sample="ab\n"):
    Path("sample.txt").write_text(sample)
    return gi("learn", "--algo", "kv", "sample.txt", *flags)


@pytest.mark.quick
def test_each_string_is_asked_once():
    ask = recording(languages.abstar)
    with open_oracle(ask, CHARS) as oracle:
        assert oracle.texts(["ab", "a", "ab"]) == oracle.many([("a", "b"), ("a",), ("a", "b")]) == [True, False, True]
        assert (oracle(("a",)), oracle.known(("a",)), oracle.known(("b",))) == (False, False, None)
        assert (ask.asked, oracle.queries) == (["ab", "a"], 2)


def test_words_are_joined_by_one_space():
    with open_oracle(lambda text: text == "the cat", Tokenizer("words")) as oracle:
        assert oracle(("the", "cat"))


@pytest.mark.parametrize("line", [ABSTAR, ABSTAR + " {}"])
@pytest.mark.parametrize("jobs", [1, 3])
def test_a_command_reads_a_file_or_standard_input(line, jobs):
    with open_oracle(Command(line), CHARS, jobs=jobs) as oracle:
        assert oracle.texts(TEXTS) == [text == "ab" for text in TEXTS]


def test_jobs_run_at_the_same_time(tmp_path):
    meeting = f"sh -c 'touch {tmp_path}/$(cat); until test -e {tmp_path}/a -a -e {tmp_path}/b; do sleep 0.01; done'"
    with open_oracle(Command(meeting), CHARS, jobs=2) as oracle:
        assert oracle.texts(["a", "b"]) == [True, True]


def test_the_query_file_has_the_suffix_and_the_exact_text(tmp_path):
    script = f"""sh -c 'case "$0" in *.json) cp "$0" {tmp_path}/seen;; *) exit 1;; esac' {{}}"""
    with open_oracle(Command(script), Tokenizer("exact"), suffix=".json") as oracle:
        assert oracle.text("é\r\n$(x) ")
    assert (tmp_path / "seen").read_bytes() == "é\r\n$(x) ".encode()


@pytest.mark.parametrize("source", [languages.abstar, Command(ABSTAR)])
def test_the_limit_is_exact_and_keeps_what_was_asked(source):
    with open_oracle(source, CHARS, max_queries=5, jobs=2) as oracle:
        with pytest.raises(QueryLimit):
            oracle.texts(TEXTS)
        assert (oracle.queries, oracle.text("ab")) == (5, True)
        assert "--max-queries 5" in oracle.notes()[0]


@pytest.mark.parametrize("reject_on", ["ValueError", "JSONDecodeError", "KeyError,json.JSONDecodeError", ValueError])
def test_an_exception_can_mean_no(reject_on):
    with open_oracle(PythonFunction("json:loads"), CHARS, reject_on=reject_on) as oracle:
        assert oracle.texts(["[1]", "false", "null", "[1"]) == [True, True, True, False]
        assert oracle.notes() == []


def stubborn(text):
    try:
        time.sleep(60)
    except BaseException:
        time.sleep(60)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (lambda text: 1 // 0, "raised ZeroDivisionError"),
        (lambda text: exit(3), "raised SystemExit"),
        (stubborn, "ran for more than 0.2 s"),
        (Command("sh -c 'kill -SEGV $$'"), "died of signal 11"),
        (Command("sh -c 'sleep 60; true'"), "ran for more than 0.2 s"),
    ],
)
def test_a_crash_or_hang_is_a_no_that_is_saved_and_told(source, cause, tmp_path):
    with open_oracle(source, CHARS, timeout=0.2, crashes=tmp_path) as oracle:
        assert oracle.text("ab") is False
        assert [path.read_text() for path in tmp_path.iterdir()] == ["ab"]
        assert cause in oracle.notes()[0] and "1 query" in oracle.notes()[0]
        with pytest.raises(GiError, match=cause):
            oracle.check_verdicts()


def test_an_oracle_that_only_hangs_is_soon_given_up(tmp_path):
    with open_oracle(Command("sleep 60"), CHARS, timeout=0.02, crashes=tmp_path) as oracle:
        with pytest.raises(GiError, match="failed on all 5 queries"):
            oracle.texts(TEXTS)
        assert oracle.queries == 5


def test_prints_stay_out_of_the_model(gi):
    Path("noisy.py").write_text(
        "import os\nprint('loading')\ndef f(w):\n    print('py')\n    os.write(1, b'fd')\n    return w == 'ab'\n"
    )
    status, out, err = learn(gi, "--oracle-py", "noisy.py:f")
    assert status == 0 and out.startswith("gi: 1") and "py" not in out and "fd" not in out and "loading" in err


def test_a_function_file_imports_its_neighbours_and_hides_no_module(gi):
    os.mkdir("code")
    Path("code/oracle_neighbour.py").write_text("WORD = 'ab'\n")
    Path("code/json.py").write_text("from oracle_neighbour import WORD\ndef f(w):\n    return w == WORD\n")
    assert learn(gi, "--oracle-py", "code/json.py:f").status == 0
    assert __import__("json") is json


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--oracle-py", "nowhere.py:f"], "no such file"),
        (["--oracle-py", "o.py"], "FILE.py:function"),
        (["--oracle-py", "o.py:missing"], "it has yes, match, crash"),
        (["--oracle-py", "broken.py:f"], "cannot be loaded: SyntaxError"),
        (["--oracle-py", "no_such_module:f"], "ModuleNotFoundError"),
        (["--oracle-py", "o.py:match"], "returned None"),
        (["--oracle-py", "o.py:crash"], 'sample.txt:1: on the sample "ab", the oracle raised KeyError'),
        (["--oracle-py", "o.py:yes"], "accepted all"),
        (["--oracle-py", "json:loads"], "--reject-on json.decoder.JSONDecodeError"),
        (["--oracle-py", "json:loads", "--reject-on", "ValueError"], 'rejects the sample "ab" (JSONDecodeError'),
        (["--oracle-py", "json:loads", "--reject-on", "VaueError"], "is not an exception"),
        (["--oracle-cmd", "no-such-program {}"], "was not found"),
        (["--oracle-cmd", "./o.py {}"], "chmod +x"),
        (["--oracle-cmd", "cat {} | wc"], "runs no shell"),
        (["--oracle-cmd", "cat 'x"], "no closing quotation"),
        (["--oracle-cmd", ""], "is empty"),
        (["--oracle-cmd", "sh -c 'echo bad flag >&2; exit 3'"], "(status 3: bad flag)"),
        (["--oracle-cmd", "sleep 60", "--oracle-timeout", "0.05"], "raise --oracle-timeout"),
        (["--oracle-cmd", "true", "--reject-on", "ValueError"], "only to a Python function"),
        (["--oracle-cmd", "true", "--oracle-py", "o.py:yes"], "give only one"),
        (["--oracle-cmd", "true", "--max-queries", "0"], "at least 1"),
        (["--oracle-cmd", "true", "--oracle-timeout", "nan"], "above 0"),
        (["--oracle-cmd", "true", "--oracle-cache", "sample.txt"], "not an oracle cache"),
        (["--oracle-cmd", "true", "--oracle-cache", "no/cache"], "cannot be used as --oracle-cache"),
        (["--oracle-py", "o.py:yes", "--negative", "no.txt"], 'no.txt:1: the oracle accepts the negative sample "b"'),
        (["--max-queries", "5"], "needs an oracle"),
    ],
)
def test_a_broken_oracle_is_reported(gi, flags, message, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    Path("o.py").write_text("def yes(w): return True\ndef match(w): pass\ndef crash(w): return {}[w]\n")
    Path("broken.py").write_text("def f(:\n")
    Path("no.txt").write_text("b\n")
    status, out, err = learn(gi, *flags)
    assert (status, out) == (2, "") and message in err and err.count("\n") == 1
    assert Path("sample.txt").read_text() == "ab\n"


def test_one_verdict_is_an_error_unless_the_oracle_can_give_the_other():
    with pytest.raises(GiError, match="rejected all"):
        gi_cli.learn("kv", oracle=lambda text: False, alphabet="ab")
    assert gi_cli.learn("kv", oracle=lambda text: set(text) <= set("ab"), alphabet="ab").is_universal()


def test_a_stopped_run_resumes_from_its_cache(tmp_path):
    options = {"alphabet": "ab", "oracle_cache": tmp_path / "cache"}
    first, second = recording(languages.abstar), recording(languages.abstar)
    gi_cli.learn("kv", oracle=first, max_queries=500, **options)
    resumed = gi_cli.learn("kv", oracle=second, **options)
    assert len(first.asked) == 500 and 0 < len(set(first.asked) & set(second.asked)) <= 6
    whole = gi_cli.learn("kv", oracle=languages.abstar, alphabet="ab")
    assert resumed.learned == whole.learned and gi_cli.compare(resumed, whole).equal


def ask_through(cache, function, texts=TEXTS):
    with open_oracle(function, CHARS, cache=cache) as oracle:
        return oracle.texts(texts)


def test_a_cache_belongs_to_one_oracle(tmp_path):
    ask_through(tmp_path / "cache", recording(languages.abstar))
    with pytest.raises(GiError, match="another oracle"):
        ask_through(tmp_path / "cache", languages.dyck)
    with pytest.raises(GiError, match="out of date"):
        ask_through(tmp_path / "cache", recording(languages.palindromes))


@pytest.mark.parametrize("lost", [1, 4])
def test_a_cache_survives_a_torn_last_line(tmp_path, lost):
    cache = tmp_path / "cache"
    expected = ask_through(cache, languages.abstar)
    whole = cache.read_bytes()
    cache.write_bytes(whole[:-lost])
    assert ask_through(cache, languages.abstar) == expected and cache.read_bytes() == whole


def test_a_damaged_cache_names_its_line(tmp_path):
    cache = tmp_path / "cache"
    ask_through(cache, languages.abstar, ["a"])
    cache.write_text(cache.read_text() + '["b", 7]\n')
    with pytest.raises(GiError, match="cache:3: expected"):
        ask_through(cache, languages.abstar)


def test_strings_of_a_model_that_share_a_text_stay_apart(tmp_path):
    lists = gi_cli.learn("finite", [["New York", "x"], ["New", "York"]], tokens="list")
    target = Dfa.minimal(lists.automaton, lists.symbols, Tokenizer("words"))
    for _ in range(2):
        assert gi_cli.compare(gi_cli.learn("kv", oracle=target, oracle_cache=tmp_path / "cache"), target).equal


def test_checking_the_sample_stops_when_time_is_up():
    sample = read_samples([["a", "b", "c"]], Reading())
    with open_oracle(lambda text: True, CHARS) as oracle:
        oracle.check_sample(sample, seconds=-1)
        assert oracle.notes() == ["--time-limit left 2 samples unchecked by the oracle"]
