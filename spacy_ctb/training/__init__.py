"""Corpora, scores and training jobs. Importing this package registers what configs name."""

from . import batcher, corpus, pkuseg, scorers

__all__ = ["batcher", "corpus", "pkuseg", "scorers"]
