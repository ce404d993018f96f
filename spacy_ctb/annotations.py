"""How a Doc stores trees. No other module knows.

Each sentence's layers are one JSON string in the Token extension `ctb_tree` of its first
word. spaCy moves Token extensions along with their tokens, and a string comes back from
every kind of copying and saving exactly as it went in.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from . import benepar_spans
from .errors import CtbError, MissingTreeError, TreeError
from .sentences import set_sentence_starts, token_texts
from .trees import BareTree, Layers, Run, Scheme, Tree, load_scheme, parse_tree, strip
from .trees.scheme import DEFAULT_SCHEME, scheme_from_reference
from .trees.tree import escape

FORMAT_VERSION = 1
_EXTENSION = "ctb_tree"
_UNSEGMENTED = "spacy_ctb.unsegmented"
_PENN_NAMES = {"-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

Token.set_extension(_EXTENSION, default=None, force=True)


@dataclass
class Sentence:
    """A sentence's layers, and the index in the Doc of each of its words."""

    tokens: list[int]
    layers: Layers
    scheme: Scheme


def mark_unsegmented(doc: Doc) -> None:
    """Say that the tokens are characters, which `ctb_parser` is to join into words."""
    doc.user_data[_UNSEGMENTED] = True


def is_unsegmented(doc: Doc) -> bool:
    return _UNSEGMENTED in doc.user_data


def user_data_once_segmented(doc: Doc) -> dict[Any, Any]:
    return {key: value for key, value in doc.user_data.items() if key != _UNSEGMENTED}


def read_sentences(doc: Doc) -> list[Sentence]:
    """Every sentence of a Doc. Raises `MissingTreeError` unless all its words are in trees."""
    chains = benepar_spans.stock_chains(doc)
    if chains is None:
        return list(_stored_sentences(doc, 0, len(doc)))
    if not chains or chains[-1][1] != len(doc):
        raise _stale(doc[:])
    scheme = scheme_from_reference(DEFAULT_SCHEME)
    return [
        Sentence(tokens, Layers(bare), scheme)
        for tokens, bare in benepar_spans.sentence_trees(doc, chains)
    ]


def read_overlapping(span: Span) -> list[Sentence]:
    """The sentences that share a word with a span, in time that does not grow with the Doc."""
    doc, start = span.doc, span.start
    if benepar_spans.stock_chains(doc) is not None:
        write_sentences(doc, read_sentences(doc))
    while 0 < start < len(doc) and not doc.user_data.get(_key(doc[start])):
        start -= 1
    return [
        each for each in _stored_sentences(doc, start, span.end) if each.tokens[-1] >= span.start
    ]


def has_trees(doc: Doc) -> bool:
    try:
        return bool(doc.user_data) and not is_unsegmented(doc) and bool(read_sentences(doc))
    except MissingTreeError:
        return False


def write_sentences(doc: Doc, sentences: Iterable[Sentence]) -> None:
    """Replace all the trees of a Doc."""
    benepar_spans.take_over(doc)
    for key in [key for key in doc.user_data if isinstance(key, tuple) and _EXTENSION in key]:
        del doc.user_data[key]
    for sentence in sentences:
        doc.user_data[_key(doc[sentence.tokens[0]])] = _encode(sentence)


def write_parses(doc: Doc, sentences: Sequence[Sentence]) -> None:
    """Store new trees, and fill in each `tag_` that is unset."""
    write_sentences(doc, sentences)
    tags = doc.to_array("TAG").tolist()
    add_string = doc.vocab.strings.add
    for sentence in sentences:
        bare = sentence.layers.bare
        for index, leaf in zip(sentence.tokens, bare.leaves, strict=True):
            tags[index] = tags[index] or add_string(bare.labels[leaf])
    doc.from_array(["TAG"], numpy.array(tags, "uint64")[:, None])  # type: ignore[arg-type]


def set_trees(
    doc: Doc, trees: Tree | str | Iterable[Tree | str], scheme: str | Path | Scheme = DEFAULT_SCHEME
) -> Doc:
    """Put trees, one a sentence, on a Doc that has the same words, and return the Doc.

    Function tags and empty categories in the trees stay until a component replaces them.
    """
    scheme = scheme if isinstance(scheme, Scheme) else load_scheme(scheme)
    tokens = iter(doc)
    sentences = []
    for given in [trees] if isinstance(trees, Tree | str) else trees:
        tree = given if isinstance(given, Tree) else parse_tree(str(given))
        layers = strip(tree)
        matched = [_next_token(tokens, word, tree) for word in layers.bare.words]
        layers.bare.words = [token.text for token in matched]
        sentences.append(Sentence([token.i for token in matched], layers, scheme))
    if left_over := next((token for token in tokens if not token.text.isspace()), None):
        raise TreeError(
            f"the trees end before token {left_over.i}, {left_over.text!r}; "
            "give a tree for every sentence of the Doc"
        )
    doc.user_data.pop(_UNSEGMENTED, None)
    write_parses(doc, sentences)
    set_sentence_starts(doc, [sentence.tokens[0] for sentence in sentences])
    return doc


