import pytest
from conftest import CONTROL, RELATIVE, ROOT, TREEBANK, TREES, TWO_IN_A_GAP

from spacy_ctb import CtbError, TreeError, parse_tree
from spacy_ctb.trees import Layers, Run, iter_trees, load_scheme, restore, strip, to_dependencies
from spacy_ctb.trees.noise import collapse_repeats
from spacy_ctb.trees.projection import project_empties, project_functions

ODD_TREES = [
    "(NN 字)",
    "(S (NP-SBJ=2 (-NONE- *)) (S-TTL-3-FRM (VB go) (SBAR (-NONE- 0) (S (-NONE- *T*-3)))))",
    "(VP (-NONE-1 *pro*) (VV 走) (NP (-NONE- *)) (PP (-NONE- *T*)))",
]


@pytest.mark.parametrize("text", TREES + ODD_TREES)
def test_restore_undoes_strip(text):
    assert str(restore(strip(parse_tree(text)))) == text


def test_restore_undoes_strip_on_the_whole_treebank():
    assert all(restore(strip(tree)) == tree for tree in iter_trees([TREEBANK]))


def test_the_three_layers():
    layers = strip(parse_tree(RELATIVE))
    assert str(restore(Layers(layers.bare))) == (
        "(IP (NP (CP (CP (IP (NP (PN 他)) (VP (VV 画))) (DEC 的))) (NP (NN 马))) "
        "(VP (ADVP (AD 真)) (VP (VA 好看))) (PU 。))"
    )
    assert layers.functions == {1: "-SBJ", 5: "-SBJ"}
    assert layers.empties == [
        Run(2, 0, "(WHNP-1 (-NONE- *OP*))"),
        Run(7, 1, "(NP-OBJ (-NONE- *T*-1))"),
    ]


def test_a_tree_without_words_is_refused():
    with pytest.raises(TreeError, match="no overt word"):
        strip(parse_tree("(NP (-NONE- *pro*))"))


def arcs(text, scheme=None):
    found = to_dependencies(parse_tree(text), scheme)
    return [f"{arc.leaf.word}>{found[arc.head].leaf.word}:{arc.relation}" for arc in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            RELATIVE,
            "*OP*>的:COMP 他>画:SBJ 画>的:COMP *T*-1>画:COMP 的>马:RELC 马>好看:SBJ 真>好看:ADV "
            "好看>好看:ROOT 。>好看:UNK",
        ),
        (
            CONTROL,
            "*pro*>想:SBJ 明天>想:TMP 想>想:ROOT *PRO*>去:SBJ 去>想:COMP 苏州>去:COMP 。>想:UNK",
        ),
        (
            "(VP (PP-LOC (P 在) (NP (NN 家))) (VP (VP (VV 洗)) (CC 并) (VP (VV 晾) (AS 了))))",
            "在>洗:LOC 家>在:OBJ 洗>洗:ROOT 并>洗:CJTN 晾>洗:CJT 了>晾:PRT",
        ),
        (
            "(NP (QP (CD 三) (CLP (M 只))) (ADJP (JJ 小)) (NP (NN 猫) (CC 和) (NN 狗)))",
            "三>只:DMOD 只>狗:DMOD 小>狗:AMOD 猫>狗:CJT 和>狗:CJTN 狗>狗:ROOT",
        ),
        # An empty phrase never heads an overt one.
        ("(IP (NP-SBJ (PN 我)) (VP (-NONE- *?*)))", "我>我:ROOT *?*>我:ADV"),
        # With no function tags, relations come from categories.
        ("(IP (NP (PN 我)) (VP (VV 买) (NP (NN 书))))", "我>买:SBJ 买>买:ROOT 书>买:COMP"),
    ],
)
def test_dependencies(text, expected):
    assert arcs(text) == expected.split()


def test_a_users_scheme_changes_the_heads(tmp_path):
    source = (ROOT / "spacy_ctb/trees/schemes/ctb.toml").read_text(encoding="utf-8")
    (path := tmp_path / "mine.toml").write_text(source.replace('"right DEC", ', ""), "utf-8")
    assert arcs(RELATIVE, load_scheme(path))[0].startswith("*OP*>画")
    path.write_text('name = "mine"')
    with pytest.raises(CtbError, match=r"mine\.toml: not a scheme: it has no 'punctuation'"):
        load_scheme(path)


def test_gold_layers_project_onto_a_collapsed_tree():
    gold = strip(parse_tree(TWO_IN_A_GAP))
    tree = collapse_repeats(gold.bare)
    projected = Layers(tree, {}, project_empties(gold, tree, load_scheme()))
    assert str(restore(projected)) == (
        "(NP (CP (WHPP-1 (-NONE- *OP*)) (IP (NP-SBJ (-NONE- *pro*)) (VP (PP-LOC (-NONE- *T*-1)) "
        "(VV 吃饭))) (DEC 的)) (NP (NN 地方)))"
    )


def test_projection_falls_back_on_head_and_next_word():
    gold = strip(parse_tree("(IP (NP-SBJ (-NONE- *pro*)) (VP (VV 买) (NP-OBJ (NN 书))) (PU 。))"))
    other = strip(parse_tree("(CP (CP (IP (VP (VV 买) (NP (NN 书)))) (PU 。)))")).bare
    layers = Layers(
        other, project_functions(gold, other), project_empties(gold, other, load_scheme())
    )
    assert "(NP-SBJ (-NONE- *pro*)) (VP (VV 买) (NP-OBJ (NN 书)))" in str(restore(layers))
    unreachable = strip(parse_tree("(NP (NP (VV 买) (NN 书) (PU 。)))")).bare
    assert project_empties(gold, unreachable, load_scheme()) == []
