"""The corpus reader. spaCy's own drops the trees, and gives the predicted Doc no sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from ..annotations import Sentence, doc_from_trees, read_sentences, write_parses
from ..errors import CtbError
from ..files import list_files
from ..sentences import set_sentence_starts
from ..trees import Layers, iter_trees, load_scheme

Given = Literal["text", "words", "trees"]


def read_gold(
    nlp: Language, paths: Iterable[str | Path], scheme: str = "ctb", encoding: str = "utf-8"
) -> Iterator[Doc]:
    """Read DocBins, and bracket files as a Doc for each tree."""
    loaded = load_scheme(scheme)
    for file in list_files(paths):
        if file.suffix == ".spacy":
            yield from DocBin(store_user_data=True).from_disk(file).get_docs(nlp.vocab)
        else:
            for tree in iter_trees([file], encoding):
                yield doc_from_trees(nlp.vocab, tree, loaded)


def make_input(nlp: Language, gold: Doc, given: Given) -> Doc:
    """The Doc that a pipeline starts from. It always has the gold sentence boundaries."""
    sentences = read_sentences(gold)
    starts = [sentence.tokens[0] for sentence in sentences]
    if given == "text":
        doc = nlp.make_doc(gold.text)
        offsets = [gold[start].idx for start in starts]
        starts = doc.to_array("IDX").searchsorted(offsets).clip(max=len(doc) - 1).tolist()
    else:
        spaces = gold.to_array("SPACY").tolist()
        doc = Doc(nlp.vocab, words=[token.text for token in gold], spaces=spaces)
    if given == "trees":
        write_parses(doc, [Sentence(s.tokens, Layers(s.layers.bare), s.scheme) for s in sentences])
    set_sentence_starts(doc, starts)
    return doc


@dataclass
class Corpus:
    """Examples are made once and kept, so that `parser` runs once however many epochs do."""

    paths: list[str]
    given: Given = "trees"
    parser: str | None = None
    scheme: str = "ctb"
    encoding: str = "utf-8"
    _made: tuple[Language, list[Example]] | None = field(default=None, repr=False)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self._made is None or self._made[0] is not nlp:
            golds = list(read_gold(nlp, self.paths, self.scheme, self.encoding))
            docs: Iterable[Doc] = (make_input(nlp, gold, self.given) for gold in golds)
            if self.parser:
                docs = nlp.get_pipe(self.parser).pipe(docs, batch_size=1000)  # type: ignore[attr-defined]
            self._made = nlp, [Example(doc, gold) for doc, gold in zip(docs, golds, strict=True)]
        return iter(self._made[1])


@registry.readers("spacy_ctb.Corpus.v1")
def make_corpus(
    path: str | None,
    *,
    silver: str | None = None,
    gold_weight: int = 1,
    given: Given = "trees",
    parser: str | None = None,
    scheme: str = "ctb",
    encoding: str = "utf-8",
) -> Corpus:
    """Read gold trees from a file or folder, and a teacher's trees from `silver`.

    Beside a teacher's trees, each gold tree is shown `gold_weight` times an epoch.
    The predicted Docs hold what is `given`, and then whatever the component named `parser` adds.
    """
    if not path:
        raise CtbError("the corpus has no path; set --paths.train and --paths.dev")
    paths = [*[path] * gold_weight, silver] if silver else [path]
    return Corpus(paths, given, parser, scheme, encoding)
