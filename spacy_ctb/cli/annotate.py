"""Add trees, function tags and empty categories to text."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..errors import CtbError
from ..files import STANDARD_INPUT, argument_lines, display_name, list_files, open_bytes, read_lines
from ..formats.inputs import INPUTS
from ..formats.outputs import FORMATS
from ..jobs.annotation import Job
from ..jobs.cluster import annotate_shards
from . import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="file, .gz or folder (default: stdin)")
    add("--text", help="annotate this instead of a file")
    shared.add_model(parser)
    add("--output", type=Path, metavar="PATH", help="default: stdout")
    shared.add_encoding(parser)
    add(
        "--input",
        choices=INPUTS,
        default="text",
        help="running text (default); a sentence a line; the same with spaces between words; "
        "any parser's brackets; or a JSON object a line",
    )
    add("--field", default="text", help="where JSON input has its text (default: text)")
    add("--format", choices=FORMATS, default="brackets", help="default: brackets, a tree a line")
    add("--least-confident", action="store_true", help="print the likeliest mistakes first")
    add("--jobs", type=shared.positive, default=1, metavar="N", help="processes to use")
    add("--scheduler", metavar="ADDRESS", help="run on Dask; --output is then a folder of shards")


def run(options: Namespace) -> None:
    if options.text is not None and options.files:
        raise CtbError("give either files or --text, not both")
    if options.format == "docbin" and options.least_confident:
        raise CtbError("a DocBin keeps the input's order; use another --format")
    if options.format == "docbin" and not options.output and sys.stdout.isatty():
        raise CtbError("a DocBin is binary; name a file with --output")
    job = Job(
        model=options.model,
        encoder=options.encoder,
        input=options.input,
        field=options.field,
        format=options.format,
        least_confident_first=options.least_confident,
    )
    if options.scheduler:
        return _run_on_cluster(job, options)
    if options.text is None and not options.files and sys.stdin.isatty():
        job = replace(job, chunk_characters=1)  # Answer each line as it is typed.
    sources = _sources(options)
    with open_bytes(options.output) as stream:
        job.run(sources, stream, options.jobs)


def _sources(options: Namespace) -> list[tuple[str, Iterable[str]]]:
    if options.text is not None:
        return [("--text", argument_lines(options.text, "--text"))]
    for file in options.files:
        if not (file.suffix or str(file).isascii() or os.path.exists(file)):
            raise CtbError(f"{file}: no such file or folder; to annotate this text, use --text")
    files = list_files(options.files or [STANDARD_INPUT])
    if options.output and options.output.resolve() in (file.resolve() for file in files):
        raise CtbError(f"{options.output}: is also an input; choose another --output")
    return [(display_name(file), read_lines(file, options.encoding)) for file in files]


def _run_on_cluster(job: Job, options: Namespace) -> None:
    if not options.files or not options.output:
        raise CtbError("--scheduler needs input files, and a folder as --output")
    done, skipped = annotate_shards(
        job, options.files, options.encoding, options.output, options.scheduler
    )
    print(f"{options.output}: {done} files annotated, {skipped} already done", file=sys.stderr)
