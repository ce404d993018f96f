"""The network behind `function_tagger` and `ec_detector`. It reads a bare tree.

Each node starts as the sum of its features' embeddings. In each layer every phrase then
looks at its neighbours: parent, sisters, children, head, clause and the words at its edges.
"""

from collections import Counter
from typing import NamedTuple

import numpy
from spacy.util import registry
from thinc.api import Model

from ..characters import plain_form
from .forest import Forest
from .layers import (
    OPS,
    Array,
    Backprop,
    Layer,
    allocate,
    dense,
    embedding,
    forget,
    normal,
    scatter_add,
    set_params,
)

_LENGTH_BUCKETS = numpy.array([2, 3, 4, 5, 7, 10, 15, 25])
_NEAR, _FAR = 10, 5
# Bounds the memory that one enormous tree takes.
_ROWS_AT_ONCE = 8192


class Query(NamedTuple):
    """What to classify: each row of `nodes` names the nodes that describe one item."""

    forest: Forest
    nodes: Array


@registry.architectures("spacy_ctb.TreeNetwork.v1")
def build_tree_network(
    *, hidden_width: int, depth: int, max_features: int, tensor_width: int = 0
) -> Layer:
    """With a `tensor_width`, words also carry their rows of `doc.tensor`, which the parser left."""
    refs = {
        "features": embedding(),
        "lengths": embedding(),
        "hidden": dense(relu=True),
        "output": dense(dropout=False, scale=0.1),
    }
    if tensor_width:
        refs["tensor"] = dense(scale=0.3)
    mixers = [dense(relu=True, scale=0.7) for _ in range(depth)]
    return Model(
        "tree_network",
        _forward,
        init=_initialize,
        layers=[*mixers, *refs.values()],
        refs=dict(refs),
        attrs={
            "settings": [hidden_width, depth, max_features],
            "tensor_width": tensor_width,
            "vocabulary": {},
        },
        ops=OPS,
    )


def _features(forest: Forest) -> tuple[list[str], list[str], list[str]]:
    """Each phrase's rewrite rule, the distinct words, and the words in order."""
    rules = [
        " ".join([tree.labels[node], *[tree.labels[child] for child in children]])
        for tree in forest.trees
        for node, children in enumerate(tree.children)
        if children
    ]
    words = [word for tree in forest.trees for word in tree.words]
    return rules, list(dict.fromkeys(words)), words


def _word_features(word: str) -> tuple[str, str, str, str]:
    plain = plain_form(word)
    return f"={plain}", f"<{plain[0]}", f">{plain[-1]}", f"#{min(len(plain), 5)}"


def _feature_rows(forest: Forest, vocabulary: dict[str, int]) -> tuple[Array, Array, Array]:
    """Rows for each node's label, each phrase's rule and each word. Row 0 is for the unknown."""
    rules, distinct, words = _features(forest)
    row = vocabulary.get
    word_rows = {word: [row(feature, 0) for feature in _word_features(word)] for word in distinct}
    return (
        numpy.array([row(label, 0) for label in forest.labels] + [row("", 0)]),
        numpy.array([row(rule, 0) for rule in rules], "int64"),
        numpy.array([word_rows[word] for word in words]),
    )


def _initialize(model: Layer, X: Query, Y: int) -> None:
    """`Y` is the number of classes."""
    width, depth, max_features = model.attrs["settings"]
    rules, _, words = _features(X.forest)
    counts = Counter(rules)
    for word, count in Counter(words).items():
        counts.update(dict.fromkeys(_word_features(word), count))
    common = [feature for feature, count in counts.most_common(max_features) if count > 1]
    known = dict.fromkeys(["", *X.forest.labels, *common])
    model.attrs["vocabulary"] = {feature: row for row, feature in enumerate(known, 1)}
    table = normal((len(known) + 1, width), 0.05)
    table[: len(set(X.forest.labels)) + 2] *= 10  # Labels say the most, so they start loudest.
    set_params(model.get_ref("features"), E=table)
    set_params(model.get_ref("lengths"), E=normal((len(_LENGTH_BUCKETS) + 1, width), 0.05))
    for number, mixer in enumerate(model.layers[:depth]):
        allocate(mixer, (_NEAR + 1 + (0 if number else _FAR)) * width, width)
    allocate(model.get_ref("hidden"), X.nodes.shape[1] * width, width)
    allocate(model.get_ref("output"), width, Y)
    if model.attrs["tensor_width"]:
        allocate(model.get_ref("tensor"), model.attrs["tensor_width"], width)


