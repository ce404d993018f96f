"""A bidirectional LSTM that runs both directions and a whole batch in each numpy call."""

from typing import NamedTuple

import numpy
from thinc.api import Model

from .layers import OPS, Array, Backprop, Layer, dropout_mask, normal, offsets, param, set_params


class Packing(NamedTuple):
    """Sequences interleaved step by step, longest first, with no padding."""

    rows: Array  # For each packed row, its place when the sequences lie end to end.
    mirror: Array  # The packed row as far from its sequence's end as this is from the start.
    steps: list[int]  # Where each step's rows start, and where the last end.


def pack(lengths: Array) -> Packing:
    order = numpy.argsort(-lengths, kind="stable")
    step, rank = numpy.nonzero(numpy.arange(lengths.max())[:, None] < lengths[order])
    steps = offsets(numpy.bincount(step))
    sequence = order[rank]
    mirror = steps[lengths[sequence] - 1 - step] + rank
    return Packing(offsets(lengths)[sequence] + step, mirror, steps.tolist())


def bilstm() -> Layer:
    """Maps (packed vectors, Packing) to packed vectors, twice the hidden width."""
    params = dict.fromkeys(("input", "recurrent", "bias"))
    return Model("bilstm", _forward, params=params, attrs={"dropout_rate": 0.0}, ops=OPS)


def allocate_bilstm(layer: Layer, input_width: int, width: int) -> None:
    set_params(layer, input=normal((2, input_width, 4 * width), 0.8 / input_width**0.5))
    set_params(layer, recurrent=normal((2, width, 4 * width), 0.4 / width**0.5))
    bias = numpy.zeros((2, 1, 4 * width), "float32")
    bias[..., width : 2 * width] = 0.5  # Start by remembering.
    set_params(layer, bias=bias)


def _split_gates(gates: Array) -> list[Array]:
    """The input, forget and output gates, and the candidate cell."""
    width = gates.shape[-1] // 4
    return [gates[..., start : start + width] for start in range(0, 4 * width, width)]


def _forward(model: Layer, given: tuple[Array, Packing], is_train: bool) -> tuple[Array, Backprop]:
    vectors, (_, mirror, steps) = given
    input_weights, recurrent = param(model, "input"), param(model, "recurrent")
    width = recurrent.shape[1]
    rate = model.attrs["dropout_rate"] if is_train else 0
    mask = dropout_mask(vectors.shape, rate) if rate else None
    if mask is not None:
        vectors = vectors * mask
    # Arrays are (direction, packed row, width) from here on.
    inputs = numpy.stack([vectors, vectors[mirror]])
    gates = inputs @ input_weights
    gates += param(model, "bias")
    cells = numpy.empty((2, len(vectors), width), gates.dtype)
    hidden = numpy.empty_like(cells)
    # Each step's rows, and the same sequences' rows one step earlier.
    slices = [
        (slice(start, end), slice(before, before + end - start) if start else None)
        for before, start, end in zip([0, *steps], steps, steps[1:], strict=False)
    ]
    for now, before in slices:
        step = gates[:, now]
        if before:
            step += hidden[:, before] @ recurrent
        numpy.tanh(step, out=step)
        # Gates are (1 + tanh) / 2, a sigmoid, so that one call serves all four parts.
        sigmoids = step[..., : 3 * width]
        sigmoids += 1
        sigmoids *= 0.5
        write, keep, show, candidate = _split_gates(step)
        cell = numpy.multiply(write, candidate, out=cells[:, now])
        if before:
            cell += keep * cells[:, before]
        numpy.multiply(show, numpy.tanh(cell), out=hidden[:, now])

    def backprop(d_outputs: Array) -> Array:
        d_hidden = numpy.stack([d_outputs[:, :width], d_outputs[mirror, width:]])
        d_cells = numpy.zeros_like(cells)
        d_gates = numpy.empty_like(gates)
        earlier_hidden = numpy.zeros_like(hidden)
        transposed = numpy.ascontiguousarray(recurrent.transpose(0, 2, 1))
        for now, before in reversed(slices):
            step, d_step = gates[:, now], d_gates[:, now]
            write, keep, show, candidate = _split_gates(step)
            d_write, d_keep, d_show, d_candidate = _split_gates(d_step)
            squashed = numpy.tanh(cells[:, now])
            d_cell = d_cells[:, now] + d_hidden[:, now] * show * (1 - squashed * squashed)
            numpy.multiply(d_cell, candidate, out=d_write)
            numpy.multiply(d_cell, cells[:, before] if before else 0, out=d_keep)
            numpy.multiply(d_hidden[:, now], squashed, out=d_show)
            numpy.multiply(d_cell * write, 1 - candidate * candidate, out=d_candidate)
            sigmoids = step[..., : 3 * width]
            d_step[..., : 3 * width] *= 2 * sigmoids * (1 - sigmoids)
            if before:
                numpy.multiply(d_cell, keep, out=d_cells[:, before])
                d_hidden[:, before] += d_step @ transposed
                earlier_hidden[:, now] = hidden[:, before]
        model.inc_grad("input", inputs.transpose(0, 2, 1) @ d_gates)
        model.inc_grad("recurrent", earlier_hidden.transpose(0, 2, 1) @ d_gates)
        model.inc_grad("bias", d_gates.sum(axis=1, keepdims=True))
        d_inputs = d_gates @ input_weights.transpose(0, 2, 1)
        d_vectors: Array = d_inputs[0] + d_inputs[1, mirror]
        return d_vectors if mask is None else d_vectors * mask

    return numpy.concatenate([hidden[0], hidden[1, mirror]], axis=1), backprop
