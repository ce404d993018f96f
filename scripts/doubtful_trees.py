"""List the trees whose function tags and empty categories cross-validation doubts most."""

import argparse
import random

import spacy
from spacy.training import Example
from thinc.api import Adam, warmup_linear

from spacy_ctb import Tree, doc_from_trees, read_trees
from spacy_ctb.pipeline.layer_pipe import LayerPipe
from spacy_ctb.training.corpus import make_input


def doubts(train: list[Tree], held_out: list[Tree], steps: int) -> list[tuple[float, Tree, Tree]]:
    """Each held-out tree's loss, the tree, and what the components would make of it."""
    nlp = spacy.blank("zh")
    pipes = [nlp.add_pipe(name) for name in ("function_tagger", "ec_detector")]

    def example(tree: Tree) -> Example:
        gold = doc_from_trees(nlp.vocab, tree)
        return Example(make_input(nlp, gold, "trees"), gold)

    examples = list(map(example, train))
    nlp.initialize(lambda: examples)
    optimizer = Adam(warmup_linear(0.002, steps // 20, steps), beta2=0.98, use_averages=False)
    for _ in range(steps):
        nlp.update(random.sample(examples, min(32, len(examples))), drop=0.2, sgd=optimizer)
        optimizer.step_schedules()
    found = []
    for tree in held_out:
        each = example(tree)
        loss = sum(pipe.update([each])[pipe.name] for pipe in pipes if isinstance(pipe, LayerPipe))
        found.append((loss, tree, nlp(each.predicted)._.trees[0]))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    parser.add_argument("--folds", type=int, default=2)
    parser.add_argument("--steps", type=int, default=800)
    parser.add_argument("--top", type=int, default=200)
    options = parser.parse_args()
    spacy.util.fix_random_seed(0)
    trees, folds = read_trees(options.treebank), options.folds
    found = []
    for fold in range(folds):
        train = [tree for number, tree in enumerate(trees) if number % folds != fold]
        found += doubts(train, trees[fold::folds], options.steps)
    for loss, tree, predicted in sorted(found, key=lambda each: -each[0])[: options.top]:
        print(f"{tree.place} (loss {loss:.1f})\n  has: {tree}\n  got: {predicted}")


if __name__ == "__main__":
    main()
