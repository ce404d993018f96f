"""Small thinc layers on numpy's BLAS, which is several times faster than thinc's BLIS."""

from collections.abc import Callable
from typing import Any

import numpy
from numpy.typing import NDArray
from thinc.api import Model, NumpyOps

Array = NDArray[Any]
Backprop = Callable[[Any], Any]
Layer = Model[Any, Any]

OPS = NumpyOps(use_blis=False)


def normal(shape: tuple[int, ...], scale: float) -> Array:
    return numpy.random.normal(0, scale, shape).astype("float32")


def param(model: Layer, name: str) -> Array:
    return numpy.asarray(model.get_param(name))


def set_params(model: Layer, **arrays: Any) -> None:
    for name, array in arrays.items():
        model.set_param(name, array)
        if model.has_grad(name):  # Earlier training may have left one of another shape.
            model.set_grad(name, numpy.zeros_like(array))


def offsets(lengths: Any) -> Array:
    """Where each run starts when runs of these lengths lie end to end, and where the last ends."""
    return numpy.concatenate([[0], numpy.cumsum(lengths)]).astype("int64")


def scatter_add(table: Array, rows: Array, values: Array) -> Array:
    """Add each value to its row. Rows may repeat."""
    OPS.scatter_add(table, rows.astype("int32"), numpy.ascontiguousarray(values))
    return table


def softmax(logits: Array) -> Array:
    weights = numpy.exp(logits - logits.max(axis=1, keepdims=True))
    return numpy.asarray(weights / weights.sum(axis=1, keepdims=True))


def cross_entropy(logits: Array, truths: Array) -> tuple[float, Array]:
    """The summed loss and its gradient. A truth of -1 is unknown, and teaches nothing."""
    gradient = softmax(logits)
    known = numpy.flatnonzero(truths >= 0)
    loss = -numpy.log(gradient[known, truths[known]] + 1e-9).sum()
    gradient[known, truths[known]] -= 1
    gradient[truths < 0] = 0
    return float(loss), gradient


def logistic_loss(logits: Array, truths: Array) -> tuple[float, Array]:
    loss = numpy.logaddexp(0, logits) - truths * logits
    return float(loss.sum()), (0.5 + 0.5 * numpy.tanh(logits / 2) - truths).astype("float32")


def dropout_mask(shape: tuple[int, ...], rate: float) -> Array:
    # Random bytes are far cheaper than random floats, and fine enough.
    draws = numpy.frombuffer(numpy.random.bytes(int(numpy.prod(shape))), "uint8").reshape(shape)
    return numpy.asarray((draws >= round(rate * 256)) * numpy.float32(1 / (1 - rate)))


def dense(*, relu: bool = False, dropout: bool = True, scale: float = 1.0) -> Layer:
    """Dropout, an affine map and perhaps ReLU. `allocate` gives it its size."""
    return Model(
        "dense",
        _dense_forward,
        params={"W": None, "b": None},
        attrs={"relu": relu, "scale": scale} | ({"dropout_rate": 0.0} if dropout else {}),
        ops=OPS,
    )


def allocate(layer: Layer, input_width: int, output_width: int) -> None:
    scale = layer.attrs["scale"] / input_width**0.5
    weights = normal((input_width, output_width), scale)
    set_params(layer, W=weights, b=numpy.zeros(output_width, "float32"))


def widen(layer: Layer, is_rival: list[bool], kept: int | None = None) -> None:
    """Add classes to an output layer, after the first `kept`.

    Each is a copy of class 0, "nothing". A rival starts a little behind it: wrong nowhere at
    first, yet near enough to win in a few steps. Any other is the "nothing" of a new decision.
    """
    weights, bias = param(layer, "W"), param(layer, "b")
    copies = weights[:, :1].repeat(len(is_rival), axis=1)
    behind = bias[0] - 3 * numpy.array(is_rival, "float32")
    set_params(
        layer, W=numpy.hstack([weights[:, :kept], copies]), b=numpy.hstack([bias[:kept], behind])
    )


def _dense_forward(model: Layer, inputs: Array, is_train: bool) -> tuple[Array, Backprop]:
    weights = param(model, "W")
    rate = model.attrs.get("dropout_rate") if is_train else None
    mask = dropout_mask(inputs.shape, rate) if rate else None
    if mask is not None:
        inputs = inputs * mask
    outputs = inputs @ weights
    outputs += param(model, "b")
    if model.attrs["relu"]:
        numpy.maximum(outputs, 0, out=outputs)

    def backprop(d_outputs: Array) -> Array:
        if model.attrs["relu"]:
            d_outputs = d_outputs * (outputs > 0)
        model.inc_grad("W", numpy.matmul(inputs.T, d_outputs))
        model.inc_grad("b", d_outputs.sum(axis=0))
        d_inputs: Array = d_outputs @ weights.T
        if mask is not None:
            d_inputs *= mask
        return d_inputs

    return outputs, backprop


def embedding() -> Layer:
    """Rows of the table `E`, which its owner allocates."""
    return Model("embedding", _embedding_forward, params={"E": None}, ops=OPS)


def _embedding_forward(model: Layer, rows: Array, is_train: bool) -> tuple[Array, Backprop]:
    table = param(model, "E")

    def backprop(d_vectors: Array) -> None:
        if not model.has_grad("E"):
            model.set_grad("E", OPS.alloc2f(*table.shape))
        scatter_add(numpy.asarray(model.get_grad("E")), rows, d_vectors)

    return table[rows], backprop


def forget(rows: Array, rate: float) -> Array:
    """Turn some rows into row 0, so that the model learns what to do with unknown features."""
    return numpy.asarray(rows * (numpy.random.random(rows.shape) >= rate))
