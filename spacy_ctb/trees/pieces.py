"""Joining the trees of a long sentence's pieces."""

from collections.abc import Sequence

from .layers import BareTree
from .scheme import Scheme


def join_pieces(pieces: Sequence[BareTree], scheme: Scheme) -> BareTree:
    """Put the pieces under one clause, with the mark that ends each as their sister."""
    if len(pieces) == 1:
        return pieces[0]
    joined = BareTree([], [scheme.clauses[0]], [-1])
    for piece in pieces:
        offset = len(joined.labels)
        joined.words += piece.words
        joined.labels += piece.labels
        joined.parents += [0, *(parent + offset for parent in piece.parents[1:])]
        if piece.labels[-1] in scheme.punctuation and piece.parents[-1] == 0 < len(piece.words) - 1:
            joined.parents[-1] = 0
    return joined
