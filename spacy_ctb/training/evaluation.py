"""Scoring a pipeline, or another system's trees, against gold trees."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import read_sentences
from ..errors import CtbError
from ..loading import tree_replacers
from ..progress import progress
from ..trees import Scheme, Tree, strip
from .corpus import Given, make_input
from .scorers import Tally


def score_pipeline(
    nlp: Language, golds: Sequence[Doc], given: Given, scheme: Scheme
) -> dict[str, Any]:
    docs = nlp.pipe(
        (make_input(nlp, gold, given) for gold in golds),
        disable=tree_replacers(nlp) if given == "trees" else [],
    )
    tally = Tally()
    for gold, doc in zip(progress(golds, "trees"), docs, strict=True):
        wanted, found = ([each.layers for each in read_sentences(x)] for x in (gold, doc))
        tally.add(wanted, found, scheme)
    return tally.scores()


def score_trees(golds: Iterable[Tree], predicted: Iterable[Tree], scheme: Scheme) -> dict[str, Any]:
    """The trees must be of the same sentences in the same order. Their words may differ."""
    tally = Tally()
    for gold, tree in zip_longest(golds, predicted):
        if gold is None or tree is None:
            raise CtbError(
                f"{(gold or tree).place}: the other file has ended; give a tree for each gold one"
            )
        if _spelling(gold) != _spelling(tree):
            raise CtbError(
                f"{tree.place}: not the sentence of {gold.place}; keep the gold's text and order"
            )
        tally.add([strip(gold)], [strip(tree)], scheme)
    return tally.scores()


def _spelling(tree: Tree) -> str:
    return "".join("".join(tree.words()).split())
