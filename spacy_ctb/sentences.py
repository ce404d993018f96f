"""Finding sentences by rule, and cutting those that are too long to parse whole."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy
from spacy.tokens import Doc

_SENTENCE_END = re.compile(
    r"""
    (?P<aside> 《[^《》\n]{0,60}》 | （[^（）\n]{0,60}[^（）。\n]） )
    | (?P<line> [\n\r\u2028\u2029] )
    | (?P<straight_quote> " )
    | (?: [。｡！？] | [!?](?![A-Za-z0-9=]) | (?<=[\u4e00-\u9fff])[.．](?![.．A-Za-z0-9]) )
      [。｡！？!?…]* (?P<closer> [”’」』）)】]* )
    """,
    re.VERBOSE,
)
# What carries a sentence on after a quotation's own final mark: a comma, 的, or "she said."
_CONTINUATION = re.compile(
    r"[，,、；;的]|[^。！？“「：\n]{0,12}(?:[说說问問喊叫答称稱]|(?<!知)道|表示)[着著]?[。，]"
)
_CLAUSE_MARKS = ("。！？!?", "；;", "，,：:", "、")


def _sentence_ends(text: str) -> Iterator[int]:
    in_straight_quote = False
    for match in _SENTENCE_END.finditer(text):
        end = match.end()
        if match["line"]:
            in_straight_quote = False
            yield end
        elif match["straight_quote"]:
            in_straight_quote = not in_straight_quote
        elif not match["aside"]:
            closes_quote = in_straight_quote and text.startswith('"', end)
            end += closes_quote
            if not ((closes_quote or match["closer"]) and _CONTINUATION.match(text, end)):
                yield end


def token_texts(doc: Doc) -> list[str]:
    """Several times faster than making a Token for each."""
    return list(map(doc.vocab.strings.__getitem__, doc.to_array("ORTH").tolist()))


def sentence_words(doc: Doc) -> list[list[int]]:
    """The tokens of each sentence, less white space. Boundaries already on the Doc are kept."""
    texts = token_texts(doc)
    words = [index for index, text in enumerate(texts) if not text.isspace()]
    if doc.has_annotation("SENT_START"):
        starts = numpy.flatnonzero(doc.to_array("SENT_START") == 1).tolist()
    else:
        spaces = doc.to_array("SPACY").tolist()
        spaced = [text + " " if space else text for text, space in zip(texts, spaces, strict=True)]
        offsets = [0, *accumulate(map(len, spaced))]
        starts = [bisect_left(offsets, end) for end in _sentence_ends("".join(spaced))]
    cuts = sorted({0, len(words), *(bisect_left(words, start) for start in starts)})
    return [words[start:end] for start, end in pairwise(cuts)]


def set_sentence_starts(doc: Doc, starts: Iterable[int]) -> None:
    """Mark sentences, unless a dependency parse has fixed them. White space joins the last one."""
    if len(doc) and not doc.has_annotation("DEP"):
        marks: Any = numpy.full(len(doc), -1, dtype="int64")
        marks[[0, *list(starts)[1:]]] = 1
        doc.from_array("SENT_START", marks.view("uint64"))


def cut_sentence(words: Sequence[str], costs: Sequence[int], limit: int) -> list[tuple[int, int]]:
    """Cut words into (start, end) pieces of at most `limit` cost, at the strongest marks."""
    if sum(costs) <= limit:
        return [(0, len(words))]
    totals = [0, *accumulate(costs)]
    cuts = [0]
    while totals[-1] - totals[cuts[-1]] > limit and cuts[-1] < len(words) - 1:
        start = cuts[-1]
        furthest = max(start + 1, bisect_left(totals, totals[start] + limit + 1) - 1)
        ends = range(furthest, start + (furthest - start) // 4, -1)
        marked = (end for marks in _CLAUSE_MARKS for end in ends if words[end - 1] in marks)
        cuts.append(next(marked, furthest))
    return list(pairwise([*cuts, len(words)]))
