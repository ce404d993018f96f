"""`ctb_benepar`: bare trees from any benepar model."""

import io
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..annotations import Sentence, is_unsegmented, write_parses
from ..benepar_spans import UNKNOWN_POS, bare_tree, chains_for_doc, set_chains
from ..errors import CtbError
from ..extras import import_extra
from ..runtime import make_torch_safe_to_fork
from ..sentences import cut_sentence, sentence_words, set_sentence_starts
from ..trees import Layers, Scheme, load_scheme
from ..trees.pieces import join_pieces
from ..trees.scheme import scheme_from_reference
from .base import Scorer
from .streaming import annotate_stream

if TYPE_CHECKING:
    from ..models.benepar_model import BeneparModel


def _backend() -> ModuleType:
    return import_extra("spacy_ctb.models.benepar_model", "benepar")


class BeneparParser(Pipe):
    """Gives the stock component's trees and fills its extensions, replacing any earlier trees.

    It also batches across Docs, skips white space, parses a sentence that is too long for the
    model in pieces, and saves the model itself with the pipeline.
    """

    def __init__(
        self, name: str, *, model: str, scheme: str, batch_characters: int, scorer: Scorer | None
    ) -> None:
        self.name, self.scorer = name, scorer
        # Opened on first use: a saved pipeline has its own copies, whatever the config names.
        self.model_name, self.scheme_name = model, scheme
        self.batch_characters = batch_characters
        make_torch_safe_to_fork()

    @cached_property
    def benepar(self) -> "BeneparModel":
        model: BeneparModel = _backend().BeneparModel(_backend().find_model(self.model_name))
        return model

    @cached_property
    def scheme(self) -> Scheme:
        return load_scheme(self.scheme_name)

    def __call__(self, doc: Doc) -> Doc:
        return self.annotate([doc])[0]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return annotate_stream(self, self.annotate, stream, batch_size)

    def annotate(self, docs: list[Doc]) -> list[Doc]:
        if any(map(is_unsegmented, docs)):
            raise CtbError(f"{self.name} needs words; put it after ctb_parser, or use pkuseg")
        readable = self.benepar.readable(list({token.text for doc in docs for token in doc}))
        by_doc = [[self._cut(doc, s, readable) for s in sentence_words(doc)] for doc in docs]
        inputs = [
            [
                (readable[doc[index].text][0], bool(doc[index].whitespace_) or after > index + 1)
                for index, after in zip(piece, [*piece[1:], 0], strict=True)
            ]
            for doc, sentences in zip(docs, by_doc, strict=True)
            for pieces in sentences
            for piece in pieces
        ]
        parses = iter(self.benepar.parse(list(inputs), self.batch_characters))
        for doc, sentences in zip(docs, by_doc, strict=True):
            parsed = [self._join(doc, [(x, next(parses)) for x in pieces]) for pieces in sentences]
            write_parses(doc, parsed)
            set_sentence_starts(doc, [sentence.tokens[0] for sentence in parsed])
            set_chains(doc, chains_for_doc(doc, [(s.tokens, s.layers.bare) for s in parsed]))
        return docs

    def _cut(
        self, doc: Doc, tokens: list[int], readable: dict[str, tuple[str, int]]
    ) -> list[list[int]]:
        words = [doc[index].text for index in tokens]
        cuts = cut_sentence(words, [readable[word][1] for word in words], self.benepar.max_cost)
        return [tokens[start:end] for start, end in cuts]

    def _join(self, doc: Doc, pieces: list[tuple[list[int], Any]]) -> Sentence:
        trees = [
            bare_tree(
                [doc[index].text for index in tokens],
                pos or [doc[index].tag_ or UNKNOWN_POS for index in tokens],
                chains,
            )
            for tokens, (chains, pos) in pieces
        ]
        all_tokens = [index for tokens, _ in pieces for index in tokens]
        return Sentence(all_tokens, Layers(join_pieces(trees, self.scheme)), self.scheme)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        _backend().save_model(self.benepar.parser, Path(path, "model"))
        Path(path, "scheme").write_text(self.scheme.reference, encoding="utf-8")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.benepar = _backend().BeneparModel(Path(path, "model"))
        self.scheme = scheme_from_reference(Path(path, "scheme").read_text(encoding="utf-8"))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(saved := Path(folder, "saved"))
            return Path(shutil.make_archive(str(saved), "zip", saved)).read_bytes()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory() as folder, zipfile.ZipFile(io.BytesIO(bytes_data)) as archive:
            archive.extractall(folder)
            return self.from_disk(folder)


@Language.factory(
    "ctb_benepar",
    assigns=["token._.ctb_tree", "token.tag", "token.is_sent_start", "doc.sents"],
    default_config={
        "model": "benepar_zh2",
        "scheme": "ctb",
        "batch_characters": 1000,
        "scorer": {"@scorers": "spacy_ctb.parser_scorer.v1"},
    },
    default_score_weights={"bracket_f": 0.0},
)
def make_benepar_parser(
    nlp: Language, name: str, model: str, scheme: str, batch_characters: int, scorer: Scorer | None
) -> BeneparParser:
    return BeneparParser(
        name, model=model, scheme=scheme, batch_characters=batch_characters, scorer=scorer
    )
