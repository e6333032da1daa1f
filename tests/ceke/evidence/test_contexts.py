"""Citation contexts put phrases into the one list, and reasons say what they did."""

import re

import pytest

import kor_cite
from kor_cite import Context, Paper

TITLE = "Choosing the people who spread an idea through a social network"
ABSTRACT = "We give a greedy algorithm that picks a small set of nodes, and prove its guarantee."
OPENINGS = ["The study of", "Work on", "They defined", "A classic in", "Methods for", "Unlike"]
ENDINGS = ["is hard.", "began there.", "has grown.", "uses sampling.", "matters.", "came first."]


def passages(phrase="influence maximization", sources=None):
    texts = [
        f"So far so good. {opening} {phrase} =-=[{number}]-=- {ending} Then more."
        for number, (opening, ending) in enumerate(
            zip(OPENINGS * 2, ENDINGS + ENDINGS[::-1], strict=True)
        )
    ]
    return tuple(map(Context, texts, sources or [None] * len(texts)))


def found(phrase="influence maximization", top=None, **contexts):
    [result] = kor_cite.extract_batch(
        [Paper("p", TITLE, ABSTRACT, **contexts)], explain=True, top=top
    )
    return next((keyphrase for keyphrase in result if keyphrase.phrase == phrase), None)


@pytest.mark.parametrize("kinds", [("cited",), ("citing",), ("cited", "citing")])
def test_the_default_list_has_what_only_the_contexts_say_and_names_their_kind(kinds):
    keyphrase = found(**{f"{kind}_contexts": passages() for kind in kinds})
    assert (keyphrase.present, keyphrase.spans) == (False, ())
    assert keyphrase.found_in == tuple(f"{kind} contexts" for kind in kinds)


def test_one_papers_many_mentions_are_one_vote():
    many_papers = found(cited_contexts=passages(sources=list("abcdefghijkl")))
    one_paper = found(cited_contexts=passages(sources=["a"] * 12), top=30)
    one_passage = found(cited_contexts=passages()[:1], top=30)
    assert many_papers.score > 1.5 * one_paper.score
    assert one_paper.score == pytest.approx(one_passage.score, rel=0.25)


def test_a_reason_keeps_cited_and_citing_passages_apart_and_counts_citing_papers():
    cited = passages(sources=list("aabbccddeeff")) + passages("other things", ["g"] * 12)[:3]
    keyphrase = found(cited_contexts=cited, citing_contexts=passages()[:2] + passages("it")[:5])
    assert (
        "it is in 12 of the 15 passages where others cite the paper (from 6 papers), "
        "and in 2 of the 7 passages where it cites others"
    ) in [reason.text for reason in keyphrase.reasons]


AGAINST = re.compile(
    r"\b(only|not|no|none|never|seldom|late|long|single|common|hardly|inside|lacks|under|less|far"
    r"|infrequent|many other)\b"
)


@pytest.mark.parametrize("method", ["boosted", "network", "hybrid"])
def test_every_reason_points_the_way_of_its_effect(library, method):
    results = library.extract_all(method=method, explain=True, top=20)
    reasons = [reason for result in results for keyphrase in result for reason in keyphrase.reasons]
    assert len(reasons) > 300
    for reason in reasons:
        unquoted = re.sub(r'".*?"', "", reason.text)
        assert bool(AGAINST.search(unquoted)) == (reason.effect < 0), reason
