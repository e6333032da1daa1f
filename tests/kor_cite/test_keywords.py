import dataclasses
import re
import subprocess
import sys
from pathlib import Path

import pytest

import kor_cite
from citegraph.readers import ReadOptions

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("typed", "checked"),
    [(kor_cite.ExtractOptions, kor_cite.Options), (kor_cite.ReadingOptions, ReadOptions)],
)
def test_the_typed_keywords_are_the_options(typed, checked):
    assert set(typed.__annotations__) == {field.name for field in dataclasses.fields(checked)}


@pytest.mark.parametrize(
    ("call", "wrong", "right"),
    [
        (lambda _: kor_cite.extract("Graphs", topk=3), "topk", "top"),
        (lambda _: kor_cite.extract(titel="Graphs"), "titel", "title"),
        (lambda _: kor_cite.extract_batch([], job=2), "job", "jobs"),
        (lambda _: kor_cite.read_papers("a.csv", column={}), "column", "columns"),
        (lambda _: kor_cite.train([], CV=2), "CV", "cv"),
        (lambda _: kor_cite.evaluate([], golds="all"), "golds", "gold"),
        (lambda _: kor_cite.sweep(kor_cite.Options(), bais=[0]), "bais", "bias"),
        (lambda library: library.ingest("a.csv", inputformat="ris"), "inputformat", "input_format"),
        (lambda library: library.extract("example-1", neighbors=3), "neighbors", "neighbours"),
        (lambda library: library.extract_batch([], explains=True), "explains", "explain"),
        (lambda library: library.extract_all(saved=True), "saved", "save"),
        (lambda library: library.train(maxpapers=9), "maxpapers", "max_papers"),
        (lambda library: library.evaluate(treshold=0.5), "treshold", "threshold"),
    ],
)
def test_a_wrong_keyword_is_named_with_the_nearest(call, wrong, right, library):
    with pytest.raises(kor_cite.OptionError, match=f"`{wrong}`; did you mean `{right}`") as raised:
        call(library)
    assert isinstance(raised.value, TypeError)  # as Python's own error is


def test_the_library_names_a_keyword_and_the_command_a_flag(run):
    with pytest.raises(kor_cite.OptionError, match="`absent` needs `method='boosted'`"):
        kor_cite.extract("Graphs", method="kor", absent=True)
    failed = run("extract", "--text", "Graphs", "--method", "kor", "--absent", code=2)
    assert "--absent needs --method boosted" in failed.stderr


def test_no_message_of_the_library_has_a_flag():
    packages = ["citegraph", "kor", "ceke", "storage", "kor_cite"]
    modules = (path for name in packages for path in (ROOT / name).rglob("*.py"))
    flag = re.compile(r"[ \"']--[a-z]{2}")
    assert [
        path for path in modules if "service" not in path.parts and flag.search(path.read_text())
    ] == []


def test_mypy_checks_the_keywords(tmp_path):
    program = 'import kor_cite\nkor_cite.extract("x", top=3)\nkor_cite.extract("x", topk=3)'
    options = ["--config-file=", "--follow-imports=silent", "--no-site-packages"]
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", *options, f"--cache-dir={tmp_path}", "-c", program],
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    [error] = [line for line in checked.stdout.splitlines() if "error:" in line]
    assert 'Unexpected keyword argument "topk"' in error
