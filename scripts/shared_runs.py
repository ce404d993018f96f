"""List the trees that share a run of characters with other text, such as a test set."""

import argparse
import sys

from spacy_ctb import read_trees
from spacy_ctb.files import list_files, read_lines


def runs(text: str, length: int) -> set[str]:
    return {text[start : start + length] for start in range(len(text) - length + 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    parser.add_argument("others", nargs="+", help="files or folders of text, or of .mrg trees")
    parser.add_argument("--length", type=int, default=14)
    options = parser.parse_args()
    places = {
        run: tree.place
        for tree in read_trees(options.treebank)
        for run in runs("".join(tree.words()), options.length)
    }
    shared = {}
    for file in list_files(options.others):
        is_trees = file.suffix == ".mrg"
        for text in (
            ("".join(t.words()) for t in read_trees(file)) if is_trees else read_lines(file)
        ):
            shared |= {places[run]: run for run in runs(text, options.length) & places.keys()}
    for place, run in sorted(shared.items()):
        print(f"{place}: {run}")
    sys.exit(bool(shared))


if __name__ == "__main__":
    main()
