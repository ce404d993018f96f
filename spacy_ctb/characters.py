"""The plain form of text that the models read. Docs always keep the user's own characters."""

import unicodedata
from functools import cache
from typing import Any

# Variants that OpenCC leaves alone, and marks that BERT's vocabulary has in one form only.
_VARIANTS = dict(zip("著妳牠“”‘’—…•‧・", "着你它「」『』─⋯···", strict=True))
_LONGEST_WORD = 24


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


class _PlainCharacters(dict[int, str]):
    """A table for `str.translate` that works each character out when first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _VARIANTS:
            plain = _VARIANTS[character]
        elif unicodedata.category(character) in ("Cf", "Cc", "Mn"):
            plain = ""
        else:
            plain = _simplifier().convert(unicodedata.normalize("NFKC", character)).lower()
        self[code] = plain
        return plain


_PLAIN = _PlainCharacters()


def plain_form(word: str) -> str:
    """Simplified, half-width, lower-case, without invisible characters, and never empty."""
    return word.translate(_PLAIN)[:_LONGEST_WORD] or "_"
