"""Making a trained pipeline fit to hand out."""

from importlib.metadata import version
from pathlib import Path

from spacy.language import Language

from ..errors import CtbError
from ..models.bert_encoder import find_bert
from ..models.weights import round_weights
from ..pipeline.base import TreePipe


def check_destination(folder: Path) -> None:
    if folder.exists() and not (folder / "config.cfg").is_file() and any(folder.iterdir()):
        raise CtbError(f"{folder}: holds something other than a pipeline; choose another --output")


def release(nlp: Language, name: str, folder: Path) -> None:
    """Save a pipeline with half-size weights, its requirements, and no training paths."""
    check_destination(folder)
    extras = set()
    for pipe_name, pipe in nlp.pipeline:
        if isinstance(pipe, TreePipe):
            round_weights(pipe.model)
            if find_bert(pipe.model):
                extras.add("bert")
        elif nlp.get_pipe_meta(pipe_name).factory == "ctb_benepar":
            extras.add("benepar")
    for key in ("train", "dev", "silver", "characters", "parser"):
        if key in nlp.config["paths"]:
            nlp.config["paths"][key] = None
    with_extras = f"spacy-ctb[{','.join(sorted(extras))}]" if extras else "spacy-ctb"
    # `spacy package` would miss the extras, and shut out later releases, which can read this.
    nlp.meta["requirements"] = [f"{with_extras}>={version('spacy-ctb')}"]
    nlp.meta["name"], nlp.meta["version"] = name, version("spacy-ctb")
    nlp.meta["spacy_version"] = ">=3.8.0,<3.9.0"
    # These were the last stage's scores, given gold trees, and would mislead.
    nlp.meta.pop("performance", None)
    folder.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(folder)
