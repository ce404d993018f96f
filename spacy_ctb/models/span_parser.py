"""The parser's network: word boundaries, parts of speech and labelled spans from characters.

A *fence* is the gap between two characters, described by the encoder's vectors on its two
sides. One head says which fences part words. A dot product between word fences scores
every span cheaply; only the likely spans, and each word, go on to the label classifier, whose
scores are normalized over whole trees.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy
from spacy.util import registry
from thinc.api import Model

from .cky import best_spans, span_marginals
from .layers import (
    OPS,
    Array,
    Backprop,
    Layer,
    allocate,
    cross_entropy,
    dense,
    embedding,
    logistic_loss,
    offsets,
    scatter_add,
    set_params,
)

# Spans below this logit, about 2%, are not labelled.
_CANDIDATE_LOGIT = -4.0
_CANDIDATES_PER_WORD = 2
_NEVER = -50.0
# Keeping a span raises the expected F1 once its chance is above half of that F1.
_WORTH_KEEPING = 0.42
_WIDTH_BUCKETS = numpy.array([2, 3, 4, 5, 6, 8, 11, 15, 20, 30, 45])


class Text(NamedTuple):
    """A sentence to parse. Words start at all `sure` fences, and may at `possible` ones."""

    characters: str
    sure: list[int]
    possible: list[int]


class Parse(NamedTuple):
    """Word fences with the text's end, and numbered labels. Label 0 is no phrase."""

    fences: list[int]
    pos: list[int]
    spans: dict[tuple[int, int], int]
    word_vectors: Array | None = None
    doubt: float = 0.0  # How many phrases are expected to be wrong or missing.


@registry.architectures("spacy_ctb.SpanParser.v1")
def build_span_parser(
    *, encoder: Layer, fence_width: int, span_width: int, label_width: int
) -> Layer:
    refs = {
        "encoder": encoder,
        "fence": dense(relu=True),
        "boundary": dense(dropout=False, scale=0.1),
        "ends": dense(scale=0.7),
        "width": embedding(),
        "label": dense(dropout=False, scale=0.1),
        "pos": dense(dropout=False, scale=0.1),
    }
    return Model(
        "span_parser",
        _forward,
        init=_initialize,
        layers=list(refs.values()),
        refs=dict(refs),
        attrs={"settings": [fence_width, span_width, label_width]},
        ops=OPS,
    )


def _initialize(model: Layer, X: list[str], Y: tuple[int, int]) -> None:
    """`Y` is the number of span labels and of parts of speech."""
    fence_width, span_width, label_width = model.attrs["settings"]
    encoder = model.get_ref("encoder").initialize(X=X)
    allocate(model.get_ref("fence"), 2 * encoder.get_dim("nO"), fence_width)
    allocate(model.get_ref("boundary"), fence_width, 1)
    allocate(model.get_ref("ends"), fence_width, 2 * (span_width + label_width))
    widths = numpy.zeros((len(_WIDTH_BUCKETS) + 1, label_width), "float32")
    set_params(model.get_ref("width"), E=widths)
    allocate(model.get_ref("label"), label_width, Y[0])
    allocate(model.get_ref("pos"), label_width, Y[1])


@dataclass
class _Encoded:
    vectors: Array  # The encoder's rows. Fence i of a text lies between its rows i and i + 1.
    fences: Array
    starts: Array  # The first row of each text, in both arrays.


def _forward(model: Layer, texts: list[str], is_train: bool) -> tuple[_Encoded, Backprop]:
    vectors, backprop_encoder = model.get_ref("encoder")(texts, is_train)
    pairs = numpy.concatenate([vectors[:-1], vectors[1:]], axis=1)
    fences, backprop_fences = model.get_ref("fence")(pairs, is_train)

    def backprop(d_fences: Array) -> None:
        d_left, d_right = numpy.split(backprop_fences(d_fences), 2, axis=1)
        d_vectors = numpy.zeros_like(vectors)
        d_vectors[:-1] = d_left
        d_vectors[1:] += d_right
        backprop_encoder(d_vectors)

    return _Encoded(vectors, fences, offsets([len(text) + 2 for text in texts])), backprop


