"""The large encoder: a frozen Hugging Face model with low-rank adapters.

The adapters are ordinary thinc parameters, so they alone are trained and saved. The base
model, and torch with it, is loaded when first needed.
"""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy
from spacy.util import registry
from thinc.api import Model

from ..extras import import_extra
from .layers import OPS, Array, Backprop, Layer, normal, param, set_params

if TYPE_CHECKING:
    from .bert import AdaptedBert


class LazyBase:
    """Not serializable, so thinc leaves it out when it saves the model's attributes."""

    def __init__(self, name: str, revision: str, plain_layers: int) -> None:
        self.arguments = name, revision, plain_layers

    @cached_property
    def bert(self) -> "AdaptedBert":
        module = import_extra("spacy_ctb.models.bert", "bert")
        bert: AdaptedBert = module.AdaptedBert(*self.arguments)
        return bert

    def __reduce__(self) -> tuple[object, ...]:
        return LazyBase, self.arguments


@registry.architectures("spacy_ctb.AdaptedBert.v1")
def build_adapted_bert(
    *, name: str, revision: str = "main", rank: int, plain_layers: int = 0
) -> Layer:
    """`name` is a BERT-style model on the Hugging Face hub, or a folder that holds one.

    Its lowest `plain_layers` get no adapters, which spares them the backward pass.
    """
    return Model(
        "adapted_bert",
        _forward,
        init=_initialize,
        dims={"nO": None},
        params={"down": None, "up": None},
        attrs={
            "settings": [rank],
            "base": LazyBase(name, revision, plain_layers),
            "batch_size": 1500,
        },
        ops=OPS,
    )


def find_bert(model: Layer) -> LazyBase | None:
    return next((node.attrs["base"] for node in model.walk() if node.name == "adapted_bert"), None)


def _initialize(model: Layer, X: Any = None, Y: Any = None) -> None:
    bert = model.attrs["base"].bert
    (rank,) = model.attrs["settings"]
    model.set_dim("nO", bert.width)
    # The rows of all adapters lie end to end, in the order of the layers that they adapt.
    down = [normal((width, rank), (3 * width) ** -0.5) for width in bert.input_widths]
    set_params(model, down=numpy.concatenate(down))
    set_params(model, up=numpy.zeros((sum(bert.output_widths), rank), "float32"))


def _forward(model: Layer, texts: list[str], is_train: bool) -> tuple[Array, Backprop]:
    bert = model.attrs["base"].bert
    vectors, get_gradients = bert.encode(texts, param(model, "down"), param(model, "up"), is_train)

    def backprop(d_vectors: Array) -> None:
        for name, gradient in zip(("down", "up"), get_gradients(d_vectors), strict=True):
            model.inc_grad(name, gradient)

    return vectors, backprop
