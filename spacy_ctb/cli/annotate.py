"""Print trees with function tags and empty categories."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from ..errors import CtbError
from ..files import (
    STANDARD_INPUT,
    argument_lines,
    display_name,
    list_files,
    open_output,
    read_lines,
)
from ..formats.inputs import INPUTS, read_docs
from ..formats.lines import LINE_FORMATS
from ..loading import load, tree_replacers
from ..progress import progress
from . import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="default: stdin")
    parser.add_argument("--text", help="annotate this instead of a file")
    shared.add_model(parser)
    parser.add_argument("--output", type=Path, metavar="PATH", help="default: stdout")
    shared.add_encoding(parser)
    parser.add_argument(
        "--input",
        choices=INPUTS,
        default="text",
        help="running text (default); a sentence a line; the same with spaces between words; "
        "or any parser's brackets",
    )
    parser.add_argument(
        "--format",
        choices=LINE_FORMATS,
        default="brackets",
        help="a tree a line (default), or the words with the empty categories among them",
    )


def run(options: Namespace) -> None:
    sources = _sources(options)
    nlp = load(options.model, encoder=options.encoder)
    docs = (doc for name, lines in sources for doc in read_docs(nlp, lines, name, options.input))
    is_typed = options.text is None and not options.files and sys.stdin.isatty()
    annotated = nlp.pipe(
        docs,
        batch_size=1 if is_typed else None,
        disable=tree_replacers(nlp) if options.input == "trees" else [],
    )
    spell = LINE_FORMATS[options.format]
    with open_output(options.output) as stream:
        for doc in progress(annotated, "lines", shown=not stream.isatty()):
            lines = [spell(tree) for tree in doc._.trees]
            # A blank line is answered by one, so that line numbers in and out agree.
            if lines or options.input != "text":
                stream.write("\n".join(lines) + "\n")


def _sources(options: Namespace) -> list[tuple[str, Iterable[str]]]:
    if options.text is not None:
        if options.files:
            raise CtbError("give either files or --text, not both")
        return [("--text", argument_lines(options.text, "--text"))]
    files = list_files(options.files or [STANDARD_INPUT])
    if options.output and options.output.resolve() in (file.resolve() for file in files):
        raise CtbError(f"{options.output}: is also an input; choose another --output")
    return [(display_name(file), read_lines(file, options.encoding)) for file in files]
