import io
import json
import math
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kor_cite
from kor.languages.english import ENGLISH
from kor.text.words import mend

READY = [
    name for name, method in kor_cite.METHODS.items() if method.bundled or not method.supervised
]
ODD_TEXTS = [
    *("", " \n ", "graphs", "It is so, and we do.", "...", "\u00ad", "a" * 5000, "(" * 3000),
    "Sparse graphs help. " * 20,
    r"$\frac{\alpha}{x_i^2} = \sum_{j=1}^n 3.5 y_j$",
    "基于引文网络的关键词抽取方法。",
]


@pytest.mark.parametrize("method", READY)
def test_odd_text_gives_finite_scores(method):
    for text in ODD_TEXTS:
        for found in (
            kor_cite.extract(title=text, method=method),
            kor_cite.extract(
                abstract=text,
                cited_contexts=[text],
                method=method,
                explain=True,
                absent=method == "boosted",
            ),
        ):
            assert all(math.isfinite(keyphrase.score) for keyphrase in found)
            assert all(len(keyphrase.phrase) < 100 for keyphrase in found)


@pytest.mark.parametrize(
    "method", [name for name in READY if not kor_cite.METHODS[name].needs_collection]
)
def test_a_paper_gets_the_same_result_alone_and_in_a_batch(method, library):
    papers = [kor_cite.Paper("empty"), *library.papers()]
    options = {"method": method, "absent": method == "boosted"}
    alone = [next(kor_cite.extract_batch([paper], **options)) for paper in papers]
    assert list(kor_cite.extract_batch(papers, **options)) == alone
    assert all(alone[1:])


@pytest.mark.parametrize("method", READY)
def test_phrases_respect_sentences_titles_determiners_and_plurals(method):
    text = "Kernel methods rank a graph. Graphs need the other matrices\n\nMatrix theory helps."
    keys = [
        ENGLISH.stemmed(phrase)
        for phrase in kor_cite.extract("We like protein", text, method=method, top=100).phrases
    ]
    assert len(keys) == len(set(keys))
    assert "graph" in keys
    for key in keys:
        assert not key.startswith(("a ", "the ", "other "))
        assert not any(pair in key for pair in ("protein kernel", "graph graph", "matrix matrix"))


WORDS = st.sampled_from(
    [
        "graph kernels",
        "naïve Bayes",
        "algo-\nrithm",
        "İstanbul",
        "ﬁlter",
        "😀",
        "e\u0301tude",
        "(SVM)",
        ".",
    ]
)
TEXT = st.lists(WORDS | st.text(max_size=6), max_size=25).map(" ".join)


@given(TEXT, TEXT, st.sampled_from(["boosted", "hybrid", "kor"]))
def test_spans_point_at_their_phrase_in_any_text(title, abstract, method):
    paper = kor_cite.paper_from_line(
        {"title": title, "abstract": abstract, "cited_contexts": [title]}, require_text=False
    )
    [found] = kor_cite.extract_batch([paper], method=method, absent=method == "boosted")
    for keyphrase in (keyphrase for keyphrase in found if keyphrase.present):
        spelt = [
            mend(getattr(paper, span.field)[span.start : span.end], ENGLISH)
            for span in keyphrase.spans
        ]
        assert keyphrase.phrase in spelt
        assert set(map(ENGLISH.stemmed, spelt)) == {ENGLISH.stemmed(keyphrase.phrase)}


def test_a_threshold_alone_returns_all_that_pass(examples):
    def scores(**options):
        return [
            keyphrase.score
            for keyphrase in kor_cite.extract(
                examples[0].title, examples[0].abstract, method="hybrid", **options
            )
        ]

    assert scores(threshold=0.001) == [score for score in scores(top=999) if score >= 0.001]
    assert len(scores(threshold=0)) > 10 == len(scores())
    assert len(scores(threshold=0, top=3)) == 3


def test_contexts_none_is_the_paper_without_contexts(library):
    paper = library.get("example-6")
    for method in ("hybrid", "boosted"):
        bare = kor_cite.extract(paper.title, paper.abstract, id=paper.id, method=method)
        assert library.extract(paper.id, method=method, contexts="none") == bare
        assert library.extract(paper.id, method=method) != bare


def test_a_result_survives_its_line(library):
    found = library.extract("example-6", explain=True, absent=True)
    assert kor_cite.Result.from_line(found.to_line()) == found


def test_a_registered_method_works_like_the_others(examples, monkeypatch):
    from kor.candidates import ceke_candidates
    from kor.ranker import Ranking

    class Frequent:
        def rank(self, analysis):
            candidates = ceke_candidates(analysis)
            return Ranking(candidates, candidates.counts.astype(float))

    kor_cite.register_method("frequent", lambda setup: Frequent())
    assert kor_cite.extract(abstract="A node, a graph and a graph.", method="frequent").phrases == [
        "graph",
        "node",
    ]
    assert kor_cite.evaluate(examples, ["frequent", "kor"]).differences[0].baseline == "frequent"


def test_ranking_in_memory_imports_no_store_command_line_or_trainer():
    script = (
        "import sys, kor_cite; kor_cite.extract('Graph kernels');"
        "print(*{'storage', 'cli', 'sqlalchemy', 'sklearn', 'lightgbm'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_text_past_the_limit_is_refused(library):
    line = {"id": "long", "abstract": "word " * 400_001}
    with pytest.raises(kor_cite.InputError, match="limit is 2,000,000"):
        next(kor_cite.extract_batch([kor_cite.Paper(**line)]))
    with pytest.raises(kor_cite.InputError, match="limit is 3,000,000"):
        kor_cite.extract(abstract="word " * 600_001)
    assert (
        "limit is 2,000,000"
        in library.ingest(io.BytesIO(json.dumps(line).encode())).problems[0].cause
    )
