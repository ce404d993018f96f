"""Node labels such as NP-PN-SBJ-1, and the leaves of empty categories such as *T*-1."""

import re
from functools import lru_cache
from typing import NamedTuple

EMPTY_POS = "-NONE-"
OUTER_LABELS = frozenset({"", "TOP", "ROOT"})

_LABEL = re.compile(r"(-[A-Z]+-(?=$|[-=\d])|.?[^-=]*)(.*?)((?:[-=]\d+)*)", re.DOTALL)
_INDEX = re.compile(r"-(\d+)(?=$|[-=])")


class Label(NamedTuple):
    """A label in three parts that join to give it back: `NP`, `-PN-SBJ` and `-1`."""

    category: str
    tag_text: str
    index_text: str
    tags: tuple[str, ...]
    coindex: str | None


@lru_cache(maxsize=8192)
def parse_label(label: str) -> Label:
    match = _LABEL.fullmatch(label)
    assert match is not None  # The pattern accepts any string.
    category, tag_text, index_text = match.groups()
    index = _INDEX.search(tag_text + index_text)
    return Label(category, tag_text, index_text, split_tags(tag_text), index and index[1])


def split_tags(tag_text: str) -> tuple[str, ...]:
    return tuple(tag for tag in re.split("[-=]", tag_text) if tag and not tag.isdigit())


def parse_empty(leaf: str) -> tuple[str, str | None]:
    """Split `*T*-1` into its type and index."""
    kind, dash, index = leaf.rpartition("-")
    return (kind, index) if dash and index.isdigit() else (leaf, None)