class _Chart:
    """Scores for the spans of a batch whose words are known. Arrays are (text, fence, …)."""

    def __init__(self, model: Layer, encoded: _Encoded, fences: list[list[int]], is_train: bool):
        self.model, self.is_train = model, is_train
        self.lengths = numpy.array([len(each) - 1 for each in fences])
        self.rows = numpy.concatenate(fences) + numpy.repeat(encoded.starts[:-1], self.lengths + 1)
        self.first_fences = offsets(self.lengths + 1)
        self.is_fence = numpy.arange(self.lengths.max() + 1) <= self.lengths[:, None]
        self.ends, self._backprop_ends = model.get_ref("ends")(encoded.fences[self.rows], is_train)
        _, span_width, label_width = model.attrs["settings"]
        self._columns = numpy.cumsum([span_width, span_width, label_width])
        left, right, self.openings, self.closings = numpy.split(self.ends, self._columns, axis=1)
        self.scale = numpy.float32(span_width**-0.25)
        self.left, self.right = self._pad(left * self.scale), self._pad(right * self.scale)
        fence = numpy.arange(self.is_fence.shape[1])
        self.widths = fence - fence[:, None]
        # Few of all spans are phrases, so the scores start out low.
        self.logits = self.left @ self.right.transpose(0, 2, 1) - 3
        self.is_phrase_sized = (self.widths > 1) & self.is_fence[:, None, :]

    def _pad(self, rows: Array) -> Array:
        padded = numpy.zeros((*self.is_fence.shape, rows.shape[1]), rows.dtype)
        padded[self.is_fence] = rows
        return padded

    def candidates(self) -> Array:
        """A mask of the spans to label: each word, the whole, and the likeliest others."""
        floor = _CANDIDATE_LOGIT
        logits = self.logits[self.is_phrase_sized]
        if self.is_train and len(logits) > (most := _CANDIDATES_PER_WORD * self.lengths.sum()):
            floor = max(floor, numpy.partition(logits, -most)[-most])
        mask = self.is_phrase_sized & (self.logits > floor)
        mask |= (self.widths == 1) & self.is_fence[:, None, :]
        mask[numpy.arange(len(mask)), 0, self.lengths] = True
        return numpy.asarray(mask)

    def classify(self, mask: Array) -> tuple[Array, Array, Any]:
        """Label logits for the masked spans and POS logits for the words, in the mask's order."""
        model, is_train = self.model, self.is_train
        text, start, end = numpy.nonzero(mask)
        opening, closing = self.first_fences[text] + start, self.first_fences[text] + end
        is_word = end - start == 1
        buckets = numpy.searchsorted(_WIDTH_BUCKETS, end - start, side="right")
        hidden, backprop_width = model.get_ref("width")(buckets, is_train)
        hidden += self.openings[opening]
        hidden += self.closings[closing]
        numpy.maximum(hidden, 0, out=hidden)
        labels, backprop_labels = model.get_ref("label")(hidden, is_train)
        pos, backprop_pos = model.get_ref("pos")(hidden[is_word], is_train)
        # The classifier corrects the dot product's verdict rather than starting afresh.
        labels[~is_word, 0] -= self.logits[mask][~is_word]

        def backprop(d_logits: Array, d_labels: Array, d_pos: Array) -> Array:
            d_hidden = backprop_labels(d_labels)
            d_hidden[is_word] += backprop_pos(d_pos)
            d_hidden *= hidden > 0
            backprop_width(d_hidden)
            d_logits[mask] -= d_labels[:, 0] * ~is_word
            d_ends = [
                (d_logits @ self.right)[self.is_fence] * self.scale,
                (d_logits.transpose(0, 2, 1) @ self.left)[self.is_fence] * self.scale,
                scatter_add(numpy.zeros(self.openings.shape, hidden.dtype), opening, d_hidden),
                scatter_add(numpy.zeros(self.closings.shape, hidden.dtype), closing, d_hidden),
            ]
            return numpy.asarray(self._backprop_ends(numpy.concatenate(d_ends, axis=1)))

        return labels, pos, backprop


def _weigh(label_logits: Array, mask: Array, lengths: Array) -> tuple[Array, Array, Array]:
    """Each masked span's chance of being a phrase once crossing spans have competed.

    Also gives each label's chance if it is one, and the log of each text's summed weights.
    """
    highest = label_logits[:, 1:].max(axis=1, keepdims=True)
    weights = numpy.exp(label_logits[:, 1:] - highest)
    totals = weights.sum(axis=1, keepdims=True)
    scores = numpy.full(mask.shape, _NEVER, label_logits.dtype)
    scores[mask] = (numpy.log(totals) + highest)[:, 0] - label_logits[:, 0]
    marginals, log_totals = span_marginals(scores, lengths)
    return marginals[mask], weights / totals, log_totals


