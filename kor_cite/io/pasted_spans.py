"""Find a result's spans again in the text that a person gave, before it was cleaned."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from dataclasses import replace

from citegraph.paper import Paper
from kor.keyphrase import Span
from kor_cite.result import Result

_RUN = re.compile(r"[A-Za-z0-9]+|[^\W\0-\x7f]")
# So many letters beside a phrase tell one of its occurrences from the next.
_CONTEXT = 24
_REACH = 200_000


class _Letters:
    """The letters and digits of a text, which cleaning leaves as they are, and their places."""

    def __init__(self, text: str) -> None:
        runs = []
        self._starts = array("I")
        self._offsets = array("I")
        length = 0
        for match in _RUN.finditer(text):
            run = match[0]
            if not run.isascii():  # a ligature, or a letter whose accent may be a sign of its own
                run = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", run)))
            runs.append(run)
            self._starts.append(match.start())
            self._offsets.append(length)
            length += len(run)
        self._offsets.append(length)
        self._text = text
        self.letters = "".join(runs)

    def offset_at(self, place: int) -> int:
        """Return how many letters stand before a place in the text, which is at a word's edge."""
        return self._offsets[bisect_left(self._starts, place)]

    def place_of(self, offset: int) -> int:
        """Return where in the text the letter at this offset stands."""
        run = bisect_right(self._offsets, offset) - 1
        start = self._starts[run]
        return start + offset - self._offsets[run] if self._text[start].isascii() else start


def with_spans_in(
    text: str, field: str, paper: Paper, result: Result, *, has_own_title: bool
) -> Result:
    """Return the result with spans that index `text`, of which `paper` was made, under `field`.

    With `has_own_title`, the title was given apart, and its spans stay.
    """
    given = _Letters(text)
    spans = {span for keyphrase in result for span in keyphrase.spans}
    moved: dict[Span, Span] = {}
    if has_own_title:
        moved = {span: span for span in spans if span.field == "title"}
    for name in ("abstract", "body") if has_own_title else ("title", "abstract", "body"):
        cleaned_text = getattr(paper, name)
        in_field = sorted(
            (span for span in spans if span.field == name), key=lambda span: span.start
        )
        cleaned = _Letters(cleaned_text if in_field else "")
        found = 0
        for span in in_field:
            first, end = cleaned.offset_at(span.start), cleaned.offset_at(span.end)
            offset = _find(cleaned.letters, first, end, given.letters, found)
            if offset is not None:
                found = offset
                start, stop = given.place_of(offset), given.place_of(offset + end - first - 1) + 1
                while stop < len(text) and unicodedata.combining(text[stop]):
                    stop += 1
                sign = re.search(r"\W*$", cleaned_text[span.start : span.end])
                stop += len(sign[0]) if sign and text.startswith(sign[0], stop) else 0
                moved[span] = replace(span, field=field, start=start, end=stop)
    keyphrases = tuple(
        replace(keyphrase, spans=tuple(moved[span] for span in keyphrase.spans if span in moved))
        for keyphrase in result
    )
    return replace(result, keyphrases=keyphrases)


def _find(cleaned: str, first: int, end: int, given: str, since: int) -> int | None:
    """Return where `given` has `cleaned[first:end]`. Text beside it may have been left out."""
    for before, after in ((_CONTEXT, _CONTEXT), (0, _CONTEXT), (_CONTEXT, 0), (0, 0)):
        before = min(before, first)
        wanted = cleaned[first - before : end + after]
        # A search that may fail must not read the rest of a book each time.
        reach = since + _REACH if before or after else len(given)
        if first < end and (offset := given.find(wanted, max(0, since - before), reach)) >= 0:
            return offset + before
    return None
