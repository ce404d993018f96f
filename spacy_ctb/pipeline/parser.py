"""`ctb_parser`: bare trees with parts of speech, and words too if the Doc has only characters."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..annotations import (
    Sentence,
    has_trees,
    is_unsegmented,
    need_space,
    read_sentences,
    user_data_once_segmented,
    write_parses,
)
from ..batching import group_by_length, map_by_length
from ..characters import plain_form
from ..models import span_parser
from ..models.character_encoder import seed_characters
from ..models.layers import Array, Layer
from ..models.span_parser import Parse, Text
from ..sentences import cut_sentence, sentence_words, set_sentence_starts, token_texts
from ..trees import BareTree, Layers
from ..trees.pieces import join_pieces
from .base import Scorer, TreePipe, gold_sentences

SPAN_PARSER = {
    "@architectures": "spacy_ctb.SpanParser.v1",
    "fence_width": 320,
    "span_width": 128,
    "label_width": 256,
    "encoder": {
        "@architectures": "spacy_ctb.CharacterLSTM.v1",
        "hidden_width": 192,
        "depth": 3,
        "character_width": 128,
        "bigram_width": 64,
        "max_bigrams": 70_000,
    },
}
_CHAIN_JOINER = " "
# Longer gold sentences are beyond BERT's 512 positions, and cost cubic time for no gain.
_LONGEST_LESSON = 500


class ParsedSentence(NamedTuple):
    """`tokens` holds the first and last token of each word, which differ only if unsegmented."""

    tokens: list[tuple[int, int]]
    layers: Layers
    vectors: Array | None


class _Piece(NamedTuple):
    """A sentence, or part of a long one. `starts` are its tokens' fences in `text`."""

    tokens: list[int]
    words: list[str]
    starts: list[int]
    text: Text


def _spell(plain: list[str]) -> tuple[str, list[int]]:
    """The characters that the encoder reads, and the fence before each word and after the last."""
    spaced = [
        word + " " if word[-1] <= "z" and need_space(word, following) else word
        for word, following in pairwise([*plain, ""])
    ]
    return "".join(spaced), [0, *accumulate(map(len, spaced))]