def parse(model: Layer, texts: list[Text], *, keep_vectors: bool = False) -> list[Parse]:
    encoded = model.predict([text.characters for text in texts])
    starts = encoded.starts.tolist()
    is_boundary = (model.get_ref("boundary").predict(encoded.fences)[:, 0] > 0).tolist()
    fences = [
        sorted([*text.sure, *[fence for fence in text.possible if is_boundary[start + fence]]])
        for text, start in zip(texts, starts, strict=False)
    ]
    chart = _Chart(model, encoded, fences, is_train=False)
    mask = chart.candidates()
    label_logits, pos_logits, _ = chart.classify(mask)
    margins = numpy.zeros(mask.shape, "float32")
    chances, label_chances, _ = _weigh(label_logits, mask, chart.lengths)
    margins[mask] = numpy.maximum(chances - _WORTH_KEEPING, 0)
    labels = numpy.zeros(mask.shape, "int32")
    labels[mask] = label_chances.argmax(axis=1) + 1
    is_kept = margins > 0
    is_kept[numpy.arange(len(texts)), 0, chart.lengths] = True
    labels *= is_kept

    errors = numpy.minimum(chances, 1 - chances * label_chances.max(axis=1))
    doubts = numpy.bincount(numpy.nonzero(mask)[0], errors).tolist()

    pos, first_words = pos_logits.argmax(axis=1).tolist(), offsets(chart.lengths).tolist()
    parses = []
    for number, tree in enumerate(best_spans(margins, chart.lengths.tolist())):
        label_of = labels[number].item
        parses.append(
            Parse(
                fences[number],
                pos[first_words[number] : first_words[number + 1]],
                {span: label for span in tree if (label := label_of(span))},
                _word_vectors(encoded, starts[number], fences[number]) if keep_vectors else None,
                doubts[number],
            )
        )
    return parses


def _word_vectors(encoded: _Encoded, start: int, fences: list[int]) -> Array:
    characters = encoded.vectors[start + 1 : start + 1 + fences[-1]]
    sums = numpy.add.reduceat(characters, fences[:-1])
    return numpy.asarray(sums / numpy.diff(fences)[:, None], dtype="float32")


def _tree_loss(logits: Array, truths: Array, mask: Array, lengths: Array) -> tuple[float, Array]:
    """Minus the log probability of the gold trees, and its gradient."""
    chances, label_chances, log_totals = _weigh(logits, mask, lengths)
    gradient = numpy.column_stack([1 - chances, label_chances * chances[:, None]])
    # A phrase whose label the model lacks is taken to have the likeliest one.
    gold = numpy.arange(len(truths)), numpy.where(truths < 0, label_chances.argmax(1) + 1, truths)
    gradient[gold] -= 1
    return float(log_totals.sum() - (logits[gold] - logits[:, 0]).sum()), gradient


def learn(model: Layer, texts: list[str], golds: list[Parse], weight: float) -> float:
    """Add `weight` times the gradient of the loss to the model, and return the loss."""
    encoded, backprop = model.begin_update(texts)
    chart = _Chart(model, encoded, [gold.fences for gold in golds], is_train=True)

    boundaries, backprop_boundaries = model.get_ref("boundary")(encoded.fences, True)
    boundaries[encoded.starts[1:-1] - 1] = -100  # Between two texts there is nothing to learn.
    is_boundary = numpy.zeros_like(boundaries)
    is_boundary[chart.rows] = 1
    boundary_loss, d_boundaries = logistic_loss(boundaries, is_boundary)

    gold_labels = numpy.zeros(chart.logits.shape, "int32")
    for number, gold in enumerate(golds):
        for (start, end), label in gold.spans.items():
            gold_labels[number, start, end] = label
    sized = chart.is_phrase_sized
    d_logits = numpy.zeros_like(chart.logits)
    span_loss, d_logits[sized] = logistic_loss(chart.logits[sized], gold_labels[sized] != 0)

    mask = chart.candidates() | (gold_labels != 0)
    label_logits, pos_logits, backprop_chart = chart.classify(mask)
    label_loss, d_labels = _tree_loss(label_logits, gold_labels[mask], mask, chart.lengths)
    pos_loss, d_pos = cross_entropy(pos_logits, numpy.concatenate([gold.pos for gold in golds]))

    # A wrong boundary spoils every phrase that ends there, so it counts double.
    d_fences = backprop_boundaries(d_boundaries * 2 * weight)
    d_fences[chart.rows] += backprop_chart(d_logits * weight, d_labels * weight, d_pos * weight)
    backprop(d_fences)
    return (2 * boundary_loss + span_loss + label_loss + pos_loss) * weight
