"""Convert treebanks to train.spacy, dev.spacy and test.spacy."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..annotations import doc_from_trees
from ..errors import CtbError
from ..files import replacing
from ..progress import progress
from ..training.corpus import DOCBIN_SUFFIX
from ..training.splits import PARTS, SPLITS, part_of
from ..trees import iter_trees, load_scheme
from . import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_treebanks(parser)
    parser.add_argument("--output", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--split",
        choices=SPLITS,
        default="random",
        help="90, 5 and 5%% (default); all for training; or a published split of CTB's files",
    )
    shared.add_scheme(parser)


def run(options: Namespace) -> None:
    vocab, scheme = Vocab(), load_scheme(options.scheme)
    parts = {part: DocBin(["ORTH", "TAG", "SENT_START"], store_user_data=True) for part in PARTS}
    left_out = 0
    for tree in progress(iter_trees(options.treebanks, options.encoding), "trees"):
        if part := part_of(tree, options.split):
            parts[part].add(doc_from_trees(vocab, tree, scheme))
        else:
            left_out += 1
    if not any(parts.values()):
        raise CtbError(f"{options.treebanks[0]}: holds no trees of this split; check the path")
    for part, docs in parts.items():
        path = options.output / f"{part}{DOCBIN_SUFFIX}"
        with replacing(path) as scratch:
            docs.to_disk(scratch)
        print(f"{path}: {len(docs):,} trees", file=sys.stderr)
    if left_out:
        print(f"{left_out:,} trees are in files outside the {options.split} split", file=sys.stderr)
