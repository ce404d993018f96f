"""One battery for the three trainable components."""

import pytest
import spacy
from conftest import CONTROL, RELATIVE, ROOT, TINY_PARSER, TINY_TREE_NETWORK, TREES, examples_for
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam

import spacy_ctb
from spacy_ctb import CtbError, MissingTreeError
from spacy_ctb.pretrained import PRETRAINED
from spacy_ctb.training.corpus import make_input
from spacy_ctb.training.finetuning import add_labels

MODELS = {
    "ctb_parser": TINY_PARSER,
    "function_tagger": TINY_TREE_NETWORK,
    "ec_detector": TINY_TREE_NETWORK,
}
CHARACTERS = {"nlp": {"tokenizer": {"@tokenizers": "spacy_ctb.CharacterTokenizer.v1"}}}


def overfit(nlp, examples, steps=150):
    spacy.util.fix_random_seed(0)
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.01, use_averages=False)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
    return nlp


def texts_and_trees(nlp):
    texts = ["".join(spacy_ctb.parse_tree(tree).words()) for tree in TREES]
    return [str(doc._.trees[0]) for doc in nlp.pipe(texts)]


def blank_pipeline(models=MODELS, **settings):
    nlp = spacy.blank("zh", config=CHARACTERS)
    for name, model in models.items():
        nlp.add_pipe(name, config={"model": model, **settings})
    return nlp


def test_a_pipeline_learns_every_layer_and_survives_saving(tmp_path):
    nlp = blank_pipeline()
    overfit(nlp, examples_for(nlp, given="text"))
    assert texts_and_trees(nlp) == TREES
    assert nlp.get_pipe("function_tagger").labels == ("PN", "SHORT", "OBJ", "SBJ", "TMP")
    scores = nlp.evaluate(examples_for(nlp, given="text"))
    assert {scores[key] for key in ("token_f", "bracket_f", "function_f", "ec_head_f")} == {1.0}
    nlp.to_disk(tmp_path)
    assert texts_and_trees(spacy.load(tmp_path)) == TREES
    assert texts_and_trees(blank_pipeline().from_bytes(nlp.to_bytes())) == TREES


def test_bert_adapters_learn_and_only_they_are_saved(tiny_bert, tmp_path):
    encoder = {"@architectures": "spacy_ctb.AdaptedBert.v1", "name": str(tiny_bert), "rank": 4}
    nlp = spacy.blank("zh", config=CHARACTERS)
    model = TINY_PARSER | {"encoder": encoder}
    nlp.add_pipe("ctb_parser", config={"model": model, "set_tensor": True})
    overfit(nlp, examples_for(nlp, given="text"))
    assert abs(nlp.get_pipe("ctb_parser").model.get_ref("encoder").get_param("up")).max() > 0
    examples = examples_for(nlp)
    for example in examples:
        nlp(example.predicted)
    for name in ("function_tagger", "ec_detector"):
        nlp.add_pipe(name, config={"model": TINY_TREE_NETWORK | {"tensor_width": 48}})
    with nlp.select_pipes(disable="ctb_parser"):
        overfit(nlp, examples)
        with pytest.raises(CtbError, match=r"doc\.tensor"):
            nlp(examples_for(nlp)[0].predicted)
    nlp.to_disk(tmp_path)
    assert b"word_embeddings" not in (tmp_path / "ctb_parser" / "model").read_bytes()
    assert texts_and_trees(spacy_ctb.load(tmp_path, encoder=tiny_bert)) == TREES
    with pytest.raises(CtbError, match="cannot load this encoder"):
        spacy_ctb.load(tmp_path, encoder=tmp_path / "vocab")("他来了。")


@pytest.mark.parametrize("name", MODELS)
def test_initialize_needs_gold_trees(name):
    with pytest.raises(CtbError, match="no example has gold trees"):
        blank_pipeline({name: {}}).initialize()


@pytest.mark.parametrize("name", MODELS)
def test_an_example_without_gold_teaches_nothing(name):
    nlp = blank_pipeline({name: MODELS[name]})
    nlp.initialize(lambda: examples_for(nlp))
    assert nlp.update([Example(nlp.make_doc("他来"), nlp.make_doc("他来"))])[name] == 0


@pytest.mark.parametrize("name", MODELS)
def test_unseen_labels_do_not_stop_training(name):
    nlp = blank_pipeline({name: MODELS[name]})
    nlp.initialize(lambda: examples_for(nlp, [CONTROL]))
    assert nlp.update(examples_for(nlp))[name] > 0


