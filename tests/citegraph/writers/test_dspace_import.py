"""Importing what we write changes nothing in the repository but the subjects that were added."""

import copy
import io
import uuid
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kor_cite
from citegraph.merging import papers_of
from citegraph.paper import Record
from citegraph.summary import Summary
from kor.keyphrase import Concept, Keyphrase
from kor_cite.io.result_formats import Layout, one_download
from tests.citegraph.writers.dspace_importer import RefusedError, Repository, Value

SUBJECT = "dc.subject[en]"
ITEM, OTHER = (str(uuid.UUID(int=0xABC + number)) for number in range(2))
TITLE = "Moss cushions hold water on slate roofs"


def item(*subjects, title=TITLE, **columns):
    held = [Value(subject) if isinstance(subject, str) else subject for subject in subjects]
    return {"dc.title[en]": [Value(title)], **({SUBJECT: held} if held else {}), **columns}


def pairs(export, *terms):
    added = tuple(
        Keyphrase(term, 1, decision="add")
        if isinstance(term, str)
        else Keyphrase("wording", 1, concept=term, decision="add")
        for term in terms
    )
    papers = kor_cite.read_papers(io.BytesIO(export))
    return [(paper, kor_cite.Result(paper.id, "boosted", added)) for paper in papers]


def written(export, *terms, **layout):
    """Return the table to import, and the warnings."""
    warnings = []
    return table(pairs(export, *terms), Layout(on_warning=warnings.append, **layout)), warnings


def table(results, layout):
    [content], name = one_download("dspace", results, layout)
    if name.endswith(".zip"):
        return zipfile.ZipFile(io.BytesIO(content)).read("keyphrases.csv")
    return content


def after_adding(repository, *terms, **layout):
    content, warnings = written(repository.export(), *terms, **layout)
    repository.take(content)
    return warnings


def test_the_simulation_has_the_importers_dangers():
    repository = Repository({ITEM: item("a::b", **{"dc.subject[fi]": [Value("c")]})})
    with pytest.raises(RefusedError):
        repository.take(b"\xef\xbb\xbf" + repository.export())
    repository.take(repository.export())
    assert repository.items[ITEM][SUBJECT] == [Value("a")]
    repository.take(f"id,dc.subject[*]\n{ITEM},\n".encode())
    assert repository.items[ITEM] == item()


_TEXTS = st.lists(
    st.sampled_from([*"ab é:|,\"'=-@\n\t\x07\ufffd", "::", "600", "x1"]), min_size=1, max_size=6
).map(lambda parts: "".join(parts).strip())
# An export cannot tell a value that holds "||", or that ends as an authority does, from its parts.
_HELD = _TEXTS.filter(lambda text: text and "||" not in text and not text.endswith("::600"))
_COLUMNS = st.sampled_from(
    ["dc.subject", "dc.subject[]", "dc.subject[*]", "dc.subject[fi]", SUBJECT]
)


@settings(max_examples=300)
@given(
    held=st.dictionaries(_COLUMNS, st.lists(st.tuples(_HELD, st.booleans()), min_size=1)),
    added=st.lists(_TEXTS | _TEXTS.map(lambda text: Concept(text, f"urn:{text}")), max_size=4),
    is_controlled=st.booleans(),
)
def test_an_import_only_adds(held, added, is_controlled):
    columns = {
        column: [
            Value(text, "sh85", 600) if has_key and is_controlled else Value(text)
            for text, has_key in values
            if not (text.startswith("|") or text.endswith("|")) or len(values) == 1
        ]
        or [Value("a")]
        for column, values in held.items()
    }
    repository = Repository({ITEM: item(**columns)}, ("dc.subject",) if is_controlled else ())
    before = copy.deepcopy(repository.items[ITEM])
    content, warnings = written(repository.export(), *added, "zymurgy")
    repository.take(content)
    after = repository.items[ITEM]
    assert {column: after[column][: len(values)] for column, values in before.items()} == before
    assert repository.collections == {}
    gained = sum(map(len, after.values())) - sum(map(len, before.values()))
    is_left_out = any("left out" in warning.cause for warning in warnings)
    assert gained == 0 if is_left_out else 1 <= gained <= len(added) + 1
    assert is_left_out or any(Value("zymurgy") in values for values in after.values())
    # With a new export, a second import has nothing left to add.
    again, _ = written(repository.export(), *added, "zymurgy")
    assert len(again.splitlines()) == 1


def test_only_an_item_that_gains_has_a_row_and_no_collection_is_named():
    repository = Repository({ITEM: item("Moss"), OTHER: item("Slate", title="Barn owls at dusk")})
    content, warnings = written(repository.export(), "moss")
    assert (content.decode(), warnings) == (f"id,{SUBJECT}\r\n{OTHER},Slate||moss\r\n", [])