def doc_from_trees(
    vocab: Vocab, trees: Tree | Sequence[Tree], scheme: str | Path | Scheme = DEFAULT_SCHEME
) -> Doc:
    """Make a Doc of the trees' own words, with the trees on it."""
    trees = [trees] if isinstance(trees, Tree) else trees
    return set_trees(doc_from_words(vocab, [w for t in trees for w in t.words()]), trees, scheme)


def doc_from_words(vocab: Vocab, words: list[str]) -> Doc:
    """Join words as Chinese is written: with a space only where Latin words or numbers meet."""
    spaces = [need_space(*pair) for pair in zip(words, [*words[1:], ""], strict=False)]
    return Doc(vocab, words=words, spaces=spaces)


def need_space(left: str, right: str) -> bool:
    edge = left[-1] + right[:1]
    return edge.isascii() and len(edge) == 2 and (edge.isalpha() or edge.isdigit())


def _next_token(tokens: Iterator[Token], word: str, tree: Tree) -> Token:
    token = next((token for token in tokens if not token.text.isspace() or word.isspace()), None)
    if token is None or escape(token.text) not in (escape(word), _PENN_NAMES.get(word)):
        found = "has ended" if token is None else f"has {token.text!r} (token {token.i})"
        raise TreeError(
            f"{tree.place}: the tree has {word!r} where the Doc {found}; the words must be the "
            "same, so make the Doc with spacy_ctb.doc_from_trees(nlp.vocab, trees)"
        )
    return token


def _key(token: Token) -> Any:
    return ("._.", _EXTENSION, token.idx, None)


def _checksum(words: list[str]) -> int:
    return zlib.crc32("\0".join(words).encode())


def _encode(sentence: Sentence) -> str:
    layers, tokens = sentence.layers, sentence.tokens
    return _to_json(
        {
            "version": FORMAT_VERSION,
            "scheme": sentence.scheme.reference,
            "offsets": [index - tokens[0] for index in tokens],
            "checksum": _checksum(layers.bare.words),
            "labels": layers.bare.labels,
            "parents": layers.bare.parents,
            "functions": layers.functions,
            "empties": layers.empties,
            "indices": layers.indices,
            "doubts": layers.doubts,
        }
    )


def _stored_sentences(doc: Doc, start: int, end: int) -> Iterator[Sentence]:
    is_whole = end - start == len(doc)
    text_at = token_texts(doc).__getitem__ if is_whole else lambda index: doc[index].text
    while start < end:
        if stored := doc.user_data.get(_key(doc[start])):
            sentence = _decode(doc, start, json.loads(stored), text_at)
            start = sentence.tokens[-1] + 1
            yield sentence
        elif doc[start].text.isspace():
            start += 1
        else:
            raise MissingTreeError(
                f"there is no tree for {doc[start : start + 10].text!r}. Put ctb_parser, "
                "ctb_benepar or benepar earlier in the pipeline, or call spacy_ctb.set_trees. "
                "A saved Doc keeps its trees only with DocBin(store_user_data=True)."
            )


def _decode(
    doc: Doc, first: int, record: dict[str, Any], text_at: Callable[[int], str]
) -> Sentence:
    if record["version"] > FORMAT_VERSION:
        raise CtbError("this Doc's trees were stored by a later spacy_ctb; upgrade to read them")
    tokens = [first + offset for offset in record["offsets"]]
    words = list(map(text_at, tokens)) if tokens[-1] < len(doc) else []
    if _checksum(words) != record["checksum"]:
        raise _stale(doc[first:])
    layers = Layers(
        BareTree(words, record["labels"], record["parents"]),
        _by_node(record["functions"]),
        record["empties"] and [Run(*run) for run in record["empties"]],
        _by_node(record["indices"]),
        record["doubts"],
    )
    return Sentence(tokens, layers, scheme_from_reference(record["scheme"]))


def _by_node(stored: dict[str, str] | None) -> dict[int, str] | None:
    return None if stored is None else {int(node): text for node, text in stored.items()}


def _stale(span: Span) -> MissingTreeError:
    return MissingTreeError(
        f"the tokens of {span[:10].text!r} were merged, split or cut off after parsing, so its "
        "tree no longer fits; retokenize before the parser, or parse again"
    )