def test_labels_can_be_added_to_a_trained_pipeline():
    nlp = blank_pipeline()
    overfit(nlp, examples_for(nlp, [CONTROL]), steps=60)
    before = texts_and_trees(nlp)[1]
    examples = examples_for(nlp)
    *phrases, clipped = [example.reference for example in examples]
    assert {"DEC", "(WHNP (-NONE- *OP*))"} <= set(add_labels(nlp, phrases))
    assert texts_and_trees(nlp)[1] == before == CONTROL
    # The tagger has never looked at NT words, so they are right only after training.
    assert "SHORT" in add_labels(nlp, [clipped])
    optimizer = Adam(0.01, use_averages=False)
    for _ in range(150):
        nlp.update(examples, sgd=optimizer)
    assert texts_and_trees(nlp) == TREES


def test_a_treebank_with_no_tags_or_gaps_trains_components_that_add_none():
    nlp = blank_pipeline({"function_tagger": {}, "ec_detector": {}})
    trees = ["(IP (NP (PN 他)) (VP (VV 来)))", "(IJ 嗯)"]
    overfit(nlp, examples := examples_for(nlp, trees), steps=2)
    assert [str(nlp(example.predicted)._.trees[0]) for example in examples] == trees


@pytest.mark.parametrize("name", MODELS)
def test_a_bare_component_saves_the_bundled_weights(name, tmp_path):
    nlp = spacy.blank("zh")
    nlp.add_pipe(name)
    nlp.to_disk(tmp_path)
    bundled = spacy_ctb.load().get_pipe(name)
    assert spacy.load(tmp_path).get_pipe(name).to_bytes() == bundled.to_bytes()
    assert (tmp_path / name / "model").stat().st_size == (
        (PRETRAINED / "zh_ctb_sm" / name / "model").stat().st_size
    )


@pytest.mark.parametrize("name", MODELS)
def test_another_model_or_scheme_gets_no_bundled_weights(name):
    for config in ({"model": MODELS[name]}, {"scheme": "mine.toml"}):
        pipe = spacy.blank("zh").add_pipe(name, config=config)
        with pytest.raises(CtbError, match="has no weights"):
            pipe(Doc(pipe.vocab, words=["他"]))


def test_initialize_starts_from_nothing():
    nlp = blank_pipeline({"ec_detector": {}})
    nlp(examples_for(nlp)[0].predicted)
    nlp.initialize(lambda: examples_for(nlp, [CONTROL]))
    labels = nlp.get_pipe("ec_detector").labels
    assert labels == ("(NP-SBJ (-NONE- *PRO*))", "(NP-SBJ (-NONE- *pro*))")


def test_a_users_scheme_travels_with_the_pipeline_and_its_docs(tmp_path):
    source = (ROOT / "spacy_ctb/trees/schemes/ctb.toml").read_text(encoding="utf-8")
    (scheme := tmp_path / "mine.toml").write_text(source.replace('"right DEC", ', ""), "utf-8")
    nlp = blank_pipeline({"ec_detector": TINY_TREE_NETWORK}, scheme=str(scheme))
    overfit(nlp, examples_for(nlp)).to_disk(tmp_path / "saved")
    scheme.unlink()
    doc = spacy.load(tmp_path / "saved")(examples_for(nlp)[0].predicted)
    assert Doc(nlp.vocab).from_bytes(doc.to_bytes())._.empty_categories[0].head.text == "画"


@pytest.mark.parametrize("name", ["function_tagger", "ec_detector"])
def test_without_a_tree_the_error_names_what_supplies_one(name):
    with pytest.raises(MissingTreeError, match="ctb_parser, ctb_benepar or benepar"):
        blank_pipeline({name: {}})("他来了。")


def test_each_works_alone_in_either_order_and_twice(nlp):
    tag, detect = nlp.get_pipe("function_tagger"), nlp.get_pipe("ec_detector")

    def bare():
        gold = spacy_ctb.doc_from_trees(nlp.vocab, spacy_ctb.parse_tree(RELATIVE))
        return make_input(nlp, gold, "trees")

    assert tag(bare())._.empty_categories == []
    assert not any(phrase.tags for phrase in detect(bare())._.constituents)
    for doc in (tag(detect(bare())), detect(tag(bare())), tag(detect(tag(detect(bare()))))):
        assert str(doc._.trees[0]) == RELATIVE


@pytest.mark.parametrize("name", MODELS)
def test_predict_leaves_the_doc_alone(nlp, name):
    doc = examples_for(nlp, given="words" if name == "ctb_parser" else "trees")[0].predicted
    before = doc.to_bytes()
    assert nlp.get_pipe(name).predict([doc])[0]
    assert doc.to_bytes() == before
