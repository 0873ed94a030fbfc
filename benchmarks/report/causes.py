"""Why atomspan loses where it does. A case belongs to the first entry that it matches."""

from typing import NamedTuple


class Cause(NamedTuple):
    benchmark: str
    pattern: str  # for the names of its cases
    cases: str
    why: str


CAUSES: list[Cause] = []
