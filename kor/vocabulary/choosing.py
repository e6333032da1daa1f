"""Which of the labels that share a key a text can mean, by its signs, capitals and grammar."""

from collections.abc import Sequence

from kor.text.language import Language
from kor.text.stems import plain_words
from kor.vocabulary.label_index import Sense
from kor.vocabulary.usage import LONGEST_HOMOGRAPH, Case, Usage, is_everyday_plural


def with_signs(
    senses: Sequence[Sense], signs: str, language: Language, *, is_whole: bool
) -> list[Sense]:
    """Return the labels with exactly the text's signs, or failing those, the ones with none.

    "Na+ channels" are "Na channels". The text `is_whole` unless a minus parts it.
    """
    same = [sense for sense in senses if language.signs_in(sense.wording) == signs]
    if same or not is_whole:
        return same
    return [sense for sense in senses if not language.signs_in(sense.wording)]


def as_used(senses: Sequence[Sense], word: str, index: int, usage: Usage) -> list[Sense]:
    """Return the labels that the single word at this index of the batch can mean there."""
    if not word[1:].islower():  # an acronym is a noun
        return list(senses)
    if not usage.may_be_noun(index):
        return []
    if len(word) > LONGEST_HOMOGRAPH:
        return list(senses)
    case = usage.case(index)
    if case is Case.COMMON:
        return [sense for sense in senses if not sense.is_name]
    if case is Case.UNKNOWN:
        return list(senses)
    names = [sense for sense in senses if _may_be_name(sense, word, usage.language)]
    # A capital alone does not make a name of a word that the paper also writes without one.
    return names or (list(senses) if usage.is_ever_common(index) else [])


def nearest_in_form(senses: Sequence[Sense], text: str) -> list[Sense]:
    """Keep the concepts whose label the text spells: "Amphetamine", or else "Amphetamines".

    MeSH has both. A label with a qualifier stays, since the rest of the text may speak for it.
    """
    if len({sense.concept for sense in senses}) < 2:
        return list(senses)
    spelling = _spelling(text)
    spelt = {
        sense.concept
        for sense in senses
        if not (sense.qualifier or sense.is_loose) and _spelling(sense.wording) == spelling
    }
    return [sense for sense in senses if not spelt or sense.concept in spelt or sense.qualifier]


def _may_be_name(sense: Sense, word: str, language: Language) -> bool:
    """Tell whether the label may be the name that the word is.

    A typed list may have "turkey" for the country, but no label has "turkeys" for it.
    """
    if sense.is_name or not sense.wording:
        return True
    if sense.is_word and not sense.qualifier and is_everyday_plural(sense.wording, language):
        return False
    is_lower_case = sense.is_word and sense.wording.islower()
    has_other_number = sense.wording.endswith("s") != word.endswith("s")
    return not is_lower_case and not has_other_number


def _spelling(text: str) -> str:
    return "".join(plain_words(text)).casefold()
