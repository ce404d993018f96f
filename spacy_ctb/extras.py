"""The optional parts of the install."""

import importlib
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
