"""Bare trees as other parsers and taggers might give them, to train on."""

import random

from .layers import BareTree

_FOREIGN_LABEL = "?"


def collapse_repeats(bare: BareTree) -> BareTree:
    """Merge each phrase with an only child of its own category, as CoreNLP does with CP over CP."""
    phrases = dict.fromkeys(
        (*span, label)
        for span, label, children in zip(bare.spans, bare.labels, bare.children, strict=True)
        if children
    )
    return BareTree.from_spans(bare.words, [bare.labels[leaf] for leaf in bare.leaves], phrases)


def disturb(bare: BareTree) -> BareTree:
    """Apply a random mix of collapsed chains, unknown labels and wrong parts of speech."""
    if random.random() < 0.5:
        bare = collapse_repeats(bare)
    unknown_phrases = random.choice((0.0, 0.0, 0.1, 0.3))
    unknown_pos = random.choice((0.0, 0.0, 0.1, 1.0))
    wrong_pos = random.choice((0.0, 0.1))
    labels = list(bare.labels)
    for node, children in enumerate(bare.children):
        if random.random() < (unknown_phrases if children else unknown_pos):
            labels[node] = _FOREIGN_LABEL
        elif not children and random.random() < wrong_pos:
            labels[node] = bare.labels[random.choice(bare.leaves)]
    return BareTree(bare.words, labels, bare.parents)
