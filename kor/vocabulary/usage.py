"""How a text uses a word. Labels are nouns, so "can lead to" does not speak of the metal."""

from collections import defaultdict
from enum import Enum
from functools import cache, cached_property
from pathlib import Path

from citegraph.paper import Paper
from kor.analysis import Analysis, analyse
from kor.languages.detection import language_of
from kor.tagging.tagger import TAGS, load_tagger
from kor.text.language import Language
from kor.text.tables import word_set
from kor.text.words import Gap

# Names that are also nouns are short: Turkey, China, Apple, Python. A longer word that is written
# both ways, such as "Internet" or a drug, is one thing.
LONGEST_HOMOGRAPH = 7

_CAPITALISING_NOUNS = word_set("de")
_VERB_TAGS = word_set("VB VBP VBZ VBD VBN MD")


@cache
def _listed(path: Path | None) -> frozenset[str]:
    """Read one of the lists of words that `training.word_uses` writes."""
    return word_set(path.read_text(encoding="utf-8") if path else "")


def _can_be_verb(word: str, language: Language) -> bool:
    return word in _listed(language.usage.verbs_path) or word in language.usage.irregular_pasts


def is_everyday_plural(word: str, language: Language) -> bool:
    """Tell whether a word is like "Wells" and "Bears", and not like "Wales" or "Paris"."""
    word = word.lower()
    lemma = language.lemma(word)
    is_everyday = word in _listed(language.usage.verbs_path) or lemma in language.stop_words
    return is_everyday and lemma != word and word not in _listed(language.usage.names_path)


class Case(Enum):
    NAME = "it has a capital where an ordinary word would not"
    COMMON = "it has none"
    UNKNOWN = "it opens a sentence or stands in a title in capitals, and may be either"


