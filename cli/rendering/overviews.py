"""Topics, trends and search strings as people read them in a terminal."""

import textwrap
from typing import TYPE_CHECKING

from cli.rendering.flag_names import with_flags
from cli.rendering.terminal import counted, printable, table
from kor_cite.highlighting import displayed

if TYPE_CHECKING:
    from kor_cite import SearchString, TopicMap, Trends

_NAMED_MISSES = 20


def topics_table(topic_map: "TopicMap") -> str:
    rows = (
        (topic.number, topic.papers, topic.mean_year, topic.name) for topic in topic_map.clusters
    )
    return table([("topic", "papers", "mean year", "name"), *rows], right=range(3))


def trends_table(trends: "Trends") -> str:
    if not trends.papers_by_year:
        return "None of these papers has a year.\n"
    test = textwrap.fill(trends.test, 100) + "\n"
    if not trends:
        return "Nothing is clearly rising or fading.\n" + (test if trends.tested else "")
    rows = (
        (
            trend.kind,
            trend.phrase,
            trend.papers,
            f"{trend.early_share:.1%}",
            f"{trend.late_share:.1%}",
            f"{trend.q:.1g}",
        )
        for trend in trends
    )
    header = "trend", "phrase", "papers", f"share to {trends.middle}", "since", "q"
    return f"{table([header, *rows], right=range(2, 6))}\n{test}"


def search_string_text(proposal: "SearchString") -> tuple[str, str]:
    """Return two texts: the queries, and an account of how they fare on the seeds."""
    from kor_cite.overview.search_string.syntax import DATABASES

    queries = "".join(
        f"{DATABASES[name].title}:\n{query}\n\n" for name, query in proposal.queries.items()
    )
    lines = [
        f"It finds {proposal.found:,} of {counted(proposal.seeds, 'seed')}, by title and abstract."
    ]
    missed = proposal.missed[:_NAMED_MISSES]
    lines += [f"Missed: {paper.id}  {displayed(paper.title)}" for paper in missed]
    if more := len(proposal.missed[_NAMED_MISSES:]):
        lines.append(f"Missed: {more:,} more, which --format json names.")
    if best := proposal.recovery:
        place = f" to group {best.group}" if len(proposal.groups) > 1 else ""
        lines.append(f'Adding "{best.term}"{place} would recover {best.seeds:,} of them.')
    if proposal.warning:
        lines.append(f"Warning: {with_flags(proposal.warning)}.")
    return queries, "".join(f"{printable(line)}\n" for line in lines)
