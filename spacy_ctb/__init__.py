"""Empty categories and function tags for Chinese, as spaCy components."""

import spacy.glossary

from . import pipeline, training, views
from .annotations import doc_from_trees, set_trees
from .errors import CtbError, MissingTreeError, TreeError
from .formats.conllu import to_conllu
from .formats.page import to_html
from .formats.records import to_record
from .jobs.cluster import annotate_bag
from .loading import load
from .models import bert_encoder
from .predicates import Argument, Predicate
from .trees import Tree, load_scheme, parse_tree, read_trees, write_trees
from .trees.glosses import explain
from .trees.search import search
from .views import Constituent, EmptyCategory

# spaCy's own glosses, such as LOC for entities, stay as they are.
for _glosses in load_scheme().glosses.values():
    for _label in _glosses:
        spacy.glossary.GLOSSARY.setdefault(_label, explain(_label) or "")

__all__ = [
    "Argument",
    "Constituent",
    "CtbError",
    "EmptyCategory",
    "MissingTreeError",
    "Predicate",
    "Tree",
    "TreeError",
    "annotate_bag",
    "doc_from_trees",
    "explain",
    "load",
    "load_scheme",
    "parse_tree",
    "read_trees",
    "search",
    "set_trees",
    "to_conllu",
    "to_html",
    "to_record",
    "write_trees",
]
