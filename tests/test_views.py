import pytest
from conftest import CONTROL, RELATIVE, TWO_IN_A_GAP, VOCAB, gold
from spacy import displacy
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc, Span

from spacy_ctb import MissingTreeError, TreeError, set_trees


def test_trees_by_doc_and_by_sentence():
    doc = gold(RELATIVE, CONTROL)
    assert list(map(str, doc._.trees)) == [RELATIVE, CONTROL]
    assert [str(sent._.tree) for sent in doc.sents] == [RELATIVE, CONTROL]
    with pytest.raises(MissingTreeError, match="not the sentence of one tree"):
        doc[1:3]._.tree  # noqa: B018


def test_empty_categories():
    doc = gold(RELATIVE, CONTROL)
    assert [
        (x.type, x.position, x.char_offset, x.head.text, x.label, x.score, x.sent.start)
        for x in doc._.empty_categories
    ] == [
        ("*OP*", 0, 0, "的", "WHNP", 1.0, 0),
        ("*T*", 2, 2, "画", "NP-OBJ", 1.0, 0),
        ("*pro*", 7, 8, "想", "NP-SBJ", 1.0, 7),
        ("*PRO*", 9, 11, "去", "NP-SBJ", 1.0, 7),
    ]


def test_several_in_one_gap_come_in_tree_order():
    found = gold(TWO_IN_A_GAP)._.empty_categories
    assert [(x.type, x.position) for x in found] == [("*OP*", 0), ("*pro*", 0), ("*T*", 0)]


def test_one_at_an_edge_belongs_to_the_side_of_its_head():
    doc = gold(
        "(IP (NP-TPC-1 (NN 饭)) (NP-SBJ (PN 我)) (VP (VV 吃) (NP-OBJ (-NONE- *T*-1))))", CONTROL
    )
    first, second = doc.sents
    (trace,) = first._.empty_categories
    assert (trace.position, trace.char_offset, trace.antecedent.text) == (3, 3, "饭")
    assert [x.type for x in second._.empty_categories] == ["*pro*", "*PRO*"]
    assert [x.type for x in doc[5:7]._.empty_categories] == ["*PRO*"]


def test_each_node_of_a_unary_chain_is_a_constituent():
    phrases = [(x.span.text, x.category, x.tags, x.head.text) for x in gold(CONTROL)._.constituents]
    assert phrases[-3:] == [
        ("去苏州", "IP", ("OBJ",), "去"),
        ("去苏州", "VP", (), "去"),
        ("苏州", "NP", ("PN", "OBJ"), "苏州"),
    ]


def test_dependency_view_serves_the_matcher():
    doc = gold(RELATIVE, CONTROL)
    doc.ents = [Span(doc, 10, 11, "GPE")]
    view = doc._.dependency_view
    assert [t.text for t in view[:5]] == ["*OP*", "他", "画", "*T*", "的"]
    assert [t._.source_i for t in view[:5]] == [None, 0, 1, None, 2]
    assert [t.text for t in view[2].subtree] == ["他", "画", "*T*"]
    assert [sent.root.text for sent in view.sents] == ["好看", "想"]
    assert [(ent.text, ent.label_) for ent in view.ents] == [("苏州", "GPE")]
    matcher = DependencyMatcher(VOCAB)
    dropped = {"DEP": "SBJ", "_": {"is_empty": True}}
    pattern = [
        {"RIGHT_ID": "verb", "RIGHT_ATTRS": {}},
        {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "subject", "RIGHT_ATTRS": dropped},
    ]
    matcher.add("dropped", [pattern])
    matches = sorted([view[i].text for i in tokens] for _, tokens in matcher(view))
    assert matches == [["去", "*PRO*"], ["想", "*pro*"]]
    assert not doc.has_annotation("DEP")


def test_displacy_keeps_a_star_apart():
    doc = gold("(IP (NP-SBJ-1 (NN 门)) (VP (SB 被) (VP (VV 锁) (NP-OBJ (-NONE- *-1)))))")
    words = displacy.parse_deps(doc._.dependency_view)["words"]
    assert [word["text"] for word in words] == ["门", "被", "锁", "*"]
    assert VOCAB["*"].is_punct


def test_set_trees_skips_white_space_and_keeps_the_users_annotation():
    doc = Doc(
        VOCAB, words=["\n", "他", "\t", "来", "\n"], spaces=[False] * 5, tags=["", "r", "", "", ""]
    )
    set_trees(doc, "(ROOT (IP (NP (PN 他)) (VP (VV 来))))")
    assert [token.tag_ for token in doc] == ["", "r", "", "VV", ""]
    assert [str(sent._.tree) for sent in doc.sents] == ["(IP (NP (PN 他)) (VP (VV 来)))"]
    assert [x.span.text for x in doc._.constituents] == ["他\t来", "他", "来"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["他", "去"], "has '来' where the Doc has '去'"),
        (["他"], "has ended"),
        (["他", "来", "了"], "end before"),
    ],
)
def test_set_trees_refuses_other_words_and_changes_nothing(words, message):
    doc = Doc(VOCAB, words=words)
    with pytest.raises(TreeError, match=message):
        set_trees(doc, "(IP (NP (PN 他)) (VP (VV 来)))")
    assert not doc.user_data


def test_a_doc_without_trees_names_what_supplies_them():
    with pytest.raises(MissingTreeError, match="ctb_parser, ctb_benepar or benepar"):
        Doc(VOCAB, words=["他"])._.trees  # noqa: B018


@pytest.mark.parametrize(("start", "end"), [(0, 2), (3, 5), (6, 8), (10, 12)])
def test_retokenizing_is_noticed(start, end):
    doc = gold(RELATIVE, CONTROL)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[start:end])
    with pytest.raises(MissingTreeError, match="no longer fits"):
        doc._.trees  # noqa: B018
