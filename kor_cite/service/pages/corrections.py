"""The forms that correct a keyphrase where it is shown. Each leads back to its page."""

import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Response

from citegraph.errors import InputError
from kor.keyphrase import Concept
from kor_cite.concepts.reviewing import asked
from kor_cite.service.pages.site import Site, see
from kor_cite.service.uploads import Text

_PAGE_OF_THIS_SITE = re.compile(
    r"/(?:collection|overview|settings|papers/)[\w%.~/?=&+*@:,;!$'()#-]*", re.ASCII
)


def add_routes(router: APIRouter, site: Site) -> None:
    library = site.library

    def back_to(page: str) -> Response:
        return see(page if _PAGE_OF_THIS_SITE.fullmatch(page) else "/collection")

    @router.post("/review", dependencies=site.writes)
    def review(
        id: Text,
        verdict: Annotated[Literal["accept", "reject", "add", "undo"], Form()],
        phrase: Text = "",
        uri: Text = "",
        back: Text = "",
    ) -> Response:
        phrases = [phrase]
        if verdict == "add":
            phrases = [part for part in phrase.split(";") if part.strip()]
        if not any(phrases):
            raise InputError("type the keyphrase to add")
        decisions: dict[str, Any] = {verdict: Concept(phrase, uri) if uri else phrases}
        library.review(id, **decisions)
        return back_to(back)

    @router.post("/rules", dependencies=site.writes)
    def set_rule(
        verdict: Annotated[Literal["reject", "replace", "undo"], Form()],
        phrase: Text = "",
        by: Text = "",
        back: Text = "",
    ) -> Response:
        if not phrase.strip() or (verdict == "replace" and not by.strip()):
            raise InputError("type the phrase, and for a merge what it is to be counted as")
        if back == "/settings" and verdict != "undo":
            grounds = {match.ground for match in library.find(phrase, most=1)}
            if not grounds & {"keyphrase", "keyword"}:
                back += "?unused=true#rules"
        if verdict == "replace":
            [label], [replacement] = asked(add=phrase), asked(add=by)
            library.set_rules([(label.phrase, replacement.phrase)])
        else:
            library.review_everywhere(**{verdict: phrase})
        return back_to(back)

    @router.post("/remove", dependencies=site.writes)
    def remove(id: Text) -> Response:
        library.remove(id)
        return see("/collection")
