"""A tree taken apart into three layers: the bare tree, function tags and empty categories.

(IP (NP-SBJ (-NONE- *pro*)) (VP (NP-TMP (NT 明天)) (VP (VV 走))))

bare       labels  IP VP NP NT VP VV       nodes are numbered in this order
           parents -1  0  1  2  1  4
functions  {2: "-TMP"}
empties    [Run(node=0, gap=0, brackets="(NP-SBJ (-NONE- *pro*))")]
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..errors import TreeError
from .brackets import parse_lines
from .labels import EMPTY_POS, parse_empty, parse_label
from .tree import Tree


class Run(NamedTuple):
    """The empty phrases at one site: under `node`, after `gap` of its overt children."""

    node: int
    gap: int
    brackets: str
    score: float = 1.0

    def phrases(self) -> list[Tree]:
        return list(parse_lines([self.brackets], "<stored>"))

    def without_indices(self) -> str:
        phrases = self.phrases()
        for phrase in phrases:
            for node in phrase.walk():
                node.label = "-".join((node.category, *node.tags))
                node.word = parse_empty(node.word)[0]
        return " ".join(map(str, phrases))


@dataclass
class BareTree:
    """Categories and overt words alone, as flat lists with parents before children."""

    words: list[str]
    labels: list[str]
    parents: list[int]

    @classmethod
    def from_spans(
        cls, words: list[str], pos: list[str], phrases: Iterable[tuple[int, int, str]]
    ) -> "BareTree":
        """Build from nested (start, end, category) phrases, listed parents first."""
        labels: list[str] = []
        parents: list[int] = []
        open_phrases = [(-1, len(words) + 1)]
        position = 0
        for start, end, category in (*phrases, (len(words), 0, "")):
            while position < start:
                labels.append(pos[position])
                parents.append(open_phrases[-1][0])
                position += 1
                while open_phrases[-1][1] == position:
                    open_phrases.pop()
            if end:
                parents.append(open_phrases[-1][0])
                open_phrases.append((len(labels), end))
                labels.append(category)
        return cls(words, labels, parents)

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for node in range(1, len(children)):
            children[self.parents[node]].append(node)
        return children

    @cached_property
    def leaves(self) -> list[int]:
        """The node of each word."""
        return [node for node, children in enumerate(self.children) if not children]

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """The words that each node covers, as (start, end)."""
        spans = [(0, 0)] * len(self.parents)
        end = len(self.words)
        for node in reversed(range(len(spans))):
            if children := self.children[node]:
                spans[node] = (end, spans[children[-1]][1])
            else:
                spans[node] = (end - 1, end)
                end -= 1
        return spans

    def unary_chains(self) -> dict[tuple[int, int], list[int]]:
        """The phrases over each span, from the top down."""
        chains: dict[tuple[int, int], list[int]] = {}
        for node, span in enumerate(self.spans):
            if self.children[node]:
                chains.setdefault(span, []).append(node)
        return chains

    def position(self, node: int, gap: int) -> int:
        """The number of words before a site."""
        return self.spans[self.children[node][gap - 1]][1] if gap else self.spans[node][0]


@dataclass
class Layers:
    """`functions` and `empties` are None until something has decided them.

    `indices` holds the -1 of NP-SBJ-1. It is None when the empty categories were predicted;
    their indices are then worked out by `WholeTree`. `doubts` is the number of mistakes that
    each component expects to have made in its layer.
    """

    bare: BareTree
    functions: dict[int, str] | None = None
    empties: list[Run] | None = None
    indices: dict[int, str] | None = field(default_factory=dict)
    doubts: dict[str, float] = field(default_factory=dict)


def strip(tree: Tree) -> Layers:
    """Take a tree apart. `restore` is the exact inverse."""
    overt = set()
    for node in reversed(list(tree.walk())):
        if node.children:
            if any(id(child) in overt for child in node.children):
                overt.add(id(node))
        elif node.category != EMPTY_POS:
            overt.add(id(node))
    if id(tree) not in overt:
        raise TreeError(f"{tree.place}: the tree has no overt word; add one or remove the tree")

    bare = BareTree([], [], [])
    functions, indices, empties = {}, {}, []
    stack = [(tree, -1)]
    while stack:
        node, parent = stack.pop()
        number, label = len(bare.labels), parse_label(node.label)
        bare.labels.append(label.category)
        bare.parents.append(parent)
        if label.tag_text:
            functions[number] = label.tag_text
        if label.index_text:
            indices[number] = label.index_text
        if node.is_leaf:
            bare.words.append(node.word)
        kept: list[tuple[Tree, int]] = []
        runs: dict[int, list[str]] = {}
        for child in node.children:
            if id(child) in overt:
                kept.append((child, number))
            else:
                runs.setdefault(len(kept), []).append(str(child))
        empties += [Run(number, gap, " ".join(run)) for gap, run in runs.items()]
        stack += reversed(kept)
    return Layers(bare, functions, empties, indices)


def restore(layers: Layers) -> Tree:
    """Put function tags, indices and empty categories back into the bare tree."""
    return restore_parts(layers)[0][0]


def restore_parts(layers: Layers) -> tuple[list[Tree], list[list[Tree]]]:
    """Restore a tree, giving the Tree of each bare node and the phrases of each run."""
    bare = layers.bare
    nodes = [Tree(label) for label in bare.labels]
    for suffixes in (layers.functions, layers.indices):
        for number, suffix in (suffixes or {}).items():
            nodes[number].label += suffix
    for node, parent in zip(nodes[1:], bare.parents[1:], strict=True):
        nodes[parent].children.append(node)
    for node, word in zip((node for node in nodes if not node.children), bare.words, strict=True):
        node.word = word
    runs = [(run, run.phrases()) for run in layers.empties or ()]
    # Right to left, so that an insertion does not move the gaps still to be filled.
    for run, phrases in sorted(runs, key=lambda pair: -pair[0].gap):
        nodes[run.node].children[run.gap : run.gap] = phrases
    return nodes, [phrases for _, phrases in runs]
