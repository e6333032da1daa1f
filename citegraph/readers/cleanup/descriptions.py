"""Pick the abstract among a repository's descriptions, which mix notes and translations."""

import re
from collections.abc import Sequence

from citegraph.readers.cleanup.fields import clean_abstract
from citegraph.readers.cleanup.languages import Version, content_words, english_score, side_in

_COMMENT = re.compile(r"Comments?:")
_NOTE = re.compile(
    r"this is (?:the|an?) (?:[\w'’,/-]+ ){0,5}(?:manuscript|version|(?:pre|post)-?print)\b"
    r"|(?:the )?(?:original|final|published|definitive) (?:publication|version) "
    r"|this (?:\w+ ){1,2}(?:was|is|has been) (?:\w+ ){0,2}"
    r"(?:(?:funded|supported|financed) (?:in part )?by|published (?:in|as|by)|licensed under)\b"
    r"|(?:funding|acknowledge?ments?|citation|(?:table of )?contents|sponsor(?:ship)?) ?:"
    r"|(?:funded|supported) by |includes bibliograph|submitted in partial|peer[ -]reviewed\W*$"
    r"|(?:thesis|dissertation) (?:\(|submitted)|a (?:thesis|dissertation) (?:submitted|presented)"
    r"|(?:tese|tesis|thèse|dissertação) (?:de (?:dout|doct|mestr|maestr)|doctoral|apresentada)"
    r"|https?://\S+$|\d+ (?:pages|pp?\.)(?:$|[ ]?[,;:])",
    re.I,
)
_NEXT_VERSION = re.compile(
    r"(?<=[\s.-])(?:ABSTRACT|RESUMO|RESUMEN|RÉSUMÉ"
    r"|(?:Abstract|Resumo|Resumen|Résumé|Zusammenfassung)(?= ?:))\b[\s:.–-]*"
)
# A description this long may go on from a note to the abstract.
_MAX_NOTE_LENGTH = 600
_MIN_ABSTRACT_LENGTH = 150


def abstract_among(
    descriptions: Sequence[tuple[str, str | None]],
    titles: Sequence[str],
    language: str | None = None,
) -> str:
    """Return the abstract in that language, or else in English or any other, among tagged texts."""
    versions = [
        Version(text, tag)
        for description, tag in descriptions
        if not _COMMENT.match(description)
        for text in map(clean_abstract, _versions(description))
        if text and (len(text) > _MAX_NOTE_LENGTH or not _NOTE.match(text))
    ]
    versions = [version for version in versions if not _NOTE.match(version.text)] or versions
    if len(versions) < 2:
        return versions[0].text if versions else ""
    longest = max(len(version.text) for version in versions)
    subjects = [words for title in titles if (words := content_words(title))]
    wanted = {version.text for version in side_in(versions, language)}

    def merit(version: Version) -> tuple[bool, bool, bool, bool, int]:
        text = version.text
        words = content_words(text)
        # A citation repeats the title, and says little else.
        cites = any(title in text and len(text) < len(title) + 200 for title in titles if title)
        has_title_words = any(3 * len(subject & words) >= len(subject) for subject in subjects)
        on_subject = has_title_words and not cites
        # A translation is about as long as its original; a note in English is not.
        is_full = len(text) > 0.45 * longest or (on_subject and len(text) > _MIN_ABSTRACT_LENGTH)
        is_english = english_score(text, version.tag) > 0.05
        return is_full, text in wanted, is_english, on_subject, len(text)

    return max(versions, key=merit).text


def _versions(description: str) -> list[str]:
    """Split a field that holds an abstract and then, under a label, its translation."""
    parts = [part.rstrip(" -_") for part in _NEXT_VERSION.split(description)]
    is_translated = len(parts) > 1 and len({english_score(part) > 0 for part in parts}) > 1
    return parts if is_translated else [description]
