"""The constituency tree, and its bracket notation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from .labels import EMPTY_POS, parse_label

if TYPE_CHECKING:
    import nltk

_ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-"} | dict.fromkeys(" \t\n\r\f\v", "_"))


def escape(word: str) -> str:
    """Spell a word so that it stays one leaf in bracket notation."""
    return word.translate(_ESCAPES)


def unescape(word: str) -> str:
    return word.replace("-LRB-", "(").replace("-RRB-", ")")


class Tree:
    """A phrase with `children`, or a leaf with a `word` and its part of speech as `label`.

    A root that was read from a file knows its `file` and `line`. No method recurses, so
    depth is no concern.
    """

    __slots__ = ("children", "file", "label", "line", "word")

    def __init__(self, label: str, children: Sequence[Tree] = (), word: str = "") -> None:
        self.label = label
        self.children = list(children)
        self.word = word
        self.file: str | None = None
        self.line: int | None = None

    @property
    def category(self) -> str:
        return parse_label(self.label).category

    @property
    def tags(self) -> tuple[str, ...]:
        return parse_label(self.label).tags

    @property
    def is_leaf(self) -> bool:
        return not self.children

    @property
    def is_empty(self) -> bool:
        """Whether nothing under this node is pronounced."""
        return all(node.children or node.category == EMPTY_POS for node in self.walk())

    @property
    def place(self) -> str:
        """Where the tree came from, for messages."""
        return f"{self.file}:{self.line}" if self.file else f"the tree {str(self)[:40]}…"

    def walk(self) -> Iterator[Tree]:
        """Yield every node, parents before children and left to right."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += node.children[::-1]

    def leaves(self) -> list[Tree]:
        """The leaves in order, empty categories included."""
        return [node for node in self.walk() if not node.children]

    def words(self) -> list[str]:
        """The overt words in order."""
        return [leaf.word for leaf in self.leaves() if leaf.category != EMPTY_POS]

    def __str__(self) -> str:
        parts = []
        stack: list[Tree | None] = [self]
        while stack:
            node = stack.pop()
            if node is None:
                parts.append(")")
            elif node.children:
                parts.append(f" ({node.label}")
                stack.append(None)
                stack += node.children[::-1]
            else:
                parts.append(f" ({node.label} {escape(node.word)})")
        return "".join(parts)[1:]

    def pretty(self) -> str:
        """Indented brackets, which read back as the same tree. Flat phrases take one line."""
        lines: list[str] = []
        stack: list[tuple[Tree | None, int]] = [(self, 0)]
        while stack:
            node, depth = stack.pop()
            if node is None:
                lines[-1] += ")"
            elif any(child.children for child in node.children):
                lines.append(f"{'  ' * depth}({node.label}")
                stack += [(None, depth), *((child, depth + 1) for child in node.children[::-1])]
            else:
                lines.append(f"{'  ' * depth}{node}")
        return "\n".join(lines)

    def to_nltk(self) -> nltk.ParentedTree:
        import nltk

        # NLTK would take U+3000 for white space, and drop it.
        return nltk.ParentedTree.fromstring(str(self), leaf_pattern=r"[^ ()]+")

    def __repr__(self) -> str:
        return self.pretty()

    def _repr_svg_(self) -> str:
        from .drawing import draw_tree  # It builds on this module.

        return draw_tree(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and str(self) == str(other)