def _embed(model: Layer, forest: Forest, is_train: bool) -> tuple[Array, Backprop]:
    labels, rules, words = _feature_rows(forest, model.attrs["vocabulary"])
    if is_train:
        rules, words = forget(rules, 0.2), forget(words, 0.1)
    phrases = numpy.flatnonzero(~forest.is_leaf)
    word_numbers = numpy.cumsum(forest.is_leaf)
    lengths = word_numbers[forest.last_leaf[phrases]] - word_numbers[phrases]
    features = model.get_ref("features")
    parts = [
        (features, rules, phrases),
        (model.get_ref("lengths"), numpy.searchsorted(_LENGTH_BUCKETS, lengths, "right"), phrases),
        *((features, column, forest.leaves) for column in words.T),
    ]
    if model.attrs["tensor_width"]:
        assert forest.word_vectors is not None
        parts.append((model.get_ref("tensor"), forest.word_vectors, forest.leaves))
    states, backprop_labels = features(labels, is_train)
    callbacks = []
    for layer, inputs, nodes in parts:
        vectors, callback = layer(inputs, is_train)
        scatter_add(states, nodes, vectors)
        callbacks.append((callback, nodes))

    def backprop(d_states: Array) -> None:
        backprop_labels(d_states)
        for callback, nodes in callbacks:
            callback(d_states[nodes])

    return states, backprop


def _neighbours(forest: Forest, phrases: Array) -> Array:
    """(phrase, neighbour). The last `_FAR` are words, which only the first layer needs to see."""
    pointers = [
        forest.parent,
        forest.previous,
        forest.next,
        forest.first_child,
        forest.last_child,
        forest.head_child,
        forest.parent[forest.head_leaf],
        forest.governor,
        forest.clause,
        forest.head_leaf,
        forest.first_leaf,
        forest.last_leaf,
        forest.leaf_before,
        forest.leaf_after,
    ]
    return numpy.stack([phrases, *(pointer[phrases] for pointer in pointers)], axis=1)


def _read(layer: Layer, states: Array, nodes: Array, is_train: bool) -> tuple[Array, Backprop]:
    """Apply a layer to the joined states of each row of nodes. Backprop adds to `d_states`."""
    width = states.shape[1]

    def joined(rows: Array) -> Array:
        return states[rows].reshape(len(rows), rows.shape[1] * width)

    if not is_train and len(nodes) > _ROWS_AT_ONCE:
        starts = range(0, len(nodes), _ROWS_AT_ONCE)
        blocks = [layer.predict(joined(nodes[i : i + _ROWS_AT_ONCE])) for i in starts]
        return numpy.concatenate(blocks), lambda _: None
    outputs, callback = layer(joined(nodes), is_train)

    def backprop(gradients: tuple[Array, Array]) -> None:
        d_outputs, d_states = gradients
        scatter_add(d_states, nodes.ravel(), callback(d_outputs).reshape(-1, width))

    return outputs, backprop


def _forward(model: Layer, query: Query, is_train: bool) -> tuple[Array, Backprop]:
    forest = query.forest
    width, depth, _ = model.attrs["settings"]
    embedded, backprop_embed = _embed(model, forest, is_train)
    phrases = numpy.flatnonzero(~forest.is_leaf)
    # After the nodes comes a row for each phrase with its children pooled, so that it also
    # sees those between its first and its last.
    node_count = len(embedded)
    states = numpy.concatenate([embedded, numpy.zeros((len(phrases), width), embedded.dtype)])
    pools, pool_rows = states[node_count:], node_count + numpy.arange(len(phrases))
    children = forest.children
    families = numpy.searchsorted(phrases, forest.parent[children])
    pool_scale = (numpy.bincount(families)[:, None] ** -0.5).astype("float32")
    neighbours = _neighbours(forest, phrases)
    callbacks = []
    for number, mixer in enumerate(model.layers[:depth]):
        pools[:] = scatter_add(numpy.zeros_like(pools), families, states[children]) * pool_scale
        seen = numpy.column_stack([neighbours[:, : _NEAR if number else None], pool_rows])
        updates, callback = _read(mixer, states, seen, is_train)
        states[phrases] += updates
        callbacks.append(callback)
    hidden, backprop_hidden = _read(model.get_ref("hidden"), states, query.nodes, is_train)
    logits, backprop_output = model.get_ref("output")(hidden, is_train)

    def backprop(d_logits: Array) -> None:
        d_states = numpy.zeros_like(states)
        backprop_hidden((backprop_output(d_logits), d_states))
        for callback in reversed(callbacks):
            callback((d_states[phrases], d_states))
            d_states[children] += (d_states[node_count:] * pool_scale)[families]
            d_states[node_count:] = 0
        backprop_embed(d_states[:node_count])

    return logits, backprop
