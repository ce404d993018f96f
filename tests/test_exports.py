import json
import subprocess
import sys
from pathlib import Path

import conllu
import pytest
import spacy
import udapi
from conftest import CONTROL, RELATIVE, TREEBANK, VOCAB, gold

import spacy_ctb
from spacy_ctb import CtbError, explain, parse_tree, read_trees, search, to_conllu, to_record
from spacy_ctb.trees import iter_trees

UNTIDY = "  想吃 #1 a|b=c\t_ 吗？\u3000好。e\u0301 (x)\n*pro*"


def test_conllu_rows():
    assert to_conllu(gold(RELATIVE)).splitlines()[:6] == [
        "# sent_id = 1-1",
        "# text = 他画的马真好看。",
        "0.1\t*OP*\t_\tPRON\t-NONE-\t_\t_\t_\t3:mark\tAntecedent=4|Rel=COMP",
        "1\t他\t_\tPRON\tPN\t_\t2\tnsubj\t2:nsubj\tRel=SBJ|SpaceAfter=No|Tags=SBJ",
        "2\t画\t_\tVERB\tVV\t_\t3\tccomp\t3:ccomp\tRel=COMP|SpaceAfter=No",
        "2.1\t*T*\t_\tPRON\t-NONE-\t_\t_\t_\t2:obj\tAntecedent=4|Rel=COMP|Tags=OBJ",
    ]


def test_conllu_is_valid_and_other_tools_read_it(nlp, tmp_path):
    trees = read_trees(TREEBANK / "social-posts.mrg")
    docs = [spacy_ctb.doc_from_trees(VOCAB, trees), nlp(UNTIDY)]
    (path := tmp_path / "out.conllu").write_text(text := to_conllu(docs), encoding="utf-8")
    validator = Path(sys.executable).with_name("udvalidate")
    result = subprocess.run([validator, "--lang", "ud", "--level", "2", path], capture_output=True)
    assert b"PASSED" in result.stderr, result.stderr.decode()
    empties = sum(len(doc._.empty_categories) for doc in docs)
    assert sum(isinstance(x["id"], tuple) for s in conllu.parse(text) for x in s) == empties
    assert sum(len(tree.empty_nodes) for tree in udapi.Document(str(path)).trees) == empties


def test_record_offsets_point_into_the_text(nlp):
    record = json.loads(json.dumps(to_record(nlp(UNTIDY))))
    assert record["text"] == UNTIDY
    spans = [x for sentence in record["sentences"] for x in (sentence, *sentence["words"])]
    assert [UNTIDY[x["start"] : x["end"]] for x in spans] == [x["text"] for x in spans]


def test_record_contents():
    sentence = to_record(gold(CONTROL, RELATIVE))["sentences"][1]
    assert sentence["tree"] == RELATIVE
    assert sentence["words"][1] == {
        "text": "画", "start": 8, "end": 9, "pos": "VV", "head": 2, "relation": "COMP"
    }  # fmt: skip
    trace = sentence["empty_categories"][1]
    assert (trace["offset"], trace["head"], trace["antecedent"]["text"]) == (9, 1, "马")
    assert sentence["predicates"][0]["patient"]["source"] == "traced"


def test_nltk_and_indented_trees():
    tree = parse_tree(CONTROL)
    assert tree.to_nltk().leaves()[:2] == ["*pro*", "明天"]
    assert tree.pretty().splitlines()[:4] == [
        "(IP",
        "  (NP-SBJ (-NONE- *pro*))",
        "  (VP",
        "    (NP-TMP (NT 明天))",
    ]
    assert parse_tree(tree.pretty()) == tree


def test_every_label_in_the_treebank_has_a_gloss():
    nodes = [node for tree in iter_trees([TREEBANK]) for node in tree.walk()]
    labels = {label for node in nodes for label in (node.category, *node.tags)}
    labels |= {node.word for node in nodes if node.label == "-NONE-"}
    labels |= {
        token.dep_
        for token in spacy_ctb.doc_from_trees(
            VOCAB, read_trees(TREEBANK / "news-general.mrg")
        )._.dependency_view
    }
    assert [label for label in labels if not explain(label)] == []
    assert explain("NP-PN-SBJ-1") == "noun phrase, name, subject"
    assert explain("PN") == "name; or pronoun"
    assert explain("nonsense") is None
    assert spacy.explain("*pro*") == "dropped subject or object"


def test_search():
    trees = [parse_tree(RELATIVE), parse_tree(CONTROL)]
    (hit,) = search('/^IP/ < (/SBJ/ << "*PRO*")', trees)
    assert (hit.tree, hit.node.words()) == (trees[1], ["去", "苏州"])
    assert [str(hit.node) for hit in search("马", trees)] == ["(NN 马)"]
    with pytest.raises(CtbError, match="not a tgrep pattern"):
        list(search("NP <", trees))
