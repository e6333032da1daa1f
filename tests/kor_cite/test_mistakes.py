"""What people really hand to the library: it works as they meant, or says what is wrong."""

import io

import numpy as np
import pytest

import kor_cite
from kor.candidates import ceke_candidates
from kor.ranker import Ranking
from kor_cite import Paper

TEXT = "Graph kernels compare molecules. Graph kernels are fast."


@pytest.fixture
def register():
    def scoring_with(rank):
        class Mine:
            def __init__(self, setup):
                pass

            def rank(self, analysis):
                return rank(ceke_candidates(analysis))

        kor_cite.register_method("mine", Mine)

    return scoring_with


@pytest.mark.parametrize(
    ("rank", "message"),
    [
        (lambda found: Ranking(found, found.counts * np.nan), "mine gave a score that is NaN"),
        (lambda found: Ranking(found, found.counts * np.inf), "or infinite"),
        (lambda found: Ranking(found, found.counts[1:]), "mine gave scores of shape"),
        (lambda found: found.counts, "must return a Ranking, not ndarray"),
    ],
)
def test_a_wrong_ranking_names_its_method(register, rank, message):
    register(rank)
    with pytest.raises(kor_cite.ModelError, match=message):
        kor_cite.extract(abstract=TEXT, method="mine")


@pytest.mark.parametrize("kind", [list, lambda scores: scores.astype("uint32")])
def test_scores_may_be_any_numbers(register, kind):
    register(lambda found: Ranking(found, kind(found.counts - 1)))
    assert kor_cite.extract(abstract=TEXT, method="mine").phrases[-1] == "molecules"


def test_a_method_that_is_registered_again_is_run_again(register, library):
    for score in (0.25, 0.5, 0.75):
        register(lambda found, score=score: Ranking(found, np.full(len(found), score)))
        results = list(library.extract_all(save=True, method="mine"))
        assert {keyphrase.score for result in results for keyphrase in result} == {score}


def test_a_built_in_method_cannot_be_replaced():
    with pytest.raises(kor_cite.OptionError, match="another name"):
        kor_cite.register_method("kor", object)


def test_evaluate_takes_top_for_k(examples):
    assert [score.k for score in kor_cite.evaluate(examples, "kor", top=np.int64(3)).scores] == [3]


def test_a_paper_with_loose_types_is_read_like_a_paper_line(library):
    library.add([Paper("x", "Moss", None, keyphrases="moss; roofs", cited_contexts=["on moss"])])
    paper = library.get("x")
    assert (paper.abstract, paper.keyphrases) == ("", ("moss", "roofs"))
    assert paper.cited_contexts == (kor_cite.Context("on moss"),)


def test_a_table_gives_its_rows():
    class Table(list):
        columns = ("title",)

        def to_dict(self, orient):
            return {"records": [{"title": "Graph kernels", "abstract": float("nan")}]}[orient]

    assert [result.title for result in kor_cite.extract_batch(Table())] == ["Graph kernels"]
    with pytest.raises(kor_cite.OptionError, match="a list of phrases"):
        kor_cite.extract(TEXT, vocabulary=Table())


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda library: kor_cite.evaluate("papers.jsonl"), "`read_papers` reads a file"),
        (lambda library: kor_cite.extract_batch(None), "a list of papers is expected"),
        (lambda library: kor_cite.extract(Paper(title="Moss")), "must be text, not a Paper"),
        (lambda library: kor_cite.extract(TEXT, exclude=[None]), "a list of phrases"),
        (lambda library: library.add({"title": "Moss"}), "a list of papers is expected"),
        (lambda library: library.add([("Moss", 2010)]), "not a tuple"),
        (lambda library: library.ingest([Paper(title="Moss")]), "a path or a file"),
        (lambda library: library.ingest(io.StringIO("{}")), "opened as binary"),
        (lambda library: library.get(1), "no paper has the id '1'"),
    ],
)
def test_a_wrong_type_is_named(library, mistake, message):
    with pytest.raises(kor_cite.KorCiteError, match=message):
        mistake(library)