@pytest.mark.parametrize(
    ("held", "cause"),
    [
        ("MEDICINE::Psychiatry::Forensic psychiatry", 'at "::"'),
        ("DDC::Science::500", 'at "::"'),
        (Value("Science::Botany", "srsc:SCB14", 600), 'at "::"'),
        ("Roofs|", 'the wrong "|"'),
        ("Ro\x1bofs", "damaged character"),
        ("SÃ£o Paulo", "damaged character"),
    ],
)
def test_an_item_whose_subject_would_change_is_left_out(held, cause):
    repository = Repository({ITEM: item(held)})
    before = copy.deepcopy(repository.items)
    [warning] = after_adding(repository, "moss")
    assert (repository.items, warning.file) == (before, ITEM)
    assert cause in warning.cause
    assert after_adding(repository, "moss", dspace_field="dc.subject.other") == []
    assert repository.items[ITEM] == before[ITEM] | {"dc.subject.other[en]": [Value("moss")]}


def test_an_authority_is_kept_and_its_concept_is_not_added_under_another_label():
    held = Value("Mosses", "urn:x:1", 400)
    repository = Repository({ITEM: item(held)}, ("dc.subject",))
    long_uri = "http://example.org/" + "x" * 90
    concepts = Concept("Bryophyta", "urn:x:1"), Concept("Roofs", "urn:x:2")
    assert after_adding(repository, *concepts, Concept("Slate", long_uri)) == []
    assert repository.items[ITEM] == item(held, Value("Roofs", "urn:x:2", 600), "Slate")


@pytest.mark.parametrize("held", [["-omics", "Roofs"], ["=1+1"], []])
def test_a_cell_is_no_formula_and_gains_no_apostrophe(held):
    repository = Repository({ITEM: item(*held, **{"dc.subject[fi]": [Value("katto")]})})
    content, _ = written(repository.export(), "@risk")
    assert content.decode().splitlines()[1].split(",")[1][0] not in "=+-@'"
    repository.take(content)
    assert repository.items[ITEM][SUBJECT] == list(map(Value, [*held, "@risk"]))


@pytest.mark.parametrize(
    "headers", ["dc.subject [en],dc.subject[fi]", "DC.Subject[en],x.y", f"{SUBJECT},{SUBJECT}"]
)
def test_a_respelt_or_repeated_column_keeps_its_subjects(headers):
    export = f"id,dc.title,{headers}\n{ITEM},{TITLE},Roofs,\n".encode()
    assert written(export, "moss")[0].decode() == f"id,{SUBJECT}\r\n{ITEM},Roofs||moss\r\n"


def test_an_item_with_two_differing_rows_is_left_out_and_one_with_equal_rows_has_one():
    old, new = (Repository({ITEM: item(*held)}).export() for held in (["a"], ["a", "b"]))
    content, [warning] = written(old + new, "moss")
    assert (len(content.splitlines()), warning.file) == (1, ITEM)
    assert "two exports" in warning.cause
    assert written(new + new, "moss")[0].decode().splitlines()[1:] == [f"{ITEM},a||b||moss"]


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_stored_records_of_an_item_the_later_export_gives_the_row(order):
    exports = [Repository({ITEM: item(held)}).export() for held in ("Old", "New")]
    papers = [paper for export in exports for paper in kor_cite.read_papers(io.BytesIO(export))]
    stored = [
        Summary.of(Record("dspace", paper), str(at), arrived=at) for at, paper in enumerate(papers)
    ]
    [(_, merged)] = papers_of(stored[::order])
    assert merged.originals == papers[1].originals


def test_an_export_with_no_subject_column_gets_a_warning():
    _, [warning] = written(Repository({ITEM: item()}).export(), "moss")
    assert "no subject column" in warning.cause


def test_a_retitled_item_is_one_paper_with_its_newest_subjects(run):
    repository = Repository({ITEM: item("Roofs", title="Untitled draft")})
    Path("export.csv").write_bytes(repository.export())
    run("ingest", "export.csv")
    run("review", ITEM, "--add", "bryology")
    repository.items[ITEM] = item("Slate", "Roofs")
    Path("later.csv").write_bytes(repository.export())
    run("ingest", "later.csv")
    run("extract", "--saved", "--only-reviewed", "--format", "dspace", "--bom", "--output", "o.csv")
    repository.take(Path("o.csv").read_bytes())
    assert repository.items[ITEM] == item("Slate", "Roofs", "bryology")


