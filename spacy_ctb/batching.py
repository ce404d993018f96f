"""Grouping sentences of like length, so that little work goes on padding."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def group_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Yield indices, longest first, in groups whose padded size is within the budget."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size


def map_by_length(
    function: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    lengths: Sequence[int],
    budget: int,
) -> list[Result]:
    """Apply a function to groups of like length, and answer in the items' order."""
    results: dict[int, Result] = {}
    for group in group_by_length(lengths, budget):
        results.update(zip(group, function([items[index] for index in group]), strict=True))
    return [results[index] for index in range(len(items))]
