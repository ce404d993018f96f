"""Running a Hugging Face encoder with low-rank adapters (Hu et al. 2021) in torch."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy
import torch
import transformers
from thinc.api import get_torch_default_device

from ..errors import CtbError, first_line
from .layers import Array

# Subwords hidden in training, so that the adapters lean on context rather than on known words.
_MASKED_SHARE = 0.04


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Silence the report on unused pretraining weights, which reads like a fault."""
    logging: Any = transformers.utils.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not sys.stderr.isatty():
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


class _AdaptedLinear(torch.nn.Module):
    """In training the adapter runs beside the base layer; otherwise it is merged into a copy."""

    down: torch.Tensor
    up: torch.Tensor
    merged: torch.Tensor | None = None

    def __init__(self, base: torch.nn.Linear) -> None:
        super().__init__()
        self.base = base

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if self.merged is not None:
            return torch.nn.functional.linear(inputs, self.merged, self.base.bias)
        rows = inputs.flatten(0, -2).to(self.down.dtype)
        outputs = torch.addmm(self.base(rows), rows @ self.down, self.up.T)
        return outputs.unflatten(0, inputs.shape[:-1])


class AdaptedBert:
    def __init__(self, name: str, revision: str, plain_layers: int) -> None:
        try:
            with quiet_transformers():
                self.tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
                # On sentences, plain attention trains faster than the fused kernel.
                self.network = transformers.AutoModel.from_pretrained(
                    name, revision=revision, dtype=torch.float32, attn_implementation="eager"
                )
        except (OSError, ValueError) as error:
            raise CtbError(
                f"{name}: cannot load this encoder ({first_line(error)}); "
                "connect to huggingface.co once, or name a folder that holds it (--encoder)"
            ) from error
        self.device = get_torch_default_device()
        self.dtype = torch.bfloat16 if has_fast_bfloat16(self.device) else torch.float32
        self.width: int = self.network.config.hidden_size
        self.network.requires_grad_(False).to(self.device)
        self.network.pooler = None
        self.adapters: list[_AdaptedLinear] = []
        for path, module in list(self.network.named_modules()):
            if isinstance(module, torch.nn.Linear):
                module.to(self.dtype)
                layer = re.search(r"\.(\d+)\.", path)
                if layer and int(layer[1]) >= plain_layers:
                    self.adapters.append(_AdaptedLinear(module))
                    self.network.set_submodule(path, self.adapters[-1])
        self._merged_checksum: list[float] | None = None
        self.input_widths = [adapter.base.in_features for adapter in self.adapters]
        self.output_widths = [adapter.base.out_features for adapter in self.adapters]

    def character_vectors(self) -> tuple[Array, Array]:
        """The code point and input vector of each one-character token."""
        tokens = {ord(t): row for t, row in self.tokenizer.get_vocab().items() if len(t) == 1}
        table = self.network.get_input_embeddings().weight
        return numpy.array(list(tokens)), table[list(tokens.values())].cpu().numpy()

    def encode(
        self, texts: list[str], down: Array, up: Array, is_train: bool
    ) -> tuple[Array, Callable[[Array], list[Array]]]:
        """Give each character its subword's vector, and a function for the adapters' gradients."""
        batch = self.tokenizer(
            texts, padding=True, truncation=True, return_offsets_mapping=True, return_tensors="np"
        )
        rows = _character_rows(texts, batch.pop("offset_mapping"), batch["attention_mask"])
        if is_train and self.tokenizer.mask_token_id is not None:
            ids = batch["input_ids"]
            is_hidden = numpy.random.random(ids.shape) < _MASKED_SHARE
            is_hidden &= ~numpy.isin(ids, self.tokenizer.all_special_ids)
            ids[is_hidden] = self.tokenizer.mask_token_id
        inputs = {name: torch.as_tensor(array, device=self.device) for name, array in batch.items()}
        weights = self._set_adapters(down, up, is_train)
        # Stays in evaluation mode: BERT's own dropout is slow on a CPU.
        autocast = torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16)
        with torch.set_grad_enabled(is_train), autocast:
            states = self.network(**inputs).last_hidden_state
            vectors = states.flatten(0, 1)[torch.as_tensor(rows, device=self.device)].float()

        def get_gradients(d_vectors: Array) -> list[Array]:
            d_tensor = torch.as_tensor(d_vectors, device=self.device)
            return [each.cpu().numpy() for each in torch.autograd.grad(vectors, weights, d_tensor)]

        return vectors.detach().cpu().numpy(), get_gradients

    def _set_adapters(self, down: Array, up: Array, is_train: bool) -> list[torch.Tensor]:
        if (len(down), len(up)) != (sum(self.input_widths), sum(self.output_widths)):
            raise CtbError(
                f"{self.network.name_or_path}: the adapters were trained on an encoder of "
                "another shape; name the one in the pipeline's config.cfg"
            )
        # The optimizer changes the arrays in place, so only their values show whether it has.
        checksum = None if is_train else [float(down.sum()), float(up.sum())]
        if checksum and checksum == self._merged_checksum:
            return []
        self._merged_checksum = checksum
        weights = [
            torch.as_tensor(x, device=self.device).requires_grad_(is_train) for x in (down, up)
        ]
        dtype = self.dtype if is_train else torch.float32
        downs = weights[0].to(dtype).split(self.input_widths)
        ups = weights[1].to(dtype).split(self.output_widths)
        for adapter, adapter_down, adapter_up in zip(self.adapters, downs, ups, strict=True):
            adapter.down, adapter.up, adapter.merged = adapter_down, adapter_up, None
            if not is_train:
                adapter.merged = (adapter.base.weight + adapter_up @ adapter_down.T).to(self.dtype)
        return weights


def _character_rows(texts: list[str], subword_spans: Array, mask: Array) -> Array:
    """Rows of the flattened batch for each text's start, characters and end."""
    rows = []
    for number, (text, length) in enumerate(zip(texts, mask.sum(axis=1), strict=True)):
        starts = subword_spans[number, 1 : length - 1, 0]
        inside = numpy.searchsorted(starts, numpy.arange(len(text)), side="right")
        rows.append(number * mask.shape[1] + numpy.concatenate([[0], inside, [length - 1]]))
    return numpy.concatenate(rows)
