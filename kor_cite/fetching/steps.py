"""What each service is asked for, in order, and when a paper needs it."""

from collections.abc import Callable
from typing import NamedTuple

from citegraph.services.base import Part, Service
from citegraph.services.europe_pmc import EuropePmc
from citegraph.services.openalex import OpenAlex
from citegraph.services.semantic_scholar import SemanticScholar
from citegraph.summary import FETCHED
from storage.fetched import Holding

SERVICES: dict[str, Callable[[], Service]] = {
    "semantic-scholar": SemanticScholar,
    "openalex": OpenAlex,
    "europe-pmc": EuropePmc,
}
ABSTRACT, KEYWORDS, REFERENCES = "abstract", "keywords", "references"
CITING_CONTEXTS, CITED_CONTEXTS, CITING_PAPERS = (
    "citing contexts",
    "cited contexts",
    "citing papers",
)


class Step(NamedTuple):
    service: str
    part: Part | None
    """None for the look-up that finds the paper."""
    gives: set[str]

    @property
    def name(self) -> str:
        return f"{self.service} {self.part}" if self.part else self.service

    @property
    def format(self) -> str:
        return FETCHED + self.name


# Full text comes before Semantic Scholar's references: it has every context, and is quicker.
STEPS = (
    Step("semantic-scholar", None, {ABSTRACT, REFERENCES, CITING_CONTEXTS, CITED_CONTEXTS}),
    Step("europe-pmc", None, {ABSTRACT, KEYWORDS, CITING_CONTEXTS}),
    Step("europe-pmc", "full text", {CITING_CONTEXTS}),
    Step("semantic-scholar", "references", {REFERENCES, CITING_CONTEXTS}),
    Step("semantic-scholar", "citations", {CITED_CONTEXTS}),
    Step("openalex", None, {ABSTRACT, REFERENCES, CITING_PAPERS}),
    Step("openalex", "citations", {CITING_PAPERS}),
)


def lacking(holding: Holding, since: int) -> set[str]:
    """By its own records alone, so that it is the same in whatever order papers are fetched.

    What was fetched before `since` does not count.
    """
    records = [one for one, came in holding.records if came >= since or not one.is_fetched]
    cited = [holding.has_cited_contexts.get(one.digest) for one in records]
    asked, note = holding.notes.get("semantic-scholar", (0, None))
    is_uncited = asked >= since and note and "citations" not in note["handles"]
    has = {
        ABSTRACT: any(one.paper.abstract or one.corrections.get("abstract") for one in records),
        KEYWORDS: any(one.paper.keyphrases for one in records),
        REFERENCES: any(one.references for one in records),
        CITING_CONTEXTS: any(one.citing_contexts for one in records),
        CITED_CONTEXTS: any(cited),
        CITING_PAPERS: is_uncited or any(one is not None for one in cited),
    }
    return {name for name, is_there in has.items() if not is_there}
