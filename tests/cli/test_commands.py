import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cases import SAMPLES

GI = [sys.executable, "-m", "gi_cli"]


@pytest.fixture
def model(gi):
    Path("s.txt").write_text("ac\nabc\n")
    assert gi("learn", "--algo", "0rev", "s.txt", "-o", "m.yaml").status == 0
    return "m.yaml"


@pytest.mark.quick
def test_accept(gi, model):
    assert gi("accept", model, "abbc") == (0, "accept\tabbc\n", "")
    status, out, err = gi("accept", model, "ac", "λ", "--file", "-", stdin="ax\n")
    assert (status, out) == (1, "accept\tac\nreject\tε\nreject\tax\n")
    assert 'standard input:1: symbol 2, "x", was never seen' in err


def test_accept_keeps_order_and_line_numbers_over_many_strings(gi, model):
    status, out, err = gi("accept", model, "--file", "-", stdin="ac\nabc\n" * 4500 + "\nab\n")
    assert (status, out) == (1, "accept\tac\naccept\tabc\n" * 4500 + "reject\tab\n")
    assert err.startswith("standard input:9002: it ends too soon")


def test_accept_json(gi, model):
    Path("t.jsonl").write_text('["a", "c"]\n"a\\nc"\n')
    first, second = map(json.loads, gi("accept", model, "--file", "t.jsonl", "--json").out.splitlines())
    assert first == {"string": "ac", "id": 1, "accepted": True, "reason": None}
    assert (second["string"], second["accepted"]) == ("a\nc", False)
    assert gi("accept", model, "--file", "t.jsonl").out == 'accept\tac\nreject\t"a\\nc"\n'


def test_a_model_remembers_how_to_read(gi):
    Path("s.txt").write_text("He stole money.\n")
    assert "consider --lowercase --split-punctuation" in gi("learn", "--algo", "finite", "s.txt").err
    gi("learn", "--algo", "finite", "s.txt", "--lowercase", "--split-punctuation", "-o", "m.yaml")
    assert gi("accept", "m.yaml", "HE stole money .").out == "accept\tHE stole money .\n"

    Path("log.csv").write_text("order,step\n1,Create Order\n1,Pay\n")
    gi("learn", "--algo", "finite", "log.csv", "--id-column", "order", "--event-column", "step", "-o", "m.yaml")
    assert gi("accept", "m.yaml", "--file", "log.csv").out == 'accept\t["Create Order", "Pay"]\n'
    assert gi("accept", "m.yaml", '["Pay"]').status == 1
    assert "JSON array" in gi("accept", "m.yaml", "Pay").err


def test_show(gi, model):
    facts = json.loads(gi("show", model, "--json").out)
    assert facts | {"kind": "dfa", "algorithm": "0rev", "tokens": "chars", "symbols": list("abc"), "states": 3} == facts


def test_generate(gi, model):
    assert gi("generate", model, "--all", "--max-length", 4).out == "ac\nabc\nabbc\n"
    assert gi("generate", model, "--all", "-n", 2, "--json").out == '"ac"\n"abc"\n'
    assert gi("generate", model, "--max-length", 1).status == 1
    drawn = gi("generate", model, "-n", 30, "--seed", 1, "--max-length", 5).out.split()
    assert len(drawn) == 30 and set(drawn) == {"ac", "abc", "abbc", "abbbc"}


def test_generated_files_replace_nothing(gi, model):
    for _ in range(2):
        gi("generate", model, "--all", "-n", 2, "--out-dir", "corpus", "--suffix", ".in")
    assert [path.read_text() for path in sorted(Path("corpus").glob("*.in"))] == ["ac", "abc", "ac", "abc"]


def test_compare(gi, model):
    gi("learn", "--algo", "ngram", "s.txt", "-o", "few.yaml")
    gi("learn", "--algo", "ngram", SAMPLES / "repeated.txt", "-o", "more.yaml")
    assert gi("compare", model, "more.yaml") == (0, "equal\n", "")
    status, out, _ = gi("compare", model, "few.yaml", "--json")
    assert (status, json.loads(out)["equal"], json.loads(out)["witness"]) == (1, False, "abbc")


@pytest.mark.parametrize(
    ("name", "start"), [("m.txt", "state"), ("m.dot", "digraph"), ("m.svg", "<?xml"), ("m", "gi: 1")]
)
def test_the_suffix_chooses_what_learn_writes(gi, name, start):
    gi("learn", SAMPLES / "optional.txt", "-o", name)
    assert Path(name).read_text().startswith(start)


