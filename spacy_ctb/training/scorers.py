"""Scores over multisets of character offsets, so that words need not match the gold's.

White space is not counted in offsets. Punctuation is scored; the outer bracket is not.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from ..annotations import has_trees, read_sentences
from ..trees import Layers, Scheme
from ..trees.antecedents import gap_type, index_bearer, traces
from ..trees.heads import head_words
from ..trees.labels import OUTER_LABELS, parse_empty, split_tags
from ..trees.whole import WholeTree

MEASURES = ("token", "tag", "bracket", "function", "ec", "ec_head", "index")
# The first member of an item is its type, for the per-type tables.
Item = tuple[Any, ...]


def _items(sentences: Sequence[Layers], scheme: Scheme) -> Iterator[tuple[str, Item]]:
    edges = [0]
    for layers in sentences:
        bare = layers.bare
        edges = list(accumulate((len("".join(w.split())) for w in bare.words), initial=edges[-1]))
        spans = [(edges[start], edges[end]) for start, end in bare.spans]
        for label, span, children in zip(bare.labels, spans, bare.children, strict=True):
            if not children:
                yield "token", ("", span)
                yield "tag", (label, span)
            elif label not in OUTER_LABELS:
                yield "bracket", (label, span)
        for node, tag_text in (layers.functions or {}).items():
            for tag in split_tags(tag_text):
                yield "function", (tag, bare.labels[node], spans[node])
        heads = head_words(bare, scheme) if layers.empties else []
        for run in layers.empties or ():
            position, head = edges[bare.position(run.node, run.gap)], heads[run.node]
            for leaf in (leaf for phrase in run.phrases() for leaf in phrase.leaves()):
                kind = parse_empty(leaf.word)[0]
                yield "ec", (kind, position)
                yield "ec_head", (kind, position, edges[head], edges[head + 1])
        whole = WholeTree(layers, scheme)
        for gap in traces(whole.structure):
            if bearer := index_bearer(gap, whole.links, whole.structure):
                start, end = whole.word_range(bearer)
                position = edges[whole.word_range(gap)[0]]
                yield "index", (gap_type(gap), position, edges[start], edges[end])


class Tally:
    """Running counts of hits and misses, by measure and type."""

    def __init__(self) -> None:
        self._counts: dict[str, dict[str, PRFScore]] = {m: defaultdict(PRFScore) for m in MEASURES}

    def add(self, gold: Sequence[Layers], predicted: Sequence[Layers], scheme: Scheme) -> None:
        """Count one text, given as its gold sentences and its predicted ones."""
        wanted, found = Counter(_items(gold, scheme)), Counter(_items(predicted, scheme))
        for key in wanted | found:
            measure, item = key
            if measure == "index" and not (wanted["ec", item[:2]] and found["ec", item[:2]]):
                continue  # Indices are scored for the traces that were found.
            hits = min(wanted[key], found[key])
            score = self._counts[measure][item[0]]
            score.tp += hits
            score.fp += found[key] - hits
            score.fn += wanted[key] - hits

    def scores(self, measures: Iterable[str] = MEASURES) -> dict[str, Any]:
        scores: dict[str, Any] = {}
        for measure in measures:
            by_type = self._counts[measure]
            total = sum(by_type.values(), PRFScore())
            if measure == "tag":
                scores["tag_acc"] = total.fscore
                continue
            scores |= {f"{measure}_{key}": value for key, value in total.to_dict().items()}
            if measure != "token":
                scores[f"{measure}_per_type"] = {
                    kind: score.to_dict() | {"gold": score.tp + score.fn}
                    for kind, score in sorted(by_type.items())
                }
        return scores


def score_examples(
    examples: Iterable[Example], *, measures: Iterable[str] = MEASURES, **_: Any
) -> dict[str, Any]:
    tally = Tally()
    for example in examples:
        if has_trees(example.reference):
            gold, predicted = read_sentences(example.reference), read_sentences(example.predicted)
            tally.add([s.layers for s in gold], [s.layers for s in predicted], gold[0].scheme)
    return tally.scores(measures)


@registry.scorers("spacy_ctb.parser_scorer.v1")
def make_parser_scorer() -> Callable[..., dict[str, Any]]:
    return partial(score_examples, measures=("token", "tag", "bracket"))


@registry.scorers("spacy_ctb.function_scorer.v1")
def make_function_scorer() -> Callable[..., dict[str, Any]]:
    return partial(score_examples, measures=("function",))


@registry.scorers("spacy_ctb.ec_scorer.v1")
def make_ec_scorer() -> Callable[..., dict[str, Any]]:
    return partial(score_examples, measures=("ec", "ec_head", "index"))
