"""Classes of drugs, with their names and members."""

import tomllib
from functools import cache
from typing import NamedTuple

from kor_cite.overview.glossary import DATA


class DrugClass(NamedTuple):
    """Each list also holds what belongs to the narrower classes."""

    name: str
    headings: list[str]
    names: list[str]
    """These are search terms, and may end in *."""
    members: list[str]


@cache
def drug_classes() -> list[DrugClass]:
    tables = tomllib.loads((DATA / "drug_classes.toml").read_text("utf-8"))

    def gathered(name: str, key: str) -> list[str]:
        narrower = tables[name].get("classes", [])
        inherited = [value for part in narrower for value in gathered(part, key)]
        return list(dict.fromkeys([*tables[name].get(key, []), *inherited]))

    return [
        DrugClass(name, *(gathered(name, key) for key in ("headings", "names", "members")))
        for name in tables
    ]
