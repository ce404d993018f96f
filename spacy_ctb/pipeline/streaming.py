"""Batching a stream of Docs, for the `pipe` methods."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.tokens import Doc

_MAX_TOKENS = 40_000


def annotate_stream(
    component: Any, annotate: Callable[[list[Doc]], list[Doc]], docs: Iterable[Doc], batch_size: int
) -> Iterator[Doc]:
    """Annotate in batches, passing errors to the component's spaCy error handler."""
    for batch in _batches(docs, batch_size):
        try:
            yield from annotate(batch)
        except Exception as error:
            component.get_error_handler()(component.name, component, batch, error)


def _batches(docs: Iterable[Doc], batch_size: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= batch_size or tokens >= _MAX_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
