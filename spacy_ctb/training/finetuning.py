"""Continuing a trained pipeline on corrected trees, without forgetting the rest.

Each step mixes corrections with other sentences, labelled by the pipeline as it was.
"""

import random
from collections.abc import Iterable, Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam, warmup_linear

from ..annotations import read_sentences
from ..errors import CtbError
from ..loading import tree_replacers
from ..pipeline.base import TreePipe
from ..pipeline.parser import Parser
from ..progress import progress
from ..views import get_trees
from .corpus import make_input

_CORRECTIONS_PER_STEP = 8
_REHEARSALS_PER_STEP = 32
_PARSER_RATE, _RATE = 4e-4, 1e-3


def default_steps(correction_count: int) -> int:
    """Enough to show each correction some twenty times."""
    return max(100, 20 * correction_count // _CORRECTIONS_PER_STEP)


def add_labels(nlp: Language, corrections: Sequence[Doc]) -> list[str]:
    """Make room for the labels that only the corrections have, and return them."""
    golds = [sentence.layers for doc in corrections for sentence in read_sentences(doc)]
    return [label for pipe in _trainable(nlp).values() for label in pipe.add_labels(golds)]


def finetune(
    nlp: Language, corrections: Sequence[Doc], rehearsal: Iterable[str], steps: int
) -> None:
    pipes = _trainable(nlp)
    if not pipes:
        raise CtbError("the pipeline has none of ctb_parser, function_tagger and ec_detector")
    fix_random_seed(0)
    known = {"".join(doc.text.split()) for doc in corrections}
    texts = [text for text in rehearsal if "".join(text.split()) not in known and text.strip()]
    texts = random.sample(texts, min(len(texts), steps * _REHEARSALS_PER_STEP))
    old = _examples(nlp, list(nlp.pipe(progress(texts, "sentences"))))
    new = _examples(nlp, corrections)
    optimizer = Adam(use_averages=False)
    for _, share in zip(
        progress(range(steps), "steps"), warmup_linear(1.0, steps // 10, steps), strict=False
    ):
        batch = random.sample(new, min(len(new), _CORRECTIONS_PER_STEP))
        batch += random.sample(old, min(len(old), _REHEARSALS_PER_STEP))
        for pipe in pipes.values():
            optimizer.learn_rate = share * (_PARSER_RATE if isinstance(pipe, Parser) else _RATE)
            pipe.update(batch, drop=0.1, sgd=optimizer)


def count_reproduced(nlp: Language, corrections: Sequence[Doc]) -> int:
    """How many of the trees the pipeline gives exactly, from their text."""
    docs = nlp.pipe(make_input(nlp, gold, "text") for gold in corrections)
    return sum(get_trees(a) == get_trees(b) for a, b in zip(docs, corrections, strict=True))


def _trainable(nlp: Language) -> dict[str, TreePipe]:
    return {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, TreePipe)}


def _examples(nlp: Language, golds: Sequence[Doc]) -> list[Example]:
    # Through the pipeline, so that a parser which leaves vectors for the others does.
    inputs = (make_input(nlp, gold, "trees") for gold in golds)
    docs = nlp.pipe(inputs, disable=tree_replacers(nlp))
    return [Example(doc, gold) for doc, gold in zip(docs, golds, strict=True)]
