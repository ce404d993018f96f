"""Make a trained pipeline ready for `spacy package`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..training.release import prepare_release


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="PIPELINE")
    parser.add_argument("--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--name", required=True, help="ctb_sm makes the package zh_ctb_sm")


def run(options: Namespace) -> None:
    nlp = prepare_release(options.model, options.name)
    options.output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(options.output)
