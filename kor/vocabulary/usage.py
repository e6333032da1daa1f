"""How a text uses a word. Labels are nouns, so "can lead to" does not speak of the metal."""

from collections import defaultdict
from enum import Enum
from functools import cache, cached_property
from pathlib import Path

from citegraph.paper import Paper
from kor.analysis import Analysis, analyse
from kor.tagging.embedding import STOP_WORDS
from kor.tagging.tagger import TAGS, load_tagger
from kor.text.language import is_foreign
from kor.text.lemmas import lemma
from kor.text.words import Gap

VERBS_PATH = Path(__file__).parents[1] / "data" / "verbs.txt"
NAMES_PATH = VERBS_PATH.with_name("names.txt")
# Names that are also nouns are short: Turkey, China, Apple, Python. A longer word that is written
# both ways, such as "Internet" or a drug, is one thing.
LONGEST_HOMOGRAPH = 7


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VERB_TAGS = _words("VB VBP VBZ VBD VBN MD")
_IRREGULAR_PASTS = _words(
    "bit bore bound dove drove fell felt found ground lay left rose saw shot spoke stole wound"
)
_BEFORE_VERBS = _words("can cannot could may might must shall should will would we they he she who")
_BEFORE_NOUNS = _words("a an the of in on at by for from with without into its their our")
# After these, "to" is followed by a noun: "exposure to lead".
_BEFORE_TO_AND_NOUN = _words(
    """access addiction addition alternative attention attributable attributed compared contrast
    damage due exposed exposure exposures linked owing proximity related relation relative
    resistance resistant respect response responses sensitive sensitivity similar tolerance"""
)
_PERSONAL_TITLES = _words("dr mr mrs ms prof professor")
# As a noun, each of these is another thing. "Antibiotic" and "adolescent" are not.
_OTHER_AS_MODIFIERS = _words(
    """current deep fast fine firm forward general good hard kind lean light long major mean minor
    net novel objective overall plain present principal relative right sound swift"""
)


@cache
def _listed(path: Path) -> frozenset[str]:
    """`training.word_uses` writes these lists."""
    return _words(path.read_text(encoding="utf-8"))


def _can_be_verb(word: str) -> bool:
    return word in _listed(VERBS_PATH) or word in _IRREGULAR_PASTS


def is_everyday_plural(word: str) -> bool:
    """This holds for "Wells" and "Bears", but not for "Wales" or "Paris"."""
    word = word.lower()
    is_everyday = word in _listed(VERBS_PATH) or lemma(word) in STOP_WORDS
    return is_everyday and lemma(word) != word and word not in _listed(NAMES_PATH)


class Case(Enum):
    NAME = "it has a capital where an ordinary word would not"
    COMMON = "it has none"
    UNKNOWN = "it opens a sentence or stands in a title in capitals, and may be either"


