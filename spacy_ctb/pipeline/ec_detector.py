"""`ec_detector`: empty categories for a bare tree, after Xue & Yang 2013."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy
from spacy.language import Language

from ..models.forest import Forest
from ..models.layers import Array, Layer, cross_entropy, softmax
from ..models.tree_network import Query
from ..trees import Layers, Run
from ..trees.projection import project_empties
from .base import Scorer
from .layer_pipe import TREE_NETWORK, LayerPipe


@lru_cache(maxsize=4096)
def _label(brackets: str) -> str:
    return Run(0, 0, brackets).without_indices()


def _labels(golds: Sequence[Layers]) -> set[str]:
    return {_label(run.brackets) for gold in golds for run in gold.empties or ()}


@lru_cache(maxsize=4096)
def _count(label: str, types: frozenset[str]) -> int:
    return sum(label.count(f" {kind})") for kind in types)


class EmptyCategoryDetector(LayerPipe):
    """Classifies each site: a gap before, between or after the children of a phrase.

    A label is the whole run of empty phrases at a site, such as `(NP-SBJ (-NONE- *pro*))`,
    so it goes into the tree as it stands. Class 0 is nothing; label i is class i + 1.
    """

    factory_name = "ec_detector"

    def choose_labels(self, golds: list[Layers]) -> int:
        self.cfg["labels"] = sorted(_labels(golds))
        return len(self.labels) + 1

    def add_labels(self, golds: Sequence[Layers]) -> list[str]:
        return self.extend("labels", _labels(golds), "output")

    def query(self, forest: Forest) -> Query:
        return Query(forest, forest.sites())

    def decide(self, query: Query, logits: Array, layers: list[Layers]) -> None:
        probabilities = softmax(logits)
        best = probabilities.argmax(axis=1)
        self._pair_operators(query, probabilities, best)
        sites = numpy.flatnonzero(best)
        labels, nodes = self.labels, query.nodes[:, 0]
        empties: list[list[Run]] = [[] for _ in layers]
        for (tree, node), gap, label, score in zip(
            query.forest.locate(nodes[sites]),
            (sites - numpy.searchsorted(nodes, nodes[sites])).tolist(),
            best[sites].tolist(),
            probabilities[sites, best[sites]].tolist(),
            strict=True,
        ):
            empties[tree].append(Run(node, gap, labels[label - 1], round(score, 3)))
        doubts = query.forest.total_by_tree(nodes, 1 - probabilities.max(axis=1))
        for each, decided, doubt in zip(layers, empties, doubts, strict=True):
            each.empties, each.indices, each.doubts["empties"] = decided, None, doubt

    def _pair_operators(self, query: Query, probabilities: Array, best: Array) -> None:
        """Give each operator that lacks a trace one, or drop it: whichever is likelier."""
        operators, traces = (
            numpy.array([0, *(_count(label, self.scheme.gaps[role]) for label in self.labels)])
            for role in ("operator", "trace")
        )
        nodes = query.nodes[:, 0]
        # Inner clauses first, so that their traces are spoken for.
        for site in numpy.flatnonzero(operators[best])[::-1].tolist():
            end = numpy.searchsorted(nodes, query.forest.last_leaf[nodes[site]])
            inside = best[site:end]
            if traces[inside].sum() >= operators[inside].sum():
                continue
            current = probabilities[numpy.arange(site, end), inside]
            adds_trace = (traces > traces[inside, None]) & (operators == operators[inside, None])
            odds = probabilities[site:end] / current[:, None] * adds_trace
            if odds.max() > probabilities[site, 0] / current[0]:
                place, label = numpy.unravel_index(odds.argmax(), odds.shape)
                inside[place] = label
            else:
                inside[0] = 0

    def get_loss(self, query: Query, logits: Array, golds: list[Layers]) -> tuple[float, Array]:
        forest, nodes = query.forest, query.nodes[:, 0]
        is_labelled = numpy.array([gold.empties is not None for gold in golds])
        truths = numpy.where(is_labelled[forest.tree_numbers[nodes]], 0, -1)
        runs = defaultdict(list)
        for gold, tree, root in zip(golds, forest.trees, forest.roots.tolist(), strict=False):
            for run in project_empties(gold, tree, self.scheme):
                runs[root + run.node, run.gap].append(_label(run.brackets))
        label_numbers = self.label_numbers()
        for (node, gap), labels in runs.items():
            number = label_numbers.get(" ".join(labels))
            truths[nodes.searchsorted(node) + gap] = -1 if number is None else number + 1
        return cross_entropy(logits, truths)


@Language.factory(
    "ec_detector",
    requires=["token._.ctb_tree"],
    assigns=["token._.ctb_tree"],
    default_config={
        "model": TREE_NETWORK,
        "scheme": "ctb",
        "noise": 0.0,
        "scorer": {"@scorers": "spacy_ctb.ec_scorer.v1"},
    },
    default_score_weights={
        "ec_head_f": 1.0,
        "ec_f": 0.0,
        "ec_head_p": None,
        "ec_head_r": None,
        "ec_head_per_type": None,
    },
)
def make_ec_detector(
    nlp: Language, name: str, model: Layer, scheme: str, noise: float, scorer: Scorer | None
) -> EmptyCategoryDetector:
    return EmptyCategoryDetector(nlp.vocab, model, name, scheme=scheme, noise=noise, scorer=scorer)
