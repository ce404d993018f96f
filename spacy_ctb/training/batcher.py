"""Training batches of sentences of like length, in random order."""

import random
from collections.abc import Callable, Iterable, Iterator

from spacy.training import Example
from spacy.util import minibatch, registry

from ..batching import group_by_length


@registry.batchers("spacy_ctb.batch_by_length.v1")
def make_length_batcher(
    *, characters: int, buffer: int = 10_000
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """spaCy's `batch_by_padded` yields its batches from long to short, which skews training."""

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for pool in minibatch(examples, buffer):
            lengths = [sum(example.reference.to_array("LENGTH").tolist()) + 2 for example in pool]
            groups = list(group_by_length(lengths, characters))
            random.shuffle(groups)
            yield from ([pool[index] for index in group] for group in groups)

    return batch
