"""Choose the title, abstract and keywords of a DSpace item that has them in several languages.

`language` is the one that the user wants. Where the item lacks it, or it is None, English is taken.
"""

from collections.abc import Sequence

from citegraph.language_codes import language_code
from citegraph.readers.cleanup.descriptions import abstract_among
from citegraph.readers.cleanup.fields import is_placeholder
from citegraph.readers.cleanup.languages import (
    Version,
    chosen_version,
    english_score,
    is_english_tag,
    side_in,
)

# A shorter `dc.description` is a note on the degree, the pages or the file.
_MIN_DESCRIPTION_LENGTH = 150
# Versions of a text are preferred in this order.
_ENGLISH, _UNTAGGED, _FOREIGN = range(3)


def title(
    titles: Sequence[Version], alternatives: Sequence[Version], language: str | None
) -> Version:
    """Return the title to read. An alternative one counts only as a translation."""
    ordered = sorted(titles, key=_language_order)
    if language not in (None, "en"):
        wanted = chosen_version([*ordered, *alternatives], language)
        if wanted.tag == language:
            return wanted
    # Beside an English title, an alternative one is a subtitle or an acronym.
    if all(english_score(*version) < 0 for version in ordered):
        ordered += [version for version in alternatives if english_score(*version) > 0]
    return chosen_version(ordered, None)


def abstract(
    cells: Sequence[tuple[Sequence[str], str | None]],
    descriptions: Sequence[Version],
    title: str,
    language: str | None,
) -> str:
    """Return the abstract, given the values and the tag of each of its columns."""
    versions = [
        Version(text, tag) for values, tag in cells for text in _versions_in_cell(values, language)
    ]
    if versions:
        return chosen_version(sorted(versions, key=_language_order), language).text
    description = abstract_among(descriptions, [title], language)
    return description if len(description) >= _MIN_DESCRIPTION_LENGTH else ""


def _versions_in_cell(values: Sequence[str], language: str | None) -> list[str]:
    """Join those of a cell's values that are paragraphs. The others are translations."""
    values = [value for value in values if not is_placeholder(value)]
    if len(values) < 2:
        return values
    side = side_in([(value, None) for value in values], language)
    wanted = [text for text, tag in side if tag]
    paragraphs = wanted or [value for value in values if english_score(value) >= 0]
    return ["\n".join(paragraphs)] if paragraphs else values


def keywords(versions: Sequence[Version], language: str | None) -> list[str]:
    """Return the keywords to read. They are too short to show a language, so their tags decide."""
    wanted = [text for text, tag in versions if language and language_code(tag) == language]
    english = [version.text for version in versions if _language_order(version) != _FOREIGN]
    return (wanted if language != "en" else []) or english or [text for text, _ in versions]


def _language_order(version: Version) -> int:
    if version.tag is None:
        return _UNTAGGED
    return _ENGLISH if is_english_tag(version.tag) else _FOREIGN
