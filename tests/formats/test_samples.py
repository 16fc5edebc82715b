import gzip
import random

import pytest

from gi_cli.errors import GiError
from gi_cli.formats.rows import FORMATS, Reading
from gi_cli.formats.samples import read_samples

pytestmark = pytest.mark.quick
CONLLU = (
    "# sent_id = s1\n1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n1\tde\tde\tADP\t_\t_\t0\troot\t_\t_\n"
    "2\tel\tel\tDET\t_\t_\t1\tdet\t_\t_\n2.1\tx\tx\tX\t_\t_\t_\t_\t_\t_\n\n1\t10 000\t_\tNUM\t_\t_\t0\troot\t_\t_\n"
)
LOG = "case,activity,time\n7,b,2024-01-02 10:00\n007,x y,2024-01-01\n7,a,2024-01-02 09:00\nNA,z,2024-01-03\n"
FILES = {
    "a.txt": ("ab\n\n#c \nε\nab\n", "chars", [("ab", 1), ("#c", 1), ("", 1), ("ab", 1)]),
    "words.txt": ("a b\nc\n", "words", [("a b", 1), ("c", 1)]),
    "numbers.txt": ("5 22\n5 22 5\n1 7\n", "words", [("5 22", 1), ("5 22 5", 1), ("1 7", 1)]),
    "affixes.txt": ("-ing\n+ed\n", "chars", [("-ing", 1), ("+ed", 1)]),
    "sums.txt": ("+ 1 - 2 3\n- 1 2\n", "words", [("+ 1 - 2 3", 1), ("- 1 2", 1)]),
    "signed.txt": ("+ 1 0\n- \n? 1 1\n", "words", [("1 0", 1), ("", 0), ("1 1", 2)]),
    "train.1": ("3 2\n1 2 0 1\n0 0\n-1 1 1\n", "words", [("0 1", 1), ("", 0), ("1", 2)]),
    "p.train": ("3 2\n2 0 1\n0\n1 0\n", "words", [("0 1", 1), ("", 1), ("0", 1)]),
    "m.txt": ("ab\tTRUE\n\tFALSE\n", "chars", [("ab", 1), ("", 0)]),
    "m.tsv": ("string\tlabel\nab\t1\nb\t0\n", "chars", [("ab", 1), ("b", 0)]),
    "u.conllu": (CONLLU, "list", [('["de", "el"]', 1), ('["10 000"]', 1)]),
    "s.jsonl": ('" a\\nb"\n""\n"ε"\n', "exact", [(" a\nb", 1), ("", 1), ("ε", 1)]),
    "l.jsonl": ('["a", "bc"]\n[]\n', "words", [("a bc", 1), ("", 1)]),
    "log.csv": (LOG, "list", [('["a", "b"]', 1), ('["x y"]', 1), ('["z"]', 1)]),
    "log.txt": ("case\tactivity\n1\ta\n1\tb\n", "words", [("a b", 1)]),
    "ff.csv": ("id,symb:name,type\n1,a,1\n2,b,0\n1,c,1\n", "words", [("a c", 1), ("b", 0)]),
}
SAVED = {
    "clean": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "untidy": lambda text: ("\n" + text.replace("\n", " \n") + "\n\n").encode(),
    "unfinished": lambda text: text.rstrip("\n").encode(),
    "gzipped": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def read(tmp_path):
    def call(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_samples([tmp_path / name], Reading(**options))

    return call


def rows(sample):
    return [(sample.tokens.join(word), label) for word, label in zip(sample.words(), sample.labels, strict=True)]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_each_format_as_people_save_it(read, name, saved):
    text, mode, expected = FILES[name]
    sample = read(name, SAVED[saved](text))
    assert (sample.tokens.mode, rows(sample)) == (mode, expected)


def test_only_line_ends_end_a_line(read):
    assert len(read("a.txt", "a\u2028b\x0cc\n")) == 1


def test_ids_and_lines(read):
    log = read("log.csv", LOG)
    assert [log.id(row) for row in range(3)] == ["7", "007", "NA"]
    assert log.where(2).endswith("log.csv:5")
    assert read("u.conllu", CONLLU, column="upos").words() == [("ADP", "DET"), ("NUM",)]


def test_a_log_from_a_spreadsheet(read):
    text = "Orders, March\n;;\nCase ID;Activity;Timestamp\n1;b;13/01/2024 9:00\n;;\n1;a;02/01/2024 17:30\n"
    assert read("log.csv", text).words() == [("a", "b")]
    assert read("log.csv", text, time_column="").words() == [("b", "a")]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("9,5", "10,25"),
        ("999,000", "1,000,000"),
        ("1,100", "1,200"),
        ("9:30", "14:00"),
        ("2024-01-31 09:30:00 UTC", "2024-01-31 09:30:00.5 UTC"),
        ("2024/01/31 10:00:00 +0200", "2024/01/31 09:00:00 +0000"),
        ("31.01.2024 09:30:00,100", "31.01.2024 09:30:00,200"),
        ("31/Jan/2024:09:30:00 +0000", "01/Feb/2024:08:00:00 +0000"),
        ("Wed, 31 Jan 2024 09:30:00 GMT", "Thu, 01 Feb 2024 08:00:00 GMT"),
    ],
)
def test_times_as_logs_write_them(read, earlier, later):
    assert read("log.csv", f"case;activity;time\n1;b;{later}\n1;a;{earlier}\n").words() == [("a", "b")]


