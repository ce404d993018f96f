from itertools import combinations

import numpy
import pytest

from spacy_ctb.models.cky import best_spans, span_marginals


def all_trees(start, end):
    if end - start == 1:
        yield [(start, end)]
    for middle in range(start + 1, end):
        for left in all_trees(start, middle):
            for right in all_trees(middle, end):
                yield [(start, end), *left, *right]


@pytest.mark.parametrize("seed", range(10))
def test_cky_agrees_with_brute_force(seed):
    lengths = [8, 1, 2, 5, 3, 7]
    scores = numpy.random.default_rng(seed).normal(size=(len(lengths), 9, 9))
    for chart, length, found in zip(scores, lengths, best_spans(scores, lengths), strict=True):
        totals = {sum(chart[span] for span in tree): tree for tree in all_trees(0, length)}
        assert found == totals[max(totals)]


@pytest.mark.parametrize("seed", range(3))
def test_marginals_agree_with_brute_force(seed):
    lengths = numpy.array([5, 1, 3])
    scores = numpy.random.default_rng(seed).normal(size=(3, 6, 6))
    for chart, length, found, log_total in zip(
        scores, lengths, *span_marginals(scores, lengths), strict=True
    ):
        bracketings = {
            frozenset(chosen)
            for tree in all_trees(0, length)
            for size in range(len(tree) + 1)
            for chosen in combinations(tree, size)
        }
        expected, total = numpy.zeros_like(chart), 0
        for spans in bracketings:
            total += (weight := numpy.exp(sum(chart[span] for span in spans)))
            for span in spans:
                expected[span] += weight
        assert found == pytest.approx(expected / total)
        assert log_total == pytest.approx(numpy.log(total))
