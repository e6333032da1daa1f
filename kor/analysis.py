"""A batch of papers as flat arrays with one entry a word.

A word is a run of letters and digits, so the token "state-of-the-art" is four words that share a
tag and a position. Everything after this module works on these arrays.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citegraph.paper import Paper
from kor.arrays import Bools, Ints, Keys, is_among, ranges
from kor.keyphrase import Span
from kor.languages.english import ENGLISH
from kor.tagging.tagger import Tagger
from kor.text.boilerplate import without_boilerplate
from kor.text.keys import SpanKeys, word_keys
from kor.text.language import Language
from kor.text.markup import printed_with_origins
from kor.text.quantities import numeric_by_rule
from kor.text.signs import marks_of, sign_code
from kor.text.tokens import split_tokens, with_plain_quotes
from kor.text.words import TOKEN_ROW, WORD_ROW, Gap, Shape, token_describer

FIELDS = ("title", "abstract")
"""A word's `field` is an index into these attributes of its paper."""
TITLE = FIELDS.index("title")
ABSTRACT = FIELDS.index("abstract")
# A text with no full stops must not become one sentence, whose pairs of words are quadratic.
MAX_SENTENCE_WORDS = 200
_PAPERS_AT_ONCE = 200
_GAPS_BESIDE_SIGNS = {"": Gap.HYPHEN, "-": Gap.HYPHEN, "/": Gap.SLASH, " ": Gap.SPACE}


@dataclass(frozen=True, eq=False)
class Analysis:
    """Every array runs over the words of the batch, in reading order, unless it says otherwise.

    `docs/architecture.md` draws them for a short title.
    """

    papers: Sequence[Paper]
    language: Language
    paper: Ints
    """By word: its paper, as an index into `papers`."""
    field: Ints
    """By word: its field, as an index into `FIELDS`."""
    start: Ints
    """By word: the offset of its first character in its field."""
    end: Ints
    """By word: the offset after its last character."""
    gap: Ints
    """By word, and one more after the last: the `Gap` before it."""
    key: Keys
    """By word: the key of its stem."""
    shape: Ints
    """By word: its `Shape`."""
    initial: Ints
    """By word: the code point of its first letter, in lower case."""
    ending: Keys
    """By word: the key of its last three letters."""
    is_function_word: Bools
    """By word: "of", "the" and their like."""
    is_stop_word: Bools
    """By word: whether its token is in the longer list, which has "call" and "third" too."""
    form: Keys
    """By word: a key that only its plural and its other spellings share."""
    is_bound: Bools
    """By word: whether it goes on with a name, so that no phrase starts at it or ends before it."""
    sign: Keys
    """By word: the `sign_code` of its signs. They are within `start:end`, but not in `key`."""
    tagging: Callable[[], tuple[Ints, Bools]]
    """Gives `tag` and `is_numeric`. Tagging is slow, so it waits until a method asks."""

    def __len__(self) -> int:
        return len(self.key)

    def subset(self, papers: Sequence[Paper], numbers: Ints) -> "Analysis":
        """The papers with these ascending numbers; `papers` stands in for them, with their text."""
        paper, words = ranges(self.paper_starts[numbers], self.paper_starts[numbers + 1])
        own = {field.name: getattr(self, field.name)[words] for field in fields(self)[3:-1]}
        own["gap"] = np.append(own["gap"], self.gap[-1])
        return Analysis(
            papers,
            self.language,
            paper,
            **own,
            tagging=lambda: (self.tag[words], self.is_numeric[words]),
        )

    def field_text(self, word: int) -> str:
        """Return the whole text of the field that a word is in."""
        text: str = getattr(self.papers[self.paper[word]], FIELDS[self.field[word]])
        return text

    def span(self, start: int, end: int) -> Span:
        """Return where the words `start:end` stand in their paper."""
        return Span(FIELDS[self.field[start]], int(self.start[start]), int(self.end[end - 1]))

    @cached_property
    def in_title(self) -> Bools:
        """By word: whether its `field` is the title. To find a word's text, use `field_text`."""
        in_title: Bools = self.field == TITLE
        return in_title

    @property
    def tag(self) -> Ints:
        """By word: its token's part of speech, as an index into `TAGS`."""
        return self._tagged[0]

    @property
    def is_numeric(self) -> Bools:
        """By word: whether its token is part of a number, a date or a quantity."""
        return self._tagged[1]

    @cached_property
    def _tagged(self) -> tuple[Ints, Bools]:
        return self.tagging()

    @cached_property
    def form_keys(self) -> SpanKeys:
        return SpanKeys(self.form)

    @cached_property
    def span_keys(self) -> SpanKeys:
        return SpanKeys(self.key)

    @cached_property
    def signed_keys(self) -> SpanKeys:
        """As `span_keys`, but "ER+" is not "ER-". Lexicons and models know only the stems."""
        return SpanKeys(self.key + self.sign) if self.sign.any() else self.span_keys

    @cached_property
    def starts_token(self) -> Bools:
        """By word, and one more after the last."""
        return self.gap >= Gap.SPACE

    @cached_property
    def paper_starts(self) -> Ints:
        """Each paper's first word, and one more index after the last paper."""
        return np.searchsorted(self.paper, np.arange(len(self.papers) + 1))

    @cached_property
    def token(self) -> Ints:
        """Each word's token, counted through the batch, punctuation aside."""
        return np.cumsum(self.starts_token[:-1]) - 1

    @cached_property
    def position(self) -> Ints:
        """The same, counted from 1 in each paper."""
        position: Ints = self.token - self.token[self.paper_starts[self.paper]] + 1
        return position

    @cached_property
    def token_counts(self) -> Ints:
        """By paper."""
        return np.bincount(self.paper[self.starts_token[:-1]], minlength=len(self.papers))

    @cached_property
    def sentence(self) -> Ints:
        """Each word's sentence, counted through the batch."""
        index = np.arange(len(self))
        opening = np.maximum.accumulate(np.where(self.gap[:-1] >= Gap.SENTENCE, index, 0))
        sentence: Ints = np.cumsum((index - opening) % MAX_SENTENCE_WORDS == 0) - 1
        return sentence


