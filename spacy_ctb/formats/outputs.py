"""The output formats. Batches of Docs are rendered apart, in any process, and then joined."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, DocBin

from ..views import SentenceView, named_views
from .conllu import conllu_block
from .inline import inline
from .page import PAGE_END, page_start, section
from .records import ANNOTATION_FIELD, to_record

_BY_SENTENCE: dict[str, Callable[[SentenceView, str], str]] = {
    "brackets": lambda view, _: f"{view.tree}\n",
    "inline": lambda view, _: f"{inline(view.tree)}\n",
    "indented": lambda view, _: f"{view.tree.pretty()}\n\n",
    "conllu": conllu_block,
    "html": section,
}
FORMATS = (*_BY_SENTENCE, "jsonl", "docbin")
SUFFIXES = {"brackets": ".mrg", "indented": ".mrg", "inline": ".txt", "docbin": ".spacy"}


class Part(NamedTuple):
    data: bytes
    confidence: float = 1.0


def render(docs: Sequence[Doc], form: str, *, first: int, keep_blanks: bool) -> list[Part]:
    """`first` numbers the first Doc. With `keep_blanks`, a blank line is answered by one."""
    if form == "docbin":
        return [Part(DocBin(store_user_data=True, docs=docs).to_bytes())]
    if form == "jsonl":
        return list(map(_json_line, docs))
    parts = []
    for number, doc in enumerate(docs, first):
        views = list(named_views([doc], number))
        parts += [Part(_BY_SENTENCE[form](*each).encode(), each[0].confidence) for each in views]
        if not views and keep_blanks and form in ("brackets", "inline"):
            parts.append(Part(b"\n"))
    return parts


def _json_line(doc: Doc) -> Part:
    record = to_record(doc)
    line = json.dumps(record, ensure_ascii=False) + "\n"
    confidence = min((each["confidence"] for each in record[ANNOTATION_FIELD]), default=1)
    # A field of the user's may hold half a surrogate pair; this gives it back as it was.
    return Part(line.encode("utf-8", "backslashreplace"), confidence)


def join(parts: Iterable[Part], form: str) -> Iterator[bytes]:
    if form == "docbin":
        merged = DocBin(store_user_data=True)
        for part in parts:
            merged.merge(DocBin(store_user_data=True).from_bytes(part.data))
        yield merged.to_bytes()
        return
    if form == "html":
        yield page_start().encode()
    yield from (part.data for part in parts)
    if form == "html":
        yield PAGE_END.encode()
