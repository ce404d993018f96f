"""What `function_tagger` and `ec_detector` share: each reads bare trees and decides one layer."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..annotations import Sentence, has_trees, read_sentences, write_sentences
from ..errors import CtbError
from ..models.forest import Forest
from ..models.layers import Array, Layer
from ..models.tree_network import Query
from ..trees import BareTree, Layers
from ..trees.noise import disturb
from .base import Scorer, TreePipe, gold_sentences

TREE_NETWORK = {
    "@architectures": "spacy_ctb.TreeNetwork.v1",
    "hidden_width": 96,
    "depth": 3,
    "max_features": 20_000,
    "tensor_width": 0,
}
_WORDS_PER_BATCH = 1500


class Lesson(NamedTuple):
    """A tree to train on, the gold layers for the same words, and the words' vectors."""

    tree: BareTree
    gold: Layers
    vectors: Array | None


class LayerPipe(TreePipe):
    default_model = TREE_NETWORK

    def __init__(
        self,
        vocab: Vocab,
        model: Layer,
        name: str,
        *,
        scheme: str,
        noise: float,
        scorer: Scorer | None,
    ) -> None:
        """`noise` is the share of training trees that are made to look like another parser's."""
        super().__init__(vocab, model, name, scheme=scheme, scorer=scorer)
        self.noise = noise

    def choose_labels(self, golds: list[Layers]) -> int:
        """Put the labels in `cfg`, and return the number of classes."""
        raise NotImplementedError

    def query(self, forest: Forest) -> Query:
        raise NotImplementedError

    def decide(self, query: Query, logits: Array, layers: list[Layers]) -> None:
        """Write this component's layer into each of `layers`."""
        raise NotImplementedError

    def get_loss(self, query: Query, logits: Array, golds: list[Layers]) -> tuple[float, Array]:
        raise NotImplementedError

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        golds = [sentence.layers for sentence in self.start_afresh(get_examples)]
        class_count = self.choose_labels(golds)
        forest = Forest([gold.bare for gold in golds], self.scheme)
        self.model.initialize(X=self.query(forest), Y=class_count)

    def predict(self, docs: Iterable[Doc]) -> list[list[Sentence]]:
        """Each Doc's sentences, with this component's layer decided anew."""
        self.require_weights()
        by_doc = [(doc, read_sentences(doc)) for doc in docs]
        pending = [(doc, sentence) for doc, sentences in by_doc for sentence in sentences]
        layers, vectors, words = [], [], 0
        for count, (doc, sentence) in enumerate(pending, 1):
            sentence.scheme = self.scheme
            layers.append(sentence.layers)
            vectors.append(self._vectors(doc, sentence))
            words += len(sentence.tokens)
            if words >= _WORDS_PER_BATCH or count == len(pending):
                query = self._query([each.bare for each in layers], vectors)
                self.decide(query, self.model.predict(query), layers)
                layers, vectors, words = [], [], 0
        return [sentences for _, sentences in by_doc]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[list[Sentence]]) -> None:
        for doc, sentences in zip(docs, predictions, strict=True):
            write_sentences(doc, sentences)

    def learn(self, examples: Sequence[Example]) -> float:
        lessons = [lesson for example in examples for lesson in self._lessons(example)]
        if not lessons:
            return 0.0
        trees = [disturb(x.tree) if random.random() < self.noise else x.tree for x in lessons]
        query = self._query(trees, [lesson.vectors for lesson in lessons])
        logits, backprop = self.model.begin_update(query)
        loss, d_logits = self.get_loss(query, logits, [lesson.gold for lesson in lessons])
        backprop(d_logits / len(lessons))
        return loss / len(lessons)

    def _lessons(self, example: Example) -> list[Lesson]:
        """Learn on the predicted Doc's tree where it has the gold words, and else on the gold."""
        doc = example.predicted
        given = read_sentences(doc) if has_trees(doc) else []
        by_words = {tuple(sentence.layers.bare.words): sentence for sentence in given}
        lessons = []
        for gold in gold_sentences(example):
            match = by_words.get(tuple(gold.layers.bare.words))
            vectors = self._vectors(doc, match) if match else self._vectors(example.reference, gold)
            lessons.append(Lesson((match or gold).layers.bare, gold.layers, vectors))
        return lessons

    def _vectors(self, doc: Doc, sentence: Sentence) -> Array | None:
        width = self.model.attrs["tensor_width"]
        if not width:
            return None
        if doc.tensor.shape != (len(doc), width):
            raise CtbError(
                f"{self.name} reads vectors of width {width} from doc.tensor, which this Doc "
                "lacks; run the pipeline's ctb_parser first (it keeps trees that are given)"
            )
        return numpy.asarray(doc.tensor)[sentence.tokens]

    def _query(self, trees: list[BareTree], vectors: list[Any]) -> Query:
        joined = None if vectors[0] is None else numpy.concatenate(vectors)
        return self.query(Forest(trees, self.scheme, joined))
