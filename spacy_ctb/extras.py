"""The optional parts of the install, which bring torch."""

import importlib
import os
import sys
from functools import cache
from types import ModuleType

from .errors import CtbError


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise CtbError(
            f"{error.name} is not installed; install spacy_ctb with its {extra} extra "
            f"(pip install '.[{extra}]' in a clone)"
        ) from None


@cache
def make_torch_safe_to_fork() -> None:
    """torch's thread pool does not survive a fork, so `n_process=2` would hang."""

    def use_one_thread() -> None:
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(1)

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=use_one_thread)
