"""What a paper is cited for, and the line that carries it."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple, NotRequired, cast

from typing_extensions import TypedDict

from kor.keyphrase import Keyphrase
from kor_cite.cited_for.passages import Passage
from kor_cite.result import KeyphraseLine, Result

METHOD = "cited-for"


class CitedPhraseLine(KeyphraseLine):
    passages: int
    citing_papers: NotRequired[int]
    years: NotRequired[dict[str, int]]


class CitedForLine(TypedDict):
    id: str
    title: str
    method: str
    passages: int
    citing_papers: NotRequired[int]
    keyphrases: list[CitedPhraseLine]
    warnings: NotRequired[list[str]]


class CitingPaper(NamedTuple):
    """A paper that cites another. `id` or `title` may be empty if it is not stored."""

    id: str
    title: str
    year: int | None
    passages: int
    is_stored: bool


@dataclass(frozen=True, slots=True)
class CitedPhrase:
    """A phrase that a paper is cited for.

    Its `keyphrase` is `present` only if the paper's own text says it too.
    """

    keyphrase: Keyphrase
    passages: tuple[Passage, ...]
    """Those that say it, without repeats. The first has it nearest to the citation mark."""

    @property
    def phrase(self) -> str:
        return self.keyphrase.phrase

    @property
    def citing_papers(self) -> int:
        """This counts the papers that its passages are known to be from."""
        return len({passage.source for passage in self.passages} - {None})

    @property
    def years(self) -> dict[int, int]:
        """This counts its citing papers by year, where that is known."""
        by_paper = {
            passage.source or number: passage.context.year
            for number, passage in enumerate(self.passages)
            if passage.context.year
        }
        return dict(sorted(Counter(by_paper.values()).items()))

    @property
    def period(self) -> str:
        """This is "2005" or "2005–2011", or nothing if no year is known."""
        years = list(self.years)
        return "–".join(map(str, dict.fromkeys(years[:1] + years[-1:])))


@dataclass(frozen=True, slots=True)
class CitedFor:
    """It lists what other papers cite one paper for, best first."""

    id: str
    title: str
    phrases: tuple[CitedPhrase, ...]
    passages: int
    """The number of passages that cite the paper, repeats included."""
    citing_papers: int
    """The number of papers that they are known to be from."""
    text_searched: str
    """What is known of the paper's own text: "title", "title or abstract", or "text"."""
    warnings: tuple[str, ...] = ()

    def to_line(self) -> CitedForLine:
        """Return a result line whose keyphrases also have their counts."""
        quoted = tuple(
            replace(cited.keyphrase, contexts=(cited.passages[0].context,))
            for cited in self.phrases
        )
        plain_lines = Result(self.id, METHOD, quoted).to_line()["keyphrases"]
        line: CitedForLine = {
            "id": self.id,
            "title": self.title,
            "method": METHOD,
            "passages": self.passages,
            "keyphrases": list(map(_with_counts, plain_lines, self.phrases)),
        }
        if self.citing_papers:
            line["citing_papers"] = self.citing_papers
        if self.warnings:
            line["warnings"] = list(self.warnings)
        return line


def _with_counts(plain: KeyphraseLine, cited: CitedPhrase) -> CitedPhraseLine:
    line = cast("CitedPhraseLine", {**plain, "passages": len(cited.passages)})
    if cited.citing_papers:
        line["citing_papers"] = cited.citing_papers
    if cited.years:
        line["years"] = {str(year): count for year, count in cited.years.items()}
    return line
