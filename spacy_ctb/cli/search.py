"""Find subtrees by tgrep pattern, and print each with its file and line."""

from argparse import ArgumentParser, Namespace

from ..files import open_output
from ..progress import progress
from ..trees import iter_trees
from ..trees.search import search
from . import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pattern", metavar="PATTERN", help="""such as '/^NP-OBJ/ << "*pro*"'""")
    shared.add_treebanks(parser)
    parser.add_argument("--whole", action="store_true", help="print the whole tree of each hit")


def run(options: Namespace) -> None:
    with open_output(None) as stream:
        trees = iter_trees(options.treebanks, options.encoding)
        for tree, node in search(options.pattern, progress(trees, "trees", beside=stream)):
            print(f"{tree.place}: {tree if options.whole else node}", file=stream)
