"""The small encoder: characters and their bigrams through stacked BiLSTMs.

An encoder maps texts to one array. Each text gives a row for its start, a row for each
character and a row for its end.
"""

from typing import Any

import numpy
from spacy.util import registry
from thinc.api import Model

from .layers import OPS, Array, Backprop, Layer, embedding, forget, normal, param, set_params
from .lstm import allocate_bilstm, bilstm, pack

_START, _END = "\x02", "\x03"
_EMBEDDING_SCALE = 0.15
# Small tables read through a gain learn faster, which rows that are seldom updated need.
_GAIN = 6


@registry.architectures("spacy_ctb.CharacterLSTM.v1")
def build_character_lstm(
    *, hidden_width: int, depth: int, character_width: int, bigram_width: int, max_bigrams: int
) -> Layer:
    settings = [hidden_width, depth, character_width, bigram_width, max_bigrams]
    return Model(
        "character_lstm",
        _forward,
        init=_initialize,
        dims={"nO": 2 * hidden_width},
        layers=[embedding(), embedding(), *(bilstm() for _ in range(depth))],
        attrs={"settings": settings, "characters": None, "bigrams": None, "batch_size": 4000},
        ops=OPS,
    )


def _codes(texts: list[str]) -> tuple[Array, Array]:
    """A number for each character, and for the bigram that it starts."""
    joined = "".join([f"{_START}{text}{_END}" for text in texts])
    characters = numpy.frombuffer(joined.encode("utf-32-le"), "<u4").astype("int64")
    return characters, characters << 21 | numpy.roll(characters, -1)


def _commonest(codes: Array, limit: int) -> Array:
    distinct, counts = numpy.unique(codes, return_counts=True)
    order = numpy.argsort(-counts, kind="stable")[:limit]
    return numpy.sort(distinct[order[counts[order] >= min(2, counts.max())]])


def _rows(known: Array, codes: Array) -> Array:
    """Row 0 stands for whatever is not known."""
    places = numpy.searchsorted(known, codes).clip(max=len(known) - 1)
    return numpy.where(known[places] == codes, places + 1, 0)


def _initialize(model: Layer, X: list[str], Y: Any = None) -> None:
    hidden_width, _, character_width, bigram_width, max_bigrams = model.attrs["settings"]
    characters, bigrams = _codes(X)
    model.attrs["characters"] = characters = _commonest(characters, len(characters))
    model.attrs["bigrams"] = bigrams = _commonest(bigrams, max_bigrams)
    embed_characters, embed_bigrams, *lstms = model.layers
    set_params(embed_characters, E=normal((len(characters) + 1, character_width), _EMBEDDING_SCALE))
    set_params(embed_bigrams, E=normal((len(bigrams) + 1, bigram_width), 0.02))
    for depth, lstm in enumerate(lstms):
        input_width = 2 * hidden_width if depth else character_width + bigram_width
        allocate_bilstm(lstm, input_width, hidden_width)


def seed_characters(model: Layer, codes: Array, vectors: Array) -> None:
    """Start an initialized encoder from the main components of a teacher's character vectors."""
    if not len(codes):
        return
    table = param(model.layers[0], "E")
    centred = vectors.astype("float32") - vectors.mean(axis=0, dtype="float32")
    reduced = centred @ numpy.linalg.svd(centred, full_matrices=False)[2][: table.shape[1]].T
    characters = numpy.union1d(model.attrs["characters"], codes)
    table = normal((len(characters) + 1, table.shape[1]), _EMBEDDING_SCALE)
    table[_rows(characters, codes), : reduced.shape[1]] = reduced * _EMBEDDING_SCALE / reduced.std()
    model.attrs["characters"] = characters
    set_params(model.layers[0], E=table)


def _forward(model: Layer, texts: list[str], is_train: bool) -> tuple[Array, Backprop]:
    embed_characters, embed_bigrams, *lstms = model.layers
    packing = pack(numpy.array([len(text) + 2 for text in texts]))
    characters, bigrams = _codes(texts)
    characters = _rows(model.attrs["characters"], characters)[packing.rows]
    bigrams = _rows(model.attrs["bigrams"], bigrams)[packing.rows]
    if is_train:
        characters, bigrams = forget(characters, 0.02), forget(bigrams, 0.25)
    character_vectors, backprop_characters = embed_characters(characters, is_train)
    bigram_vectors, backprop_bigrams = embed_bigrams(bigrams, is_train)
    vectors = numpy.concatenate([character_vectors, bigram_vectors], axis=1) * _GAIN
    callbacks = []
    for depth, lstm in enumerate(lstms):
        outputs, callback = lstm((vectors, packing), is_train)
        vectors = outputs + vectors if depth else outputs
        if is_train:
            callbacks.append((depth, callback))
    unpacked = numpy.empty_like(vectors)
    unpacked[packing.rows] = vectors

    def backprop(d_unpacked: Array) -> None:
        gradient = d_unpacked[packing.rows]
        for depth, callback in reversed(callbacks):
            gradient = callback(gradient) + gradient if depth else callback(gradient)
        gradient *= _GAIN
        backprop_characters(gradient[:, : character_vectors.shape[1]])
        backprop_bigrams(gradient[:, character_vectors.shape[1] :])

    return unpacked, backprop
