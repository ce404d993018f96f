import pytest
from conftest import RELATIVE, TREES
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ctb import CtbError, Tree, TreeError, parse_tree, read_trees, write_trees
from spacy_ctb.trees.brackets import MAX_DEPTH, MAX_NODES, parse_lines
from spacy_ctb.trees.labels import parse_label

SHORT = "(IP (NP-SBJ (PN 他)) (VP (VV 来)))"


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "trees.mrg"
    path.write_bytes(text.encode(encoding))
    return read_trees(path, encoding)


def test_written_trees_read_back_and_know_their_place(tmp_path):
    write_trees(map(parse_tree, TREES), tmp_path / "b.mrg")
    (tmp_path / "a.mrg").write_text(f"\n\n{SHORT}", encoding="utf-8")
    (tmp_path / "README.md").write_text("Not trees.")
    (tmp_path / ".DS_Store").write_bytes(b"\0\xff")
    trees = read_trees(tmp_path)
    assert list(map(str, trees)) == [SHORT, *TREES]
    assert (trees[0].file, trees[0].line) == (str(tmp_path / "a.mrg"), 3)
    assert (trees[2].file, trees[2].line) == (str(tmp_path / "b.mrg"), 2)


@pytest.mark.parametrize(
    "text",
    [
        f"( {SHORT} )",
        f"({SHORT})",
        f"(TOP {SHORT})",
        f"(ROOT\n  {SHORT})",
        f"\ufeff{SHORT}\r\n",
        SHORT.replace(" ", "\r\n\t"),
        SHORT.replace(" (VP", "\n\u3000\u3000(VP"),
        SHORT.replace("(", "(\n"),
    ],
)
def test_layouts_give_the_same_tree(tmp_path, text):
    assert list(map(str, read(tmp_path, text))) == [SHORT]


def test_ctb_markup_is_passed_over(tmp_path):
    text = f"""<DOC>
<DOCID>ABC.001 (draft)</DOCID>
<DATE>
某年某月
</DATE>
<TURN>
<S ID=1>
</S>
<S ID=2>
( {SHORT} )
( (NP (PU <) (NN A&B)
      (PU >) (PU （) (PU 　)) )
</S>
<su id=p1su1>{SHORT}</su>
<msg id="m1" poster="甲 乙">
( (IJ 嗯))
( (NP (NN 甲)) (PU 。))
</DOC>"""
    assert list(map(str, read(tmp_path, text, "gb18030"))) == [
        SHORT,
        "(NP (PU <) (NN A&B) (PU >) (PU （) (PU 　))",
        SHORT,
        "(IJ 嗯)",
        "(TOP (NP (NN 甲)) (PU 。))",
    ]


@pytest.mark.parametrize(
    ("text", "line", "cure"),
    [
        (f"{SHORT}\n{SHORT[:-1]}\n{SHORT}", 2, r"add the missing \)"),
        (f"{SHORT}\n{SHORT})", 2, "closes nothing"),
        (f"<S>\n{SHORT[:-1]}\n</S>\n<S>\n{SHORT})\n</S>", 2, "never closed"),
        ("他来了。", 1, "outside any tree"),
        ("(NP (NN 甲 乙))", 1, "not in a leaf"),
        ("(NP 甲 (NN 乙))", 1, "not in a leaf"),
        ("\n(NP (NN))", 2, "holds nothing"),
        ("(NP ( (NN 甲)))", 1, "no label"),
        ("(NP " * (MAX_DEPTH + 1), 1, "brackets are open"),
        pytest.param("(NP" + "(" * MAX_NODES, 1, "nodes", id="too large"),
    ],
)
def test_malformed_trees_are_named_with_line_and_cure(tmp_path, text, line, cure):
    with pytest.raises(TreeError, match=f"trees.mrg:{line}: .*{cure}"):
        read(tmp_path, text)


@pytest.mark.parametrize(("encoding", "line"), [("gb18030", 2), ("utf-16", 1), ("utf-16-le", 1)])
def test_another_encoding_is_named(tmp_path, encoding, line):
    (tmp_path / "t.mrg").write_bytes(f"(NP (NN a))\n{RELATIVE}".encode(encoding))
    with pytest.raises(CtbError, match=f"t.mrg:{line}: not utf-8 .*--encoding"):
        read_trees(tmp_path / "t.mrg")


def test_words_stay_words():
    tree = Tree("NP", [Tree("NN", word=word) for word in ["(NP", ":)", "*pro*"]])
    assert parse_tree(str(tree)).words() == ["(NP", ":)", "*pro*"]
    assert str(Tree("NR", word="New York")) == "(NR New_York)"


@pytest.mark.parametrize(
    ("label", "category", "tags", "index"),
    [
        ("NP-PN-SBJ-1", "NP", ("PN", "SBJ"), "1"),
        ("NP=2", "NP", (), None),
        ("NP-OBJ=2", "NP", ("OBJ",), None),
        ("NT-SHORT", "NT", ("SHORT",), None),
        ("-NONE-", "-NONE-", (), None),
        ("-LRB-", "-LRB-", (), None),
        ("S-TTL-3-FRM", "S", ("TTL", "FRM"), "3"),
    ],
)
def test_labels(label, category, tags, index):
    parsed = parse_label(label)
    assert (parsed.category, parsed.tags, parsed.coindex) == (category, tags, index)
    assert parsed.category + parsed.tag_text + parsed.index_text == label


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(["(", ")", " ", "\n", "\u3000", "NP", "(NN 字)", "<S>", "-"])))
def test_any_input_gives_trees_that_read_back_or_a_tree_error(parts):
    try:
        trees = list(parse_lines("".join(parts).split("\n"), "fuzz"))
    except TreeError as error:
        assert str(error).startswith("fuzz:")
    else:
        assert [parse_tree(str(tree)) for tree in trees] == trees