def analyse(papers: Sequence[Paper], tagger: Tagger, language: Language = ENGLISH) -> Analysis:
    """Tokenise the titles and abstracts."""
    readings = [printed_with_origins(getattr(paper, field)) for paper in papers for field in FIELDS]
    cleaned = [
        with_plain_quotes(
            without_boilerplate(text, language) if at % len(FIELDS) == ABSTRACT else text
        )
        for at, (text, _) in enumerate(readings)
    ]
    texts = [split_tokens(text, language) for text in cleaned]
    described = list(map(token_describer(language), chain.from_iterable(texts)))
    tokens, words = (
        np.frombuffer(b"".join(map(itemgetter(at), described)), row)
        for at, row in ((1, TOKEN_ROW), (2, WORD_ROW))
    )
    sizes = np.array([len(text) for text in texts], dtype=np.intp)
    text = np.arange(len(texts)).repeat(sizes)
    first_tokens = sizes.cumsum() - sizes
    token = np.arange(len(tokens)).repeat(tokens["words"])

    def of_words(name: str) -> NDArray[Any]:
        return words[name].copy()

    offsets = tokens["length"].cumsum(dtype=np.intp) - tokens["length"]
    offsets = (offsets - offsets[first_tokens[text]])[token]

    gaps = tokens["gap_before"].astype(np.intp)
    gaps[1:] = np.maximum(gaps[1:], tokens["gap_after"][:-1])
    gaps[first_tokens[sizes > 0]] = Gap.FIELD
    starts, ends = offsets + words["start"], offsets + words["end"]
    bounds = np.searchsorted(text[token], np.arange(len(texts) + 1))
    gap = _word_gaps(gaps, token, of_words("gap"))
    sign = _take_in_signs(cleaned, language, bounds, starts, ends, gap)
    for at, (_, origins) in enumerate(readings):
        if origins is not None:
            own = slice(bounds[at], bounds[at + 1])
            starts[own], ends[own] = origins[0, starts[own]], origins[1, ends[own] - 1]

    @cache
    def tagging() -> tuple[Ints, Bools]:
        spellings = [description.text for description in described]
        for at in token[sign > 0].tolist():  # the tagger takes "ER+" for a number
            spellings[at] = spellings[at].rstrip("+")
        numbers: dict[str, int] = {}
        kinds = (numbers.setdefault(spelling, len(numbers)) for spelling in spellings)
        kind = np.fromiter(kinds, dtype=np.intp, count=len(described))
        tags, is_numeric = tagger(list(numbers), kind, text)
        if is_numeric is None:
            is_numeric = numeric_by_rule(list(numbers), kind, text, tags, language.quantities)
        return tags[token].astype(np.uint8), is_numeric[token]

    key, is_function_word = of_words("key"), of_words("is_function_word")
    is_bound = of_words("is_bound")
    # "S. aureus" and "Graves' disease" are names too, but not "vitamin D. and".
    abbreviates = tokens["is_initial"][token]
    is_bound[1:] |= abbreviates[:-1] & (gap[1:-1] == Gap.SPACE) & ~is_function_word[1:]
    shape = of_words("shape")
    owned = np.flatnonzero(gap[:-1] == Gap.POSSESSIVE)
    eponymous = word_keys(language, language.grammar.eponymous)
    is_bound[owned] = is_among(key[owned], eponymous) & (shape[owned - 1] != Shape.LOWER)
    return Analysis(
        papers=papers,
        language=language,
        paper=text[token] // len(FIELDS),
        field=(text[token] % len(FIELDS)).astype(np.uint8),
        start=starts,
        end=ends,
        gap=gap,
        key=key,
        shape=shape,
        initial=of_words("initial"),
        ending=of_words("ending"),
        is_function_word=is_function_word,
        is_stop_word=tokens["is_stop_word"][token],
        form=of_words("form"),
        is_bound=is_bound,
        sign=sign,
        tagging=tagging,
    )


