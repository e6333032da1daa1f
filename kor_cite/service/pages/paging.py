"""Cut a long list into pages."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from fastapi import Query

PAGE_SIZE = 25
PageNumber = Annotated[int, Query(ge=1, le=10**7)]


class Page(NamedTuple):
    items: Sequence[Any]
    number: int
    last: int
    total: int
    first_item: int
    """The number of its first item in the whole list, from 1."""

    @classmethod
    def of(cls, items: Sequence[Any], number: int) -> "Page":
        """Return the page with this number, or the last one if there are fewer."""
        last = max(math.ceil(len(items) / PAGE_SIZE), 1)
        number = min(number, last)
        start = (number - 1) * PAGE_SIZE
        return cls(items[start : start + PAGE_SIZE], number, last, len(items), start + 1)
