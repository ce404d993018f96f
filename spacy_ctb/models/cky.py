"""Dynamic programs over a batch of charts. `scores` is always (sentence, start, end).

Tables are kept both by (start, width) and by (end, width), so that the ways to split all
spans of one width are two plain slices.
"""

from typing import Any

import numpy

from .layers import Array


def _parts(width: int) -> tuple[Any, Any]:
    """Where the left and the right part of each split lie: (sentence, span, split)."""
    return numpy.s_[:, :-width, 1:width], numpy.s_[:, width:, width - 1 : 0 : -1]


def best_spans(scores: Array, lengths: list[int]) -> list[list[tuple[int, int]]]:
    """CKY: each sentence's binary tree with the highest total, parents first, words included."""
    from_start, to_end = numpy.zeros_like(scores), numpy.zeros_like(scores)
    left_widths = numpy.zeros(scores.shape, "int32")
    for width in range(1, scores.shape[1]):
        totals = numpy.diagonal(scores, width, axis1=1, axis2=2)
        if width > 1:
            left, right = _parts(width)
            splits = from_start[left] + to_end[right]
            left_widths[:, :-width, width] = splits.argmax(axis=2) + 1
            totals = totals + splits.max(axis=2)
        from_start[:, :-width, width] = to_end[:, width:, width] = totals

    trees = []
    for left_width, length in zip(left_widths, lengths, strict=True):
        spans, stack = [], [(0, length)]
        while stack:
            start, end = span = stack.pop()
            spans.append(span)
            if end - start > 1:
                middle = start + left_width.item(start, end - start)
                stack += ((middle, end), (start, middle))
        trees.append(spans)
    return trees


def span_marginals(scores: Array, lengths: Array) -> tuple[Array, Array]:
    """Inside-outside over all sets of spans that do not cross, each weighted exp(its total).

    Returns the probability of each span, and each sentence's log of the summed weights. A
    span's inside is a run of items, then a last item; an item is a word or a chosen span.
    """
    either_way = numpy.logaddexp(0, scores)
    # Logs of the weights of a span as a run of items, by start, and as one item, by end.
    runs, items = numpy.zeros_like(scores), numpy.zeros_like(scores)
    runs[:, :-1, 1] = items[:, 1:, 1] = numpy.diagonal(either_way, 1, axis1=1, axis2=2)
    split_shares = {}
    for width in range(2, scores.shape[1]):
        left, right = _parts(width)
        splits = runs[left] + items[right]
        highest = splits.max(axis=2, keepdims=True)
        weights = numpy.exp(splits - highest)
        total = weights.sum(axis=2, keepdims=True)
        split_shares[width] = weights / total
        inside = (numpy.log(total) + highest)[..., 0]
        runs[:, :-width, width] = inside + numpy.diagonal(either_way, width, axis1=1, axis2=2)
        items[:, width:, width] = inside + numpy.diagonal(scores, width, axis1=1, axis2=2)

    sentences = numpy.arange(len(scores))
    is_run, is_item, marginals = (numpy.zeros_like(scores) for _ in range(3))
    is_run[sentences, 0, lengths] = 1
    alone = numpy.exp(scores - either_way)
    for width in range(scores.shape[1] - 1, 0, -1):
        starts = numpy.arange(scores.shape[1] - width)
        run, item = is_run[:, :-width, width], is_item[:, width:, width]
        chance = alone[:, starts, starts + width]
        marginals[:, starts, starts + width] = run * chance + item * (1 if width > 1 else chance)
        if width > 1:
            left, right = _parts(width)
            shares = split_shares[width] * (run + item)[..., None]
            is_run[left] += shares
            is_item[right] += shares
    return marginals, runs[sentences, 0, lengths]
