"""Options that several commands share."""

from argparse import ArgumentParser
from pathlib import Path

from ..pretrained import DEFAULT_PIPELINE, PIPELINES
from ..trees.scheme import DEFAULT_SCHEME


def add_model(parser: ArgumentParser, default: str = DEFAULT_PIPELINE) -> None:
    parser.add_argument(
        "--model",
        default=default,
        metavar="NAME|PATH",
        help=f"{', '.join(PIPELINES)}, a package or a folder (default: {default})",
    )
    parser.add_argument("--encoder", metavar="FOLDER", help="a local copy of the pipeline's BERT")


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of the input (default: utf-8)")


def add_scheme(parser: ArgumentParser) -> None:
    parser.add_argument("--scheme", default=DEFAULT_SCHEME, help="ctb, or a scheme file's path")


def add_treebanks(parser: ArgumentParser) -> None:
    parser.add_argument(
        "treebanks", nargs="+", type=Path, metavar="TREEBANK", help="file or folder"
    )
    add_encoding(parser)


def add_release(parser: ArgumentParser, name: str) -> None:
    parser.add_argument("--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--name", default=name, help=f"default: {name}, packaged as zh_{name}")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
