"""Labelling plain text with a teacher pipeline, for a smaller one to learn from."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy
from spacy.language import Language

from ..files import open_bytes
from ..models.bert_encoder import find_bert
from ..pipeline.base import TreePipe
from ..progress import progress
from ..sentences import sentence_words
from ..trees import Tree

# Longer "sentences" are lists and tables, which a teacher parses badly.
_LONGEST_SENTENCE = 200


def choose_sentences(nlp: Language, lines: Iterable[str], seen: set[str], limit: int) -> list[str]:
    """A repeatable sample of at most `limit` characters, of sentences not `seen` before."""
    sentences = []
    for doc in map(nlp.tokenizer, lines):
        for words in sentence_words(doc):
            text = doc[words[0] : words[-1] + 1].text
            if len(text) <= _LONGEST_SENTENCE and text not in seen:
                seen.add(text)
                sentences.append(text)
    random.Random(0).shuffle(sentences)
    totals = numpy.cumsum([len(text) for text in sentences])
    # By length, so that each batch that the teacher sees needs little padding.
    return sorted(sentences[: totals.searchsorted(limit, side="right")], key=len)


def label(teacher: Language, sentences: list[str]) -> Iterator[Tree]:
    for doc in teacher.pipe(progress(sentences, "sentences")):
        yield from doc._.trees


def save_character_vectors(teacher: Language, path: Path) -> None:
    """Write the character vectors of the teacher's BERT: none, if it has no BERT."""
    models = (pipe.model for _, pipe in teacher.pipeline if isinstance(pipe, TreePipe))
    base = next(filter(None, map(find_bert, models)), None)
    codes, vectors = base.bert.character_vectors() if base else (numpy.empty(0), numpy.empty(0))
    with open_bytes(path) as stream:
        numpy.savez(stream, codes=codes, vectors=vectors)