def test_every_negative_file_counts(gi, model):
    Path("one.txt").write_text("a\n")
    assert (
        "2 negative"
        in gi("learn", "--algo", "rpni", "s.txt", "--negative", "one.txt", "--negative", "-", stdin="b\n").err
    )


def test_a_refusal_mentions_signs_that_were_read_as_text(gi):
    assert "--format signed" in gi("learn", "--algo", "rpni", "-", stdin="+ab\n-a\n").err


def test_the_summary_warns(gi):
    assert "every string" in gi("learn", "--algo", "0rev", "-", stdin="a\naa\n").err
    assert "accepts 1 of 2 negatives" in gi("learn", "--algo", "0rev", "-", stdin="+ ac\n+ abc\n- abbc\n- c\n").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("learn --algo 0rev none.txt -o m.yaml", "none.txt: cannot read"),
        ("learn --algo ngram -n 0 s.txt -o m.yaml", "-n must be"),
        ("learn --algo ngram -n x s.txt -o m.yaml", "not a valid integer"),
        ("learn --algo 0rev -n 2 s.txt -o m.yaml", "-n is not an option of 0rev"),
        ("learn --algo orev s.txt", "did you mean"),
        ("learn --algo 0rev --jobs 0 s.txt", "--jobs must be"),
        ("learn --algo 0rev --time-limit 1e-9 s.txt -o m.yaml", "time limit"),
        ("learn --algo 0rev", "needs a sample"),
        ("learn --algo 0rev s.txt -o ./s.txt", "also an input"),
        ("learn --algo kv --oracle-model m.yaml --oracle-cache new -o new", "also an input"),
        ("learn --algo 0rev s.txt -o no/m.yaml", "no folder"),
        ("learn --algo 0rev s.txt -o /dev/full", "No space left"),
        ("learn --algo 0rev s.txt --negative s.txt", '"ac" is positive at s.txt:1 and negative at s.txt:1'),
        ("accept s.txt ac", "s.txt:1: not a gi model"),
        ("accept m.yaml", "--file"),
        ("draw m.yaml -o out.jpg", ".svg"),
        ("lern", "No such command"),
    ],
)
def test_an_error_is_short_and_loses_nothing(gi, model, arguments, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = gi(*arguments.split())
    assert (status, out) == (2, "") and message in err and err.count("\n") <= 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("oracle", [("--oracle-cmd", "sh check.py {}"), ("--oracle-py", "check:member")])
def test_the_output_never_replaces_the_oracle(gi, model, oracle):
    Path("check.py").write_text("exit 0")
    status, _, err = gi("learn", "s.txt", *oracle, "-o", "check.py")
    assert status == 2 and "also an input" in err and Path("check.py").read_text() == "exit 0"


def test_a_seed_s_name_never_reaches_the_shell(gi):
    Path("seeds").mkdir()
    Path("seeds/one.a;touch planted").write_text("a")
    assert gi("table", "seeds", "--oracle-cmd", "sh -c 'grep -qx a {}'").status == 0
    assert not Path("planted").exists()


@pytest.fixture
def endless(model):
    def heed_ctrl_c():  # a test run in the background inherits it ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*GI, "generate", model, "--all"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as process:
        assert process.stdout.readline() == b"ac\n"
        yield process
        process.kill()


def test_a_closed_pipe_ends_quietly(endless):
    endless.stdout.close()
    assert (endless.wait(30), endless.stderr.read()) == (141, b"")


def test_ctrl_c(endless):
    endless.send_signal(signal.SIGINT)
    assert (endless.communicate(timeout=30)[1], endless.returncode) == (b"gi: interrupted\n", 130)


def test_a_full_disk_on_standard_output(model):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*GI, "show", model], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"gi: cannot write the output: No space left on device\n")


def test_accept_imports_no_heavy_library(model):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *GI[1:], "accept", model, "ac"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported and not imported & {"numpy", "rich", "graphviz", "regex", "joblib"}


def test_shell_completion():
    asked = {"_GI_COMPLETE": "bash_complete", "COMP_WORDS": "gi learn --algo kr", "COMP_CWORD": "3"}
    assert subprocess.run(GI, env=os.environ | asked, capture_output=True, text=True).stdout == "plain,krev\n"
