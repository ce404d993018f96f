"""Labelled dependencies that keep the empty categories, after CoNLL-2009 Chinese."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from .labels import EMPTY_POS
from .scheme import Scheme, load_scheme
from .tree import Tree


class Structure:
    """A whole tree with each node's parent, each phrase's head and each dependent's relation.

    Only phrases with an overt word have a head, and an empty phrase is never one.
    """

    def __init__(self, tree: Tree, scheme: Scheme) -> None:
        self.scheme = scheme
        self.nodes = list(tree.walk())
        self._parents = {id(child): node for node in self.nodes for child in node.children}
        self._head_children: dict[int, Tree] = {}
        self._head_leaves: dict[int, Tree] = {}
        for node in reversed(self.nodes):
            if overt := [child for child in node.children if id(child) in self._head_leaves]:
                head = overt[scheme.head_child(node.category, tuple([x.category for x in overt]))]
                self._head_children[id(node)] = head
                self._head_leaves[id(node)] = self._head_leaves[id(head)]
            elif node.is_leaf and node.category != EMPTY_POS:
                self._head_leaves[id(node)] = node
        self._relations: dict[int, str] = {}

    def parent(self, node: Tree) -> Tree | None:
        return self._parents.get(id(node))

    def ancestors(self, node: Tree) -> Iterator[tuple[Tree, Tree]]:
        """Going up, each ancestor and the child by which it was reached."""
        while parent := self.parent(node):
            yield parent, node
            node = parent

    def head_child(self, node: Tree) -> Tree | None:
        return self._head_children.get(id(node))

    def head_leaf(self, node: Tree) -> Tree | None:
        return self._head_leaves.get(id(node))

    def is_overt(self, node: Tree) -> bool:
        return id(node) in self._head_leaves

    def relation(self, node: Tree) -> str | None:
        """How a node depends on its parent's head. None for a head child and for the root."""
        parent = self.parent(node)
        if parent and id(node) not in self._relations:
            self._name_relations(parent)
        return self._relations.get(id(node)) or None

    def dependents(self, node: Tree, *relations: str) -> list[Tree]:
        return [child for child in node.children if self.relation(child) in relations]

    def subject(self, clause: Tree) -> Tree | None:
        """Of several, a tagged one beats one that only stands like it, and overt beats empty."""
        found = self.dependents(clause, "SBJ")
        return max(reversed(found), key=lambda x: (bool(x.tags), self.is_overt(x)), default=None)

    def _name_relations(self, node: Tree) -> None:
        head = self.head_child(node)
        self._relations.update((id(child), "") for child in node.children)
        if head is None:
            return
        joiners = self.scheme.conjunctions | self.scheme.punctuation
        joiners_so_far = list(accumulate(child.category in joiners for child in node.children))
        head_index = next(index for index, child in enumerate(node.children) if child is head)
        for index, child in enumerate(node.children):
            if child is not head:
                self._relations[id(child)] = self.scheme.relation(
                    child.tags,
                    coordinated=joiners_so_far[index] != joiners_so_far[head_index],
                    category=child.category,
                    parent=node.category,
                    head=head.category,
                    side="left" if index < head_index else "right",
                )


class Dependency(NamedTuple):
    """One leaf's arc. `head` indexes the tree's leaves; the root is its own head.

    `phrase` is the largest phrase that the leaf heads.
    """

    leaf: Tree
    head: int
    relation: str
    phrase: Tree


def to_dependencies(tree: Tree, scheme: Scheme | None = None) -> list[Dependency]:
    """Give an arc for every leaf, overt or empty."""
    structure = Structure(tree, scheme or load_scheme())
    leaves = tree.leaves()
    numbers = {id(leaf): number for number, leaf in enumerate(leaves)}
    arcs = [Dependency(leaf, number, "ROOT", tree) for number, leaf in enumerate(leaves)]
    for node in structure.nodes:
        for child in node.children:
            if relation := structure.relation(child):
                head, overt = numbers[id(structure.head_leaf(node))], structure.head_leaf(child)
                for leaf in [overt] if overt else child.leaves():
                    arcs[numbers[id(leaf)]] = Dependency(leaf, head, relation, child)
    return arcs
