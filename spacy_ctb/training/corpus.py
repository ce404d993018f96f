"""The corpus reader. spaCy's own drops the trees, and gives the predicted Doc no sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from ..annotations import Sentence, doc_from_trees, read_sentences, write_parses
from ..errors import CtbError
from ..files import list_files
from ..progress import progress
from ..runtime import batch_work
from ..sentences import set_sentence_starts, token_texts
from ..trees import Layers, Tree, iter_trees, load_scheme
from ..views import get_trees

DOCBIN_SUFFIX = ".spacy"
Given = Literal["text", "words", "trees"]
# spaCy builds a reader to initialize and another to train. Both get these, so a parser runs once.
_examples: WeakKeyDictionary[Language, dict[object, list[Example]]] = WeakKeyDictionary()


def read_gold(
    vocab: Vocab, paths: Sequence[str | Path], scheme: str = "ctb", encoding: str = "utf-8"
) -> Iterator[Doc]:
    """Read converted corpora, and bracket files as a Doc for each tree."""
    loaded = load_scheme(scheme)
    for file in list_files(paths):
        if file.suffix == DOCBIN_SUFFIX:
            yield from _read_docbin(vocab, file)
        else:
            yield from (doc_from_trees(vocab, t, loaded) for t in iter_trees([file], encoding))


def read_gold_trees(paths: Sequence[str | Path], encoding: str = "utf-8") -> list[Tree]:
    """Read converted corpora and bracket files as trees."""
    trees: list[Tree] = []
    for file in list_files(paths):
        if file.suffix == DOCBIN_SUFFIX:
            trees += [tree for doc in _read_docbin(Vocab(), file) for tree in get_trees(doc)]
        else:
            trees += iter_trees([file], encoding)
    return trees


def _read_docbin(vocab: Vocab, file: Path) -> Iterator[Doc]:
    try:
        docs = DocBin(store_user_data=True).from_disk(file)
    except ValueError:
        raise CtbError(f"{file}: not a DocBin; make it again with spacy-ctb convert") from None
    return docs.get_docs(vocab)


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
        doc = Doc(nlp.vocab, words=token_texts(gold), spaces=spaces)
    if given == "trees":
        write_parses(doc, [Sentence(s.tokens, Layers(s.layers.bare), s.scheme) for s in sentences])
    set_sentence_starts(doc, starts)
    return doc


@dataclass(frozen=True)
class Corpus:
    paths: tuple[str, ...]
    given: Given = "trees"
    parser: str | None = None
    scheme: str = "ctb"
    encoding: str = "utf-8"

    def __call__(self, nlp: Language) -> Iterator[Example]:
        key = self, tuple((file, file.stat().st_mtime_ns) for file in list_files(self.paths))
        made = _examples.setdefault(nlp, {})
        if key not in made:
            with batch_work():
                made[key] = self._make(nlp)
        return iter(made[key])

    def _make(self, nlp: Language) -> list[Example]:
        golds = list(read_gold(nlp.vocab, self.paths, self.scheme, self.encoding))
        docs: Iterable[Doc] = (make_input(nlp, gold, self.given) for gold in golds)
        if self.parser:
            parser: Any = nlp.get_pipe(self.parser)
            docs = parser.pipe(progress(docs, "trees"), batch_size=1000)
        return [Example(doc, gold) for doc, gold in zip(docs, golds, strict=True)]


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
    return Corpus(tuple(paths), given, parser, scheme, encoding)
