"""Progress bars, on a terminal only."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], unit: str, *, shown: bool = True) -> Iterable[Item]:
    hidden = not (shown and sys.stderr.isatty())
    return tqdm(items, unit=f" {unit}", delay=2, leave=False, disable=hidden)
