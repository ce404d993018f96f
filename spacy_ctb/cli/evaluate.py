"""Score a pipeline, or a file of trees, against gold trees."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any, get_args

from ..errors import CtbError
from ..files import open_output
from ..formats.tables import score_tables
from ..loading import load
from ..pretrained import DEFAULT_PIPELINE
from ..training.corpus import Given, read_gold, read_gold_trees
from ..training.evaluation import score_pipeline, score_trees
from ..trees import load_scheme
from . import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, metavar="GOLD", help="trees, or a converted corpus")
    shared.add_model(parser)
    parser.add_argument("--predicted", type=Path, metavar="FILE", help="score these trees instead")
    parser.add_argument(
        "--given",
        choices=get_args(Given),
        default="text",
        help="what the pipeline starts from, a sentence at a time (default: text)",
    )
    shared.add_scheme(parser)
    shared.add_encoding(parser)
    parser.add_argument("--json", action="store_true", help="print one object of scores, 0 to 1")


def run(options: Namespace) -> None:
    scores = _score(options)
    if not scores["bracket_per_type"] and not scores["token_f"]:
        raise CtbError(f"{options.gold}: holds no trees; check the path")
    with open_output(None) as stream:
        print(json.dumps(scores, indent=2) if options.json else score_tables(scores), file=stream)


def _score(options: Namespace) -> dict[str, Any]:
    scheme = load_scheme(options.scheme)
    if options.predicted is None:
        nlp = load(options.model, encoder=options.encoder)
        golds = list(read_gold(nlp.vocab, [options.gold], options.scheme, options.encoding))
        return score_pipeline(nlp, golds, options.given, scheme)
    if options.model != DEFAULT_PIPELINE:
        raise CtbError("give either --model or --predicted, not both")
    gold, predicted = (
        read_gold_trees([path], options.encoding) for path in (options.gold, options.predicted)
    )
    return score_trees(gold, predicted, scheme)
