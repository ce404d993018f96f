import re

import pytest
from conftest import ROOT, TREES

from spacy_ctb import parse_tree
from spacy_ctb.trees.conventions import breaches


def test_good_trees_and_the_manuals_examples_break_nothing():
    manual = (ROOT / "docs" / "conventions.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\(.*\)$", manual, re.MULTILINE)
    assert len(examples) > 20
    assert [found for text in TREES + examples for found in breaches(parse_tree(text))] == []


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("(NP (XX 字))", "33 parts of speech"),
        ("(XP (PU 。))", "not a phrase label"),
        ("(NP-FOO (NN 字))", "not a function tag"),
        ("(NP-OBJ-PN (NR 杭州))", "the order is"),
        ("(NP-OBJ-TMP (NT 今天))", "one role"),
        ("(ADVP-TMP (AD 已))", "take no role"),
        ("(PP-ADV (P 对) (NP (PN 他)))", "PP does not take ADV"),
        ("(PP (P 对) (NP-OBJ (PN 他)))", "complement of P"),
        ("(NP (NP-TMP (NT 今天)) (NP (NN 天气)))", "only role is APP"),
        ("(IP (VP (VV 走)))", "needs a subject"),
        ("(IP (NP-TMP (NT 今天)) (NP-SBJ (-NONE- *pro*)) (VP (VV 走)))", "has no comma"),
        ("(VP (AD 也) (VP (VV 走)))", "cannot be a child of VP"),
        ("(VP (VV 吃) (NP-OBJ (-NONE- *T*)))", "needs an index"),
        ("(VP (VV 吃) (NP-OBJ (-NONE- *T*-1)))", "exactly one phrase"),
        ("(VP (VV 吃) (NP-OBJ-1 (NN 饭)))", "has no trace"),
        ("(VP (VV 吃) (NP-OBJ (-NONE- *OP*)))", "goes under WHNP"),
        ("(VP (VV 吃) (NP-OBJ (NN 饭) (PU ，)))", "at the edge"),
    ],
)
def test_each_breach_is_found(text, complaint):
    assert complaint in " ".join(breaches(parse_tree(text)))
