import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from citegraph.errors import InputError
from citegraph.readers.lists.scheme import Heading
from citegraph.readers.lists.vocabularies import read_scheme

A, B, C = (f"http://x.org/{name}" for name in "abc")
PAIN = "Pain, Postoperative"


@pytest.mark.parametrize(
    "content",
    [
        f"<{A}>\t{PAIN}\t61.2\n<{B}>\tNA\n<{C}>\t\t7\n",
        f"Our subjects\n\n{B};NA\n;\n{A};{PAIN}\n{C}\n",
        f'"{PAIN}",{A}\nNA,{B}\n',
        f'uri,notation,label_en\n{A},61,"{PAIN}"\n{B},,NA\n{C},,\n',
        f'URI, Label\n{A}, "{PAIN}"\n{B}, NA',
        f"id\tterm\n{A}\t{PAIN}\n{B}\tNA",
        [["Label", "URI"], [], [PAIN, f"<{A}>"], ["NA", B]],
        [[1, A, PAIN], [2, B, "NA"]],
    ],
)
def test_subject_tables_as_people_save_them(upload, content):
    assert read_scheme(upload(content)).headings == [
        Heading(PAIN, A, (PAIN,)),
        Heading("NA", B, ("NA",)),
    ]


def test_languages_and_repeated_uris(upload):
    text = f"uri,notation,label_fi,label_en\n{A},,verkot,networks\n{A},,,graphs\n{B},,puut,\n"
    assert read_scheme(upload(text)).headings == [
        Heading("networks", A, ("graphs", "networks"), {"fi": "verkot"}),
        Heading("puut", B, (), {"fi": "puut"}),
    ]


@pytest.mark.parametrize(
    ("content", "phrases"),
    [
        ("# ours\ntrees\n\ngraphs;\ntrees\n", ["trees", "graphs"]),
        (f"{PAIN}\nAged, 80 and over\n", [PAIN, "Aged, 80 and over"]),
        (f'"{PAIN}",\ntrees,\n', [PAIN, "trees"]),
        ("3,4-Dioxin\nN,N-Dimethylamine", ["3,4-Dioxin", "N,N-Dimethylamine"]),
        ("Death, Sudden, Cardiac", ["Death, Sudden, Cardiac"]),
        ("graphs, trees, random walks\n", ["graphs", "trees", "random walks"]),
        ("C16:0\nbase pairs\nprefix trees", ["C16:0", "base pairs", "prefix trees"]),
        ([[PAIN], [], ["NA"]], [PAIN, "NA"]),
    ],
)
def test_plain_lists(upload, content, phrases):
    assert read_scheme(upload(content)).headings == [
        Heading(phrase, None, (phrase,)) for phrase in phrases
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("# nothing\n", "empty"),
        ("uri,label\n", "empty"),
        ("Term,Count\ngraphs,3\ntrees,\n", "several columns"),
        ("Term,Note\ngraphs,\ntrees,\nwalks,\n", "several columns"),
        ([["graphs", 3], ["trees", 4]], "several columns"),
        (f"{A},trees\n{B},{PAIN}\n", "line 2: 'Postoperative' is no notation"),
        (f"uri,label\n{B},{PAIN}\n", "line 2: 3 cells"),
        (f"{A}\ttrees\n{B}\twalks\n\tgraphs\n", "line 3: a label has no URI"),
        (f"url,title\n{A},On trees\n{B},On walks\n", "line 1: .*uri and label"),
        (f"{A}\n{B}\n", "line 1: .* is no phrase"),
        ('{"@context": {}, "@graph": []}', "JSON-LD"),
        ('{"title": "Graphs"}\n{"title": "Trees"}\n', "JSON"),
        ("<!DOCTYPE html>\n<html><body>graphs</body></html>", "HTML"),
        ("<terms>\n<term>graphs</term>\n</terms>", "not RDF"),
        ("%PDF-1.4\ngraphs\n", "PDF"),
        ("TY  - JOUR\nTI  - Graphs\nER  - \n", "export of papers"),
        (bytes(range(256)) * 4, "encoding"),
    ],
    ids=range(18),
)
def test_refusals(upload, content, cause):
    with pytest.raises(InputError, match=f"^upload.*{cause}"):
        read_scheme(upload(content))


@pytest.mark.parametrize("name", ["mesh-adhd.txt", "subjects.tsv"])
def test_each_line_of_a_real_list_is_a_heading(upload, shared, name):
    text = (shared / "formats/vocabularies" / name).read_text("utf-8")
    labels = [heading.label for heading in read_scheme(upload(text)).headings]
    assert sorted(labels) == sorted(line.split("\t")[-1] for line in text.splitlines())


TABLE = f"<{A}>\t{PAIN}\n".encode()
TURTLE = f'<{A}> <http://www.w3.org/2004/02/skos/core#prefLabel> "{PAIN}" .'.encode()


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(TABLE),
        bz2.compress(TABLE),
        lzma.compress(TURTLE),
        zipped({"notice.tsv": TABLE}),
        zipped({"README.txt": b"Our terms", "terms.tsv": TABLE, "__MACOSX/._terms.tsv": b"\0"}),
        zipped({"about.txt": b"Our terms", "data/terms.nt.gz": gzip.compress(TURTLE)}),
        tarred({"terms.tsv": TABLE, "LICENSE": b"Free to all", "guide.pdf": b"%PDF-1.4"}),
    ],
    ids=range(7),
)
def test_a_vocabulary_is_found_in_any_archive(upload, content):
    assert read_scheme(upload(content)).headings == [Heading(PAIN, A, (PAIN,))]


ARCHIVE_REFUSALS = {
    ": it holds 2 files, such as a.nt, b.nt; unpack": zipped({"a.nt": TURTLE, "b.nt": TURTLE}),
    ": it holds over 100 files": zipped({f"{number}.pdf": b"" for number in range(101)}),
    ": the archive is empty": zipped({".hidden": TABLE}),
    "/terms.json: it is JSON": zipped({"terms.json": b'{"a": 1}'}),
    ": damaged or cut short": zipped({"terms.tsv": TABLE})[:-30],
    ": 7z archives are not read": b"7z\xbc\xaf\x27\x1c" + bytes(30),
}


@pytest.mark.parametrize("message", ARCHIVE_REFUSALS)
def test_an_archive_without_one_vocabulary_says_why(upload, message):
    with pytest.raises(InputError, match=f"^upload{message}"):
        read_scheme(upload(ARCHIVE_REFUSALS[message]))


@pytest.mark.parametrize(
    "content", ["'+TIPs\n'-omics\n", [["'+TIPs"], ["'-omics"]], "<x:1>\t'+TIPs\n<x:2>\t'-omics\n"]
)
def test_the_apostrophe_that_guards_a_formula_is_no_part_of_a_label(upload, content):
    labels = [heading.label for heading in read_scheme(upload(content)).headings]
    assert labels == ["+TIPs", "-omics"]
