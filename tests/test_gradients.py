"""Our own backward passes agree with finite differences."""

import numpy
import pytest
import spacy
from conftest import TINY_PARSER, TINY_TREE_NETWORK, examples_for


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("ctb_parser", TINY_PARSER),
        ("function_tagger", TINY_TREE_NETWORK),
        ("ec_detector", TINY_TREE_NETWORK),
    ],
)
def test_gradient_matches_finite_differences(name, model, monkeypatch):
    # Label every span, since a change in the candidates would make the loss jump.
    monkeypatch.setattr("spacy_ctb.models.span_parser._CANDIDATE_LOGIT", -1e9)
    monkeypatch.setattr("spacy_ctb.models.span_parser._CANDIDATES_PER_WORD", 1000)
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("zh")
    pipe = nlp.add_pipe(name, config={"model": model})
    examples = examples_for(nlp)
    nlp.initialize(lambda: examples)
    params = [(node, key) for node in pipe.model.walk() for key in node.param_names]
    for node, key in params:
        weights = node.get_param(key).astype("float64")
        node.set_param(key, weights + numpy.random.normal(0, 0.05, weights.shape))

    def loss():
        numpy.random.seed(1)
        return pipe.update(examples, drop=0.2)[name]

    loss()
    gradients = [node.get_grad(key).copy() for node, key in params]
    for (node, key), gradient in zip(params, gradients, strict=True):
        weights = node.get_param(key)
        step = numpy.random.default_rng(2).normal(0, 1e-7, weights.shape)
        node.set_param(key, weights + step)
        above = loss()
        node.set_param(key, weights - step)
        below = loss()
        node.set_param(key, weights)
        expected = (gradient * step).sum()
        assert expected != 0
        assert (above - below) / 2 == pytest.approx(expected, rel=0.02), (node.name, key)
