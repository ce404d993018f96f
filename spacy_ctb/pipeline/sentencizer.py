"""`ctb_sentencizer`: sentence boundaries by rule, for Docs that have none."""

from spacy.language import Language
from spacy.tokens import Doc

from ..sentences import sentence_words, set_sentence_starts


@Language.component("ctb_sentencizer", assigns=["token.is_sent_start", "doc.sents"])
def mark_sentences(doc: Doc) -> Doc:
    set_sentence_starts(doc, [words[0] for words in sentence_words(doc)])
    return doc
