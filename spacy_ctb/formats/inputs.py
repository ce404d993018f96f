"""The kinds of input. Each is read as plain entries, which any process can turn into Docs."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import get_words_and_spaces

from ..annotations import doc_from_trees
from ..errors import CtbError
from ..sentences import set_sentence_starts
from ..training.corpus import make_input
from ..trees import parse_tree, strip
from ..trees.brackets import parse_lines
from .records import ANNOTATION_FIELD, RECORD_KEY

INPUTS = ("text", "lines", "words", "trees", "jsonl")
# spaCy's own limit for one Doc.
MAX_CHARACTERS = 1_000_000


class Entry(NamedTuple):
    """A line's text or one tree's brackets, and the JSON record that it came in, if any."""

    text: str
    record: str | None = None


def read_entries(lines: Iterable[str], source: str, kind: str, field: str) -> Iterator[Entry]:
    """All that can be wrong with the input is found here. `source` names it in messages."""
    if kind == "trees":
        for tree in parse_lines(lines, source):
            strip(tree)  # Refuses a tree with no words, while its place is still known.
            yield Entry(str(tree))
        return
    for number, line in enumerate(lines, 1):
        place = f"{source}:{number}"
        if kind == "jsonl" and not line.strip():
            continue
        entry = Entry(_text_field(line, field, place), line) if kind == "jsonl" else Entry(line)
        if len(entry.text) > MAX_CHARACTERS:
            raise CtbError(f"{place}: over {MAX_CHARACTERS:,} characters; break it into lines")
        yield entry


def _text_field(line: str, field: str, place: str) -> str:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise CtbError(f"{place}: not JSON ({error}); put one object on each line") from None
    text = record.get(field) if isinstance(record, dict) else None
    if not isinstance(text, str):
        raise CtbError(f"{place}: has no text in a field {field!r}; name the field with --field")
    if ANNOTATION_FIELD in record:
        raise CtbError(f"{place}: the output would replace its {ANNOTATION_FIELD!r}; rename that")
    try:
        text.encode()
    except UnicodeError:
        raise CtbError(f"{place}: its text has half of a surrogate pair; remove it") from None
    return text


def make_doc(nlp: Language, entry: Entry, kind: str) -> Doc:
    if kind == "trees":
        return make_input(nlp, doc_from_trees(nlp.vocab, parse_tree(entry.text)), "trees")
    if kind == "words":
        words, spaces = get_words_and_spaces(entry.text.split(), entry.text)
        doc = Doc(nlp.vocab, words=words, spaces=spaces)
    else:
        doc = nlp.make_doc(entry.text)
    if kind in ("lines", "words"):
        set_sentence_starts(doc, [0])
    if entry.record:
        doc.user_data[RECORD_KEY] = entry.record
    return doc
