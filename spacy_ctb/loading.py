"""Opening a pipeline by its bundled name, package name or path."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from .errors import CtbError, first_line
from .pretrained import DEFAULT_PIPELINE, PIPELINES, PRETRAINED


def load(
    name: str | Path = DEFAULT_PIPELINE, *, encoder: str | Path | None = None, **options: Any
) -> Language:
    """Load a pipeline. `encoder` is a folder with its BERT model; `options` go to `spacy.load`."""
    if name in PIPELINES:
        name = PRETRAINED / name
    elif not Path(name, "config.cfg").is_file() and not spacy.util.is_package(str(name)):
        raise CtbError(
            f"{name}: no such pipeline; use {' or '.join(PIPELINES)}, "
            "an installed package, or a folder with a config.cfg"
        )
    if encoder is not None:
        setting = {"components.ctb_parser.model.encoder.name": str(encoder)}
        options["config"] = options.get("config", {}) | setting
    try:
        return spacy.load(name, **options)
    except CtbError:
        raise
    except Exception as error:  # spaCy, confection and msgpack each fail in their own way.
        raise CtbError(
            f"{name}: cannot load this pipeline ({first_line(error)}); install or save it again"
        ) from error


def tree_replacers(nlp: Language) -> list[str]:
    """The components to disable when trees are given. `ctb_parser` keeps them by itself."""
    replacing = ("benepar", "ctb_benepar")
    return [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory in replacing]
