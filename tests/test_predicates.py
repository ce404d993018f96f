import json

import pytest
from conftest import CONTROL, RELATIVE, TREEBANK, VOCAB, gold

from spacy_ctb import doc_from_trees, read_trees

FIRM = "(NP-SBJ (NN 公司))"
BUY = "(VP (VV 收购) (NP-OBJ (NN 工厂)))"


def show(argument):
    return argument and f"{argument.text}/{argument.source}"


def who_did_what(text):
    return [f"{show(x.agent)} {x.verb} {show(x.patient)}" for x in gold(text)._.predicates]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (RELATIVE, ["他/overt 画 马/traced", "None 好看 None"]),
        (CONTROL, ["None/dropped 想 去苏州/overt", "None/dropped 去 苏州/overt"]),
        (
            f"(IP {FIRM} (VP (VP (VV 建立) (NP-OBJ (-NONE- *RNR*-1))) (CC 并) "
            "(VP (VV 经营) (NP-OBJ-1 (NN 工厂)))))",
            ["公司/overt 建立 工厂/shared", "公司/shared 经营 工厂/overt"],
        ),
        (
            f"(IP {FIRM} (VP (VV 打算) (IP-OBJ (NP-SBJ (-NONE- *PRO*)) {BUY})))",
            ["公司/overt 打算 收购工厂/overt", "公司/traced 收购 工厂/overt"],
        ),
        (
            f"(IP {FIRM} (VP (BA 把) (IP-OBJ (NP-SBJ-1 (NN 工厂)) "
            "(VP (VV 卖) (NP-OBJ (-NONE- *-1))))))",
            ["公司/overt 卖 工厂/overt"],
        ),
        (
            f"(IP {FIRM} (VP (BA 把) (IP-OBJ (NP-SBJ (NN 工厂)) "
            "(VP (VV 改成) (NP-OBJ (NN 学校))))))",
            ["公司/overt 改成 工厂/overt"],
        ),
        (
            "(IP (NP-SBJ (NN 工厂)) (VP (LB 被) (CP-OBJ (WHNP-1 (-NONE- *OP*)) "
            f"(IP {FIRM} (VP (VV 收购) (NP-OBJ (-NONE- *T*-1)))))))",
            ["公司/overt 收购 工厂/overt"],
        ),
        (
            "(IP (NP-SBJ-1 (NN 工厂)) (VP (SB 被) (VP (VV 收购) (NP-OBJ (-NONE- *-1)))))",
            ["None 收购 工厂/overt"],
        ),
        (
            "(IP (NP-SBJ-1 (NN 工厂)) (VP (PP-LGS (P 由) (NP (NN 公司))) "
            "(VP (VV 经营) (NP-OBJ (-NONE- *-1)))))",
            ["公司/overt 经营 工厂/overt"],
        ),
        (
            "(IP (NP-SBJ (NN 电影)) (VP (PP-LGS (P 由) (NP (PN 她))) "
            "(VP (VV 担任) (NP-OBJ (NN 导演)))))",
            ["她/overt 担任 导演/overt"],
        ),
        # 把 inside a passive: each marker takes its own phrase.
        (
            f"(IP (NP-SBJ (PN 他)) (VP (LB 被) (IP-OBJ {FIRM} (VP (BA 把) (IP-OBJ "
            "(NP-SBJ-1 (NN 工资)) (VP (VV 扣) (NP-OBJ (-NONE- *-1))))))))",
            ["公司/overt 扣 工资/overt"],
        ),
        ("(IP (NP-SBJ (PN 他)) (VP (VV 在) (NP-OBJ (NR 北京))))", ["None 在 None"]),
        # With no function tags, categories say who is who.
        ("(IP (NP (NN 公司)) (VP (VV 收购) (NP (NN 工厂))))", ["公司/overt 收购 工厂/overt"]),
    ],
)
def test_agents_and_patients(text, expected):
    assert who_did_what(text) == expected


@pytest.mark.parametrize(
    ("phrase", "negated", "modals"),
    [
        (BUY, False, []),
        (f"(VP (VV 没有) {BUY})", True, []),
        (f"(VP (ADVP (AD 沒有)) {BUY})", True, []),
        (f"(VP (ADVP (AD 并)) (ADVP (AD 未)) {BUY})", True, []),
        (f"(VP (ADVP (AD 将)) {BUY})", False, ["将"]),
        (f"(VP (ADVP (AD 不)) (VP (VV 会) {BUY}))", True, ["会"]),
        (f"(VP (VV 无法) {BUY})", True, ["无法"]),
        (f"(VP (ADVP (AD 不)) (VP (VV 能) (VP (ADVP (AD 不)) {BUY})))", False, ["能"]),
        (f"(VP (VNV (VV 会) (AD 不) (VV 会)) {BUY})", False, ["会不会"]),
        ("(VP (VPT (VV 买) (AD 不) (VV 起)) (NP-OBJ (NN 工厂)))", True, []),
    ],
)
def test_negation_and_modals(phrase, negated, modals):
    (predicate,) = gold(f"(IP {FIRM} {phrase})")._.predicates
    assert (predicate.negated, [span.text for span in predicate.modals]) == (negated, modals)
    assert predicate.agent.text == "公司"


def test_negation_stays_in_its_conjunct_and_settings_are_shared():
    first, second = gold(
        f"(IP (NP-TMP (NT 去年)) {FIRM} (VP (VP (ADVP (AD 没)) (VP (VV 盈利))) (PU ，) "
        f"(VP (ADVP (AD 却)) (PP-LOC (P 在) (NP (NR 宁波))) {BUY})))"
    )._.predicates
    assert (first.negated, second.negated) == (True, False)
    assert [list(map(show, x)) for x in (first.times, first.places)] == [["去年/overt"], []]
    assert [list(map(show, x)) for x in (second.times, second.places, second.adjuncts)] == [
        ["去年/shared"],
        ["在宁波/overt"],
        ["却/overt"],
    ]


def test_a_complement_knows_its_governor():
    assert [x.governor and x.governor.text for x in gold(CONTROL)._.predicates] == [None, "想"]


def test_rows_are_plain_and_their_offsets_fit_the_text():
    doc = doc_from_trees(VOCAB, read_trees(TREEBANK / "prose-general.mrg"))
    rows = [predicate.to_row() for predicate in doc._.predicates]
    assert len(rows) > 500
    assert json.loads(json.dumps(rows)) == rows
    assert len({tuple(row) for row in rows}) == 1
    text = doc.text
    for row in rows:
        for name in ("verb", "agent", "patient", "subject"):
            assert (row[name] or "") == text[row[f"{name}_start"] or 0 : row[f"{name}_end"] or 0]
    assert [x.to_row() for sent in doc.sents for x in sent._.predicates] == rows
