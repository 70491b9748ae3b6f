"""A page numbers what it sends. So nothing is done twice, or out of order."""

from __future__ import annotations

import re
from typing import NamedTuple

_PAGES_KEPT = 8


class Press(NamedTuple):
    page: str
    """A random word, new at each reload."""
    number: int

    def is_spent(self, latest: dict[str, int]) -> bool:
        return self.number <= latest.get(self.page, 0)

    def spend(self, latest: dict[str, int]) -> None:
        latest[self.page] = max(self.number, latest.pop(self.page, 0))
        for page in list(latest)[:-_PAGES_KEPT]:
            del latest[page]


def press_in(header: str | None) -> Press | None:
    found = re.fullmatch("([0-9a-f]{1,32}):([0-9]{1,9})", header or "")
    return found and Press(found[1], int(found[2]))
