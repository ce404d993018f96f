"""Train a benepar model on treebanks."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..extras import import_extra
from ..training.corpus import read_gold_trees
from . import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_treebanks(parser)
    parser.add_argument("--output", type=Path, required=True, metavar="PATH")
    parser.add_argument(
        "--encoder",
        default="google-bert/bert-base-chinese",
        help="a Hugging Face model or its folder, or 'none' for benepar's character LSTM",
    )
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--gpu-id", type=int, default=-1)


def run(options: Namespace) -> None:
    trainer = import_extra("spacy_ctb.training.benepar", "benepar")
    models = import_extra("spacy_ctb.models.benepar_model", "benepar")
    epochs = trainer.train_benepar(
        read_gold_trees(options.treebanks, options.encoding),
        None if options.encoder == "none" else options.encoder,
        epochs=options.epochs,
        device="cpu" if options.gpu_id < 0 else f"cuda:{options.gpu_id}",
    )
    for epoch, (parser, loss) in enumerate(epochs, 1):
        models.save_model(parser, options.output)
        print(f"epoch {epoch}: loss {loss:.2f}", file=sys.stderr)