@pytest.mark.parametrize(("name", "count"), [(ITEM, 1), ("17", 2)])
def test_a_uuid_joins_a_paper_line_to_its_retitled_item_and_a_number_does_not(run, name, count):
    Path("old.csv").write_bytes(Repository({name: item(title="Untitled draft")}).export())
    Path("new.csv").write_bytes(Repository({name: item()}).export())
    run("ingest", "old.csv", "--db", "first.db")
    run("ingest", "-", stdin=run("export", "--db", "first.db").stdout)
    run("ingest", "new.csv")
    assert len(run("export").stdout.splitlines()) == count


def test_with_nothing_to_add_the_file_has_no_rows(run):
    Path("export.csv").write_bytes(Repository({ITEM: item("-omics")}).export())
    done = run("extract", "export.csv", "--only-reviewed", "--format", "dspace")
    assert done.stdout.split() == [f"id,{SUBJECT}"]
    assert "no item gains a subject" in done.stderr


@pytest.fixture
def large():
    items = {str(uuid.UUID(int=number)): item("Roofs") for number in range(2001)}
    return Repository(items | {ITEM: item("A::B")})


def write(repository, path):
    papers, results = zip(*pairs(repository.export(), "moss"), strict=True)
    with pytest.warns(UserWarning, match="file") as caught:
        kor_cite.write_results(papers, results, path, format="dspace")
    return " ".join(str(warning.message) for warning in caught)


def test_many_items_take_several_files_and_those_left_out_are_listed(large, tmp_path):
    notices = write(large, tmp_path / "import.csv")
    names = ["import.csv", "import-part2.csv", "import-part3.csv"]
    for name in names:
        large.take((tmp_path / name).read_bytes())
    assert sum(held == item("Roofs", "moss") for held in large.items.values()) == 2001
    assert ", ".join(names) in notices
    listed = (tmp_path / "import-left-out.txt").read_text()
    assert all(text in listed for text in (ITEM, TITLE, "moss", '"::"'))


def test_the_files_of_an_earlier_run_go_and_the_users_stay(large, tmp_path):
    write(large, tmp_path / "import.csv")
    (tmp_path / "import-part2.csv").unlink()
    (tmp_path / "import-part4.csv").write_text("my notes")
    notices = write(Repository({OTHER: item("Roofs")}), tmp_path / "import.csv")
    assert notices.count("has been removed") == 2
    assert {path.name for path in tmp_path.iterdir()} == {"import.csv", "import-part4.csv"}


@pytest.mark.parametrize(("held", "code"), [("Roofs", 0), ("A::B", 2)])
def test_a_file_that_is_read_is_neither_replaced_nor_removed(run, held, code):
    Path("export.csv").write_bytes(Repository({ITEM: item(held)}).export())
    listed = "These DSpace items were left out, because importing them is not safe.\n"
    Path("import-left-out.txt").write_text(listed)
    inputs = "export.csv", "import-left-out.txt"
    run("extract", *inputs, "--format=dspace", "--method=tfidf", "--output=import.csv", code=code)
    assert Path("import-left-out.txt").read_text() == listed
    assert Path("import.csv").exists() == (code == 0)


def test_a_part_does_not_replace_a_file_of_the_users(large, tmp_path):
    (tmp_path / "import-part3.csv").write_text("my notes")
    papers, results = zip(*pairs(large.export(), "moss"), strict=True)
    with pytest.raises(kor_cite.KorCiteError, match="in the way"):
        kor_cite.write_results(papers, results, tmp_path / "import.csv", format="dspace")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my notes"]


def test_a_download_holds_every_file_and_a_stream_refuses_several(large, run):
    [content], name = one_download("dspace", pairs(large.export(), "moss"), Layout())
    assert (name, len(zipfile.ZipFile(io.BytesIO(content)).namelist())) == ("keyphrases.zip", 4)
    Path("export.csv").write_bytes(large.export())
    done = run("extract", "export.csv", "--format", "dspace", "--method", "tfidf", code=2)
    assert (done.stdout, "--output" in done.stderr) == ("", True)


def test_no_damaged_byte_of_an_export_costs_a_subject():
    items = {ITEM: item("São Paulo", "Roofs", title="Über Moos"), OTHER: item("Kraków", "Slate")}
    export = Repository(items).export()
    for at in range(len(export)):
        repository = Repository(copy.deepcopy(items))
        damaged = io.BytesIO(export[:at] + b"\xff" + export[at + 1 :])
        added = (Keyphrase("moss", 1),)
        papers = kor_cite.read_papers(damaged, on_problem=lambda _: None)
        results = [(paper, kor_cite.Result(paper.id, "boosted", added)) for paper in papers]
        with suppress(kor_cite.InputError):
            repository.take(table(results, Layout()))
        for name, before in items.items():
            assert repository.items[name][SUBJECT][:2] == before[SUBJECT], at
