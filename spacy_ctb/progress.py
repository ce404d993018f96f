"""Progress bars, on a terminal only."""

import sys
from collections.abc import Iterable
from typing import IO, Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], unit: str, *, beside: IO[Any] | None = None) -> Iterable[Item]:
    """No bar is shown if results are written `beside` it to the same terminal."""
    shown = sys.stderr.isatty() and not (beside and beside.isatty())
    return tqdm(items, unit=f" {unit}", delay=2, leave=False, disable=not shown)
