"""Topics, trends and search strings as people read them in a terminal."""

import textwrap
from typing import TYPE_CHECKING

from cli.rendering.flag_names import with_flags
from cli.rendering.terminal import counted, printable, table
from kor_cite.highlighting import displayed

if TYPE_CHECKING:
    from kor_cite import SearchString, TopicMap, Trends

_NAMED_MISSES = 20


def topics_table(found: "TopicMap") -> str:
    rows = ((one.number, one.papers, one.mean_year, one.name) for one in found.clusters)
    return table([("topic", "papers", "mean year", "name"), *rows], right=range(3))


def trends_table(found: "Trends") -> str:
    if not found.papers_by_year:
        return "None of these papers has a year.\n"
    test = textwrap.fill(found.test, 100) + "\n"
    if not found:
        return "Nothing is clearly rising or fading.\n" + test * bool(found.tested)
    rows = (
        (
            one.kind,
            one.phrase,
            one.papers,
            f"{one.early_share:.1%}",
            f"{one.late_share:.1%}",
            f"{one.q:.1g}",
        )
        for one in found
    )
    header = "trend", "phrase", "papers", f"share to {found.middle}", "since", "q"
    return f"{table([header, *rows], right=range(2, 6))}\n{test}"


def search_string_text(found: "SearchString") -> tuple[str, str]:
    """The queries, and how they fare."""
    from kor_cite.overview.search_string.syntax import DATABASES

    queries = "".join(
        f"{DATABASES[name][0]}:\n{query}\n\n" for name, query in found.queries.items()
    )
    lines = [f"It finds {found.found:,} of {counted(found.seeds, 'seed')}, by title and abstract."]
    missed = found.missed[:_NAMED_MISSES]
    lines += [f"Missed: {paper.id}  {displayed(paper.title)}" for paper in missed]
    if more := len(found.missed[_NAMED_MISSES:]):
        lines.append(f"Missed: {more:,} more, which --format json names.")
    if best := found.recovery:
        place = f" to group {best.group}" * (len(found.groups) > 1)
        lines.append(f'Adding "{best.term}"{place} would recover {best.seeds:,} of them.')
    if found.warning:
        lines.append(f"Warning: {with_flags(found.warning)}.")
    return queries, "".join(f"{printable(line)}\n" for line in lines)
