"""Check that treebanks are well formed, and count what they hold."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from ..errors import CtbError
from ..files import display_name, list_files
from ..trees import Tree, iter_trees, strip
from ..trees.conventions import breaches
from ..trees.labels import EMPTY_POS, parse_empty
from . import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_treebanks(parser)
    parser.add_argument("--strict", action="store_true", help="also check the CTB conventions")


class _Census:
    def __init__(self) -> None:
        self.trees = self.words = self.problems = 0
        self.tags: Counter[str] = Counter()
        self.empties: Counter[str] = Counter()

    def count(self, tree: Tree) -> None:
        self.words += len(strip(tree).bare.words)
        self.trees += 1
        for node in tree.walk():
            self.tags.update(node.tags)
            if node.category == EMPTY_POS:
                self.empties[parse_empty(node.word)[0]] += 1

    def complain(self, message: object) -> None:
        self.problems += 1
        print(message, file=sys.stderr)


def run(options: Namespace) -> int:
    census = _Census()
    for file in list_files(options.treebanks):
        _check_file(file, options, census)
    if not census.trees and not census.problems:
        raise CtbError(f"{display_name(options.treebanks[0])}: holds no trees; check the path")
    if census.problems:
        return 1
    print(f"{census.trees:,} trees, {census.words:,} words, no problems")
    for name, counts in (("function tags", census.tags), ("empty categories", census.empties)):
        print(f"{name}: {', '.join(f'{kind} {n}' for kind, n in counts.most_common()) or 'none'}")
    return 0


def _check_file(file: Path, options: Namespace, census: _Census) -> None:
    try:
        for tree in iter_trees([file], options.encoding):
            census.count(tree)
            for breach in breaches(tree) if options.strict else ():
                census.complain(f"{tree.place}: {breach}")
    except CtbError as error:
        census.complain(error)
