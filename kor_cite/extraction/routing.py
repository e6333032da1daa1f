"""Decide in which language each paper is read, and what ranks its phrases in that language."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ceke.multilingual.saving import OwnLexicons
from citegraph.paper import Paper
from kor.languages import is_readable, language_named
from kor.languages.detection import language_of
from kor.languages.names import name_of
from kor.ranker import Ranker, Setup
from kor.tagging.tagger import load_tagger, tagger_for
from kor_cite.methods import DEFAULT_METHOD, method_named
from kor_cite.options import Options


def language_for(paper: Paper, options: Options) -> str:
    """Return the code of the language in which a run with these options reads the paper."""
    return options.language or language_of(paper)


def places_by_language(papers: Sequence[Paper], options: Options) -> dict[str, list[int]]:
    """Return, by the code of each language, the places of its papers."""
    places = defaultdict(list)
    for place, paper in enumerate(papers):
        places[language_for(paper, options)].append(place)
    return places


def refusal(code: str, method: str, options: Options) -> str | None:
    """Say why the method cannot read a paper in this language, or return None if it can."""
    name, languages = name_of(code), method_named(method).languages
    if not is_readable(code):
        return (
            f"the text is in {name}, which kor-cite cannot read, so it gets no keyphrases; if it "
            "is in another language, give that as `language`"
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
