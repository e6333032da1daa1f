"""RIS and BibTeX link to a paper's own file, and say when the paper is a thesis."""

import io

import bibtexparser
import pytest
import rispy

import kor_cite
from citegraph.paper import Document, Original, Paper
from citegraph.writers.bibtex import bibtex_record
from citegraph.writers.ris import ris_record

TEXT = "Moss on slate roofs\n\nWe counted the moss on slate roofs in the rain."


def links(paper):
    return [line[6:] for line in ris_record(paper, []).splitlines() if line.startswith("L1")]


def entry(paper):
    [parsed] = bibtexparser.parse_string(bibtex_record(paper, [])).entries
    return parsed


def test_a_pdf_is_linked_by_its_full_path():
    paper = Paper(title="Moss", documents=(Document("a;b.pdf", "/papers/a;b.pdf"),))
    assert links(paper) == ["/papers/a;b.pdf"]
    assert entry(paper)["file"] == r"PDF:/papers/a\;b.pdf:application/pdf"


def test_an_upload_is_linked_by_its_name():
    assert links(Paper(title="Moss", documents=(Document("moss.pdf"),))) == ["moss.pdf"]


@pytest.mark.parametrize("path", ["/papers.zip/moss.pdf", "/moss.pdf.gz", "/moss.nxml"])
def test_a_file_that_a_manager_cannot_show_is_not_linked(path):
    assert links(Paper(title="Moss", documents=(Document(path, path),))) == []


def test_a_file_that_the_managers_record_has_is_not_attached_twice():
    record = Original("ris", (("L1", r"C:\Zotero\storage\moss.pdf"),))
    paper = Paper(title="Moss", originals=(record,), documents=(Document("", "/copy/moss.pdf"),))
    assert links(paper) == [r"C:\Zotero\storage\moss.pdf"]
    assert "copy" not in entry(paper)["file"]


def test_a_store_links_to_the_file_from_any_folder(tmp_path, monkeypatch):
    (tmp_path / "moss.txt").write_text(TEXT)
    monkeypatch.chdir(tmp_path)
    with kor_cite.Library(tmp_path / "store.db") as library:
        library.ingest("moss.txt")
        monkeypatch.chdir(tmp_path.parent)
        [paper] = library.store.papers(contexts=False)
    assert links(paper) == [str((tmp_path / "moss.txt").resolve())]


@pytest.mark.parametrize(
    ("item_type", "ris", "bibtex"),
    [
        ("info:eu-repo/semantics/doctoralThesis", "THES", "phdthesis"),
        ("Tesis de maestría", "THES", "mastersthesis"),
        ("Photosynthesis data", "JOUR", "misc"),
    ],
)
def test_a_repositorys_thesis_is_written_as_one(item_type, ris, bibtex):
    [paper] = kor_cite.read_papers(
        io.BytesIO(f"id,dc.title,dc.type\n1,Moss,{item_type}\n".encode())
    )
    assert rispy.loads(ris_record(paper, []))[0]["type_of_reference"] == ris
    assert entry(paper).entry_type == bibtex
