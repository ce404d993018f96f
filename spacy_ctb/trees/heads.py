"""Heads of the phrases of a bare tree. An empty category depends on the head of its site."""

from .layers import BareTree
from .scheme import Scheme


def head_children(bare: BareTree, scheme: Scheme) -> list[int]:
    """The head child of each node. A leaf is its own."""
    labels, choose = bare.labels, scheme.head_child
    heads = list(range(len(labels)))
    for node, children in enumerate(bare.children):
        if len(children) == 1:
            heads[node] = children[0]
        elif children:
            heads[node] = children[choose(labels[node], tuple([labels[c] for c in children]))]
    return heads


def head_words(bare: BareTree, scheme: Scheme) -> list[int]:
    """The index of the word that heads each node."""
    words = [start for start, _ in bare.spans]
    for node, child in reversed(list(enumerate(head_children(bare, scheme)))):
        words[node] = words[child]
    return words
