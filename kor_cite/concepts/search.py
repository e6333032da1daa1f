"""Look concepts up in a store's index: their papers, their names, and the leading ones."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from citegraph.paper import Verdict
from kor.languages import language_named
from kor.languages.english import ENGLISH
from kor.text.language import Language
from kor.text.stems import plain_words
from kor_cite.concepts.acronyms import short_key
from kor_cite.concepts.cache import AnswerCache
from kor_cite.concepts.entries import stem_key
from kor_cite.concepts.naming import label_key
from kor_cite.concepts.stored_thesaurus import StoredThesaurus
from kor_cite.concepts.usual_names import usual_names
from storage.store import Store

_MOST_WORDS = 12
# A phrase that gives more keys than this is an acronym with several meanings.
_MOST_KEYS_OF_ONE_MEANING = 3


class Hit(NamedTuple):
    """A paper that has the concept which was searched for."""

    id: str
    title: str
    year: int | None
    phrase: str
    score: float
    decision: Verdict | None = None
    """It is set where a person accepted or added the phrase."""

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict()
        if self.decision is None:
            del fields["decision"]
        return fields


class Topic(NamedTuple):
    """A leading concept, with how many papers have it."""

    phrase: str
    papers: int
    by_year: dict[int, int]


class ConceptSearch:
    def __init__(self, store: Store, thesaurus: StoredThesaurus, cache: AnswerCache) -> None:
        self._store, self._lookup = store, store.index
        self._thesaurus, self._cache = thesaurus, cache

    def hits(self, phrase: str, limit: int, offset: int) -> list[Hit]:
        """Return the papers that have the concept, and then those with a phrase that holds it."""
        rows = self._lookup.search(self.indexed_keys(phrase), offset + limit)[offset:]
        names = self.names(sorted({row.key for row in rows if row.is_whole}))
        hits = []
        for row in rows:
            shown = names.get(row.key, row.phrase) if row.is_whole else row.phrase
            hits.append(Hit(row.id, row.title, row.year, shown, row.score, row.verdict))
        return hits

    def leading(self, limit: int) -> list[Topic]:
        """Return the collection's leading concepts, those with the most papers first."""
        return list(self._cache.get(("leading", limit), lambda: self._leading(limit)))

    def names(self, keys: Sequence[str]) -> dict[str, str]:
        """Return the usual wording of each of these concepts."""
        return usual_names(self._lookup.spellings(keys))

    def languages(self) -> list[Language]:
        """Return English, and then the other languages by whose rules the index has made keys."""
        codes = self._cache.get("languages", self._lookup.languages)
        return [ENGLISH, *map(language_named, codes)]

    def keys(self, phrase: str) -> set[str]:
        """Return the keys of the concepts that a query may mean, once the thesaurus is applied.

        A query does not say its language, so it is read in each of the store's.
        """
        return self._in_each_language(lambda language: self._keys_in(phrase, language))

    def _in_each_language(self, keys_in: Callable[[Language], set[str]]) -> set[str]:
        """Join the English keys with those of each language whose own papers have them.

        By another language's rules, an English word may get the key of an unrelated English one.
        """
        english, *others = self.languages()
        keys = keys_in(english)
        for language in others:
            keys |= self._lookup.used_in(language.code, keys_in(language) - keys)
        return keys

    def _keys_in(self, phrase: str, language: Language) -> set[str]:
        # Reading the thesaurus loads the vocabulary, which is slow.
        if self._store.reviews.store_decisions():
            phrase = self._thesaurus.current().in_language(language).replacement(phrase)
        return self._plain_keys_in(phrase, language)

    def indexed_keys(self, phrase: str) -> set[str]:
        """Return those keys if the index has any of them, or else the key of the phrase's stems."""
        keys = self.keys(phrase)
        if self._lookup.has(keys):
            return keys
        return self._in_each_language(lambda language: {stem_key(phrase, language)})

    def plain_keys(self, phrase: str) -> set[str]:
        """Return a query's keys without the thesaurus. Its acronyms may be in lower case."""
        return {
            key for language in self.languages() for key in self._plain_keys_in(phrase, language)
        }

    def _plain_keys_in(self, phrase: str, language: Language) -> set[str]:
        words = ENGLISH.signed_words(phrase)[:_MOST_WORDS]
        long_forms_of_whole, *long_forms_of_words = self._long_forms(["".join(words), *words])
        spelt_out = " ".join(
            long_forms.most_common(1)[0][0] if long_forms else word
            for word, long_forms in zip(words, long_forms_of_words, strict=True)
        )
        wordings = phrase, phrase.lower(), spelt_out, *long_forms_of_whole
        keys = set(map(language.idea_key, wordings))
        if self._lookup.has([label_key(phrase)]):
            keys.add(label_key(phrase))
        return keys

    def wordings(self, phrase: str) -> set[str]:
        """Return the store's other names for the phrase as a whole."""
        keys = self.keys(phrase)
        is_ordinary_word = (
            len(plain_words(phrase)) == 1
            and not short_key(phrase)
            and bool(self._lookup.spellings([ENGLISH.idea_key(phrase)]))
        )
        if is_ordinary_word or len(keys) > _MOST_KEYS_OF_ONE_MEANING:  # "art" is not "ART"
            keys = {ENGLISH.idea_key(phrase)}
        spellings = self._lookup.spellings(sorted(keys))
        wordings = {text for counts in spellings.values() for text in counts}
        for acronym, long_forms in self._cache.get("meanings", self._lookup.meanings).items():
            if (
                len(long_forms) == 1
                and ENGLISH.idea_key(long_form := next(iter(long_forms))) in keys
            ):
                wordings |= {acronym, long_form}
        for rule in self._thesaurus.current().standing:
            if rule.by and ENGLISH.idea_key(rule.by) in keys:
                wordings |= {rule.phrase, rule.by}
        return wordings

    def _long_forms(self, words: Sequence[str]) -> list[Counter[str]]:
        """Count what each word stands for in the store, if it is an acronym or one's plural."""
        forms = [sorted({word.lower(), word.lower().removesuffix("s")}) for word in words]
        meanings = self._lookup.meanings({form for of_word in forms for form in of_word})
        return [
            sum((meanings.get(form, Counter()) for form in of_word), Counter()) for of_word in forms
        ]

    def _leading(self, limit: int) -> list[Topic]:
        joined = self._lookup.homographs()
        ranked = self._lookup.leading(limit + len(joined))
        keys = list(dict.fromkeys(joined.get(key, key) for key in ranked))[:limit]
        names = self.names(keys)
        others = [key for key in joined if joined[key] in names]
        years = self._lookup.years([*keys, *others])
        for key in others:
            years[joined[key]] += years[key]
        topics = []
        for key in sorted(keys, key=lambda key: -years[key].total()):
            if key in names:
                by_year = {year: years[key][year] for year in sorted(filter(None, years[key]))}
                topics.append(Topic(names[key], years[key].total(), by_year))
        return topics
