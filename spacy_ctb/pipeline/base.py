"""What the three trainable components share: bundled weights, the update step and saving."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate

from ..annotations import Sentence, has_trees, read_sentences
from ..errors import CtbError
from ..models.bert_encoder import find_bert
from ..models.layers import Layer, widen
from ..models.weights import load_weights, shape_of, weights_to_bytes
from ..pretrained import DEFAULT_PIPELINE, PRETRAINED
from ..runtime import batch_work, make_torch_safe_to_fork
from ..trees import Layers, Scheme, load_scheme
from ..trees.scheme import DEFAULT_SCHEME, scheme_from_reference
from .streaming import annotate_stream

FORMAT_VERSION = 1
Scorer = Callable[..., dict[str, Any]]


def gold_sentences(example: Example) -> list[Sentence]:
    """An example with no gold trees teaches nothing."""
    return read_sentences(example.reference) if has_trees(example.reference) else []


class TreePipe(TrainablePipe):
    """Until it is initialized or loaded, a component with the default model and scheme takes
    the bundled Chinese weights when it first needs any.
    """

    factory_name: ClassVar[str]
    default_model: ClassVar[dict[str, Any]]

    def __init__(
        self, vocab: Vocab, model: Layer, name: str, *, scheme: str, scorer: Scorer | None
    ) -> None:
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg: dict[str, Any] = {}
        # Read only on `initialize`: a saved component carries its scheme, wherever the file is.
        self.scheme_name = scheme
        make_torch_safe_to_fork()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg.get("labels", ()))

    @property
    def scheme(self) -> Scheme:
        return scheme_from_reference(self.cfg["scheme"])

    def label_numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.labels)}

    def __call__(self, doc: Doc) -> Doc:
        return self.annotate([doc])[0]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return annotate_stream(self, self.annotate, stream, batch_size)

    def annotate(self, docs: list[Doc]) -> list[Doc]:
        with self.batch_work():
            return self.apply(docs, self.predict(docs))

    def apply(self, docs: list[Doc], predictions: Any) -> list[Doc]:
        """Set the annotations, and return the Docs that have them."""
        self.set_annotations(docs, predictions)
        return docs

    def batch_work(self) -> AbstractContextManager[Any]:
        return batch_work(with_torch=find_bert(self.model) is not None)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{self.name}.update")
        self.require_weights()
        set_dropout_rate(self.model, drop)
        losses = {} if losses is None else losses
        with self.batch_work():
            losses[self.name] = losses.get(self.name, 0.0) + self.learn(examples)
        if sgd:
            self.finish_update(sgd)
        return losses

    def learn(self, examples: Sequence[Example]) -> float:
        """Add the gradient of the examples' loss to the model, and return the loss."""
        raise NotImplementedError

    def add_labels(self, golds: Sequence[Layers]) -> list[str]:
        """Make a trained model able to learn the labels of more trees, and return the new ones."""
        raise NotImplementedError

    def extend(self, key: str, labels: Iterable[str], layer: str) -> list[str]:
        """Append the new labels to a list in `cfg`, and a class for each to an output layer."""
        new = sorted(set(labels) - set(self.cfg[key]))
        self.cfg[key] += new
        widen(self.model.get_ref(layer), [True] * len(new))
        return new

    def start_afresh(self, get_examples: Callable[[], Iterable[Example]]) -> list[Sentence]:
        """Forget all labels, take up the configured scheme, and read the gold sentences."""
        scheme = load_scheme(self.scheme_name)
        sentences = [sentence for example in get_examples() for sentence in gold_sentences(example)]
        if not sentences:
            raise CtbError(
                f"{self.name}: no example has gold trees to learn labels from; read them with "
                "spacy_ctb.Corpus.v1, or skip initialize to use the bundled weights"
            )
        self._set_cfg({"version": FORMAT_VERSION, "scheme": scheme.reference})
        return sentences

    def require_weights(self) -> None:
        if self.cfg:
            return
        default = registry.resolve({"model": self.default_model})["model"]
        if self.scheme_name != DEFAULT_SCHEME or shape_of(self.model) != shape_of(default):
            raise CtbError(
                f"{self.name} has no weights: the bundled ones fit only the default model and "
                "scheme; train it with `spacy train`, or source it from a trained pipeline"
            )
        self.from_disk(PRETRAINED / DEFAULT_PIPELINE / self.factory_name)

    def _set_cfg(self, cfg: dict[str, Any]) -> None:
        if cfg["version"] > FORMAT_VERSION:
            raise CtbError(f"{self.name} was saved by a later spacy_ctb; upgrade to load it")
        self.cfg = cfg

    def _to_parts(self) -> dict[str, bytes]:
        self.require_weights()
        return {"cfg": srsly.json_dumps(self.cfg).encode(), "model": weights_to_bytes(self.model)}

    def _from_parts(self, parts: dict[str, bytes]) -> Self:
        self._set_cfg(srsly.json_loads(parts["cfg"]))
        load_weights(self.model, parts["model"])
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps(self._to_parts()))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._from_parts(srsly.msgpack_loads(bytes_data))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        parts = self._to_parts()
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, data in parts.items():
            Path(path, name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._from_parts({name: Path(path, name).read_bytes() for name in ("cfg", "model")})
