"""Making a trained pipeline fit to hand out."""

from importlib.metadata import version
from pathlib import Path

from spacy.language import Language

from ..loading import load
from ..models.weights import round_weights
from ..pipeline.base import TreePipe


def prepare_release(path: Path, name: str) -> Language:
    """Halve the weights, list the requirements, and drop the training data's words and paths."""
    nlp = load(path, exclude=["vocab"])
    extras = set()
    for pipe_name, pipe in nlp.pipeline:
        if isinstance(pipe, TreePipe):
            round_weights(pipe.model)
            extras |= {"bert" for node in pipe.model.walk() if node.name == "adapted_bert"}
        elif nlp.get_pipe_meta(pipe_name).factory == "ctb_benepar":
            extras.add("benepar")
    for key in ("train", "dev", "silver", "characters", "parser"):
        if key in nlp.config["paths"]:
            nlp.config["paths"][key] = None
    with_extras = f"spacy-ctb[{','.join(sorted(extras))}]" if extras else "spacy-ctb"
    # `spacy package` would miss the extras, and shut out later releases, which can read this.
    nlp.meta["requirements"] = [f"{with_extras}>={version('spacy-ctb')}"]
    nlp.meta["name"], nlp.meta["version"] = name, version("spacy-ctb")
    # These were the last stage's scores, given gold trees, and would mislead.
    nlp.meta.pop("performance", None)
    return nlp
