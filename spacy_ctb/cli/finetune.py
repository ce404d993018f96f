"""Continue training a pipeline on corrected trees."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import CtbError
from ..files import list_files, read_lines
from ..loading import load
from ..pretrained import REHEARSAL
from ..training.corpus import read_gold
from ..training.finetuning import add_labels, count_reproduced, default_steps, finetune
from ..training.release import check_destination, release
from . import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_treebanks(parser)
    shared.add_model(parser)
    shared.add_release(parser, name="ctb_custom")
    parser.add_argument("--steps", type=shared.positive, help="default: 100, more for many trees")
    parser.add_argument(
        "--rehearse",
        type=Path,
        default=REHEARSAL,
        metavar="TEXT",
        help="text on which the pipeline should stay as it is (default: a bundled sample)",
    )


def run(options: Namespace) -> None:
    check_destination(options.output)
    nlp = load(options.model, encoder=options.encoder)
    corrections = list(read_gold(nlp.vocab, options.treebanks, encoding=options.encoding))
    if not corrections:
        raise CtbError(f"{options.treebanks[0]}: holds no trees; check the path")
    texts = [line for file in list_files([options.rehearse]) for line in read_lines(file)]
    before = count_reproduced(nlp, corrections)
    if new_labels := add_labels(nlp, corrections):
        print(f"new labels: {'; '.join(new_labels)}", file=sys.stderr)
    finetune(nlp, corrections, texts, options.steps or default_steps(len(corrections)))
    release(nlp, options.name, options.output)
    print(
        f"{options.output}: gives {count_reproduced(nlp, corrections)} of the "
        f"{len(corrections)} trees exactly ({before} before)",
        file=sys.stderr,
    )
