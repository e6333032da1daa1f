"""The formats of a map."""

import os
from collections.abc import Callable
from pathlib import Path

from citegraph.errors import OptionError
from kor_cite.io.output import csv_rows, write_file
from kor_cite.overview.map_data import MapData
from kor_cite.overview.writing import networks, pages


def _topics_of_papers(found: MapData) -> bytes:
    names = [None, *(one.name for one in found.clusters)]
    pairs = zip(found.papers, found.paper_clusters, strict=True)
    rows = ((*paper, number or None, names[number]) for paper, number in pairs)
    return csv_rows([("id", "title", "year", "cluster", "topic"), *rows]).encode(
        "utf-8-sig", "replace"
    )


MAP_FORMATS: dict[str, Callable[[MapData], bytes]] = {
    "html": pages.map_page,
    "json": networks.vosviewer,
    "graphml": networks.graphml,
    "gexf": networks.gexf,
    "csv": _topics_of_papers,
}


def map_format(format: str | None, output: Path | None) -> str:
    chosen = format or (output.suffix.lower()[1:] if output else "json")
    chosen = {"htm": "html", "vosviewer": "json"}.get(chosen, chosen)
    if chosen not in MAP_FORMATS:
        raise OptionError(
            f"a map is written as {', '.join(MAP_FORMATS)}; use that suffix, or `format`"
        )
    return chosen


def write_map(found: MapData, output: str | os.PathLike[str], format: str | None = None) -> None:
    write_file([MAP_FORMATS[map_format(format, Path(output))](found)], Path(output))