def test_a_folder_holds_anything(tmp_path):
    (tmp_path / "b.json").write_bytes(b"x\r\n\0")
    (tmp_path / "a.json").write_bytes(b"")
    (tmp_path / ".DS_Store").write_bytes(b"\xff")
    sample = read_samples([tmp_path])
    assert rows(sample) == [("", 1), ("x\r\n\0", 1)]
    assert sample.id(1) == "b.json"


def test_tokens_are_decided_once_over_all_inputs():
    assert read_samples([["ab", "c"], ["d e"]]).words() == [("ab",), ("c",), ("d", "e")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", " \n", "is empty"),
        ("a.txt", b"a\ncaf\xe9\n", r"a.txt:2: not UTF-8.*--encoding"),
        ("a.txt", "ab\n".encode("utf-16"), "--encoding"),
        ("a.txt", b"a\0b", "binary"),
        ("a.txt", gzip.compress(b"abc", mtime=0)[:-6], "damaged gzip"),
        ("a.txt", "a\nb\nc\nd\ne\nf g\n", "a.txt:6.*--tokens"),
        ("train.1", "3 2\n1 2 0 1\n0 3 1\n1 1 1\n", "train.1:3: the length is given as 3"),
        ("t.cxt", "B\n\n1\n1\n\na\nb\nX\n", "cross table"),
        ("m.tsv", "a\tTRUE\nb\tmaybe\n", "m.tsv:2"),
        ("s.jsonl", '"a"\n{"b": 1}\n', "s.jsonl:2"),
        ("s.jsonl", '"\\ud800"\n', "s.jsonl:1"),
        ("u.conllu", "1\ta\tb\n", "u.conllu:1"),
        ("log.csv", "order,step\n1,a\n", "--id-column from 'order', 'step'"),
        ("log.csv", "case,activity\n1,a\n,b\n", "log.csv:3.*'case' is empty"),
        ("log.csv", 'case,activity\n1,"a\n2,b\n', "log.csv:2.*quote"),
        ("log.csv", "case,activity,time\n1,a,01/02/2024\n1,b,02/01/2024\n", "day and month"),
        ("log.csv", 'case,activity,time\n1,a,950\n1,b,"1,200"\n', "log.csv:3: the comma of '1,200'"),
        ("log.csv", "case,activity,time\n1,a,23:58\n1,b,00:03\n", "log.csv:3: '00:03' has no date.*midnight"),
        ("log.csv", "case,activity,time\n1,a,2024-01-01\n1,b,soon\n", "log.csv:3.*'soon'"),
    ],
)
def test_errors_name_the_place_and_cause(read, name, content, message):
    with pytest.raises(GiError, match=message):
        read(name, content)


def test_damaged_files_are_read_or_refused(read):
    rng = random.Random(0)
    outcomes = set()
    for _ in range(1500):
        name = rng.choice(list(FILES))
        text = list(FILES[name][0])
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text))
            text[at : at + rng.randint(0, 3)] = rng.choice(
                ["\n", "\t", " ", '"', ",", "-1", "²", "[", "9" * 30, "\x1f", ""]
            ) or [""]
        try:
            outcomes.add(len(read(name, "".join(text), format=rng.choice([None, None, rng.choice(FORMATS)]))) > 0)
        except GiError as error:
            outcomes.add(None)
            assert str(error).count("\n") <= 1
    assert outcomes == {True, None}