class Parser(TreePipe):
    """A label is a chain of categories over one span, such as `IP VP`.

    A sentence of over `max_length` characters is parsed in pieces, which are joined under one
    clause. Trees that a Doc already has are kept, unless `overwrite` is set. `set_tensor` leaves
    a vector for each word in `doc.tensor`.
    """

    factory_name = "ctb_parser"
    default_model = SPAN_PARSER

    def __init__(
        self,
        vocab: Vocab,
        model: Layer,
        name: str,
        *,
        scheme: str,
        max_length: int,
        overwrite: bool,
        set_tensor: bool,
        scorer: Scorer | None,
    ) -> None:
        super().__init__(vocab, model, name, scheme=scheme, scorer=scorer)
        self.max_length, self.overwrite, self.set_tensor = max_length, overwrite, set_tensor

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        character_vectors: str | None = None,
    ) -> None:
        """`character_vectors` is the file of a teacher's vectors that `spacy-ctb distil` wrote."""
        trees = [sentence.layers.bare for sentence in self.start_afresh(get_examples)]
        chains, pos = _inventory(trees)
        self.cfg["labels"] = sorted(chains or self.scheme.clauses[:1])
        self.cfg["pos"] = sorted(pos)
        texts = [_spell(list(map(plain_form, tree.words)))[0] for tree in trees]
        self.model.initialize(X=texts, Y=(len(self.labels) + 1, len(self.cfg["pos"])))
        if character_vectors:
            with numpy.load(character_vectors) as saved:
                seed_characters(self.model.get_ref("encoder"), saved["codes"], saved["vectors"])

    def add_labels(self, golds: Sequence[Layers]) -> list[str]:
        chains, pos = _inventory([gold.bare for gold in golds])
        return self.extend("labels", chains, "label") + self.extend("pos", pos, "pos")

    def apply(self, docs: list[Doc], predictions: list[list[ParsedSentence]]) -> list[Doc]:
        for number, doc in enumerate(docs):
            if is_unsegmented(doc):
                docs[number], predictions[number] = _merge_words(doc, predictions[number])
        return super().apply(docs, predictions)

    def predict(self, docs: Iterable[Doc]) -> list[list[ParsedSentence]]:
        self.require_weights()
        by_doc = [self._pieces(doc) for doc in docs]
        texts = [piece.text for sentences in by_doc for pieces in sentences for piece in pieces]
        parse = partial(span_parser.parse, self.model, keep_vectors=self.set_tensor)
        lengths = [len(text.characters) + 2 for text in texts]
        parses = iter(map_by_length(parse, texts, lengths, self._batch_size))
        chains = [[], *(label.split(_CHAIN_JOINER) for label in self.labels)]
        return [
            [self._assemble([(x, next(parses)) for x in pieces], chains) for pieces in sentences]
            for sentences in by_doc
        ]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[list[ParsedSentence]]) -> None:
        for doc, parsed in zip(docs, predictions, strict=True):
            sentences = [
                Sentence([first for first, _ in each.tokens], each.layers, self.scheme)
                for each in parsed
            ]
            if self.set_tensor:
                width = self.model.get_ref("encoder").get_dim("nO")
                tensor = numpy.zeros((len(doc), width), "float32")
                for sentence, each in zip(sentences, parsed, strict=True):
                    tensor[sentence.tokens] = each.vectors
                doc.tensor = tensor
            if not self._keeps_trees(doc):
                write_parses(doc, sentences)
                set_sentence_starts(doc, [sentence.tokens[0] for sentence in sentences])

    def learn(self, examples: Sequence[Example]) -> float:
        label_numbers = self.label_numbers()
        pos_numbers = {pos: number for number, pos in enumerate(self.cfg["pos"])}
        texts, golds = [], []
        for sentence in (each for example in examples for each in gold_sentences(example)):
            bare = sentence.layers.bare
            text, fences = _spell(list(map(plain_form, bare.words)))
            if len(text) <= _LONGEST_LESSON:
                # What the model has no class for becomes -1, which is left out of the loss.
                spans = {s: label_numbers.get(c, -2) + 1 for s, c in _chains(bare).items()}
                pos = [pos_numbers.get(bare.labels[leaf], -1) for leaf in bare.leaves]
                texts.append(text)
                golds.append(Parse(fences, pos, spans))
        return sum(
            span_parser.learn(
                self.model,
                [texts[index] for index in group],
                [golds[index] for index in group],
                weight=1 / sum(map(len, texts)),
            )
            for group in group_by_length([len(text) + 2 for text in texts], self._batch_size)
        )

    @property
    def _batch_size(self) -> int:
        return int(self.model.get_ref("encoder").attrs["batch_size"])

    def _keeps_trees(self, doc: Doc) -> bool:
        return not self.overwrite and has_trees(doc)

    def _pieces(self, doc: Doc) -> list[list[_Piece]]:
        if not self._keeps_trees(doc):
            sentences = sentence_words(doc)
        else:
            sentences = [each.tokens for each in read_sentences(doc)] if self.set_tensor else []
        all_words = token_texts(doc)
        has_space = doc.to_array("SPACY").tolist()
        by_sentence = []
        for tokens in sentences:
            words = [all_words[index] for index in tokens]
            plain = list(map(plain_form, words))
            pieces = []
            for start, end in cut_sentence(words, list(map(len, plain)), self.max_length):
                characters, starts = _spell(plain[start:end])
                sure = starts
                possible: list[int] = []
                if is_unsegmented(doc):
                    sure = [0, starts[-1]]
                    for fence, pair in zip(starts[1:], pairwise(tokens[start:end]), strict=False):
                        is_parted = has_space[pair[0]] or pair[1] - pair[0] > 1
                        (sure if is_parted else possible).append(fence)
                text = Text(characters, sure, possible)
                pieces.append(_Piece(tokens[start:end], words[start:end], starts, text))
            by_sentence.append(pieces)
        return by_sentence

    def _assemble(
        self, pieces: list[tuple[_Piece, Parse]], chains: list[list[str]]
    ) -> ParsedSentence:
        tokens, trees = [], []
        for piece, parse in pieces:
            numbers = {fence: number for number, fence in enumerate(piece.starts)}
            ranges = list(pairwise([numbers[fence] for fence in parse.fences]))
            tokens += [(piece.tokens[start], piece.tokens[end - 1]) for start, end in ranges]
            words = ["".join(piece.words[start:end]) for start, end in ranges]
            pos = [self.cfg["pos"][number] for number in parse.pos]
            phrases = [(*span, c) for span, label in parse.spans.items() for c in chains[label]]
            trees.append(BareTree.from_spans(words, pos, phrases))
        vectors = [parse.word_vectors for _, parse in pieces if parse.word_vectors is not None]
        doubts = {"bare": round(sum(parse.doubt for _, parse in pieces), 3)}
        layers = Layers(join_pieces(trees, self.scheme), doubts=doubts)
        return ParsedSentence(tokens, layers, numpy.concatenate(vectors) if vectors else None)


