"""Train a pkuseg word segmenter on treebanks."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..training.corpus import read_gold_trees
from ..training.pkuseg import train_pkuseg
from . import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_treebanks(parser)
    parser.add_argument("--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--prune", type=int, default=0, help="drop features seen this seldom")


def run(options: Namespace) -> None:
    trees = read_gold_trees(options.treebanks, options.encoding)
    train_pkuseg(trees, options.output, epochs=options.epochs, prune=options.prune)
