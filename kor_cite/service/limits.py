"""How much one request may ask for."""

from fastapi import HTTPException

from citegraph.paper import Paper

MAX_BODY_BYTES = 32 * 2**20
LIGHT_BODY_BYTES = 2**20
HEAVY_AT_ONCE = 2
"""How many requests with a body over `LIGHT_BODY_BYTES` are worked on at once."""
MAX_BATCH = 1000
MAX_TEXT_CHARACTERS = 1_000_000
MAX_CONTEXTS = 50_000
MAX_PAGE_SIZE = 1000


def body_too_large() -> HTTPException:
    return HTTPException(413, f"the request body is over the limit of {MAX_BODY_BYTES // 2**20} MB")


def within_limits(papers: list[Paper]) -> list[Paper]:
    """Return the papers, or refuse the request if one has too much text or too many contexts."""
    for paper in papers:
        if (length := len(paper.title) + len(paper.abstract)) > MAX_TEXT_CHARACTERS:
            raise HTTPException(
                413,
                (
                    f"a title and abstract of {length:,} characters are over the limit of "
                    f"{MAX_TEXT_CHARACTERS:,}"
                ),
            )
        if (count := len(paper.cited_contexts) + len(paper.citing_contexts)) > MAX_CONTEXTS:
            raise HTTPException(
                413, f"{count:,} contexts are over the limit of {MAX_CONTEXTS:,} a paper"
            )
    return papers
