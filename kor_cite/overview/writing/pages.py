"""The map and the report, each as one HTML file that needs nothing else."""

import base64
import hashlib
from collections import Counter
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from citegraph.identifiers import find_doi
from citegraph.tags import displayed
from kor_cite.overview.map_data import MapData
from kor_cite.overview.trend_data import TrendData
from kor_cite.overview.writing import drawing

STATIC = Path(__file__).with_name("static")


def environment(*loaders: BaseLoader) -> Environment:
    """The service draws its maps and trends with the same macros."""
    templates = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"drawing": drawing}
    templates.filters |= {"counted": _counted, "percent": _percent, "doi_url": _doi_url}
    templates.filters["quoted"] = partial(quote, safe="")
    templates.filters["displayed"] = displayed
    return templates


def map_page(found: MapData) -> bytes:
    return _page("map_page.html", map=found, title="Map of keyphrases")


def report_page(
    found: MapData | None, trends: TrendData, *, title: str, years: Counter[int], **facts: Any
) -> bytes:
    facts |= {"title": title, "years": years, "version": version("kor-cite")}
    return _page("report.html", map=found, trends=trends, **facts)


def _page(template: str, **values: Any) -> bytes:
    script = (STATIC / "map.js").read_text("utf-8")
    style = "".join((STATIC / name).read_text("utf-8") for name in ("base.css", "overview.css"))
    # The browser then refuses anything else, whatever a title may hold.
    policy = (
        f"default-src 'none'; img-src data:; script-src {_hash(script)}; style-src {_hash(style)}"
    )
    page = environment().get_template(template)
    text = page.render(script=Markup(script), style=Markup(style), policy=policy, **values)
    return text.encode(errors="replace")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _counted(count: int, noun: str = "") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}" if noun else f"{count:,}"


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def _doi_url(name: str | None) -> str:
    return f"https://doi.org/{quote(doi)}" if (doi := find_doi(name or "")) else ""
