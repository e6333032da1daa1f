"""The formats of a map."""

import os
from collections.abc import Callable
from pathlib import Path

from citegraph.errors import OptionError
from kor_cite.io.output import csv_rows, write_file
from kor_cite.overview.map_data import MapData
from kor_cite.overview.writing import map_files, pages
from kor_cite.overview.writing.drawing import Look


def _topics_of_papers(topic_map: MapData) -> bytes:
    names = {topic.number: topic.name for topic in topic_map.clusters}
    pairs = zip(topic_map.papers, topic_map.paper_clusters, strict=True)
    rows = ((*paper, number or None, names.get(number)) for paper, number in pairs)
    table = csv_rows([("id", "title", "year", "cluster", "topic"), *rows])
    return table.encode("utf-8-sig", "replace")


def merges_file(topic_map: MapData) -> bytes:
    """Return the suggested merges as a thesaurus, for a person to prune."""
    rows = ((merge.phrase, merge.into) for merge in topic_map.merges)
    return csv_rows([("label", "replace by"), *rows]).encode("utf-8-sig", "replace")


_WRITERS: dict[str, Callable[[MapData], bytes]] = {
    "html": pages.map_page,
    "json": map_files.vosviewer,
    "graphml": map_files.graphml,
    "gexf": map_files.gexf,
    "csv": _topics_of_papers,
}
MAP_FORMATS = (*_WRITERS, "svg", "pdf", "png")


def map_content(topic_map: MapData, format: str, look: Look) -> bytes:
    if format in _WRITERS:
        return _WRITERS[format](topic_map)
    from kor_cite.overview.writing.map_figure import map_picture  # Matplotlib is slow to import

    return map_picture(topic_map, format, look)


def map_format(format: str | None, output: Path | None) -> str:
    """Return the format that was asked for, or else that of the output's suffix."""
    chosen = format or (output.suffix.lower()[1:] if output else "json")
    chosen = {"htm": "html", "vosviewer": "json"}.get(chosen, chosen)
    if chosen not in MAP_FORMATS:
        raise OptionError(
            f"a map is written as {', '.join(MAP_FORMATS)}; use that suffix, or `format`"
        )
    return chosen


def write_map(
    topic_map: MapData, output: str | os.PathLike[str], format: str | None, look: Look
) -> None:
    write_file([map_content(topic_map, map_format(format, Path(output)), look)], Path(output))
