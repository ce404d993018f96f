"""Indices that tie traces to what they stand for."""

from .labels import EMPTY_POS, parse_empty, parse_label
from .scheme import Scheme
from .tree import Tree


def coindex(tree: Tree, scheme: Scheme) -> None:
    """Number each operator and the nearest free trace in its clause, in a tree with no indices."""
    free: dict[int, list[tuple[int, Tree]]] = {}
    traces = {}
    for node in reversed(list(tree.walk())):
        below = [
            (depth + 1, trace) for child in node.children for depth, trace in free.pop(id(child))
        ]
        for child in node.children:
            if below and _holds(child, scheme.operator):
                # WHNP binds an NP and WHPP a PP, where there is a choice.
                nearest = min(below, key=lambda t: (t[1].category not in child.category, t[0]))
                below = [other for other in below if other is not nearest]
                traces[id(child)] = nearest[1]
        free[id(node)] = [(0, node)] if _holds(node, scheme.trace) else below
    operators = (node for node in tree.walk() if id(node) in traces)
    for index, operator in enumerate(operators, 1):
        operator.label += f"-{index}"
        traces[id(operator)].children[0].word += f"-{index}"


def _holds(phrase: Tree, kind: str | None) -> bool:
    return [(child.label, child.word) for child in phrase.children] == [(EMPTY_POS, kind)]


def find_antecedents(tree: Tree) -> dict[int, Tree]:
    """Map the id of each indexed empty leaf to the overt phrase with its index."""
    indexed = {parse_label(node.label).coindex: node for node in tree.walk()}
    antecedents = {}
    for leaf in tree.leaves():
        index = parse_empty(leaf.word)[1] if leaf.category == EMPTY_POS else None
        if index and index in indexed and not indexed[index].is_empty:
            antecedents[id(leaf)] = indexed[index]
    return antecedents
