"""Decide in which language each paper is read, and what ranks its phrases in that language."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ceke.multilingual.saving import OwnLexicons
from citegraph.paper import Paper
from kor.languages import is_readable, language_named
from kor.languages.detection import is_plainly_english, language_of, language_of_text
from kor.languages.names import name_of
from kor.ranker import Ranker, Setup
from kor.tagging.tagger import load_tagger, tagger_for
from kor_cite.methods import DEFAULT_METHOD, method_named
from kor_cite.options import Options

_SAMPLED_AT, _SAMPLE_CHARACTERS = (0.1, 0.5, 0.8, 0.3), 600  # the first are shares of a body
_PLAIN_CHARACTERS = 150  # a shorter text is too little to doubt the user's word
_HARD_TO_TELL_APART = ({"bs", "hr", "sr"}, {"id", "ms"}, {"da", "nb", "nn", "no"})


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
    if not paper.body:
        return paper
    # An abstract may be a translation, whose phrases the body never says.
    if (options.body or paper.citing_contexts) and _other_language(code, paper.body):
        # The citing contexts are sentences of that body, unless another record gave them.
        citing = " ".join(context.text for context in paper.citing_contexts)
        kept = () if _other_language(code, citing) else paper.citing_contexts
        return replace(paper, body="", citing_contexts=kept)
    return paper if options.body else replace(paper, body="")


def language_warnings(paper: Paper, code: str, options: Options) -> tuple[str, ...]:
    """Say which parts of a paper are not in the language in which it is read."""
    warnings, name = [], name_of(code)
    if options.language and (other := _plainly_other(code, paper.abstract or paper.title)):
        warnings.append(
            f"the text seems to be in {name_of(other)}, but `language` has it read as {name}, so "
            f"its keyphrases are marked as {name} and may be poor; without `language`, each paper "
            "is read in its own"
        )
    if options.body and paper.body and (other := _other_language(code, paper.body)):
        advice = f"; `language={other!r}` reads it" if is_readable(other) else ""
        warnings.append(
            f"the body is in {name_of(other)} and the paper is read in {name}, so the body and its "
            f"citing contexts are left out{advice}"
        )
    return tuple(warnings)


def _other_language(code: str, text: str) -> str | None:
    """Return the language of a long text, or None if two of a few samples are in that of `code`.

    Any one sample may be a quotation or a formula.
    """
    starts = (int(share * max(len(text) - _SAMPLE_CHARACTERS, 0)) for share in _SAMPLED_AT)
    samples = [text[start : start + _SAMPLE_CHARACTERS] for start in starts]
    if code == "en":  # the plain ones first, since any other loads the library
        samples.sort(key=is_plainly_english, reverse=True)
    found: Counter[str] = Counter()
    for sample in samples:
        found[language_of_text(sample, code)] += 1
        if found[code] == 2:
            return None
    del found[code]
    return max(found, key=found.__getitem__)


def _plainly_other(code: str, text: str) -> str | None:
    """Return the language of a short text, if both of its halves are plainly in another one."""
    if len(text) < _PLAIN_CHARACTERS or (found := language_of_text(text, code)) == code:
        return None
    is_close = any({code, found} <= languages for languages in _HARD_TO_TELL_APART)
    return None if is_close or language_of_text(text[len(text) // 2 :], code) != found else found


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
