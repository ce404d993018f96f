"""Label a folder of text with a teacher, as training data for a small pipeline."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..files import list_files, read_lines
from ..loading import load
from ..training.distillation import choose_sentences, label, save_character_vectors
from ..trees import write_trees
from . import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs="+", type=Path, metavar="TEXT", help="file or folder")
    shared.add_encoding(parser)
    shared.add_model(parser, default="zh_ctb_bert")
    parser.add_argument(
        "--output", type=Path, required=True, metavar="DIR", help="gets trees.mrg, characters.npz"
    )
    parser.add_argument(
        "--max-characters",
        type=int,
        default=sys.maxsize,
        metavar="N",
        help="sample at most this many from each file, to balance genres",
    )


def run(options: Namespace) -> None:
    files = list_files(options.texts)
    teacher = load(options.model, encoder=options.encoder)
    seen: set[str] = set()
    sentences = []
    for file in files:
        lines = read_lines(file, options.encoding)
        sentences += (chosen := choose_sentences(teacher, lines, seen, options.max_characters))
        print(f"{file}: {len(chosen):,} sentences", file=sys.stderr)
    write_trees(label(teacher, sentences), options.output / "trees.mrg")
    save_character_vectors(teacher, options.output / "characters.npz")