def in_batches(numbers: Ints) -> list[Ints]:
    """Papers' numbers, few enough at a time that their features take little memory."""
    return np.split(numbers, range(_PAPERS_AT_ONCE, len(numbers), _PAPERS_AT_ONCE))


def _take_in_signs(
    texts: Sequence[str], language: Language, bounds: Ints, starts: Ints, ends: Ints, gap: Ints
) -> Keys:
    """Widen each word over its signs, which then part it from no neighbour, and return their codes.

    `bounds` has each text's first word. The other arrays run over words, and are changed in place.
    """
    codes = np.zeros(len(starts), dtype=np.uint64)
    for number, text in enumerate(texts):
        for sign in language.find_signs(text):
            first, last = bounds[number : number + 2].tolist()
            if sign.opens:
                word = first + int(ends[first:last].searchsorted(sign.end, side="right"))
            else:
                word = first + int(starts[first:last].searchsorted(sign.start)) - 1
            # One further off belongs to text that has no words, such as an address.
            if (
                not first <= word < last
                or max(sign.start - ends[word], starts[word] - sign.end) > 1
            ):
                continue
            starts[word], ends[word] = min(starts[word], sign.start), max(ends[word], sign.end)
            codes[word] = sign_code(marks_of(int(codes[word])) + sign.marks)
            for after in range(max(word, first + 1), min(word + 2, last)):
                between = text[ends[after - 1] : starts[after]]
                if gap[after] > Gap.POSSESSIVE and between in _GAPS_BESIDE_SIGNS:
                    gap[after] = _GAPS_BESIDE_SIGNS[between]
    return codes


def _word_gaps(token_gaps: Ints, token: Ints, inner_gaps: Ints) -> Ints:
    """A token's first word gets the widest break since the word before it."""
    gaps = np.append(inner_gaps, np.uint8(Gap.FIELD))
    if len(token):
        firsts = np.flatnonzero(np.diff(token, prepend=-1))
        since = np.concatenate([[0], token[firsts[:-1]] + 1])
        gaps[firsts] = np.maximum.reduceat(token_gaps[: token[-1] + 1], since)
    return gaps
