"""As a data scientist uses it."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import spacy
from lxml import html

import kor_cite

TEXT = "Graph kernels compare molecules. We show that graph kernels are fast."


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("names", [("Title", "Abstract"), ("Article Title", "Abstract Note")])
def test_a_tables_rows_stay_aligned(frame, names):
    table = frame(dict(zip(names, (["Moss", None, None], [TEXT, None, TEXT]), strict=True)))
    expected = [kor_cite.extract("Moss", TEXT).phrases, [], kor_cite.extract(abstract=TEXT).phrases]
    assert [result.phrases for result in kor_cite.extract_batch(table)] == expected
    extended = kor_cite.extract_table(table)
    assert (type(extended), list(table.columns)) == (frame, list(names))
    assert list(map(list, extended["extracted_keyphrases"])) == expected
    assert list(map(len, extended["keyphrase_scores"])) == list(map(len, expected))


def test_pandas_keeps_its_index_and_its_odd_cells_do_no_harm():
    cells = {
        "Title": [1984, pd.NA],
        "Body": [TEXT, "[No abstract available]"],
        "Year": [pd.NaT, "?"],
    }
    table = pd.DataFrame(cells | {"Keywords": [np.array(["a", "b"]), np.nan]}, index=[7, 7])
    extended = kor_cite.extract_table(
        table, columns={"abstract": "body"}, vocabulary=["Kernels, Graph"]
    )
    assert list(extended.index) == [7, 7]
    assert list(extended["concept_labels"]) == [["Kernels, Graph"], []]


def test_a_table_with_other_columns_is_refused_and_not_read_as_empty():
    with pytest.raises(kor_cite.InputError, match="its columns are 'Body'"):
        kor_cite.extract_batch(pd.DataFrame({"Body": [TEXT]}))
    with pytest.raises(kor_cite.InputError, match="title"):
        list(kor_cite.extract_batch([{"content": TEXT}]))


@pytest.mark.parametrize("texts", [list, pd.Series, pl.Series])
def test_texts_are_abstracts(texts):
    full, empty, missing = kor_cite.extract_batch(texts([TEXT, "", None]))
    assert (full, len(empty), len(missing)) == (kor_cite.extract(abstract=TEXT), 0, 0)


def test_neither_table_library_is_imported():
    program = (
        "import sys, kor_cite; kor_cite.extract_table, list(kor_cite.extract_batch(['a "
        "b'])); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pandas", "polars"}.intersection(loaded)


def test_a_lone_abstract_is_read_as_one_and_its_spans_index_the_argument(examples):
    text = examples[0].abstract
    lone, named = kor_cite.extract(text), kor_cite.extract(abstract=text)
    assert [(keyphrase.phrase, keyphrase.score) for keyphrase in lone] == [
        (keyphrase.phrase, keyphrase.score) for keyphrase in named
    ]
    assert {span.field for keyphrase in lone for span in keyphrase.spans} == {"title"}
    assert lone[0].phrase in {text[span.start : span.end] for span in lone[0].spans}
    title = examples[0].title
    assert kor_cite.extract(title) == next(kor_cite.extract_batch([{"title": title}]))


def test_a_result_shows_its_highlighted_text_and_that_stays_text():
    title = "&#60;img src=x> On <i>kernels</i>"
    page = html.fromstring(kor_cite.extract(title, TEXT, top=1)._repr_html_())
    assert [paragraph.text_content() for paragraph in page.iter("p")] == [
        "<img src=x> On kernels",
        TEXT,
    ]
    assert [mark.text for mark in page.iter("mark")] == ["Graph kernels", "graph kernels"]


@pytest.mark.parametrize("method", ["boosted", "hybrid", "textrank", "network"])
def test_the_spacy_component_takes_any_method(examples, method):
    nlp = spacy.blank("en")
    nlp.add_pipe("kor", config={"method": method, "top": 4})
    papers = [{"title": f"{paper.title}\n", "abstract": paper.abstract} for paper in examples[:3]]
    docs = nlp.pipe(paper["title"] + paper["abstract"] for paper in papers)
    for doc, result in zip(docs, kor_cite.extract_batch(papers, method=method, top=4), strict=True):
        assert [keyphrase.phrase for keyphrase in doc._.keyphrases] == result.phrases
        assert {span.label_ for span in doc.spans["kor"]} == set(result.phrases)


@pytest.mark.parametrize("flags", [["--absent"], ["--contexts", "cited"]])
def test_asking_for_contexts_that_no_paper_has_is_said_once(run, example_file, flags):
    lines = '{"title": "Graph kernels"}\n{"title": "Moss cushions"}\n'
    said = run("extract", "-", *flags, stdin=lines).stderr
    assert [
        said.count(text) for text in ("no paper has", "kor-cite fetch", "--method network")
    ] == [1] * 3
    run("ingest", example_file)
    assert "no paper has" not in run("extract", "--all", *flags).stderr
