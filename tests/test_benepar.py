"""Both benepar components against the real package, with small models in its formats."""

import shutil

import benepar  # noqa: F401  Registers the stock component.
import pytest
import spacy
import torch
from conftest import RELATIVE, TREES, snapshot
from spacy.tokens import Doc, DocBin

from spacy_ctb import CtbError, MissingTreeError, parse_tree
from spacy_ctb.models.benepar_model import current_transformers, save_model
from spacy_ctb.training.benepar import train_benepar

pytestmark = pytest.mark.filterwarnings("ignore:.*arg_constraints")
WORDS = [parse_tree(tree).words() for tree in TREES]


def train(path, encoder, epochs):
    *_, (parser, _) = train_benepar([parse_tree(tree) for tree in TREES], encoder, epochs=epochs)
    save_model(parser, path)
    return path


@pytest.fixture(scope="module")
def lstm_model(tmp_path_factory):
    return train(tmp_path_factory.mktemp("benepar") / "lstm.pt", None, 120)


@pytest.fixture(scope="module")
def bert_model(tmp_path_factory, tiny_bert):
    return train(tmp_path_factory.mktemp("benepar") / "bert", str(tiny_bert), 60)


@pytest.fixture(params=["lstm_model", "bert_model"])
def model(request):
    return request.getfixturevalue(request.param)


def pipeline(factory, model):
    nlp = spacy.blank("zh")
    nlp.add_pipe("ctb_sentencizer")
    nlp.add_pipe(factory, config={"model": str(model)})
    nlp.add_pipe("function_tagger")
    nlp.add_pipe("ec_detector")
    return nlp


def words(nlp, *sentences):
    joined = [word for sentence in sentences for word in sentence]
    return Doc(nlp.vocab, words=joined, spaces=[False] * len(joined))


def benepar_view(doc):
    return [
        (sent._.parse_string, [(x.start, x._.labels, str(x._.parent)) for x in sent._.constituents])
        for sent in doc.sents
    ]


@pytest.mark.parametrize("factory", ["benepar", "ctb_benepar"])
def test_bare_components_work_from_benepars_trees_and_the_doc_saves(factory, lstm_model):
    nlp = pipeline(factory, lstm_model)
    doc = nlp(words(nlp, *WORDS[:2]))
    assert str(doc._.trees[0]) == RELATIVE
    data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (from_docbin,) = DocBin(store_user_data=True).from_bytes(data).get_docs(nlp.vocab)
    in_parallel = next(nlp.pipe([words(nlp, *WORDS[:2]) for _ in range(2)], n_process=2))
    for copy in (from_docbin, Doc(nlp.vocab).from_bytes(doc.to_bytes()), doc.copy(), in_parallel):
        assert snapshot(copy) == snapshot(doc)
        assert benepar_view(copy) == benepar_view(doc)


def test_ours_gives_the_stock_components_trees(model):
    ours = pipeline("ctb_benepar", model)
    with current_transformers():
        stock = pipeline("benepar", model)
    sentences = [*WORDS, ["“", "马", "想", "画", "苏州", "”", "。"], ["马"]]
    for doc, sentence in zip(ours.pipe(words(ours, s) for s in sentences), sentences, strict=True):
        expected = stock(words(stock, sentence), disable=["function_tagger", "ec_detector"])
        assert benepar_view(doc) == benepar_view(expected)
        assert doc._.trees == stock(words(stock, sentence))._.trees


def test_the_stock_components_white_space_leaves_are_dropped(lstm_model):
    nlp = pipeline("benepar", lstm_model)
    assert nlp(words(nlp, ["他", "\t", "画", "。", "\n"]))._.trees[0].words() == ["他", "画", "。"]


def test_retokenizing_after_the_stock_component_is_noticed(lstm_model):
    nlp = pipeline("benepar", lstm_model)
    doc = nlp(words(nlp, WORDS[0]), disable=["function_tagger", "ec_detector"])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    with pytest.raises(MissingTreeError, match="no longer fits"):
        nlp.get_pipe("ec_detector")(doc)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n",
        "他画马。\n",
        "\n\n他\t画马。\n\n\u3000想去苏州。\n",
        "他\u200b画\u200b",
        "他画马，" * 140 + "。",
    ],
)
def test_white_space_and_long_sentences_are_survived(model, text):
    doc = pipeline("ctb_benepar", model)(text)
    assert "".join(word for tree in doc._.trees for word in tree.words()) == "".join(text.split())
    for sent in doc.sents if text.strip() else ():
        assert sent._.parse_string.startswith(f"({sent._.tree.category} ")


def test_a_checkpoint_with_position_ids_loads(bert_model, tmp_path):
    old = shutil.copytree(bert_model, tmp_path / "old")
    state = torch.load(old / "benepar_model.bin")
    state["pretrained_model.embeddings.position_ids"] = torch.arange(512)[None]
    torch.save(state, old / "benepar_model.bin")
    first, second = (pipeline("ctb_benepar", path)("他画马。") for path in (old, bert_model))
    assert snapshot(first) == snapshot(second)


def test_a_model_is_found_by_name(bert_model, tmp_path, monkeypatch):
    shutil.copytree(bert_model, tmp_path / "models" / "benepar_tiny")
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    assert pipeline("ctb_benepar", "benepar_tiny")("他画马。")._.trees
    with pytest.raises(CtbError, match=r"benepar\.download\('benepar_absent'\)"):
        pipeline("ctb_benepar", "benepar_absent")("他")
    with pytest.raises(CtbError, match="not a benepar model"):
        pipeline("ctb_benepar", tmp_path)("他")


def test_the_model_travels_inside_the_pipeline(model, tmp_path):
    (original := tmp_path / "original").mkdir()
    copy = shutil.copytree if model.is_dir() else shutil.copy
    nlp = pipeline("ctb_benepar", copy(model, original / "model"))
    expected = snapshot(nlp("他画马。"))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(original)
    assert snapshot(spacy.load(tmp_path / "saved")("他画马。")) == expected
    assert (
        snapshot(pipeline("ctb_benepar", "gone").from_bytes(nlp.to_bytes())("他画马。")) == expected
    )
