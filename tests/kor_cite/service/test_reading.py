"""Every passage, every citing paper and every place in a body can be read."""

import re

import pytest
from fastapi.testclient import TestClient
from lxml import html

from kor_cite import Keyphrase, Span
from kor_cite.service.app import create_app
from tests.kor_cite.service.test_pages import texts

ID = "10.1234/moss"
ADDRESSES = [
    *(f"/{page}/{ID}" for page in ("papers", "passages", "citing-papers")),
    *(f"/v1/papers/{ID}/{route}" for route in ("cited-for", "passages", "citing-papers")),
]


@pytest.fixture
def famous(pages, library):
    """Sixty papers cite it, and two in three of them for moss cushions."""
    contexts = [
        {
            "text": f"See {'moss cushions' if number % 3 else 'slate roofs'} =-=[{number}]-=-.",
            "title": f"<script>Paper {number}",
            "year": 2000 + number % 2,
        }
        for number in range(60)
    ]
    library.add([{"id": ID, "title": "Slate roofs", "cited_contexts": contexts}])
    return pages


def link(answer, words):
    [address] = html.fromstring(answer.text).xpath(f"//a[contains(., '{words}')]/@href")
    return address


def through_all_pages(client, address, path):
    found = []
    while address:
        answer = client.get(address)
        found += texts(answer, path)
        address = "".join(html.fromstring(answer.text).xpath("//a[@rel='next']/@href"))
    return found


def test_a_phrase_opens_all_its_passages(famous):
    answer = famous.get(f"/papers/{ID}")
    assert texts(answer, "//ol[@class='cited-for']//summary") == [
        "moss cushions not in its title 40 passages from 40 papers, 2000–2001",
        "slate roofs 20 passages from 20 papers, 2000–2001",
    ]
    address = link(answer, "Read all 40 passages")
    assert through_all_pages(famous, address, "//blockquote/mark") == ["moss cushions"] * 40


def test_all_passages_and_all_citing_papers_can_be_reached(famous):
    answer = famous.get(f"/papers/{ID}")
    marks = through_all_pages(famous, link(answer, "Read all 60 passages"), "//blockquote/b")
    assert marks == [f"[{number}]" for number in range(60)]
    papers = through_all_pages(
        famous, link(answer, "See all 60 papers"), "//ul[@class='papers']/li"
    )
    assert sorted(papers) == sorted(
        f"<script>Paper {number} ({2000 + number % 2}) 1 passage" for number in range(60)
    )


def test_a_papers_own_passages_can_be_read(pages, library):
    library.add([{"id": "a", "title": "Moss", "citing_contexts": ["Slate =-=[1]-=- is grey."]}])
    answer = pages.get("/papers/a")
    assert "fetch the paper by its DOI" in answer.text
    assert texts(pages.get(link(answer, "Read its 1 passage")), "//blockquote") == [
        "… Slate [1] is grey. … From this paper, where it cites another"
    ]


def test_the_api_gives_the_same_and_pages_through_it(famous, library):
    assert famous.get(f"/v1/papers/{ID}/cited-for").json() == library.cited_for(ID).to_line()
    asked = {"phrase": "moss cushion", "limit": 30, "offset": 30}
    page = famous.get(f"/v1/papers/{ID}/passages", params=asked).json()
    assert (page["total"], len(page["passages"])) == (40, 10)
    assert page["passages"][0]["phrase_places"] == [[4, 17]]
    assert famous.get(f"/v1/papers/{ID}/citing-papers?limit=1").json()["total"] == 60
    assert famous.get(f"/v1/papers/{ID}/cited-for?top=0").status_code == 422
    assert famous.get("/v1/papers/unknown/cited-for").status_code == 404


def test_the_guards_cover_these_pages_and_a_read_only_server_shows_them(famous, library):
    guarded = TestClient(create_app(library, token="secret"), base_url="http://localhost")
    assert {guarded.get(address).status_code for address in [*ADDRESSES, "/in-body/x"]} == {401}
    reading = TestClient(create_app(library, read_only=True), base_url="http://localhost")
    assert {reading.get(address).status_code for address in ADDRESSES} == {200}
    assert "Add to the keyphrases" in famous.get(f"/papers/{ID}").text
    assert "Add to the keyphrases" not in reading.get(f"/papers/{ID}").text


@pytest.fixture(params=["\n", "\r\n"])
def book(request, pages, library, save_result):
    """Its body has thirty long chapters, each with one mention of moss cushions."""
    filler = "Slate is grey and it lasts. " * 400
    body = "".join(
        f"Chapter {number}\n\nWe saw <script>moss cushions in {number}.\n\n{filler}\n\n"
        for number in range(30)
    )
    library.add([{"id": "book", "title": "Roofs", "body": body.replace("\n", request.param)}])
    places = re.finditer("moss cushions", library.get("book").body)
    spans = tuple(Span("body", *place.span()) for place in places)
    save_result("book", Keyphrase("moss cushions", 0.9, spans=spans))
    return pages.get("/papers/book")


def test_a_books_page_shows_where_a_phrase_is_without_sending_the_body(book):
    assert texts(book, "//blockquote[@class='place']") == [
        "We saw <script>moss cushions in 0. Chapter 0 · 0% of the way through",
        "We saw <script>moss cushions in 15. Chapter 15 · 50% of the way through",
        "We saw <script>moss cushions in 29. Chapter 29 · 96% of the way through",
    ]
    assert "30× in the body" in book.text
    assert book.text.count("Slate is grey") < 30


def test_every_place_in_a_body_can_be_reached(pages, book):
    sources = through_all_pages(pages, link(book, "Read all 30 places"), "//cite")
    assert [source.partition(" ·")[0] for source in sources] == [
        f"Chapter {number}" for number in range(30)
    ]
    assert pages.get("/in-body/book?phrase=lichen").status_code == 404


def test_a_pasted_book_is_read_as_a_whole_text(pages):
    text = "Moss on roofs\n\n" + ("Moss cushions hold water on slate. " * 50 + "\n\n") * 800
    answer = pages.post("/", data={"abstract": text}, files={"file": ("", b"")})
    assert (len(text) > 2**20, answer.status_code) == (True, 200)
    assert "Its body has 240," in answer.text
    assert html.fromstring(answer.text).findtext(".//textarea").strip() == text.strip()