def _chains(bare: BareTree) -> dict[tuple[int, int], str]:
    return {
        span: _CHAIN_JOINER.join([bare.labels[node] for node in nodes])
        for span, nodes in bare.unary_chains().items()
    }


def _inventory(trees: list[BareTree]) -> tuple[set[str], set[str]]:
    """The chains and the parts of speech."""
    chains = {chain for tree in trees for chain in _chains(tree).values()}
    return chains, {tree.labels[leaf] for tree in trees for leaf in tree.leaves}


def _merge_words(doc: Doc, parsed: list[ParsedSentence]) -> tuple[Doc, list[ParsedSentence]]:
    """Make the Doc of words, and renumber the sentences' tokens to fit it."""
    has_space = doc.to_array("SPACY").tolist()
    words: list[str] = []
    spaces: list[bool] = []
    renumbered = []
    done = 0

    def keep_white_space(end: int) -> None:
        words.extend(doc[index].text for index in range(done, end))
        spaces.extend(has_space[done:end])

    for sentence in parsed:
        tokens = []
        for (first, last), word in zip(sentence.tokens, sentence.layers.bare.words, strict=True):
            if first > done:
                keep_white_space(first)
            tokens.append((len(words), len(words)))
            words.append(word)
            spaces.append(has_space[last])
            done = last + 1
        renumbered.append(sentence._replace(tokens=tokens))
    keep_white_space(len(doc))
    merged = Doc(doc.vocab, words=words, spaces=spaces, user_data=user_data_once_segmented(doc))
    merged.cats = doc.cats
    merged._context = doc._context  # For nlp.pipe(as_tuples=True).
    return merged, renumbered


@Language.factory(
    "ctb_parser",
    assigns=["token._.ctb_tree", "token.tag", "token.is_sent_start", "doc.sents"],
    retokenizes=True,
    default_config={
        "model": SPAN_PARSER,
        "scheme": "ctb",
        "max_length": 240,
        "overwrite": False,
        "set_tensor": False,
        "scorer": {"@scorers": "spacy_ctb.parser_scorer.v1"},
    },
    default_score_weights={"bracket_f": 1.0, "token_f": 0.0, "tag_acc": 0.0},
)
def make_parser(
    nlp: Language,
    name: str,
    model: Layer,
    scheme: str,
    max_length: int,
    overwrite: bool,
    set_tensor: bool,
    scorer: Scorer | None,
) -> Parser:
    return Parser(
        nlp.vocab,
        model,
        name,
        scheme=scheme,
        max_length=max_length,
        overwrite=overwrite,
        set_tensor=set_tensor,
        scorer=scorer,
    )
