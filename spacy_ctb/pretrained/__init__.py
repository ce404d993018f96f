"""The bundled pipelines: a folder each, with its model card."""

from pathlib import Path

PRETRAINED = Path(__file__).parent
DEFAULT_PIPELINE = "zh_ctb_sm"
PIPELINES = (DEFAULT_PIPELINE, "zh_ctb_bert")
REHEARSAL = PRETRAINED / "rehearsal.txt"