class Usage:
    """The words `first:last` of a batch, which are one paper's."""

    def __init__(self, analysis: Analysis, words: list[str], first: int, last: int) -> None:
        self._analysis, self._words, self._range = analysis, words, range(first, last)

    def may_be_noun(self, at: int) -> bool:
        """The tagger takes many rare nouns for verbs, so it is asked only about everyday words."""
        analysis, word, before = self._analysis, self._words[at].lower(), self._before(at)
        if before in _PERSONAL_TITLES or self._words[at + 1 : at + 3] == ["et", "al"]:
            return False
        if not self._is_english:
            return True
        if not (analysis.starts_token[at] and analysis.starts_token[at + 1]):
            # A compound has one tag: "lead-based" is about lead, but "well-known" about no well.
            return word not in STOP_WORDS
        if before in _BEFORE_VERBS:
            return not (word in STOP_WORDS or _can_be_verb(word))
        if word in STOP_WORDS and before in _BEFORE_NOUNS:
            # The tagger never takes "well" for a noun: "the well was dry", "a well defined aim".
            return not self._is_quality(at + 1)
        if word in STOP_WORDS or word in _OTHER_AS_MODIFIERS:
            return self._tag(at).startswith("NN")
        if not _can_be_verb(word) or before in _BEFORE_NOUNS or analysis.gap[at] >= Gap.COLON:
            return True
        if before == "to" and self._before(at - 1) in _BEFORE_TO_AND_NOUN:
            return True
        return self._tag(at) not in _VERB_TAGS

    def case(self, at: int) -> Case:
        """Where its place tells nothing, the rest of the paper does, or else other papers."""
        if (case := self._case_in_place(at)) is not Case.UNKNOWN:
            return case
        cases = self._cases[lemma(self._words[at])]
        if (
            not cases
            and self._words[at].istitle()
            and self._words[at].lower() in _listed(NAMES_PATH)
        ):
            # "Turkey has" is about the country, but "Turkey meat" need not be.
            is_joined = self._analysis.gap[at + 1] <= Gap.SPACE
            return Case.UNKNOWN if is_joined and self._tag(at + 1) in ("NN", "NNS") else Case.NAME
        return next(iter(cases)) if len(cases) == 1 else Case.UNKNOWN

    def is_ever_common(self, at: int) -> bool:
        return Case.COMMON in self._cases[lemma(self._words[at])]

    def _tag(self, at: int) -> str:
        if self._analysis.in_title[at] and self._title_tags is not None:
            return TAGS[self._title_tags[at - self._range.start]]
        return TAGS[int(self._analysis.tag[at])]

    def _is_quality(self, at: int) -> bool:
        """Whether the word goes on with a phrase, as an adjective or a participle."""
        if self._analysis.gap[at] > Gap.SPACE:
            return False
        return self._words[at].endswith("ed") or self._tag(at) in ("JJ", "VBN", "VBG", "RB")

    @cached_property
    def _title_tags(self) -> list[int] | None:
        """To the tagger, a title with a capital on each word is all names. It gets a plain one."""
        if self._has_sentence_case_title:
            return None
        plain = analyse([Paper(title=self._paper.title.capitalize())], load_tagger())
        size = self._analysis.in_title[self._range.start : self._range.stop].sum()
        return plain.tag.tolist() if len(plain) == size else None

    def _before(self, at: int) -> str:
        """Return the word before in lower case, or nothing where it cannot tell what follows."""
        if at == self._range.start:
            return ""
        before = self._words[at - 1]
        if before.lower() in _PERSONAL_TITLES:
            return before.lower() if before.istitle() and self._words[at].istitle() else ""
        # Neither the "A" of a vitamin nor the month of May is the word that it looks like.
        is_name = before.isupper() or self._case_in_place(at - 1) is Case.NAME
        return before.lower() if self._analysis.gap[at] == Gap.SPACE and not is_name else ""

    def _case_in_place(self, at: int) -> Case:
        word = self._words[at]
        is_in_title = self._analysis.in_title[at]
        if not self._has_capitals or (is_in_title and not self._has_sentence_case_title):
            return Case.UNKNOWN
        if word.islower():
            return Case.COMMON
        opens = self._analysis.gap[at] >= Gap.COLON or self._analysis.gap[at] == Gap.QUOTE
        return Case.NAME if word.istitle() and not opens else Case.UNKNOWN

    @cached_property
    def _cases(self) -> dict[str, set[Case]]:
        cases: dict[str, set[Case]] = defaultdict(set)
        for at in self._range:
            if (case := self._case_in_place(at)) is not Case.UNKNOWN:
                cases[lemma(self._words[at])].add(case)
        return cases

    @cached_property
    def _has_capitals(self) -> bool:
        return any(self._words[at].istitle() for at in self._range)

    @cached_property
    def _has_sentence_case_title(self) -> bool:
        analysis = self._analysis
        words = [
            self._words[at]
            for at in self._range[1:]
            if analysis.in_title[at] and not analysis.is_function_word[at]
        ]
        has_capital = self._words[self._range.start][0].isupper()  # one all in capitals has lost it
        return has_capital and 3 * sum(map(str.islower, words)) >= len(words)

    @cached_property
    def _is_english(self) -> bool:
        return not is_foreign(self._paper)

    @property
    def _paper(self) -> Paper:
        return self._analysis.papers[int(self._analysis.paper[self._range.start])]