class Usage:
    """Tells how one paper uses its words, which are `first:last` of a batch.

    `words` runs over the whole batch, and every `index` points into it.
    """

    def __init__(self, analysis: Analysis, words: list[str], first: int, last: int) -> None:
        self._analysis, self._words, self._range = analysis, words, range(first, last)
        self.language = analysis.language
        self._rules = analysis.language.usage

    def may_be_noun(self, index: int) -> bool:
        """Tell whether the word may be a noun in its place.

        The tagger takes many rare nouns for verbs, so it is asked only about everyday words.
        """
        analysis, rules = self._analysis, self._rules
        word = self._words[index].lower()
        before = self._before(index)
        if before in rules.personal_titles or self._words[index + 1 : index + 3] == ["et", "al"]:
            return False
        if not self._can_be_tagged:
            return True
        is_stop_word = word in self.language.stop_words
        if not (analysis.starts_token[index] and analysis.starts_token[index + 1]):
            # A compound has one tag: "lead-based" is about lead, but "well-known" about no well.
            return not is_stop_word
        if before in rules.before_verbs:
            return not (is_stop_word or _can_be_verb(word, self.language))
        if is_stop_word and before in rules.before_nouns:
            # The tagger never takes "well" for a noun: "the well was dry", "a well defined aim".
            return not self._is_quality(index + 1)
        if is_stop_word or word in rules.other_as_modifiers:
            return self._tag(index).startswith("NN")
        if not _can_be_verb(word, self.language):
            return True
        if before in rules.before_nouns or analysis.gap[index] >= Gap.COLON:
            return True
        follows_marker = before == rules.infinitive_marker
        if follows_marker and self._before(index - 1) in rules.before_marker_and_noun:
            return True
        return self._tag(index) not in _VERB_TAGS

    def case(self, index: int) -> Case:
        """Tell whether the word is written as a name.

        Where its place tells nothing, the rest of the paper does, or else other papers.
        """
        if self.language.code in _CAPITALISING_NOUNS:
            return Case.UNKNOWN
        if (case := self._case_in_place(index)) is not Case.UNKNOWN:
            return case
        word = self._words[index]
        cases = self._cases[self.language.lemma(word)]
        if not cases and word.istitle() and word.lower() in _listed(self._rules.names_path):
            # "Turkey has" is about the country, but "Turkey meat" need not be.
            is_joined = self._analysis.gap[index + 1] <= Gap.SPACE
            is_modifier = is_joined and self._tag(index + 1) in ("NN", "NNS")
            return Case.UNKNOWN if is_modifier else Case.NAME
        return next(iter(cases)) if len(cases) == 1 else Case.UNKNOWN

    def is_ever_common(self, index: int) -> bool:
        """Tell whether the paper anywhere writes the word with no capital."""
        return Case.COMMON in self._cases[self.language.lemma(self._words[index])]

    def _tag(self, index: int) -> str:
        if self._analysis.in_title[index] and self._title_tags is not None:
            return TAGS[self._title_tags[index - self._range.start]]
        return TAGS[int(self._analysis.tag[index])]

    def _is_quality(self, index: int) -> bool:
        """Tell whether the word goes on with a phrase, as an adjective or a participle."""
        if self._analysis.gap[index] > Gap.SPACE:
            return False
        return self._words[index].endswith(self._rules.participle_endings) or self._tag(index) in (
            "JJ",
            "VBN",
            "VBG",
            "RB",
        )

    @cached_property
    def _title_tags(self) -> list[int] | None:
        """By word of a title with a capital on each word: its tag once those are gone.

        To the tagger, such a title is all names. This is None for any other title.
        """
        if self._has_sentence_case_title:
            return None
        plain = analyse([Paper(title=self._paper.title.capitalize())], load_tagger(), self.language)
        size = self._analysis.in_title[self._range.start : self._range.stop].sum()
        return plain.tag.tolist() if len(plain) == size else None

    def _before(self, index: int) -> str:
        """Return the word before in lower case, or nothing where it cannot tell what follows."""
        if index == self._range.start:
            return ""
        before = self._words[index - 1]
        if before.lower() in self._rules.personal_titles:
            return before.lower() if before.istitle() and self._words[index].istitle() else ""
        # Neither the "A" of a vitamin nor the month of May is the word that it looks like.
        is_name = before.isupper() or self._case_in_place(index - 1) is Case.NAME
        return before.lower() if self._analysis.gap[index] == Gap.SPACE and not is_name else ""

    def _case_in_place(self, index: int) -> Case:
        word = self._words[index]
        is_in_title = self._analysis.in_title[index]
        if not self._has_capitals or (is_in_title and not self._has_sentence_case_title):
            return Case.UNKNOWN
        if word.islower():
            return Case.COMMON
        opens = self._analysis.gap[index] >= Gap.COLON or self._analysis.gap[index] == Gap.QUOTE
        return Case.NAME if word.istitle() and not opens else Case.UNKNOWN

    @cached_property
    def _cases(self) -> dict[str, set[Case]]:
        """By lemma: the cases that its places in the paper show."""
        cases: dict[str, set[Case]] = defaultdict(set)
        for index in self._range:
            if (case := self._case_in_place(index)) is not Case.UNKNOWN:
                cases[self.language.lemma(self._words[index])].add(case)
        return cases

    @cached_property
    def _has_capitals(self) -> bool:
        return any(self._words[index].istitle() for index in self._range)

    @cached_property
    def _has_sentence_case_title(self) -> bool:
        analysis = self._analysis
        words = [
            self._words[index]
            for index in self._range[1:]
            if analysis.in_title[index] and not analysis.is_function_word[index]
        ]
        has_capital = self._words[self._range.start][0].isupper()  # one all in capitals has lost it
        return has_capital and 3 * sum(map(str.islower, words)) >= len(words)

    @cached_property
    def _can_be_tagged(self) -> bool:
        return self._rules.has_tagger and language_of(self._paper) == self.language.code

    @property
    def _paper(self) -> Paper:
        return self._analysis.papers[int(self._analysis.paper[self._range.start])]
