"""Corpora, scores and training jobs. Importing this package registers what configs name."""

from . import batcher, corpus, scorers

__all__ = ["batcher", "corpus", "scorers"]
