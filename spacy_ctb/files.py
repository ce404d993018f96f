"""Reading text files by line, and writing files whole or not at all."""

import gzip
import io
import os
import re
import shutil
import sys
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from .errors import CtbError

STANDARD_INPUT = Path("-")
# What `surrogateescape` leaves for a bad byte, and the NULs of UTF-16 read as UTF-8.
_UNDECODED = re.compile("[\0\udc80-\udcff]")


def display_name(path: Path) -> str:
    return "<stdin>" if path == STANDARD_INPUT else str(path)


def list_files(paths: Iterable[str | Path]) -> list[Path]:
    """Expand folders to the files below them, in name order, less hidden files and notes."""
    files = []
    for path in map(Path, paths):
        if path.is_dir():
            found = [file for file in sorted(path.rglob("*")) if _is_data(file, path)]
            if not found:
                raise CtbError(f"{path}: the folder holds no data files; check the path")
            files += found
        elif path == STANDARD_INPUT or path.exists():
            files.append(path)
        else:
            raise CtbError(f"{path}: no such file or folder; check the path")
    return files


def _is_data(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    note = file.suffix == ".md" or file.name.upper().startswith(("README", "LICENSE"))
    return file.is_file() and not (hidden or note or file.name.endswith("~"))


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Yield the lines of a file without line ends or byte order marks."""
    number = 0
    try:
        source = os.dup(sys.stdin.fileno()) if path == STANDARD_INPUT else path
        with _opener(path)(source, "rt", encoding=encoding, errors="surrogateescape") as stream:
            for line in stream:
                if _UNDECODED.search(line):
                    raise UnicodeError
                number += 1
                yield line.rstrip("\n").lstrip("\ufeff")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise CtbError(f"{path}:{number + 1}: not a whole gzip file; fetch it again") from None
    except LookupError:
        raise CtbError(f"unknown encoding {encoding!r}; try utf-8, gb18030 or utf-16") from None
    except UnicodeError:
        raise CtbError(
            f"{display_name(path)}:{number + 1}: not {encoding} text; save it as UTF-8, "
            "or name its encoding (--encoding gb18030, big5 or utf-16)"
        ) from None


def argument_lines(text: str, option: str) -> list[str]:
    """The lines of text that was given on the command line."""
    if _UNDECODED.search(text):
        raise CtbError(f"{option}: not valid text in this locale; use a file and --encoding")
    return [line.rstrip("\n") for line in io.StringIO(text, newline=None)]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    if path.is_dir():
        raise CtbError(f"{path}: is a folder; name a file to write")
    if path.exists() and not path.is_file():
        yield path  # A device or a pipe must be written to, never replaced.
        return
    target = path.resolve()
    scratch = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch()
    except OSError as error:
        raise CtbError(f"{path}: cannot be written ({error.strerror}); choose another") from None
    try:
        if target.exists():
            shutil.copymode(target, scratch)
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def open_bytes(path: Path | None) -> Iterator[IO[bytes]]:
    """Open a file that appears only when complete, or standard output for None."""
    if path is None:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            yield stream
    else:
        with replacing(path) as scratch, _opener(path)(scratch, "wb") as stream:
            yield stream


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[str]]:
    """The same for UTF-8 text."""
    with open_bytes(path) as stream, io.TextIOWrapper(stream, encoding="utf-8") as text:
        yield text


def _opener(path: Path) -> Any:
    return gzip.open if path.suffix == ".gz" else open
