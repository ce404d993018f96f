"""A tokenizer that leaves the words to `ctb_parser`, since `spacy train` cannot train one."""

import re
from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from ..annotations import mark_unsegmented

_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff"
_MODIFIERS = "\u0300-\u036f\u20e3\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e01ef"
_UNIT = re.compile(
    rf"""
    (
        [{_INVISIBLE}]*
        (?: https?://[!#-'*-;=?-~]+                    # never cut: a URL,
          | [A-Za-zＡ-Ｚａ-ｚÀ-ÖØ-öø-ɏЀ-ӿ]+ | \d+      # letters, digits,
          | [\U0001f1e6-\U0001f1ff]{{2}} | \S          # a flag, or any other character
        )
        (?: \u200d[\u2600-\u27bf\U0001f000-\U0001faff] | [{_MODIFIERS}{_INVISIBLE}] )*
      | \s+
    )
    (\ ?)
    """,
    re.VERBOSE,
)


class CharacterTokenizer(DummyTokenizer):
    """Makes a token of each Chinese character, and flags the Doc as not yet segmented."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        units = _UNIT.findall(text)
        words, spaces = [unit for unit, _ in units], [bool(space) for _, space in units]
        doc = Doc(self.vocab, words=words, spaces=spaces)
        mark_unsegmented(doc)
        return doc


def _create(nlp: Language) -> CharacterTokenizer:
    return CharacterTokenizer(nlp.vocab)


@registry.tokenizers("spacy_ctb.CharacterTokenizer.v1")
def make_character_tokenizer() -> Callable[[Language], CharacterTokenizer]:
    return _create
