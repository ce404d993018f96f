"""Labelled dependencies that keep the empty categories, after CoNLL-2009 Chinese."""

from itertools import accumulate
from typing import NamedTuple

from .labels import EMPTY_POS
from .scheme import Scheme, load_scheme
from .tree import Tree


class Dependency(NamedTuple):
    """One leaf's arc. `head` indexes the tree's leaves; the root is its own head."""

    leaf: Tree
    head: int
    relation: str


def to_dependencies(tree: Tree, scheme: Scheme | None = None) -> list[Dependency]:
    """Give an arc for every leaf, overt or empty. An empty leaf never heads another."""
    scheme = scheme or load_scheme()
    leaves = tree.leaves()
    numbers = {id(leaf): number for number, leaf in enumerate(leaves)}
    arcs = [Dependency(leaf, number, "ROOT") for number, leaf in enumerate(leaves)]
    overt_heads = {id(leaf): numbers[id(leaf)] for leaf in leaves if leaf.category != EMPTY_POS}
    joiners = scheme.conjunctions | scheme.punctuation

    for node in reversed(list(tree.walk())):
        overt = [index for index, child in enumerate(node.children) if id(child) in overt_heads]
        if not overt:
            continue
        categories = [child.category for child in node.children]
        head_index = overt[scheme.head_child(node.category, tuple(categories[i] for i in overt))]
        head = overt_heads[id(node)] = overt_heads[id(node.children[head_index])]
        joiners_so_far = list(accumulate(category in joiners for category in categories))
        for index, child in enumerate(node.children):
            if index == head_index:
                continue
            relation = scheme.relation(
                child.tags,
                coordinated=joiners_so_far[index] != joiners_so_far[head_index],
                category=categories[index],
                parent=node.category,
                head=categories[head_index],
                side="left" if index < head_index else "right",
            )
            if id(child) in overt_heads:
                dependents = [overt_heads[id(child)]]
            else:
                dependents = [numbers[id(leaf)] for leaf in child.leaves()]
            for number in dependents:
                arcs[number] = Dependency(leaves[number], head, relation)
    return arcs
