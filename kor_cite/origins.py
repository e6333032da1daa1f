"""Words for a phrase that the paper does not say, and for where it was found."""

from kor.keyphrase import Keyphrase, Origin

_FOR_PEOPLE: dict[Origin, str] = {
    "cited contexts": "passages that cite it",
    "citing contexts": "its passages that cite others",
    "neighbours": "related papers",
}


def origin_words(keyphrase: Keyphrase) -> str:
    """Return words such as "from related papers", or nothing if no origin is known."""
    places = [_FOR_PEOPLE.get(origin, origin) for origin in keyphrase.found_in]
    if len(places) > 1:
        places[-2:] = [" and ".join(places[-2:])]
    return f"from {', '.join(places)}" if places else ""


def origin_cell(keyphrase: Keyphrase) -> str:
    """Return the origins as a result line names them, joined for one cell of a table."""
    return ", ".join(keyphrase.found_in)
