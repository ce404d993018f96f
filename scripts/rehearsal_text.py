"""Write the sample of the treebank's sentences that `spacy-ctb finetune` rehearses."""

import random

from spacy.vocab import Vocab

from spacy_ctb import doc_from_trees, read_trees
from spacy_ctb.pretrained import REHEARSAL

if __name__ == "__main__":
    trees, vocab = random.Random(0).sample(read_trees("assets/treebank"), 3200), Vocab()
    lines = [f"{doc_from_trees(vocab, tree).text}\n" for tree in trees]
    REHEARSAL.write_text("".join(lines), encoding="utf-8")
