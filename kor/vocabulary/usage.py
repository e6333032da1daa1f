"""How a text uses a word. Labels are nouns, so "can lead to" does not speak of the metal."""

from collections import defaultdict
from enum import Enum
from functools import cache, cached_property
from pathlib import Path

from citegraph.paper import Paper
from kor.analysis import Analysis, analyse
from kor.tagging.tagger import TAGS, load_tagger
from kor.text.language import Language
from kor.text.tables import word_set
from kor.text.words import Gap

# Names that are also nouns are short: Turkey, China, Apple, Python. A longer word that is written
# both ways, such as "Internet" or a drug, is one thing.
LONGEST_HOMOGRAPH = 7


_VERB_TAGS = word_set("VB VBP VBZ VBD VBN MD")


@cache
def _listed(path: Path | None) -> frozenset[str]:
    """`training.word_uses` writes these lists."""
    return word_set(path.read_text(encoding="utf-8") if path else "")


def _can_be_verb(word: str, language: Language) -> bool:
    return word in _listed(language.usage.verbs_path) or word in language.usage.irregular_pasts


def is_everyday_plural(word: str, language: Language) -> bool:
    """This holds for "Wells" and "Bears", but not for "Wales" or "Paris"."""
    word = word.lower()
    is_everyday = (
        word in _listed(language.usage.verbs_path) or language.lemma(word) in language.stop_words
    )
    return (
        is_everyday
        and language.lemma(word) != word
        and word not in _listed(language.usage.names_path)
    )


class Case(Enum):
    NAME = "it has a capital where an ordinary word would not"
    COMMON = "it has none"
    UNKNOWN = "it opens a sentence or stands in a title in capitals, and may be either"


class Usage:
    """The words `first:last` of a batch, which are one paper's."""

    def __init__(self, analysis: Analysis, words: list[str], first: int, last: int) -> None:
        self._analysis, self._words, self._range = analysis, words, range(first, last)
        self.language = analysis.language
        self._rules = analysis.language.usage

    def may_be_noun(self, at: int) -> bool:
        """The tagger takes many rare nouns for verbs, so it is asked only about everyday words."""
        analysis, word, before = self._analysis, self._words[at].lower(), self._before(at)
        if before in self._rules.personal_titles or self._words[at + 1 : at + 3] == ["et", "al"]:
            return False
        if not self._can_be_tagged:
            return True
        if not (analysis.starts_token[at] and analysis.starts_token[at + 1]):
            # A compound has one tag: "lead-based" is about lead, but "well-known" about no well.
            return word not in self.language.stop_words
        if before in self._rules.before_verbs:
            return not (word in self.language.stop_words or _can_be_verb(word, self.language))
        if word in self.language.stop_words and before in self._rules.before_nouns:
            # The tagger never takes "well" for a noun: "the well was dry", "a well defined aim".
            return not self._is_quality(at + 1)
        if word in self.language.stop_words or word in self._rules.other_as_modifiers:
            return self._tag(at).startswith("NN")
        if (
            not _can_be_verb(word, self.language)
            or before in self._rules.before_nouns
            or analysis.gap[at] >= Gap.COLON
        ):
            return True
        if (
            before == self._rules.infinitive_marker
            and self._before(at - 1) in self._rules.before_marker_and_noun
        ):
            return True
        return self._tag(at) not in _VERB_TAGS

    def case(self, at: int) -> Case:
        """Where its place tells nothing, the rest of the paper does, or else other papers."""
        if (case := self._case_in_place(at)) is not Case.UNKNOWN:
            return case
        cases = self._cases[self.language.lemma(self._words[at])]
        if (
            not cases
            and self._words[at].istitle()
            and self._words[at].lower() in _listed(self._rules.names_path)
        ):
            # "Turkey has" is about the country, but "Turkey meat" need not be.
            is_joined = self._analysis.gap[at + 1] <= Gap.SPACE
            return Case.UNKNOWN if is_joined and self._tag(at + 1) in ("NN", "NNS") else Case.NAME
        return next(iter(cases)) if len(cases) == 1 else Case.UNKNOWN

    def is_ever_common(self, at: int) -> bool:
        return Case.COMMON in self._cases[self.language.lemma(self._words[at])]

    def _tag(self, at: int) -> str:
        if self._analysis.in_title[at] and self._title_tags is not None:
            return TAGS[self._title_tags[at - self._range.start]]
        return TAGS[int(self._analysis.tag[at])]

    def _is_quality(self, at: int) -> bool:
        """Whether the word goes on with a phrase, as an adjective or a participle."""
        if self._analysis.gap[at] > Gap.SPACE:
            return False
        return self._words[at].endswith(self._rules.participle_endings) or self._tag(at) in (
            "JJ",
            "VBN",
            "VBG",
            "RB",
        )

    @cached_property
    def _title_tags(self) -> list[int] | None:
        """To the tagger, a title with a capital on each word is all names. It gets a plain one."""
        if self._has_sentence_case_title:
            return None
        plain = analyse([Paper(title=self._paper.title.capitalize())], load_tagger(), self.language)
        size = self._analysis.in_title[self._range.start : self._range.stop].sum()
        return plain.tag.tolist() if len(plain) == size else None

    def _before(self, at: int) -> str:
        """Return the word before in lower case, or nothing where it cannot tell what follows."""
        if at == self._range.start:
            return ""
        before = self._words[at - 1]
        if before.lower() in self._rules.personal_titles:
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
                cases[self.language.lemma(self._words[at])].add(case)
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
    def _can_be_tagged(self) -> bool:
        return self._rules.has_tagger and not self.language.is_foreign(self._paper)

    @property
    def _paper(self) -> Paper:
        return self._analysis.papers[int(self._analysis.paper[self._range.start])]
