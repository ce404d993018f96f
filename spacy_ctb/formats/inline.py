"""A sentence as one line of words and empty categories."""

import re

from ..trees import Tree
from ..trees.labels import EMPTY_POS, parse_empty

_LOOKS_EMPTY = re.compile(r"\\*\*([\w?]+\*)?")


def inline(tree: Tree) -> str:
    """The words with the empty categories among them. A word that looks like one gets a \\."""
    return " ".join(
        parse_empty(leaf.word)[0]
        if leaf.category == EMPTY_POS
        else "\\" * bool(_LOOKS_EMPTY.fullmatch(leaf.word)) + leaf.word
        for leaf in tree.leaves()
    )
