"""The bundled pipeline, on text as users have it."""

import subprocess
import sys

import pytest
import spacy
from conftest import RELATIVE, TREEBANK
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

import spacy_ctb
from spacy_ctb import parse_tree
from spacy_ctb.sentences import cut_sentence
from spacy_ctb.training.corpus import make_input

EXAMPLE = "她写的小说很受欢迎。"


def spelling(doc):
    return "".join(word for tree in doc._.trees for word in parse_tree(str(tree)).words())


def test_the_relative_clause_gets_its_operator_and_trace(nlp):
    view = nlp(EXAMPLE)._.dependency_view
    assert [token.text for token in view[:5]] == ["*OP*", "她", "写", "*T*", "的"]
    assert (view[0].head.text, view[3].head.text) == ("的", "写")


def test_the_examples_are_not_in_the_training_data():
    texts = ["".join(tree.words()) for tree in spacy_ctb.read_trees(TREEBANK)]
    assert not [text for text in texts if "她写的小说" in text or "打算明年再出" in text]


def test_no_import_and_no_torch_are_needed():
    program = (
        "import spacy, sys; nlp = spacy.blank('zh'); "
        "[nlp.add_pipe(name) for name in ('ctb_parser', 'function_tagger', 'ec_detector')]; "
        "assert nlp('想去')._.trees; assert not {'transformers', 'benepar'} & set(sys.modules)"
    )
    # thinc imports torch wherever it is installed, so hide it.
    subprocess.run(
        [sys.executable, "-c", f"import sys; sys.modules['torch'] = None; {program}"], check=True
    )


@pytest.mark.parametrize(
    ("plain", "variant"),
    [
        ("这个问题我们还没有讨论过。", "這個問題我們還沒有討論過。"),
        ("他在2019年买了3台PC，花了不少钱。", "他在２０１９年买了３台ＰＣ,花了不少钱。"),
        ("大家都想早点回家。", "\ufeff大家都\u200b想早点回家。"),
    ],
)
def test_other_forms_of_a_text_get_the_same_tree_in_the_users_characters(nlp, plain, variant):
    labels = [[node.label for node in nlp(text)._.trees[0].walk()] for text in (plain, variant)]
    assert labels[0] == labels[1]
    assert spelling(nlp(variant)) == variant


@pytest.mark.parametrize(
    "sentences",
    [
        ["他来了。", "你呢？！", "好"],
        ["他说：“走吧。”", "大家就散了。"],
        ["“走吧！”他说。", "大家就散了。"],
        ['他说："走吧。"', "大家就散了。", '"真的？"她问。'],
        ["我读过《谁动了我的奶酪？》这本书。"],
        ["涨了3.5%，见http://a.example/?q=1 。", "对."],
        ["标题\n\n", "正文。"],
    ],
)
def test_sentences(nlp, sentences):
    assert [sent.text for sent in nlp("".join(sentences)).sents] == sentences


PARTS = [
    *["他", "说", "学校", "的", "。", "，", "“", "”", "(", ")", "(NP", "*pro*", "3.5", "Word"],
    *[
        " ",
        "  ",
        "\n",
        "\r\n",
        "\t",
        "\u3000",
        "\u200b",
        "\ufeff",
        "👨‍👩‍👧",
        "é",
        "http://a.example/b",
    ],
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=25).map("".join) | st.text(max_size=20))
def test_every_character_of_any_text_is_accounted_for(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert spelling(doc) == "".join(text.split())
    assert [sent._.tree for sent in doc.sents if not sent.text.isspace()] == doc._.trees
    view = doc._.dependency_view
    assert sum(token._.is_empty for token in view) == len(doc._.empty_categories)


@pytest.mark.parametrize("text", ["大家一起去河边看龙舟比赛，" * 120, "没有标点" * 400, "x" * 5000])
def test_a_very_long_sentence_gets_one_tree(nlp, text):
    doc = nlp(text)
    assert len(doc._.trees) == 1
    assert spelling(doc) == text


def test_long_sentences_are_cut_at_the_strongest_mark():
    words = list("甲乙丙；丁，戊己庚辛，壬癸")
    assert cut_sentence(words, [1] * len(words), 8) == [(0, 4), (4, 11), (11, 13)]


def test_trees_do_not_depend_on_neighbours(nlp):
    texts = [
        "".join(tree.words()) for tree in spacy_ctb.read_trees(TREEBANK / "news-general.mrg")[:30]
    ]
    assert [doc._.trees for doc in nlp.pipe(texts)] == [nlp(text)._.trees for text in texts]


def test_the_users_words_tags_and_dependencies_are_kept(nlp):
    words, tags = ["她写", "的", "小", "说"], ["a", "", "c", "d"]
    doc = nlp(Doc(nlp.vocab, words=words, tags=tags, heads=[3] * 4, deps=["x", "y", "z", "ROOT"]))
    assert doc._.trees[0].words() == words
    assert [(t.head.i, t.dep_) for t in doc] == [(3, "x"), (3, "y"), (3, "z"), (3, "ROOT")]
    filled = next(leaf.label for leaf in doc._.trees[0].leaves() if leaf.word == "的")
    assert [token.tag_ for token in doc] == ["a", filled, "c", "d"]


@pytest.mark.parametrize(
    "changes",
    [
        {"(CP (WHNP-1 (-NONE- *OP*)) (CP": "(CP", "(DEC 的))": "(DEC 的)"},
        {"(ADVP": "(ZP", "(NP (NN 马))": "(NML (NN 马))"},
        {
            "(PN": "(r",
            "(VV": "(v",
            "(DEC": "(u",
            "(NN": "(n",
            "(AD ": "(d ",
            "(VA": "(a",
            "(PU": "(w",
        },
        {"(DEC": "(DEG"},
    ],
    ids=["collapsed", "unknown labels", "another tag set", "wrong tag"],
)
def test_the_operator_is_found_in_other_parsers_trees(changes):
    nlp = spacy.blank("zh")
    nlp.add_pipe("function_tagger")
    nlp.add_pipe("ec_detector")
    text = RELATIVE
    for old, new in changes.items():
        text = text.replace(old, new)
    doc = nlp(make_input(nlp, spacy_ctb.doc_from_trees(nlp.vocab, parse_tree(text)), "trees"))
    assert [(x.type, x.position) for x in doc._.empty_categories] == [("*OP*", 0), ("*T*", 2)]
