"""A Doc as plain data, for JSON Lines. Offsets count characters of the record's text."""

import json
from dataclasses import fields
from typing import Any

from spacy.tokens import Doc, Span

from ..predicates import Argument, sentence_predicates, span_row
from ..trees import to_dependencies
from ..trees.labels import EMPTY_POS
from ..views import SentenceView, sentence_views

ANNOTATION_FIELD = "sentences"
# Where the input's own record travels on a Doc, as a JSON string.
RECORD_KEY = "spacy_ctb.record"


def to_record(doc: Doc) -> dict[str, Any]:
    """The text, or the fields that it came with, and the annotation of each sentence."""
    record = json.loads(doc.user_data.get(RECORD_KEY, "null")) or {"text": doc.text}
    return record | {ANNOTATION_FIELD: [_sentence(view) for view in sentence_views(doc)]}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, Span):
        return span_row(value)
    return value.to_row() if isinstance(value, Argument) else value


def _sentence(view: SentenceView) -> dict[str, Any]:
    """A `head` is an index into the sentence's `words`."""
    arcs = to_dependencies(view.tree, view.scheme)
    predicates = sentence_predicates(view) if view.scheme.verbs["categories"] else []
    numbers = {token: number for number, token in enumerate(view.tokens)}
    empty_arcs = [arc for arc in arcs if arc.leaf.category == EMPTY_POS]
    return span_row(view.span(view.tree)) | {
        "tree": str(view.tree),
        "confidence": round(view.confidence, 3),
        "words": [
            span_row(view.span(arc.leaf))
            | {
                "pos": arc.leaf.category,
                "head": view.word_range(arcs[arc.head].leaf)[0],
                "relation": arc.relation,
            }
            for arc in arcs
            if arc.leaf.category != EMPTY_POS
        ],
        "empty_categories": [
            {
                "type": empty.type,
                "offset": empty.char_offset,
                "label": empty.label,
                "head": numbers[empty.head.i],
                "relation": arc.relation,
                "antecedent": _plain(empty.antecedent),
                "score": empty.score,
            }
            for empty, arc in zip(view.empty_categories(), empty_arcs, strict=True)
        ],
        "constituents": [
            {
                "start": phrase.span.start_char,
                "end": phrase.span.end_char,
                "category": phrase.category,
                "tags": list(phrase.tags),
                "head": numbers[phrase.head.i],
            }
            for phrase in view.constituents()
        ],
        "predicates": [
            {field.name: _plain(getattr(predicate, field.name)) for field in fields(predicate)}
            for predicate in predicates
        ],
    }
