"""Training pkuseg on a treebank's words."""

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language
from spacy.util import registry

from ..trees import Tree


def train_pkuseg(trees: Sequence[Tree], output: Path, *, epochs: int, prune: int) -> None:
    """`prune` drops the features seen that many times or fewer, which shrinks the model."""
    import spacy_pkuseg

    lines = [" ".join(tree.words()) + "\n" for tree in trees]
    with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        train, sample = Path(folder, "train"), Path(folder, "sample")
        train.write_text("".join(lines), encoding="utf-8")
        # pkuseg insists on a test file, but only reports on it.
        sample.write_text("".join(lines[:100]), encoding="utf-8")
        spacy_pkuseg.config.featureTrim = prune
        spacy_pkuseg.train(str(train), str(sample), str(output), train_iter=epochs)


@registry.callbacks("spacy_ctb.empty_pkuseg_dictionary.v1")
def make_dictionary_emptier() -> Callable[[Language], Language]:
    """pkuseg's own dictionary merges words that the treebank keeps apart, and is large."""

    def empty_dictionary(nlp: Language) -> Language:
        merger = nlp.tokenizer.pkuseg_seg.postprocesser  # type: ignore[union-attr]
        merger.do_process, merger.common_words, merger.other_words = False, set(), set()
        return nlp

    return empty_dictionary
