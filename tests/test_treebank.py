"""The treebank holds what its data card says."""

import re
from collections import Counter

from conftest import ROOT, TREEBANK, run

from spacy_ctb import read_trees


def test_the_data_card_shows_what_a_strict_check_prints():
    card = (ROOT / "assets" / "README.md").read_text(encoding="utf-8")
    assert " ".join(run("check", "--strict", TREEBANK).stdout.split()) in " ".join(card.split())


def test_no_sentence_stands_twice():
    counts = Counter(re.sub(r"\W", "", "".join(tree.words())) for tree in read_trees(TREEBANK))
    assert [text for text, count in counts.items() if count > 1 and len(text) > 6] == []
