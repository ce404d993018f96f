"""Empty categories and function tags for Chinese, as spaCy components."""

from . import pipeline, training, views
from .annotations import doc_from_trees, set_trees
from .errors import CtbError, MissingTreeError, TreeError
from .loading import load
from .models import bert_encoder
from .trees import Tree, parse_tree, read_trees, write_trees
from .views import Constituent, EmptyCategory

__all__ = [
    "Constituent",
    "CtbError",
    "EmptyCategory",
    "MissingTreeError",
    "Tree",
    "TreeError",
    "doc_from_trees",
    "load",
    "parse_tree",
    "read_trees",
    "set_trees",
    "write_trees",
]
