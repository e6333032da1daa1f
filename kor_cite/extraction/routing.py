"""Decide in which language each paper is read, and what ranks its phrases in that language."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from ceke.multilingual.saving import OwnLexicons
from citegraph.paper import Paper
from kor.languages import is_readable, language_named
from kor.languages.detection import language_of, language_of_text
from kor.languages.names import name_of
from kor.ranker import Ranker, Setup
from kor.tagging.tagger import load_tagger, tagger_for
from kor_cite.methods import DEFAULT_METHOD, method_named
from kor_cite.options import Options

_SAMPLED_AT, _SAMPLE_CHARACTERS = (0.1, 0.5, 0.8, 0.3), 600  # the first are shares of a body


def language_for(paper: Paper, options: Options) -> str:
    """Return the code of the language in which a run with these options reads the paper."""
    return options.language or language_of(paper)


def places_by_language(papers: Sequence[Paper], options: Options) -> dict[str, list[int]]:
    """Return, by the code of each language, the places of its papers."""
    places = defaultdict(list)
    for place, paper in enumerate(papers):
        places[language_for(paper, options)].append(place)
    return places


def as_read(paper: Paper, code: str, options: Options) -> Paper:
    """Return the paper with only the contexts and the body that a run in this language uses."""
    paper = paper.with_contexts(options.contexts)
    # An abstract may be a translation, whose phrases the body never says.
    if paper.body and not (options.body and _is_written_in(code, paper.body)):
        return replace(paper, body="")
    return paper


def _is_written_in(code: str, body: str) -> bool:
    """Tell whether two of a few samples are, since any one may be a quotation or a formula."""
    starts = (int(share * max(len(body) - _SAMPLE_CHARACTERS, 0)) for share in _SAMPLED_AT)
    samples = (body[start : start + _SAMPLE_CHARACTERS] for start in starts)
    agreeing = (sample for sample in samples if language_of_text(sample, code) == code)
    return len(list(islice(agreeing, 2))) == 2


def refusal(code: str, method: str, options: Options) -> str | None:
    """Say why the method cannot read a paper in this language, or return None if it can."""
    name, languages = name_of(code), method_named(method).languages
    if not is_readable(code):
        return (
            f"the text is in {name}, which kor-cite cannot read, so it gets no keyphrases; if "
            "that is wrong, set `language`"
        )
    if code == "en" or languages == "all":
        return None
    advice = f"`method={DEFAULT_METHOD!r}` reads {name}"
    if languages == "english":
        return f"the text is in {name}, and {method} reads only English; {advice}"
    if load_tagger(options.spacy_model).knows(code):
        return None
    return (
        f"the text is in {name}, for which {method} has no tagger; give a spaCy pipeline for "
        f"{name} as `spacy_model`; {advice} without one"
    )


def ranker_for(
    code: str, method: str, options: Options, setup: Setup, lexicons: OwnLexicons
) -> Ranker:
    """Return what ranks a language besides English, where the method has no `refusal` of it."""
    if method_named(method).languages == "all":
        from ceke.multilingual.scorer import bundled_scorer

        return bundled_scorer().with_own(lexicons.by_language)
    papers = setup.collection()
    alike = [papers[place] for place in places_by_language(papers, options).get(code, ())]
    tagger, language = tagger_for(options.spacy_model, code), language_named(code)
    ranker: Ranker = method_named(method).load()(
        replace(setup, tagger=tagger, language=language, collection=lambda: alike)
    )
    return ranker
