"""A list of phrases: one a line, or one column of a spreadsheet."""

import csv
from pathlib import Path

from citegraph.errors import InputError
from citegraph.readers.base import Source
from citegraph.readers.unpacking import READ_FAILURES, describe


def phrase_list(path: Path) -> list[str]:
    """Lines that start with # are comments. Phrases that share a line are split by ; or a tab."""
    try:
        with Source(str(path), lambda: path.open("rb")).text(newline="") as stream:
            lines = (
                line.replace("\t", ";") for line in stream if not line.lstrip().startswith("#")
            )
            rows = [row for line in lines for row in csv.reader([line], delimiter=";")]
    except (*READ_FAILURES, csv.Error) as error:
        raise InputError(f"{path}: {describe(error)}") from error
    phrases = [phrase for row in rows for cell in row if (phrase := cell.strip(" ,"))]
    if phrases and all("," in phrase for phrase in phrases):
        raise InputError(
            f"{path}: every line has a comma; put one phrase on each line, and no more"
        )
    return phrases
