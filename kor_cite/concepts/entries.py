"""What the index holds of one paper: its concepts, and the keys under which it is found."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations

from citegraph.paper import Paper
from citegraph.tags import displayed
from kor.keyphrase import Keyphrase
from kor.languages.english import ENGLISH
from kor.text.stems import plain_words
from kor_cite.concepts.acronyms import defined, short_key, shorts_in, spelt_out
from kor_cite.concepts.decisions import Reviewer, names_of
from kor_cite.concepts.naming import Naming, label_key
from kor_cite.result import Result
from storage.index.updating import Acronym, Entry, Mention, SearchKey, Stale

_WITH_ACRONYM = re.compile(r"(.+?) ?\(([^()\s]+)\)")
_MOST_WORDS = 12
_LONGEST_PHRASE = 200


def entries(stale: Sequence[Stale], reviewer: Reviewer) -> list[Entry]:
    own = defined([one.paper for one in stale])
    return [_entry(one, known, reviewer) for one, known in zip(stale, own, strict=True)]


@lru_cache(maxsize=2**15)
def stem_key(phrase: str) -> str:
    """For a search that finds no concept: "clustered" then finds "clustering"."""
    return f"~{ENGLISH.stemmed(phrase)}{ENGLISH.signs_in(phrase)}"


def lookup_words(text: str) -> list[str]:
    """Blind to case, accents and number."""
    return [
        ENGLISH.lemma(word) for word in plain_words(unicodedata.normalize("NFKD", text).lower())
    ]


def _entry(stale: Stale, definitions: dict[str, str], reviewer: Reviewer) -> Entry:
    paper = stale.paper
    saved = Result.from_line(json.loads(stale.line)) if stale.line else Result(paper.id, "", ())
    ours = reviewer(paper, saved)
    chosen = Result(
        paper.id, "", tuple(Keyphrase(_bare(one, paper), 1.0) for one in paper.keyphrases)
    )
    theirs = reviewer.of_keywords(paper, chosen)
    for one in saved:  # a method also pairs the two where the paper uses both
        if one.variants and not one.concept:
            short, *_, long = sorted(names_of(one), key=len)
            if (key := short_key(short)) and " " in long and not shorts_in(long):
                definitions.setdefault(key, long)
    said = (*saved, *ours, *chosen, *theirs)
    shorts = {key for one in said for key in shorts_in(one.term)} | definitions.keys()
    acronyms = {
        short: _acronym(definitions.get(short), stale.acronyms.get(short))
        for short in sorted(shorts - reviewer.thesaurus.unexpanded)
    }
    namer = _Namer(acronyms, reviewer.naming)
    mentions: dict[tuple[str, bool], Mention] = {}
    for is_authors, result in ((False, ours), (True, theirs)):
        listed = [(one.term, one.score, False) for one in result]
        for term, score, is_rejected in (*listed, *((one, 0.0, True) for one in result.rejected)):
            if len(term) <= _LONGEST_PHRASE:
                mention = Mention(namer(term), is_authors, term, score, is_rejected)
                mentions.setdefault((mention.concept, is_authors), mention)
    keys: dict[str, SearchKey] = {}
    short_enough = [one for one in ours if len(one.term) <= _LONGEST_PHRASE]
    for is_whole in (True, False):
        for one in short_enough:
            for key in [namer(one.term)] if is_whole else namer.parts(one):
                if key not in keys:
                    keys[key] = SearchKey(key, is_whole, one.term, one.score, one.decision)
    words = dict.fromkeys(lookup_words(" ".join([displayed(paper.title), *paper.authors])))
    return Entry(list(keys.values()), list(mentions.values()), acronyms, f" {' '.join(words)} ")


def _acronym(definition: str | None, before: Acronym | None) -> Acronym:
    return before if before and before.definition == definition else Acronym(definition, definition)


def _bare(keyword: str, paper: Paper) -> str:
    """Authors write "body mass index (BMI)", and databases turn "BMI" into "bmi" or "Bmi"."""
    keyword = displayed(keyword)
    if (match := _WITH_ACRONYM.fullmatch(keyword)) and (match[2].isupper() or short_key(match[2])):
        return match[1]
    is_shouted = len(keyword) < 7 and re.search(
        rf"\b{re.escape(keyword.upper())}s?\b", paper.abstract
    )
    return keyword.upper() if is_shouted and not short_key(keyword) else keyword


class _Namer:
    """Gives the concept of a phrase, as one paper means it."""

    def __init__(self, acronyms: Mapping[str, Acronym], naming: Naming) -> None:
        self._naming = naming
        self._meanings = {short: one.meaning for short, one in acronyms.items() if one.meaning}
        self._reworded = {
            ENGLISH.idea_key(one.definition): ENGLISH.idea_key(one.meaning)
            for one in acronyms.values()
            if one.definition and one.meaning
        }

    def __call__(self, phrase: str) -> str:
        if self._naming.has_lookalike(phrase):
            return label_key(phrase)
        key = ENGLISH.idea_key(spelt_out(phrase, self._meanings))
        return self._reworded.get(key, key)

    def parts(self, keyphrase: Keyphrase) -> Iterator[str]:
        """Its stems, and every run of the words of each of its names."""
        yield stem_key(keyphrase.phrase)
        for name in names_of(keyphrase):
            yield from _runs(name)
            if self._meanings and shorts_in(name):
                yield from _runs(spelt_out(name, self._meanings))


@lru_cache(maxsize=2**15)
def _runs(phrase: str) -> list[str]:
    words = [
        word
        for word in map(ENGLISH.lemma, ENGLISH.words_and_signs(phrase))
        if word not in ENGLISH.minor_words.in_keys
    ][:_MOST_WORDS]
    return [
        ENGLISH.joined(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)
    ]
