"""A batch of papers as flat arrays with one entry a word.

A word is a run of letters and digits, so the token "state-of-the-art" is four words that share a
tag and a position. Everything after this module works on these arrays.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citegraph.paper import Paper
from kor.arrays import Bools, Ints, Keys, ranges
from kor.tagging.tagger import Tagger
from kor.text.keys import SpanKeys
from kor.text.tokens import split_tokens
from kor.text.words import Gap, Token, Word, describe

FIELDS = ("title", "abstract")
# A text with no full stops must not become one sentence, whose pairs of words are quadratic.
MAX_SENTENCE_WORDS = 200
_PAPERS_AT_ONCE = 200


@dataclass(frozen=True, eq=False)
class Analysis:
    """Every array runs over the words of the batch, in reading order, unless it says otherwise.

    `docs/architecture.md` draws them for a short title.
    """

    papers: Sequence[Paper]
    paper: Ints
    """By word: its paper, as an index into `papers`."""
    in_title: Bools
    """By word: whether its field is the title rather than the abstract."""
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
    tag: Ints
    """By word: its token's part of speech, as an index into `TAGS`."""
    is_stop_word: Bools
    """By word: whether its token is in spaCy's longer list, which has "call" and "third" too."""
    is_numeric: Bools
    """By word: whether its token is part of a number, a date or a quantity."""

    def __len__(self) -> int:
        return len(self.key)

    def subset(self, papers: Sequence[Paper], numbers: Ints) -> "Analysis":
        """The papers with these ascending numbers; `papers` stands in for them, with their text."""
        paper, words = ranges(self.paper_starts[numbers], self.paper_starts[numbers + 1])
        own = {field.name: getattr(self, field.name)[words] for field in fields(self)[2:]}
        return Analysis(papers, paper, **own | {"gap": np.append(own["gap"], self.gap[-1])})

    @cached_property
    def span_keys(self) -> SpanKeys:
        return SpanKeys(self.key)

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


def analyse(papers: Sequence[Paper], tagger: Tagger) -> Analysis:
    """Tokenise and tag the titles and abstracts."""
    texts = [split_tokens(getattr(paper, field)) for paper in papers for field in FIELDS]
    flat = list(chain.from_iterable(texts))
    numbers = {token: number for number, token in enumerate(dict.fromkeys(flat))}
    kinds = list(map(describe, numbers))
    kind = np.fromiter(map(numbers.__getitem__, flat), dtype=np.intp, count=len(flat))
    sizes = np.array([len(text) for text in texts], dtype=np.intp)
    text = np.repeat(np.arange(len(texts)), sizes)
    first_tokens = np.cumsum(sizes) - sizes

    tokens = _columns(kinds, Token._fields)
    tags, is_numeric = tagger(tokens["text"], kind, text)

    def of_tokens(name: str, dtype: type = np.intp) -> NDArray[Any]:
        return np.array(tokens[name], dtype=dtype)[kind]

    word_counts = np.array([len(words) for words in tokens["words"]], dtype=np.intp)
    word_ends = np.cumsum(word_counts)
    token, word = ranges((word_ends - word_counts)[kind], word_ends[kind])
    words = _columns(list(chain.from_iterable(tokens["words"])), Word._fields)

    def of_words(name: str, dtype: type) -> NDArray[Any]:
        return np.array(words[name], dtype=dtype)[word]

    lengths = of_tokens("length")
    offsets = np.cumsum(lengths) - lengths
    offsets = (offsets - offsets[first_tokens[text]])[token]

    gaps = of_tokens("gap_before")
    gaps[1:] = np.maximum(gaps[1:], of_tokens("gap_after")[:-1])
    gaps[first_tokens[sizes > 0]] = Gap.FIELD
    return Analysis(
        papers=papers,
        paper=text[token] // len(FIELDS),
        in_title=text[token] % len(FIELDS) == 0,
        start=offsets + of_words("start", np.int32),
        end=offsets + of_words("end", np.int32),
        gap=_word_gaps(gaps, token, of_words("gap", np.uint8)),
        key=of_words("key", np.uint64),
        shape=of_words("shape", np.uint8),
        initial=of_words("initial", np.int32),
        ending=of_words("ending", np.uint64),
        is_function_word=of_words("is_function_word", bool),
        tag=tags[token].astype(np.uint8),
        is_stop_word=of_tokens("is_stop_word", bool)[token],
        is_numeric=is_numeric[token],
    )


def in_batches(numbers: Ints) -> list[Ints]:
    """Papers' numbers, few enough at a time that their features take little memory."""
    return np.split(numbers, range(_PAPERS_AT_ONCE, len(numbers), _PAPERS_AT_ONCE))


def _columns(rows: Sequence[tuple[Any, ...]], names: tuple[str, ...]) -> dict[str, Sequence[Any]]:
    return (
        dict(zip(names, zip(*rows, strict=True), strict=True)) if rows else dict.fromkeys(names, ())
    )


def _word_gaps(token_gaps: Ints, token: Ints, inner_gaps: Ints) -> Ints:
    """A token's first word gets the widest break since the word before it."""
    gaps = np.append(inner_gaps, np.uint8(Gap.FIELD))
    if len(token):
        firsts = np.flatnonzero(np.diff(token, prepend=-1))
        since = np.concatenate([[0], token[firsts[:-1]] + 1])
        gaps[firsts] = np.maximum.reduceat(token_gaps[: token[-1] + 1], since)
    return gaps
