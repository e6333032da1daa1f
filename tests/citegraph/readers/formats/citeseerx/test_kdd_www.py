import json
import tarfile
from collections import Counter

import pytest

from citegraph.paper import Paper
from citegraph.readers import Problem
from tests.citegraph.readers.reading import read


def tagged(text):
    return "".join(
        " ".join(f"{word}_NN" for word in line.split()) + "\n" for line in text.split("\n")
    )


TAGGED_TEXT = tagged("Moss graphs\nWe do n't rank `` moss '' -LRB- and\\/or my_lichen -RRB- .")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return [item if isinstance(item, Problem) else item[1] for item in read([folder])]


def test_the_four_files_of_a_paper_are_joined(tmp_path):
    cited = (
        "ss was ranked = - =[ 3 , 4 -RRB- - = - .\nIt gr\nas in -LRB- = - = Author 1999 - =--RRB-"
    )
    files = {
        "KDD/abstracts/7": TAGGED_TEXT,
        "KDD/gold/7": "moss graphs\r\n\r\nranking\n",
        "KDD/AggregatedCited/7": TAGGED_TEXT + tagged(cited),
        "KDD/AggregatedCiting/7": TAGGED_TEXT,
    }
    [paper] = write(tmp_path, files)
    assert (paper.id, paper.venue, paper.title) == ("kdd-7", "KDD", "Moss graphs")
    assert paper.abstract == 'We don\'t rank "moss" (and/or my_lichen).'
    assert paper.keyphrases == ("moss graphs", "ranking")
    assert [context.text for context in paper.cited_contexts] == [
        "ss was ranked =-=[3, 4]-=-. It gr",
        "as in (=-=Author 1999-=-)",
    ]
    assert paper.citing_contexts == ()


def test_lists_and_papers_without_gold_or_contexts_are_ordinary(tmp_path):
    files = {
        "WWW/abstracts/7": tagged("Moss"),
        "WWW/abstracts/8": tagged("Lichen"),
        "WWW/gold/8": "",
        "WWW/AggregatedCited/8": "",
        "WWW/overlappingFiles": "7\n8\n",
        "WWW/queries.list": "7, 8",
    }
    assert write(tmp_path, files) == [
        Paper("www-7", "Moss", venue="WWW"),
        Paper("www-8", "Lichen", venue="WWW"),
    ]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Keywords : moss , graphs 1 .\nINTRODUCTION Moss MARK grows", "Moss MARK grows"),
        ("oss , graphs .\n1 Introduction Moss MARK grows", "Moss MARK grows"),
        ("erms Design Keywords moss 1 .\nMOTIVATION Moss MARK grows", "Moss MARK grows"),
        ("Moss MARK grows Keywords moss graphs , ranking", "Moss MARK grows"),
        ("Keywords that pages hold MARK matter", "Keywords that pages hold MARK matter"),
    ],
)
def test_a_printed_keyword_list_is_cut_out_of_a_context(text, kept, tmp_path):
    citing = TAGGED_TEXT + tagged(text.replace("MARK", "= - =[ 1 -RRB- - = -"))
    [paper] = write(tmp_path, {"KDD/abstracts/7": TAGGED_TEXT, "KDD/AggregatedCiting/7": citing})
    assert [c.text for c in paper.citing_contexts] == [kept.replace("MARK", "=-=[1]-=-")]


def test_contexts_without_their_abstract_file_are_refused(tmp_path):
    [problem] = write(tmp_path, {"KDD/AggregatedCited/7": TAGGED_TEXT})
    assert "abstracts/7 is needed" in problem.cause


def test_the_release_gives_the_benchmark_corpora(shared, tmp_path):
    # A tenth of the papers, to stay quick.
    with tarfile.open(shared / "formats/citeseerx/kdd-www-release.tar.xz") as release:
        files = {
            member.name: release.extractfile(member).read().decode()
            for member in release
            if member.isfile() and member.name.endswith(("3", "Files"))
        }
    papers = {paper.id: paper for paper in write(tmp_path, files)}
    corpora = (shared / "corpora" / name for name in ("kdd.jsonl", "www.jsonl"))
    lines = [json.loads(line) for path in corpora for line in path.read_bytes().splitlines()]
    lines = [line for line in lines if line["id"].endswith("3")]
    assert len(papers) == len(lines) > 50
    same = total = 0
    for line in lines:
        paper = papers[line["id"]]
        assert (paper.title, list(paper.keyphrases)) == (line["title"], line["keyphrases"])
        assert paper.abstract.replace(" ", "") == line["abstract"].replace(" ", "")
        for kind in ("cited_contexts", "citing_contexts"):
            texts = Counter(context.text for context in getattr(paper, kind))
            assert texts.total() == len(line[kind])
            same += (texts & Counter(line[kind])).total()
            total += texts.total()
    assert same / total > 0.97
