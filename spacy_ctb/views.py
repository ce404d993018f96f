"""What users read: the Doc and Span extensions, each built from the stored layers on access."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from spacy.attrs import IS_PUNCT
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from .annotations import Sentence, read_overlapping, read_sentences
from .errors import MissingTreeError
from .trees import Run, Tree, to_dependencies
from .trees.labels import EMPTY_POS, parse_empty
from .trees.whole import WholeTree


@dataclass(frozen=True)
class EmptyCategory:
    """Something left unsaid. It stands before token `position` and depends on `head`."""

    type: str
    position: int
    char_offset: int
    head: Token
    label: str
    antecedent: Span | None
    score: float
    sent: Span = field(repr=False)


@dataclass(frozen=True)
class Constituent:
    """A phrase with at least one overt word."""

    span: Span
    category: str
    tags: tuple[str, ...]
    head: Token


class SentenceView(WholeTree):
    """One sentence's whole tree, tied to the tokens of its Doc."""

    def __init__(self, doc: Doc, sentence: Sentence) -> None:
        super().__init__(sentence.layers, sentence.scheme)
        self.doc, self.tokens = doc, sentence.tokens

    def span(self, node: Tree) -> Span:
        start, end = self.word_range(node)
        return self.doc[self.tokens[start] : self.tokens[end - 1] + 1]

    def head(self, node: Tree) -> Token:
        return self.span(self.structure.head_leaf(node) or node)[0]

    def place(self, node: Tree) -> tuple[int, int]:
        """The token index and character offset at which a node starts."""
        words_before = self.word_range(node)[0]
        if words_before < len(self.tokens):
            following = self.doc[self.tokens[words_before]]
            return following.i, following.idx
        last = self.doc[self.tokens[-1]]
        return last.i + 1, last.idx + len(last)

    @property
    def confidence(self) -> float:
        return math.exp(-sum(self.layers.doubts.values()))

    @cached_property
    def sent(self) -> Span:
        """spaCy's own sentence, with its white space, if that holds the whole tree."""
        words = self.span(self.tree)
        if self.doc.has_annotation("SENT_START") and words[0].sent.end >= words.end:
            return words[0].sent
        return words

    def constituents(self) -> list[Constituent]:
        return [
            Constituent(self.span(node), node.category, node.tags, self.head(node))
            for node in self.nodes
            if node.children
        ]

    def empty_categories(self) -> list[EmptyCategory]:
        runs = {
            id(leaf): run
            for run, phrases in zip(self.layers.empties or (), self.run_phrases, strict=True)
            for phrase in phrases
            for leaf in phrase.leaves()
        }
        leaves = self.tree.leaves() if runs else ()
        return [self._describe(leaf, runs[id(leaf)]) for leaf in leaves if id(leaf) in runs]

    def _describe(self, leaf: Tree, run: Run) -> EmptyCategory:
        gap = self.structure.parent(leaf) or leaf
        antecedent = self.antecedent(gap)
        return EmptyCategory(
            parse_empty(leaf.word)[0],
            *self.place(leaf),
            head=self.head(self.nodes[run.node]),
            label="-".join((gap.category, *gap.tags)),
            antecedent=self.span(antecedent) if antecedent else None,
            score=run.score,
            sent=self.sent,
        )


def sentence_views(doclike: Doc | Span) -> list[SentenceView]:
    if isinstance(doclike, Doc):
        return [SentenceView(doclike, sentence) for sentence in read_sentences(doclike)]
    return [SentenceView(doclike.doc, sentence) for sentence in read_overlapping(doclike)]


def named_views(docs: Doc | Iterable[Doc], first: int = 1) -> Iterator[tuple[SentenceView, str]]:
    """Each sentence with a name for exports: 3-2 is the second of the third Doc."""
    for doc_number, doc in enumerate([docs] if isinstance(docs, Doc) else docs, first):
        for number, view in enumerate(sentence_views(doc), 1):
            yield view, f"{doc_number}-{number}"


def get_trees(doc: Doc) -> list[Tree]:
    return [view.tree for view in sentence_views(doc)]


def _only_view(span: Span) -> SentenceView | None:
    """The view of a sentence, or None if it is all white space."""
    views = sentence_views(span)
    if not views:
        return None
    tokens = views[0].tokens
    if len(views) > 1 or tokens[0] < span.start or tokens[-1] >= span.end:
        raise MissingTreeError(
            f"{span[:10].text!r} is not the sentence of one tree; "
            "use doc._.trees, or doc._.constituents for phrases"
        )
    return views[0]


def get_tree(span: Span) -> Tree | None:
    return view.tree if (view := _only_view(span)) else None


def get_confidence(span: Span) -> float | None:
    return view.confidence if (view := _only_view(span)) else None


def get_empty_categories(doclike: Doc | Span) -> list[EmptyCategory]:
    """One at the very edge of a span belongs to it if its head does."""
    found = [empty for view in sentence_views(doclike) for empty in view.empty_categories()]
    if isinstance(doclike, Doc):
        return found
    start, end = doclike.start, doclike.end
    return [
        empty
        for empty in found
        if start < empty.position < end
        or (empty.position in (start, end) and start <= empty.head.i < end)
    ]


def get_constituents(doc: Doc) -> list[Constituent]:
    return [phrase for view in sentence_views(doc) for phrase in view.constituents()]


def get_dependency_view(doc: Doc) -> Doc:
    """A new Doc of the words and empty categories, with heads and relations."""
    sources: list[Token | None] = []
    words, tags, heads, relations = [], [], [], []
    for view in sentence_views(doc):
        first, overt = len(sources), iter(view.tokens)
        for leaf, head, relation, _ in to_dependencies(view.tree, view.scheme):
            is_empty = leaf.category == EMPTY_POS
            sources.append(None if is_empty else doc[next(overt)])
            words.append(parse_empty(leaf.word)[0] if is_empty else leaf.word)
            tags.append(leaf.category)
            heads.append(first + head)
            relations.append(relation)
    # A Vocab of its own, since displaCy glues * to its neighbour while it counts as punctuation.
    vocab = Vocab(lex_attr_getters=dict(doc.vocab.lex_attr_getters))  # type: ignore[attr-defined]
    result = Doc(
        vocab,
        words=words,
        spaces=[source is not None and bool(source.whitespace_) for source in sources],
        tags=tags,
        heads=heads,
        deps=relations,
        ents=[_entity_tag(source) for source in sources] if doc.ents else None,
    )
    for token, source in zip(result, sources, strict=True):
        if source is None:
            token.lex.set_flag(IS_PUNCT, False)
        token._.is_empty = source is None
        token._.source_i = None if source is None else source.i
    return result


def _entity_tag(token: Token | None) -> str:
    return f"{token.ent_iob_}-{token.ent_type_}" if token is not None and token.ent_type else "O"


Doc.set_extension("trees", getter=get_trees, force=True)
Doc.set_extension("empty_categories", getter=get_empty_categories, force=True)
Doc.set_extension("constituents", getter=get_constituents, force=True)
Doc.set_extension("dependency_view", getter=get_dependency_view, force=True)
Span.set_extension("tree", getter=get_tree, force=True)
Span.set_extension("confidence", getter=get_confidence, force=True)
Span.set_extension("empty_categories", getter=get_empty_categories, force=True)
Token.set_extension("is_empty", default=False, force=True)
Token.set_extension("source_i", default=None, force=True)
