import pytest
from conftest import RELATIVE, TREEBANK, gold

from spacy_ctb import doc_from_trees, load_scheme, parse_tree
from spacy_ctb.training.scorers import Tally
from spacy_ctb.trees import Layers, iter_trees, strip
from spacy_ctb.trees.whole import WholeTree

CASES = [
    (RELATIVE, "*OP*=马 *T*=马"),
    ("(IP (NP-TPC-1 (NN 饭)) (NP-SBJ (PN 我)) (VP (VV 吃) (NP-OBJ (-NONE- *T*-1))))", "*T*=饭"),
    (
        "(IP (NP-SBJ (PN 我)) (VP (NP-FOC-1 (NN 饭)) (VP (VV 吃) (NP-OBJ (-NONE- *T*-1)))))",
        "*T*=饭",
    ),
    ("(IP (NP-SBJ-1 (NN 门)) (VP (SB 被) (VP (VV 锁) (NP-OBJ (-NONE- *-1)))))", "*=门"),
    (
        "(IP (NP-SBJ (NN 桥)) (VP (LB 被) (CP-OBJ (WHNP-1 (-NONE- *OP*)) "
        "(IP (NP-SBJ (NN 水)) (VP (VV 冲毁) (NP-OBJ (-NONE- *T*-1)))))))",
        "*OP*=桥 *T*=桥",
    ),
    (
        "(VP (VP (VV 检查) (NP-OBJ (-NONE- *RNR*-1))) (CC 和) (VP (VV 换) (NP-OBJ-1 (NN 灯))) "
        "(PU ，) (VP (VV 扫) (NP-OBJ (NN 地))))",
        "*RNR*=灯",
    ),
    (
        "(IP (NP-SBJ (PN 我)) (VP (VV 想) (IP-OBJ (NP-SBJ (-NONE- *PRO*)) (VP (VV 请) "
        "(NP-OBJ (PN 你)) (IP (NP-SBJ (-NONE- *PRO*)) (VP (VV 来)))))))",
        "*PRO*=我 *PRO*=你",
    ),
    ("(IP (IP-SBJ (NP-SBJ (-NONE- *PRO*)) (VP (VV 跑步))) (VP (VA 好)))", "*PRO*=None"),
    (
        "(IP (NP-SBJ (NN 学校)) (VP (VV 禁止) (IP-OBJ (NP-SBJ (-NONE- *PRO*)) (VP (VV 吸烟)))))",
        "*PRO*=None",
    ),
    (
        "(IP (NP-SBJ-1 (-NONE- *pro*)) (VP (SB 被) (VP (VV 骗) (NP-OBJ (-NONE- *-1)))))",
        "*pro*=None *=None",
    ),
    (
        "(NP (CP (WHNP-1 (-NONE- *OP*)) (CP (IP (NP-SBJ (-NONE- *T*-1)) (VP (VA 红))) (DEC 的))))",
        "*OP*=None *T*=None",
    ),
]


def without_indices(layers):
    runs = [run._replace(brackets=run.without_indices()) for run in layers.empties]
    return Layers(layers.bare, layers.functions, runs, None)


def antecedents(doc):
    return " ".join(f"{x.type}={x.antecedent}" for x in doc._.empty_categories)


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_antecedents_and_indices(text, expected):
    assert antecedents(gold(text)) == expected
    assert str(WholeTree(without_indices(strip(parse_tree(text))), load_scheme()).tree) == text


def test_a_trees_own_indices_beat_the_rules():
    text = (
        "(IP (NP-TPC-1 (NN 门)) (NP-SBJ (NN 锁)) (VP (SB 被) (VP (VV 换) (NP-OBJ (-NONE- *-1)))))"
    )
    assert antecedents(gold(text)) == "*=门"


def test_indices_that_form_a_loop_give_no_antecedent():
    text = "(IP (NP-SBJ-1 (-NONE- *-2)) (VP (VV 走) (NP-OBJ-2 (-NONE- *-1))))"
    assert antecedents(gold(text)) == "*=None *=None"


def test_english_with_indices_on_the_phrases(nlp):
    text = (
        "(NP (NP (NNS mice)) (SBAR (WHNP-1 (-NONE- 0)) (S (NP-SBJ (PRP we)) "
        "(VP (VBD fed) (NP-1 (-NONE- *T*))))))"
    )
    doc = doc_from_trees(nlp.vocab, parse_tree(text), scheme="ptb")
    assert antecedents(doc) == "0=mice *T*=mice"


def test_japanese_traces_lead_to_the_head_noun(nlp):
    text = "(NP (IP-REL (NP-SBJ (-NONE- *T*)) (VB 走る)) (N 犬))"
    assert antecedents(doc_from_trees(nlp.vocab, parse_tree(text), scheme="keyaki")) == "*T*=犬"


def test_the_rules_recover_the_treebanks_indices():
    tally, scheme = Tally(), load_scheme()
    for layers in map(strip, iter_trees(TREEBANK.glob("news-*"))):
        tally.add([layers], [without_indices(layers)], scheme)
    assert tally.scores()["index_f"] > 0.98


def test_a_wrong_index_is_scored_as_one():
    right = "(IP (NP-TPC-1 (NN 饭)) (NP-SBJ (PN 我)) (VP (VV 吃) (NP-OBJ (-NONE- *T*-1))))"
    wrong = right.replace("TPC-1", "TPC").replace("SBJ", "SBJ-1")
    tally = Tally()
    tally.add([strip(parse_tree(right))], [strip(parse_tree(wrong))], load_scheme())
    assert (tally.scores()["ec_f"], tally.scores()["index_f"]) == (1, 0)
