"""Cover sheets in the manner of several repositories, before several kinds of first page."""

import pytest

from citegraph.readers.formats.pdf.abstract import FROM_COVER
from tests.citegraph.readers.formats.pdf.typesetting import (
    ABSTRACT,
    FILLER,
    TEXT,
    TITLE,
    Page,
    reading,
)

DOI = "10.5555/roof.2020.17"
CITATION = f"Author, A. and Author, B. (2020) {TITLE}. Roofing Science, 4, pp. 1-9."
BLURB = (
    "We gather the work of our staff and students in one place, so that anyone in the world can "
    "read it free of charge, and we keep it safe for the readers who will come after them."
)
RIGHTS = "The copyright holder allows one copy for private study. See our takedown policy for more."


def open_archive():
    page = Page().flow(TITLE, 17, "B").flow("To cite this version:", 12, "B")
    return page.flow(f"{CITATION} doi:{DOI}").flow(BLURB, y=600, width=230)


def eprints():
    page = Page().flow("Example Research Online", 22, "S").flow(CITATION, 11, "S")
    return page.flow(f"https://doi.org/{DOI}", 11, "S").flow(RIGHTS, 8, "S").flow(BLURB, 8, "S")


def portal():
    page = Page().flow("University of Example", 20, "S").flow(TITLE, 12, "S")
    page.flow("Document Version\nPeer reviewed version", 9, "S")
    page.flow(f"Citation for published version:\n{CITATION} https://doi.org/{DOI}", 9, "S")
    return page.flow(f"General rights\n{RIGHTS}", 7, "S")


def with_a_printed_doi():
    page = Page().flow(TITLE, 20, "S").flow("Permanent link:", 9, "B")
    page.flow("https://doi.org/10.5556/copy.991", 9).flow("Originally published in:", 9, "B")
    return page.flow(f"Roofing Science 4, https://doi.org/{DOI}", 9).flow(BLURB, 9)


def with_a_summary():
    page = Page().flow(TITLE, 14, "S").flow(f"Recommended Citation\n{CITATION} doi:{DOI}", 9)
    return page.flow("Abstract", 12, "B").flow(BLURB).flow(RIGHTS, 8)


def sharing_site():
    page = Page().flow("See discussions and author profiles for this publication online", 6, "S")
    page.flow(TITLE, 14, "S").flow(f"DOI: {DOI}", 6, "S", y=200).flow("CITATIONS 3", 6, "S")
    return page.flow("All content following this page was uploaded by A. Author.", 7, "S", y=740)


def publisher():
    page = Page().flow("Roofing Science and Practice", 20, "B").flow(TITLE, 16, "S")
    page.flow(f"To cite this article: {CITATION}").flow(f"To link to this article: doi:{DOI}")
    page.flow("You may also like\nLichens on tiles, doi:10.5555/tile.3", 8)
    return page.flow("Full Terms & Conditions of access and use can be found online", 8, y=740)


def manuscript():
    page = Page().flow(TITLE, 10, "B").flow("A. Author and B. Author")
    return page.flow("Abstract", 10, "B").flow(ABSTRACT).introduction()


COVERS = [
    open_archive,
    eprints,
    portal,
    with_a_printed_doi,
    with_a_summary,
    sharing_site,
    publisher,
]
PAPERS = {
    "labelled": lambda: Page().head().flow(f"Abstract. {ABSTRACT}", 9).introduction(),
    "unlabelled": lambda: Page().head().flow(ABSTRACT, 9, width=235).introduction(width=235),
    "manuscript": manuscript,
}


@pytest.mark.parametrize("cover", COVERS)
@pytest.mark.parametrize("first_page", PAPERS)
def test_the_paper_is_read_and_not_its_cover(cover, first_page):
    paper, caveats = reading(cover(), PAPERS[first_page]())
    assert (paper.title, paper.abstract, paper.doi, caveats) == (TITLE, ABSTRACT, DOI, [])
    assert len(paper.citing_contexts) == 1


@pytest.mark.parametrize("cover", [c for c in COVERS if c is not with_a_summary])
def test_a_cover_does_not_stand_in_for_a_missing_abstract(cover):
    paper, _ = reading(cover(), Page().head().introduction())
    assert (paper.title, paper.abstract) == (TITLE, "")


@pytest.mark.parametrize("heading", ["Example Commons", "Moss on roofs, counted from above"])
@pytest.mark.parametrize("first_page", ["labelled", "unlabelled"])
def test_a_cover_may_give_another_title_or_none(heading, first_page):
    paper, caveats = reading(Page().flow(heading, 22, "B").flow(BLURB, 9), PAPERS[first_page]())
    assert (paper.title, paper.abstract, caveats) == (TITLE, ABSTRACT, [])


def test_the_papers_abstract_comes_before_the_covers():
    cover = Page().flow(TITLE, 14).flow("Abstract", 12, "B").flow(BLURB)
    assert reading(cover, PAPERS["labelled"]())[0].abstract == ABSTRACT


def test_a_title_page_keeps_its_keywords_and_its_arxiv_stamp():
    first = Page().head().flow("Keywords: moss, slate")
    first.put(35, 560, "arXiv:2001.00001v2  [cs.CV]  1 Jan 2020", 20, matrix="0 1 -1 0")
    paper, _ = reading(first, PAPERS["labelled"]())
    assert (paper.keyphrases, paper.ids) == (("moss", "slate"), ("arxiv:2001.00001",))


def test_a_cover_may_have_two_pages():
    terms = Page().flow("Terms of use", 14, "B").flow(RIGHTS).flow(BLURB)
    paper, _ = reading(portal(), terms, PAPERS["unlabelled"]())
    assert (paper.title, paper.abstract, paper.doi) == (TITLE, ABSTRACT, DOI)


def test_the_papers_own_doi_comes_before_the_covers():
    cover = Page().flow(TITLE, 14).flow("doi:10.5556/copy.991", 9).flow(RIGHTS, 9)
    assert reading(cover, PAPERS["labelled"]().flow(f"doi:{DOI}", 8, y=740))[0].doi == DOI


def test_the_cover_gives_the_title_that_a_manuscript_lacks():
    paper, _ = reading(portal(), Page().flow("Abstract", 12, "B").flow(ABSTRACT).introduction())
    assert (paper.title, paper.abstract) == (TITLE, ABSTRACT)


def test_an_abstract_that_only_the_cover_has_gets_a_caveat():
    paper, caveats = reading(with_a_summary(), Page().head().introduction())
    assert (paper.abstract, caveats) == (BLURB, [FROM_COVER])


def test_a_first_page_with_notices_is_no_cover():
    first = Page().head().flow(ABSTRACT, 9).flow("Keywords: moss, slate", 9).flow(FILLER * 4)
    first.flow(RIGHTS, 7, y=720)
    second = Page().put(60, 50, TITLE, 10, "I").flow(TEXT)
    paper, caveats = reading(first, second)
    assert (paper.title, paper.abstract, caveats) == (TITLE, ABSTRACT, [])
