"""spaCy components, one to a file. Importing this package registers them."""

from .benepar_parser import BeneparParser
from .ec_detector import EmptyCategoryDetector
from .function_tagger import FunctionTagger
from .parser import Parser
from .sentencizer import mark_sentences
from .tokenizer import CharacterTokenizer

__all__ = [
    "BeneparParser",
    "CharacterTokenizer",
    "EmptyCategoryDetector",
    "FunctionTagger",
    "Parser",
    "mark_sentences",
]
