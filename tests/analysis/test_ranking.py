import json
import os
import random
import re
import shutil
import subprocess
import time
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import pytest

import gi_cli
from gi_cli.analysis.ranking import auto, ranking
from gi_cli.analysis.ranking.pool import open_pool
from gi_cli.analysis.ranking.trials import Candidate, Outcome
from gi_cli.formats.modelfile import dumps
from samples import languages
from tests.cases import SAMPLES, all_strings

EVEN = [text for text in all_strings("ab", 7) if text.count("a") % 2 == 0]
ODD = [text for text in all_strings("ab", 7) if text.count("a") % 2]
NO_BB = random.Random(0).sample([text for text in all_strings("abc", 7) if "bb" not in text], 200)


@pytest.fixture
def few(monkeypatch):
    """A short field, for tests of the machinery."""
    field = [Candidate("ngram", {"n": 1}), Candidate("ngram", {"n": 2}), Candidate("finite", {}), Candidate("rpni", {})]
    for module in (ranking, auto):
        monkeypatch.setattr(module, "candidates", lambda sample: field)


def timeless(ranked):
    return [record | {"seconds": 0} for record in ranked.records()]


def test_neither_accepting_everything_nor_remembering_wins(few):
    best, *others, failed = gi_cli.rank(NO_BB).records()
    assert best["parameters"] == {"n": 2} and best["accepted"] == 1
    assert [record["quality"] for record in others] == pytest.approx([0.5, 0.5], abs=0.04)
    assert failed["algorithm"] == "rpni" and "negative" in failed["error"]


def test_a_slow_learner_is_a_row(few):
    assert "time limit" in gi_cli.rank(NO_BB, time_limit=1e-9).records()[0]["error"]


def test_jobs_change_nothing(few):
    assert timeless(gi_cli.rank(NO_BB, jobs=2)) == timeless(gi_cli.rank(NO_BB))


def test_a_trial_that_kills_its_process_is_a_row():
    with open_pool(2) as pool:
        outcomes = pool([partial(Outcome, symbols=1), partial(os._exit, 1), partial(Outcome, symbols=3)])
    assert [outcome.symbols for outcome in outcomes] == [1, 0, 3] and "died" in outcomes[1].failure


def test_a_cluster_gives_the_same_and_survives_a_lost_worker(few):
    from distributed import Client, LocalCluster

    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        address = cluster.scheduler_address
        assert timeless(gi_cli.rank(NO_BB, scheduler=address)) == timeless(gi_cli.rank(NO_BB))
        assert dumps(gi_cli.learn("auto", NO_BB[:30], scheduler=address)) == dumps(gi_cli.learn("auto", NO_BB[:30]))

        victim = min(client.run(os.getpid).values())

        def task(number):
            if os.getpid() == victim:
                os._exit(1)
            time.sleep(0.05)
            return Outcome(symbols=number)

        with open_pool(1, address) as pool:
            assert [outcome.symbols for outcome in pool([partial(task, i) for i in range(8)])] == list(range(8))
        assert victim not in client.run(os.getpid).values()


def test_the_report_in_a_browser(gi, few):
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not browser and not os.environ.get("CI"):
        pytest.skip("no Chromium on PATH")
    hostile = ["<script>document.title='x'</script>", "<img/src=x>", "</svg>&amp;"]
    name = "<b>words.txt"
    Path(name).write_text("".join(" ".join(hostile["abc".index(a)] for a in text) + "\n" for text in NO_BB))
    assert gi("rank", name, "-o", "report.html").status == 0
    Path("probe.html").write_text(
        """<iframe src="report.html" width="1000"></iframe><script>onload = () => {
        const page = frames[0].document, all = (query) => [...page.querySelectorAll(query)];
        console.log("FOUND " + encodeURIComponent(JSON.stringify({
            title: page.title, rows: all("tbody tr").length, points: all("svg circle").length,
            pictures: all("img").map((img) => img.naturalWidth > 0),
            examples: all("code").map((code) => code.innerText),
            foreign: all("script, b, link, iframe, [src]:not([src^='data:']), [href]:not([href^='#'])").length})))
        }</script>"""
    )
    quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
    quiet += " --disable-component-update --disable-sync"
    flags = [
        "--headless",
        *quiet.split(),
        "--allow-file-access-from-files",
        "--enable-logging=stderr",
        "--user-data-dir=profile",
    ]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    done = subprocess.run(
        [browser, *flags, "--dump-dom", Path("probe.html").resolve().as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
    )
    found = json.loads(unquote(re.search(r'FOUND ([^"]+)', done.stderr)[1]))
    examples = found.pop("examples")
    assert found == {"title": f"Learners for {name}", "rows": 4, "points": 3, "pictures": [True] * 3, "foreign": 0}
    assert {word for example in examples for word in example.split()} - {"ε", "…"} >= set(hostile)


@pytest.mark.quick
def test_auto_answers_a_tiny_file_by_rule(gi):
    status, out, err = gi("learn", SAMPLES / "optional.txt")
    assert status == 0 and "algorithm: 0rev" in out and "auto picked 0rev: the sample is too small" in err
    assert not gi_cli.learn("auto", ["a", "aa"]).is_universal()
    assert not gi_cli.learn("auto", [""], negative=["a", "aa"]).accepts("a")


def test_auto_finds_the_language_of_positive_data():
    model = gi_cli.learn("auto", NO_BB)
    assert all(model.accepts(text) == ("bb" not in text) for text in all_strings("abc", 8, 3))


def test_auto_uses_labels():
    assert gi_cli.compare(gi_cli.learn("auto", EVEN, negative=ODD), gi_cli.from_regex("(b|ab*a)*")).equal


def test_auto_gives_probabilities_for_a_log():
    assert gi_cli.learn("auto", SAMPLES / "orders.csv").probabilistic


def test_auto_with_an_oracle():
    target = gi_cli.from_regex("(ab)*")
    assert gi_cli.compare(gi_cli.learn(oracle=target), target).equal
    model = gi_cli.learn("auto", ["ab", "aabb", "abab"], oracle=languages.dyck)
    assert all(model.accepts(text) == languages.dyck(text) for text in all_strings("ab", 8))


def test_eval(gi):
    gi("import", "--regex", "a+", "-o", "m.yaml")
    scores = json.loads(gi("eval", "m.yaml", "-", "--json", stdin="+ a\n+ aa\n+ b\n- aaa\n- c\n- d\n- e\n? a\n").out)
    expected = {"accuracy": 5 / 7, "precision": 2 / 3, "recall": 2 / 3, "f1": 2 / 3, "bcr": 17 / 24}
    assert {key: scores[key] for key in expected} == pytest.approx(expected)
    assert "precision" not in gi("eval", "m.yaml", "-", stdin="a\n").out
    coin = gi_cli.learn("alergia", {"a" * n: 2 ** (12 - n) for n in range(13)})
    assert gi_cli.evaluate(coin, ["", "aa"])["perplexity"] == pytest.approx(2, abs=0.02)
