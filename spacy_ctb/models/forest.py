"""A batch of bare trees as arrays, with each node's neighbours."""

from collections.abc import Sequence
from itertools import chain

import numpy

from ..trees import BareTree, Scheme
from ..trees.heads import head_children
from .layers import Array, offsets


def _follow(pointers: Array) -> Array:
    """Where each chain of pointers ends, which is at a node that points to itself."""
    while not numpy.array_equal(further := pointers[pointers], pointers):
        pointers = further
    return pointers


class Forest:
    """Nodes are numbered through the batch. One more, `nowhere`, stands for a missing neighbour.

    Every array of nodes has an entry for `nowhere` too, so pointers can be chained freely.
    """

    def __init__(
        self, trees: Sequence[BareTree], scheme: Scheme, word_vectors: Array | None = None
    ) -> None:
        self.trees, self.word_vectors = trees, word_vectors
        self.labels = list(chain.from_iterable(tree.labels for tree in trees))
        self.nowhere = nowhere = len(self.labels)
        sizes = [len(tree.labels) for tree in trees]
        self.roots = offsets(sizes)
        self.tree_numbers = numpy.repeat(numpy.arange(len(trees)), sizes)
        nodes = numpy.arange(nowhere + 1)

        def gather(per_tree: list[list[int]]) -> Array:
            local = numpy.fromiter(chain.from_iterable(per_tree), "int64", nowhere)
            shifted = numpy.where(local < 0, nowhere, local + self.roots[self.tree_numbers])
            return numpy.append(shifted, nowhere)

        self.parent = parent = gather([tree.parents for tree in trees])
        self.head_child = gather([head_children(tree, scheme) for tree in trees])
        self.is_leaf = self.head_child[:-1] == nodes[:-1]
        self.leaves = numpy.flatnonzero(self.is_leaf)

        # All children, grouped by parent and in order within each group.
        self.children = children = numpy.argsort(parent, kind="stable")[: nowhere - len(trees)]
        self.previous, self.next = self._link(children, parent[children])
        self.first_child, self.last_child = nodes.copy(), nodes.copy()
        for ends, sister in ((self.first_child, self.previous), (self.last_child, self.next)):
            outermost = children[sister[children] == nowhere]
            ends[parent[outermost]] = outermost

        self.head_leaf = _follow(self.head_child)
        self.first_leaf, self.last_leaf = _follow(self.first_child), _follow(self.last_child)
        previous_leaf, next_leaf = self._link(self.leaves, self.tree_numbers[self.leaves])
        self.leaf_before, self.leaf_after = (
            previous_leaf[self.first_leaf],
            next_leaf[self.last_leaf],
        )
        # The phrase in which a node's head word stops being the head.
        self.governor = parent[
            _follow(numpy.where(self.head_child[parent] == nodes, parent, nodes))
        ]
        is_clause = numpy.array([label in scheme.clauses for label in self.labels] + [True])
        self.clause = _follow(numpy.where(is_clause, nodes, parent))[parent]

    def _link(self, nodes: Array, groups: Array) -> tuple[Array, Array]:
        """Point each of the nodes to the one before and after it in its group."""
        before, after = numpy.full((2, self.nowhere + 1), self.nowhere)
        joined = groups[:-1] == groups[1:]
        before[nodes[1:][joined]] = nodes[:-1][joined]
        after[nodes[:-1][joined]] = nodes[1:][joined]
        return before, after

    def sites(self) -> Array:
        """A row for each gap among a phrase's children, in order: the phrase, left and right."""
        phrases = numpy.flatnonzero(~self.is_leaf)
        node = numpy.concatenate([phrases, self.parent[self.children]])
        left = numpy.concatenate([numpy.full(len(phrases), self.nowhere), self.children])
        right = numpy.concatenate([self.first_child[phrases], self.next[self.children]])
        return numpy.column_stack([node, left, right])[numpy.argsort(node, kind="stable")]

    def total_by_tree(self, nodes: Array, values: Array) -> list[float]:
        totals = numpy.bincount(self.tree_numbers[nodes], values, minlength=len(self.trees))
        return [round(total, 3) for total in totals.tolist()]

    def locate(self, nodes: Array) -> list[tuple[int, int]]:
        """Each node as the number of its tree and its number in that tree."""
        trees = self.tree_numbers[nodes]
        return list(zip(trees.tolist(), (nodes - self.roots[trees]).tolist(), strict=True))
