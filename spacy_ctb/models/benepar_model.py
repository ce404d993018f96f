"""Running benepar's models through the benepar package, on current transformers and torch."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import torch
from benepar import retokenization
from benepar.integrations.downloader import locate_model
from benepar.integrations.spacy_plugin import SentenceWrapper
from benepar.parse_chart import ChartParser
from thinc.api import get_torch_default_device
from transformers import AutoTokenizer

from ..batching import map_by_length
from ..benepar_spans import Chain
from ..errors import CtbError, first_line
from ..files import replacing
from .bert import quiet_transformers

# A sentence as its words, each with whether a space follows.
Words = Sequence[tuple[str, bool]]
_UNKNOWN_WORD = "_"
_POSITIONS = 512


def _load_tokenizer(*arguments: Any, **options: Any) -> Any:
    """Put back a method that benepar calls and transformers 5 removed."""
    tokenizer: Any = AutoTokenizer.from_pretrained(*arguments, **options)
    if not hasattr(tokenizer, "build_inputs_with_special_tokens"):
        tokenizer.build_inputs_with_special_tokens = _SpecialTokens(tokenizer)
    return tokenizer


class _SpecialTokens:
    def __init__(self, tokenizer: Any) -> None:
        probe = tokenizer("a", return_special_tokens_mask=True)
        is_special, ids = probe["special_tokens_mask"], probe["input_ids"]
        self.before = ids[: is_special.index(0)]
        self.after = ids[len(ids) - is_special[::-1].index(0) :]

    def __call__(self, ids: list[int]) -> list[int]:
        return [*self.before, *ids, *self.after]


@contextmanager
def current_transformers() -> Iterator[None]:
    """Let benepar build a parser. Only benepar's own view of transformers is changed."""
    view = SimpleNamespace(AutoTokenizer=SimpleNamespace(from_pretrained=_load_tokenizer))
    with patch.object(retokenization, "transformers", view), quiet_transformers():
        yield


@contextmanager
def quiet_torch_struct() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*arg_constraints")
        yield


class _TolerantParser(ChartParser):
    def load_state_dict(self, state: dict[str, Any]) -> Any:
        """Checkpoints of 2021 hold `position_ids`, which transformers no longer saves."""
        wanted = self.state_dict()
        return super().load_state_dict(
            {k: v for k, v in state.items() if k in wanted or not k.endswith("position_ids")}
        )


def find_model(name: str) -> Path:
    try:
        return Path(locate_model(name))
    except LookupError:
        raise CtbError(
            f"{name}: no such benepar model; give its path, or fetch a published one with "
            f"""python -c "import benepar; benepar.download('{Path(name).name}')\""""
        ) from None


def save_model(parser: Any, path: Path) -> None:
    """Write a parser as benepar does: a folder for a pretrained encoder, else a single file."""
    if parser.pretrained_model is None:
        with replacing(path) as scratch:
            torch.save({"config": parser.config, "state_dict": parser.state_dict()}, scratch)
        return
    path.mkdir(parents=True, exist_ok=True)
    parser.pretrained_model.config.benepar = parser.config
    parser.pretrained_model.config.save_pretrained(path)
    parser.retokenizer.tokenizer.save_pretrained(path)
    with replacing(path / "benepar_model.bin") as scratch:
        torch.save(parser.state_dict(), scratch)


class BeneparModel:
    def __init__(self, path: Path) -> None:
        try:
            with current_transformers():
                self.parser = _TolerantParser.from_trained(str(path))
        except Exception as error:  # torch, pickle and transformers each fail in their own way.
            reason = first_line(error)
            raise CtbError(f"{path}: not a benepar model ({reason}); check the path") from error
        self.parser.to(get_torch_default_device()).eval()
        labels = self.parser.config["label_vocab"]
        self._chains = {n: tuple(filter(None, label.split("::"))) for label, n in labels.items()}
        self._tokenizer = getattr(self.parser.retokenizer, "tokenizer", None)
        limits = [_POSITIONS]
        if self._tokenizer is not None:
            limits.append(self._tokenizer.model_max_length)
            limits.append(
                getattr(self.parser.pretrained_model.config, "max_position_embeddings", 0)
            )
        if self.parser.encoder is not None:
            limits.append(self.parser.add_timing.timing_table.shape[0])
        self.max_cost: int = min(filter(None, limits)) - 2

    def readable(self, words: list[str]) -> dict[str, tuple[str, int]]:
        """For each word, what benepar is to read in its place and how many positions that takes.

        A word with no subwords, or too many, would fail its sentence; it is read as unknown.
        """
        plain = [SentenceWrapper.TEXT_NORMALIZATION_MAPPING.get(word, word) for word in words]
        costs = [1] * len(words)
        if self._tokenizer is not None and words:
            with quiet_transformers():
                costs = list(map(len, self._tokenizer(plain, add_special_tokens=False).input_ids))
        return {
            word: (text, cost) if 0 < cost <= self.max_cost else (_UNKNOWN_WORD, 1)
            for word, text, cost in zip(words, plain, costs, strict=True)
        }

    def parse(self, sentences: list[Words], budget: int) -> list[tuple[list[Chain], list[str]]]:
        """Each sentence's spans, and its parts of speech if the model predicts any."""
        lengths = [sum(len(word) for word, _ in sentence) + 2 for sentence in sentences]
        with quiet_torch_struct():
            return map_by_length(self._parse_batch, sentences, lengths, budget)

    def _parse_batch(self, sentences: list[Words]) -> list[tuple[list[Chain], list[str]]]:
        examples = [
            SimpleNamespace(words=[w for w, _ in s], space_after=[x for _, x in s], tree=None)
            for s in sentences
        ]
        return [
            (
                [
                    (int(start), int(end), self._chains[label])
                    for start, end, label in zip(each.starts, each.ends, each.labels, strict=True)
                ],
                [] if each.tags is None else [self.parser.tag_from_index[t] for t in each.tags],
            )
            for each in self.parser.parse(examples, return_compressed=True)
        ]
