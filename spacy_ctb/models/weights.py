"""Saving a model's weights as msgpack, in half the space where that loses nothing."""

from typing import Any

import numpy
import srsly

from .layers import Layer, param, set_params


def weights_to_bytes(model: Layer) -> bytes:
    saved = model.to_dict()
    saved["params"] = [
        {name: _compact(value) for name, value in params.items()} for params in saved["params"]
    ]
    return bytes(srsly.msgpack_dumps(saved))


def _compact(value: Any) -> Any:
    half = value.astype("float16")
    return half if numpy.array_equal(half, value) else value


def load_weights(model: Layer, data: bytes) -> None:
    saved = srsly.msgpack_loads(data)
    saved["params"] = [
        {name: value.astype("float32") for name, value in params.items()}
        for params in saved["params"]
    ]
    model.from_dict(saved)


def round_weights(model: Layer) -> None:
    """Round every weight to 16 bits, so that the model saves at half the size."""
    for node in model.walk():
        halves = {name: param(node, name).astype("float16") for name in node.param_names}
        set_params(node, **{name: half.astype("float32") for name, half in halves.items()})


def shape_of(model: Layer) -> list[Any]:
    """What a config decides about a model: equal for models that can share weights."""
    return [
        (node.name, node.attrs.get("settings"), node.attrs.get("tensor_width"))
        for node in model.walk()
    ]
