"""The `spacy-ctb` command. Results go to standard output, and messages to standard error."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from ..errors import CtbError
from . import (
    annotate,
    check,
    convert,
    distil,
    evaluate,
    finalize,
    finetune,
    search,
    train_benepar,
    train_pkuseg,
)

_COMMANDS = (
    annotate,
    search,
    evaluate,
    check,
    convert,
    finetune,
    distil,
    train_pkuseg,
    train_benepar,
    finalize,
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see {self.prog} --help\n")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _Parser(prog="spacy-ctb", description="Chinese empty categories and function tags.")
    parser.add_argument("--version", action="version", version=version("spacy-ctb"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in _COMMANDS:
        name = module.__name__.rpartition(".")[2].replace("_", "-")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    # Being terminated then unwinds like Ctrl-C, which removes unfinished files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        return options.run(options) or 0
    except CtbError as error:
        message = str(error)
    except BrokenPipeError:
        # Python flushes standard output once more on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        message = (
            f"{error.filename}: {error.strerror}; check the path" if error.filename else str(error)
        )
    except KeyboardInterrupt:
        return 130
    print(f"spacy-ctb: {message}", file=sys.stderr)
    return 1
