"""The map and the report, each as one HTML file that needs nothing else."""

import base64
import hashlib
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from citegraph.identifiers import find_doi
from citegraph.tags import displayed
from kor_cite.overview.map_data import MapData
from kor_cite.overview.writing import drawing

STATIC = Path(__file__).with_name("static")


def environment(*loaders: BaseLoader) -> Environment:
    """Return the templates' environment. The service draws its overviews with the same macros."""
    templates = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"drawing": drawing}
    templates.filters |= {"counted": counted, "percent": _percent, "doi_url": _doi_url}
    templates.filters["quoted"] = partial(quote, safe="")
    templates.filters["displayed"] = displayed
    return templates


def map_page(topic_map: MapData) -> bytes:
    return _page("map_page.html", map=topic_map, title="Map of keyphrases")


def report_page(**facts: Any) -> bytes:
    return _page("report.html", **facts)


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


def counted(count: int, noun: str = "") -> str:
    if not noun:
        return f"{count:,}"
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def _doi_url(name: str | None) -> str:
    return f"https://doi.org/{quote(doi)}" if (doi := find_doi(name or "")) else ""
