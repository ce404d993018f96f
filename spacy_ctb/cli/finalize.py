"""Make a trained pipeline ready for `spacy package`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..loading import load
from ..training.release import release
from . import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="PIPELINE")
    shared.add_release(parser, name="ctb_custom")


def run(options: Namespace) -> None:
    # The vocabulary holds nothing but the training data's words.
    release(load(options.model, exclude=["vocab"]), options.name, options.output)
