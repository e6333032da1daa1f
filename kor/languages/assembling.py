"""Assemble a language besides English from its own few tables and from what all of them share."""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kor.languages import STEMMERS
from kor.languages.english.boilerplate import BOILERPLATE
from kor.text.language import Language
from kor.text.tables import NEVER, Boilerplate, MinorWords, Respelling, Spelling, rewrites, word_set

STOP_WORDS_PATH = Path(__file__).parents[1] / "data" / "stop_words.json"
BORROWED_FUNCTION_WORDS = word_set(
    """a about after against al also among an and are as at because before between by can during
    each et etc for from has have how however in into is it its not of on only onto or other our
    such than that the their them there these they this those through to toward towards using was
    we were what when where whether which while who whose why with within without"""
)
"""English titles and terms turn up in every language, and bring these with them."""
_BORROWED_LINKS = word_set("and for in of on the to")
_LETTERS = {"ß": "ss", "œ": "oe", "æ": "ae", "ı": "i", "ς": "σ", "[\u064b-\u0652\u0640\u200c]": ""}
_RESPELLING = Respelling(rules=rewrites(_LETTERS), may_apply=re.compile(r"[^\0-\x7f]"))
_PUNCTUATION = {"[«»„‚‹›]": '"', "[¿¡،؛]": ",", "[।॥؟։۔…]": "."}
_ENGLISH_HEADINGS = "abstract summary keywords?"
# A heading ends with a mark, or runs straight into a sentence's first short word: "Resumen El".
_AFTER_HEADING = r"\s?[:.]| [-–—] |\s{1,4}(?=[A-ZÀ-Ý](?:[a-zà-ÿ]{1,4} |['’]| [a-z]))"


class Words(NamedTuple):
    """Holds one language's own words, each list as a text with spaces between them."""

    function_words: str = ""
    """These are function words, though spaCy does not list them as stop words."""
    content_words: str = ""
    """These may be terms or parts of terms, though they are listed as stop words."""
    links: str = ""
    """These function words may stand inside a keyphrase."""
    elisions: str = ""
    """These lose their vowel to an apostrophe: the "l" of "l'eau"."""
    headings: str = ""
    """These patterns match the words of an abstract's headings."""
    function_forms: str = NEVER
    """This verbose pattern matches words whose form shows that they are verbs or adverbs."""
    stock_phrases: str = NEVER
    """This verbose pattern matches what says nothing of a paper's subject, in any letter case."""


def composed_lower(word: str) -> str:
    """Return the word in lower case, with each accent as part of its letter."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).lower()


def assembled(
    code: str,
    words: Words,
    spelling: Spelling,
    lower: Callable[[str], str] = composed_lower,
    **tables: Any,
) -> Language:
    """Return the language. `tables` are any further fields of `Language`."""
    stop_words = frozenset(map(composed_lower, _stop_words().get(code, "").split()))
    elisions, links = word_set(words.elisions), word_set(words.links) | _BORROWED_LINKS
    function_words = stop_words | word_set(words.function_words) | BORROWED_FUNCTION_WORDS
    function_words = (function_words | elisions | links) - word_set(words.content_words)
    stock_phrase = rf"(?ix)\b(?:{words.stock_phrases})(?!\w)"
    breaks = {_heading(words): ".", stock_phrase: ";", **_PUNCTUATION}
    if elisions:
        breaks[r"[´`‘ʼ](?<=[^\W\d_].)(?=\w)"] = "’"
    return Language(
        code=code,
        stemmer=STEMMERS[code],
        lower=lower,
        function_words=function_words,
        function_forms=words.function_forms,
        stop_words=stop_words,
        elisions=elisions,
        fixed_tokens=rf"(?i:{'|'.join(sorted(elisions))})['’](?=\w)" if elisions else NEVER,
        breaks=breaks,
        spelling=spelling._replace(for_stems=_RESPELLING, stems_with_accents=True),
        minor_words=MinorWords(
            in_acronyms=links, in_qualifiers=links, in_queries=links, in_phrases=links
        ),
        # Publishers print the same notices under an abstract in any language.
        boilerplate=Boilerplate(
            notice_cues=BOILERPLATE.notice_cues, inner_notice=BOILERPLATE.inner_notice
        ),
        **tables,
    )


def spelling_by_rules(plurals: Mapping[str, str], no_plurals: str = "") -> Spelling:
    """Return a spelling in which the first matching rule gives what both numbers of a word share.

    The rules see a word in lower case and with no accents.
    """
    rules, exceptions = rewrites(plurals), word_set(no_plurals)

    def cut_number(word: str) -> str:
        if word not in exceptions:
            for pattern, ending in rules:
                if pattern.search(word):
                    return pattern.sub(ending, word)
        return word

    return Spelling(plurals=rules, no_plurals=exceptions, cut_number=cut_number)


def _heading(words: Words) -> str:
    """Return the pattern of a heading: up to four of its words, at the start of a sentence."""
    word = "|".join(f"{words.headings} {_ENGLISH_HEADINGS}".split())
    link = "|".join(sorted(word_set(words.links) | {"&"}))
    heading = rf"(?i:(?:{word})(?:(?:,? (?:(?:{link}) ){{0,2}}|[/-])(?:{word})){{0,3}})"
    return rf"(?:\A|(?<=[.?!\n])) {{0,4}}{heading}(?:{_AFTER_HEADING})"


@cache
def _stop_words() -> dict[str, str]:
    """Return spaCy's stop words by language, as `training.stop_words` copied them."""
    lists: dict[str, str] = json.loads(STOP_WORDS_PATH.read_bytes())
    return lists
