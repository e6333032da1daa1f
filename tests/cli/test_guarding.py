"""An output never replaces what a command reads, or work that nothing has read yet."""

import os
import subprocess
from pathlib import Path

import pytest

import kor_cite

TABLE = "Title,Abstract\nMoss on slate roofs,Moss cushions hold rain on slate roofs.\n"
WRITERS = [
    "export",
    "extract --all --format jsonl",
    "search moss --format jsonl",
    "keyphrases --format jsonl",
    "thesaurus",
    "review",
    "report",
    "map --format json",
]


@pytest.fixture
def stored(run):
    Path("lib").mkdir()
    Path("lib/a.csv").write_text(TABLE)
    run("ingest", "lib", "--db", "s.db")
    run("extract", "--all", "--save", "--db", "s.db")
    return run


def refused(run, arguments, victim):
    before = Path(victim).read_bytes()
    message = run(*arguments.split(), code=2).stderr
    assert Path(victim).read_bytes() == before
    return message


@pytest.mark.parametrize("writer", WRITERS)
def test_no_command_replaces_its_store(stored, writer):
    assert "overwrite" in refused(stored, f"{writer} --db sqlite:///s.db --output s.db", "s.db")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_is_the_same_file(stored, link):
    link("lib/a.csv", "other.csv")
    assert "overwrite" in refused(stored, "extract lib/a.csv --output other.csv", "lib/a.csv")


@pytest.mark.parametrize("output", ["lib/a.csv", "lib/../lib/a.csv"])
def test_a_file_of_a_folder_that_is_read(stored, output):
    assert "overwrite" in refused(stored, f"extract lib --output {output}", "lib/a.csv")


@pytest.mark.parametrize("flag", ["--vocabulary", "--exclude"])
def test_a_file_that_an_option_names(stored, flag):
    Path("terms.csv").write_text("moss\n")
    assert "overwrite" in refused(stored, f"extract lib {flag} terms.csv -o terms.csv", "terms.csv")


def test_a_store_that_the_command_does_not_use(stored):
    assert "a store" in refused(stored, "extract lib --format jsonl --output s.db", "s.db")


def test_the_library_keeps_its_store_too(stored):
    with kor_cite.Library("s.db") as library:
        with pytest.raises(kor_cite.OptionError, match="a store"):
            library.write_sheet("s.db")
        assert library.count() == 1


def test_redirected_streams_are_files_too(tmp_path, command):
    (path := tmp_path / "a.csv").write_text(TABLE)
    with path.open() as given, path.open("a") as appended:
        for arguments, streams in (
            (["-", "--output", path], {"stdin": given}),
            ([path], {"stdout": appended}),
        ):
            done = subprocess.run([*command, "extract", *arguments], **streams, check=False)
            assert (done.returncode, path.read_text()) == (2, TABLE)


def test_an_earlier_output_is_replaced(stored):
    for top in (1, 2):
        stored("extract", "lib", "--top", top, "--output", "out.csv")
        assert len(Path("out.csv").read_text().splitlines()) == 1 + top


@pytest.mark.parametrize("writer", ["review", "extract --saved", "keyphrases"])
def test_a_sheet_is_kept_until_its_decisions_are_read(stored, writer):
    for _ in range(2):  # nobody has typed in it yet
        stored("review", "--output", "sheet.csv", "--db", "s.db")
    name = Path("sheet.csv").read_text().splitlines()[1].split(",")[0]
    with Path("sheet.csv").open("a") as sheet:
        sheet.write(f"{name},,bryophytes,add,,,\n")
    arguments = f"{writer} --output sheet.csv --db s.db"
    assert "review --sheet FILE" in refused(stored, arguments, "sheet.csv")
    stored("review", "--sheet", "sheet.csv", "--db", "s.db")
    stored(*arguments.split())


def test_so_is_a_thesaurus(stored):
    Path("t.txt").write_text("label\treplace by\nmoss\tbryophytes\n")
    assert "has not read" in refused(stored, "thesaurus --output t.txt --db s.db", "t.txt")
    stored("thesaurus", "t.txt", "--db", "s.db")
    stored("thesaurus", "--output", "t.txt", "--db", "s.db")


def test_a_filled_in_sheet_is_kept_where_there_is_no_store(run):
    Path("a.csv").write_text(TABLE)
    Path("sheet.csv").write_text("id,phrase,decision\n1,moss,accept\n")
    assert "has not read" in refused(run, "extract a.csv --output sheet.csv", "sheet.csv")
    with pytest.raises(kor_cite.OptionError, match="has not read"):
        kor_cite.write_results([], [], "sheet.csv")


def test_only_training_replaces_a_model_file(ingested):
    for _ in range(2):
        ingested("train", "--method", "kea", "--cv", 0, "--output", "m.model")
    assert "a model" in refused(ingested, "export --output m.model", "m.model")


def test_predictions_never_replace_their_report(ingested):
    ingested(
        "evaluate", "--method", "kor,tfidf", "--predictions", "r.jsonl", "-o", "r.kor.jsonl", code=2
    )
    assert '"f1"' in Path("r.kor.jsonl").read_text()
