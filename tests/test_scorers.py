import pytest
from conftest import RELATIVE, TWO_IN_A_GAP

from spacy_ctb import CtbError, parse_tree
from spacy_ctb.training.evaluation import score_trees
from spacy_ctb.trees import load_scheme


def score(gold, predicted):
    return score_trees([parse_tree(gold)], [parse_tree(predicted)], load_scheme())


def test_other_words_are_scored_by_their_characters():
    scores = score(
        "(IP (NP-SBJ (-NONE- *pro*)) (VP (VV 去) (NP-PN-OBJ (NR 苏州))) (PU 。))",
        "(TOP (IP (NP-SBJ (-NONE- *pro*)) (VP (VV 去) (NP-OBJ (NN 苏) (NN 州))) (PU 。)))",
    )
    assert (scores["token_p"], scores["token_r"]) == pytest.approx((2 / 4, 2 / 3))
    assert (scores["function_p"], scores["function_r"]) == (1, 0.5)
    assert (scores["bracket_f"], scores["ec_head_f"]) == (1, 1)
    assert scores["function_per_type"]["PN"] == {"p": 0, "r": 0, "f": 0, "gold": 1}


def test_a_wrong_head_costs_only_the_papers_metric():
    scores = score(
        "(IP (NP-SBJ (-NONE- *pro*)) (VP (VV 想) (VP (VV 走))))",
        "(IP (NP-SBJ (-NONE- *pro*)) (VP (ADVP (AD 想)) (VP (VV 走))))",
    )
    assert (scores["ec_f"], scores["ec_head_f"], scores["tag_acc"]) == (1, 0, 0.5)


def test_repeats_are_counted():
    collapsed = RELATIVE.replace("(CP (IP", "(IP").replace("(DEC 的))", "(DEC 的)")
    scores = score(RELATIVE, collapsed)
    assert (scores["bracket_p"], scores["bracket_r"]) == pytest.approx((1, 10 / 11))
    doubled = TWO_IN_A_GAP.replace("(NP-SBJ", "(NP-TPC (-NONE- *pro*)) (NP-SBJ")
    assert score(doubled, TWO_IN_A_GAP)["ec_head_r"] == 3 / 4


def test_another_sentence_is_refused():
    with pytest.raises(CtbError, match="not the sentence of"):
        score(RELATIVE, TWO_IN_A_GAP)
    with pytest.raises(CtbError, match="has ended"):
        score_trees([parse_tree(RELATIVE)], [], load_scheme())
