"""`function_tagger`: function tags for the phrases of a bare tree, after Sun & Sui 2009."""

from collections.abc import Sequence
from itertools import pairwise

import numpy
from spacy.language import Language

from ..models.forest import Forest
from ..models.layers import Array, Layer, cross_entropy, offsets, softmax, widen
from ..models.tree_network import Query
from ..trees import Layers
from ..trees.labels import split_tags
from ..trees.projection import project_functions
from .base import Scorer
from .layer_pipe import TREE_NETWORK, LayerPipe


class FunctionTagger(LayerPipe):
    """Makes one decision for each of the scheme's tag groups, and a yes or no for other tags.

    A node gets the likeliest set of tags among the sets that the training data had. Words
    are tagged only if their part of speech was in training, as with NT-SHORT.
    """

    factory_name = "function_tagger"

    def choose_labels(self, golds: list[Layers]) -> int:
        self.cfg |= {"groups": [], "labels": [], "tag_sets": [""], "tagged_pos": []}
        self._take_up(golds)
        return max(1, int(self._group_starts()[-1]))  # A treebank may have no tags at all.

    def add_labels(self, golds: Sequence[Layers]) -> list[str]:
        kept = int(self._group_starts()[-1])
        if groups := self._take_up(golds):
            is_tag = [number > 0 for group in groups for number in range(len(group) + 1)]
            widen(self.model.get_ref("output"), is_tag, kept)
        return [tag for group in groups for tag in group]

    def _take_up(self, golds: Sequence[Layers]) -> list[list[str]]:
        """Add the trees' tags to `cfg`, and return the new groups."""
        tagged = [(g.bare, n, text) for g in golds for n, text in (g.functions or {}).items()]
        tag_sets = {split_tags(text) for text in {text for _, _, text in tagged}}
        tags = {tag for tag_set in tag_sets for tag in tag_set} - set(self.labels)
        groups = [[tag for tag in group if tag in tags] for group in self.scheme.tag_groups]
        groups = [*filter(None, groups), *([tag] for tag in sorted(tags.difference(*groups)))]
        self.cfg["groups"] += groups
        self.cfg["labels"] += [tag for group in groups for tag in group]
        allowed = {
            "".join(f"-{tag}" for tag in self.labels if tag in tag_set)
            for tag_set in tag_sets
            if all(len(set(group).intersection(tag_set)) < 2 for group in self.cfg["groups"])
        }
        tagged_pos = {bare.labels[node] for bare, node, _ in tagged if not bare.children[node]}
        self.cfg["tag_sets"] = sorted(allowed.union(self.cfg["tag_sets"]))
        self.cfg["tagged_pos"] = sorted(tagged_pos.union(self.cfg["tagged_pos"]))
        return groups

    def query(self, forest: Forest) -> Query:
        tagged_pos = set(self.cfg["tagged_pos"])
        may_be_tagged = numpy.array([label in tagged_pos for label in forest.labels])
        nodes = numpy.flatnonzero(~forest.is_leaf | may_be_tagged)
        return Query(forest, numpy.column_stack([nodes, forest.parent[nodes], forest.next[nodes]]))

    def _choices(self, tag_text: str) -> list[int]:
        """The class that a set of tags takes in each group, where 0 is no tag."""
        tags = split_tags(tag_text)
        return [
            next((number for number, tag in enumerate(group, 1) if tag in tags), 0)
            for group in self.cfg["groups"]
        ]

    def _group_starts(self) -> Array:
        return offsets([len(group) + 1 for group in self.cfg["groups"]])

    def decide(self, query: Query, logits: Array, layers: list[Layers]) -> None:
        tag_sets, starts = self.cfg["tag_sets"], self._group_starts()[:-1]
        members = numpy.zeros((logits.shape[1], len(tag_sets)), "float32")
        for number, tag_text in enumerate(tag_sets):
            members[starts + numpy.array(self._choices(tag_text), "int64"), number] = 1
        probabilities = softmax(logits @ members)
        best = probabilities.argmax(axis=1)
        functions: list[dict[int, str]] = [{} for _ in layers]
        tagged = numpy.flatnonzero(best)
        places = query.forest.locate(query.nodes[tagged, 0])
        for (tree, node), number in zip(places, best[tagged].tolist(), strict=True):
            functions[tree][node] = tag_sets[number]
        doubts = query.forest.total_by_tree(query.nodes[:, 0], 1 - probabilities.max(axis=1))
        for each, decided, doubt in zip(layers, functions, doubts, strict=True):
            each.functions, each.doubts["functions"] = decided, doubt

    def get_loss(self, query: Query, logits: Array, golds: list[Layers]) -> tuple[float, Array]:
        forest = query.forest
        projected = [
            {} if gold.functions is None else project_functions(gold, tree)
            for gold, tree in zip(golds, forest.trees, strict=True)
        ]
        texts = [projected[tree].get(node) for tree, node in forest.locate(query.nodes[:, 0])]
        unknown = [-1] * len(self.cfg["groups"])
        choices = {text: unknown if text is None else self._choices(text) for text in set(texts)}
        truths = numpy.array([choices[text] for text in texts]).reshape(len(texts), len(unknown))
        loss, gradient = 0.0, numpy.zeros_like(logits)
        for truth, (start, end) in zip(truths.T, pairwise(self._group_starts()), strict=True):
            group_loss, gradient[:, start:end] = cross_entropy(logits[:, start:end], truth)
            loss += group_loss
        return loss, gradient


@Language.factory(
    "function_tagger",
    requires=["token._.ctb_tree"],
    assigns=["token._.ctb_tree"],
    default_config={
        "model": TREE_NETWORK,
        "scheme": "ctb",
        "noise": 0.0,
        "scorer": {"@scorers": "spacy_ctb.function_scorer.v1"},
    },
    default_score_weights={
        "function_f": 1.0,
        "function_p": None,
        "function_r": None,
        "function_per_type": None,
    },
)
def make_function_tagger(
    nlp: Language, name: str, model: Layer, scheme: str, noise: float, scorer: Scorer | None
) -> FunctionTagger:
    return FunctionTagger(nlp.vocab, model, name, scheme=scheme, noise=noise, scorer=scorer)
