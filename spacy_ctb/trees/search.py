"""Searching trees with NLTK's tgrep."""

import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import CtbError, first_line
from .tree import Tree


class Hit(NamedTuple):
    """`tree` knows its file and line. For a word, `node` is its leaf."""

    tree: Tree
    node: Tree


def search(pattern: str, trees: Iterable[Tree]) -> Iterator[Hit]:
    from nltk import tgrep

    try:
        with warnings.catch_warnings(action="ignore"):  # NLTK uses pyparsing's old names.
            matcher = tgrep.tgrep_compile(pattern)
    except Exception as error:  # pyparsing, re and tgrep each fail in their own way.
        raise CtbError(
            f"{pattern!r} is not a tgrep pattern ({first_line(error)}); "
            'put a label with * or - in double quotes, as in "*pro*"'
        ) from None
    for tree in trees:
        try:
            (paths,) = tgrep.tgrep_positions(matcher, [tree.to_nltk()])
        except (tgrep.TgrepException, RecursionError, ValueError) as error:
            raise CtbError(f"{tree.place}: the search failed ({first_line(error)})") from None
        for path in paths:
            node = tree
            for step in path:
                node = node.children[step] if node.children else node
            yield Hit(tree, node)
