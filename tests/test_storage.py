"""Annotated Docs come back whole from every way that spaCy copies or saves them."""

import json
import pickle

import pytest
from conftest import CONTROL, snapshot
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_ctb import CtbError, MissingTreeError

TEXTS = ["妈妈做的菜都被吃光了。\n\n  想再去买一点。", "", "昨天 Anna 没来 (生病了)。"]


def through_docbin(doc):
    data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    return next(DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab()))


COPIES = {
    "docbin": through_docbin,
    "bytes": lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    "copy": lambda doc: doc.copy(),
    "from_docs": lambda doc: Doc.from_docs([doc]),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "json": lambda doc: Doc(doc.vocab).from_json(doc.to_json(underscore=["ctb_tree"])),
}


@pytest.mark.parametrize("how", COPIES)
def test_copies_are_unchanged(nlp, how):
    doc = nlp(TEXTS[0])
    assert doc._.empty_categories
    copy = COPIES[how](doc)
    assert snapshot(copy) == snapshot(doc)
    assert copy.user_data == doc.user_data


def test_joined_and_cut_docs_keep_their_trees(nlp):
    docs = list(nlp.pipe(TEXTS))
    trees = [tree for doc in docs for tree in doc._.trees]
    joined = Doc.from_docs(docs)
    assert joined._.trees == trees
    assert [sent.as_doc(copy_user_data=True)._.trees for sent in joined.sents] == [
        [t] for t in trees
    ]


def test_two_processes_give_what_one_does(nlp):
    pairs = [(text, number) for number, text in enumerate(TEXTS * 2)]
    together = list(nlp.pipe(pairs, as_tuples=True, n_process=2, batch_size=1))
    assert [(snapshot(doc), number) for doc, number in together] == [
        (snapshot(nlp(text)), number) for text, number in pairs
    ]


def test_a_docbin_without_user_data_says_so(nlp):
    (doc,) = DocBin(docs=[nlp(TEXTS[0])]).get_docs(nlp.vocab)
    with pytest.raises(MissingTreeError, match="store_user_data=True"):
        doc._.trees  # noqa: B018


# Format version 1, as released. Every later release must read it.
VERSION_1 = {
    "version": 1,
    "scheme": "ctb",
    "offsets": [0, 1, 2, 3, 4],
    "checksum": 1162334871,
    "labels": ["IP", "VP", "NP", "NT", "VP", "VV", "IP", "VP", "VV", "NP", "NR", "PU"],
    "parents": [-1, 0, 1, 2, 1, 4, 4, 6, 7, 7, 9, 0],
    "functions": {"2": "-TMP", "6": "-OBJ", "9": "-PN-OBJ"},
    "empties": [[0, 0, "(NP-SBJ (-NONE- *pro*))", 0.9], [6, 0, "(NP-SBJ (-NONE- *PRO*))", 1.0]],
    "indices": None,
    "doubts": {"bare": 0.2, "functions": 0.01, "empties": 0.1},
}


def stored(record):
    doc = Doc(Vocab(), words=["明天", "想", "去", "苏州", "。"])
    doc[0]._.ctb_tree = json.dumps(record)
    return doc


def test_format_version_1_opens():
    assert list(map(str, stored(VERSION_1)._.trees)) == [CONTROL]


def test_a_later_format_is_refused():
    with pytest.raises(CtbError, match="upgrade"):
        stored(VERSION_1 | {"version": 999})._.trees  # noqa: B018
