"""CKY over a batch of charts."""

import numpy

from .layers import Array


def best_spans(scores: Array, lengths: list[int]) -> list[list[tuple[int, int]]]:
    """Find the binary tree with the highest total for each sentence.

    `scores` is (sentence, start, end). Spans come parents first, single words included.
    """
    batch, fences, _ = scores.shape
    # The best totals, indexed both by (start, width) and by (end, width).
    from_start = numpy.zeros((batch, fences, fences), scores.dtype)
    to_end = numpy.zeros_like(from_start)
    left_widths = numpy.zeros(from_start.shape, "int32")
    for width in range(1, fences):
        totals = numpy.diagonal(scores, width, axis1=1, axis2=2)
        if width > 1:
            splits = from_start[:, :-width, 1:width] + to_end[:, width:, width - 1 : 0 : -1]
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
