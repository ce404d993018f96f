import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.training import Example

import spacy_ctb
from spacy_ctb.training.corpus import make_input

ROOT = Path(__file__).parent.parent
TREEBANK = ROOT / "assets" / "treebank"

RELATIVE = (
    "(IP (NP-SBJ (CP (WHNP-1 (-NONE- *OP*)) (CP (IP (NP-SBJ (PN 他)) (VP (VV 画) "
    "(NP-OBJ (-NONE- *T*-1)))) (DEC 的))) (NP (NN 马))) (VP (ADVP (AD 真)) (VP (VA 好看))) (PU 。))"
)
CONTROL = (
    "(IP (NP-SBJ (-NONE- *pro*)) (VP (NP-TMP (NT 明天)) (VP (VV 想) (IP-OBJ "
    "(NP-SBJ (-NONE- *PRO*)) (VP (VV 去) (NP-PN-OBJ (NR 苏州)))))) (PU 。))"
)
TWO_IN_A_GAP = (
    "(NP (CP (WHPP-1 (-NONE- *OP*)) (CP (IP (NP-SBJ (-NONE- *pro*)) (VP (PP-LOC (-NONE- *T*-1)) "
    "(VP (VV 吃饭)))) (DEC 的))) (NP (NN 地方)))"
)
CLIPPED = "(NP (NT-SHORT 三) (CC 至) (NT 五月))"
TREES = [RELATIVE, CONTROL, TWO_IN_A_GAP, CLIPPED]

VOCAB = spacy.blank("zh").vocab
TINY_TREE_NETWORK = {"hidden_width": 32, "depth": 2}
TINY_PARSER = {
    "fence_width": 48,
    "span_width": 24,
    "label_width": 48,
    "encoder": {"hidden_width": 24, "depth": 2, "character_width": 24, "bigram_width": 8},
}


def gold(*trees):
    return spacy_ctb.doc_from_trees(VOCAB, list(map(spacy_ctb.parse_tree, trees)))


def examples_for(nlp, trees=TREES, given="trees"):
    golds = [spacy_ctb.doc_from_trees(nlp.vocab, spacy_ctb.parse_tree(tree)) for tree in trees]
    return [Example(make_input(nlp, doc, given), doc) for doc in golds]


def snapshot(doc):
    empties = [(x.type, x.position, x.head.i, x.score) for x in doc._.empty_categories]
    return doc.text, list(map(str, doc._.trees)), empties


def run(*arguments, module="spacy_ctb", stdin=None, cwd=None, check=True):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    result = subprocess.run(command, input=stdin, cwd=cwd, capture_output=True, encoding="utf-8")
    assert not check or result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    return result


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A folder with a real BERT of random weights, small enough to train in seconds."""
    import transformers

    folder = tmp_path_factory.mktemp("bert")
    characters = sorted({c for tree in TREES for c in "".join(spacy_ctb.parse_tree(tree).words())})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    (folder / "vocab.txt").write_text("\n".join(tokens), encoding="utf-8")
    transformers.BertTokenizerFast.from_pretrained(folder, model_max_length=512).save_pretrained(
        folder
    )
    transformers.set_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=48,
        num_hidden_layers=4,
        num_attention_heads=2,
        intermediate_size=64,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def nlp():
    return spacy_ctb.load()
