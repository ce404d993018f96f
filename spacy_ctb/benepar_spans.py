"""benepar's record of a parse: reading trees from it, and keeping it in a form that saves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy
import srsly
from spacy.tokens import Doc

from .trees import BareTree
from .trees.labels import OUTER_LABELS, parse_label

_KEY: Any = ("._.", "_constituent_data", None, None)
_SAVED_MARK = "spacy_ctb.benepar_spans.v1"
UNKNOWN_POS = "X"

Chain = tuple[int, int, Sequence[str]]


@dataclass
class BeneparSpans:
    """What benepar's extensions read, under its names. Opening one needs no benepar or torch."""

    starts: list[int]
    ends: list[int]
    labels: list[int]
    loc_to_constituent: list[int]
    label_vocab: list[tuple[str, ...]]


def _encode(value: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    if isinstance(value, BeneparSpans):
        return {_SAVED_MARK: list(vars(value).values())}
    return chain(value) if chain else value


def _decode(value: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    if _SAVED_MARK in value:
        starts, ends, labels, firsts, vocab = map(list, value[_SAVED_MARK])
        return BeneparSpans(starts, ends, labels, firsts, [tuple(label) for label in vocab])
    return chain(value) if chain else value


srsly.msgpack_encoders.register(_SAVED_MARK, func=_encode)
srsly.msgpack_decoders.register(_SAVED_MARK, func=_decode)


def set_chains(doc: Doc, chains: Sequence[Chain]) -> None:
    """Fill benepar's extensions from (start, end, labels) spans: parents first, every token."""
    vocab: dict[tuple[str, ...], int] = {}
    labels = [vocab.setdefault(tuple(chain), len(vocab)) for _, _, chain in chains]
    starts = [start for start, _, _ in chains]
    firsts = numpy.searchsorted(starts, range(len(doc))).tolist()
    ends = [end for _, end, _ in chains]
    doc.user_data[_KEY] = BeneparSpans(starts, ends, labels, firsts, list(vocab))


def stock_chains(doc: Doc) -> list[Chain] | None:
    """The spans that the stock component left, unless they have been taken over already."""
    data = doc.user_data.get(_KEY)
    if isinstance(data, BeneparSpans) or not hasattr(data, "label_vocab"):
        return None
    assert data is not None
    spans = zip(data.starts.tolist(), data.ends.tolist(), data.labels.tolist(), strict=True)
    return [(start, end, data.label_vocab[label]) for start, end, label in spans]


def take_over(doc: Doc) -> None:
    """Swap the stock component's object, which cannot be saved, for an equal one that can."""
    if (chains := stock_chains(doc)) is not None:
        set_chains(doc, chains)
    elif not isinstance(doc.user_data.get(_KEY), BeneparSpans):
        doc.user_data.pop(_KEY, None)  # Reading an unset extension leaves a bare object here.


def bare_tree(words: list[str], pos: list[str], chains: Sequence[Chain]) -> BareTree:
    """Unfold benepar's unary chains. Spans count words from the start of the sentence."""
    phrases = [
        (start, end, parse_label(label).category)
        for start, end, chain in chains
        for label in chain
        if label not in OUTER_LABELS and start < end
    ]
    if len(words) > 1 and (not phrases or phrases[0][:2] != (0, len(words))):
        phrases.insert(0, (0, len(words), "TOP"))
    return BareTree.from_spans(words, [parse_label(tag).category for tag in pos], phrases)


def sentence_trees(doc: Doc, chains: Sequence[Chain]) -> Iterator[tuple[list[int], BareTree]]:
    """Yield the tokens and tree of each sentence, without benepar's white-space leaves."""
    words_before = [0, *numpy.cumsum(doc.to_array("IS_SPACE") == 0).tolist()]
    sentences: list[list[Chain]] = []
    for chain in chains:
        if not sentences or chain[0] >= sentences[-1][0][1]:
            sentences.append([])
        sentences[-1].append(chain)
    for sentence in sentences:
        first, last, _ = sentence[0]
        if tokens := [token for token in doc[first:last] if not token.is_space]:
            offset = words_before[first]
            spans = [
                (words_before[s] - offset, words_before[e] - offset, c) for s, e, c in sentence
            ]
            pos = [token.tag_ or UNKNOWN_POS for token in tokens]
            yield [token.i for token in tokens], bare_tree([t.text for t in tokens], pos, spans)


def chains_for_doc(doc: Doc, sentences: Sequence[tuple[list[int], BareTree]]) -> list[Chain]:
    """Fold trees into benepar's spans. White space becomes a leaf of the phrase around it.

    A root reaches over the white space at its sentence's edges, so `sent._.parse_string` works.
    """
    chains: dict[tuple[int, int], list[str]] = {(token.i, token.i + 1): [] for token in doc}
    for tokens, bare in sentences:
        sent = doc[tokens[0]].sent
        chains.setdefault((sent.start, sent.end), [])
        for (start, end), nodes in bare.unary_chains().items():
            span = (tokens[start], tokens[end - 1] + 1) if nodes[0] else (sent.start, sent.end)
            chains[span] = [bare.labels[node] for node in nodes]
    return [(*span, chains[span]) for span in sorted(chains, key=lambda s: (s[0], -s[1]))]
