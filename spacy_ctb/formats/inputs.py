"""The four kinds of input, each read as a stream of Docs."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import doc_from_trees, doc_from_words
from ..errors import CtbError
from ..sentences import set_sentence_starts
from ..training.corpus import make_input
from ..trees.brackets import parse_lines

INPUTS = ("text", "lines", "words", "trees")


def read_docs(nlp: Language, lines: Iterable[str], source: str, kind: str) -> Iterator[Doc]:
    """Yield a Doc for each tree, or for each line. `source` names the input in messages."""
    if kind == "trees":
        for tree in parse_lines(lines, source):
            yield make_input(nlp, doc_from_trees(nlp.vocab, tree), "trees")
        return
    for number, line in enumerate(lines, 1):
        if len(line) > nlp.max_length:
            raise CtbError(
                f"{source}:{number}: the line has over {nlp.max_length:,} characters; "
                "break it between sentences"
            )
        doc = doc_from_words(nlp.vocab, line.split()) if kind == "words" else nlp.make_doc(line)
        if kind != "text":
            set_sentence_starts(doc, [0])
        yield doc
