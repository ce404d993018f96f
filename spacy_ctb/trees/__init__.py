"""Trees in plain Python. Nothing here imports spaCy."""

from .brackets import iter_trees, parse_tree, read_trees, write_trees
from .dependencies import Dependency, to_dependencies
from .layers import BareTree, Layers, Run, restore, strip
from .scheme import Scheme, load_scheme
from .tree import Tree

__all__ = [
    "BareTree",
    "Dependency",
    "Layers",
    "Run",
    "Scheme",
    "Tree",
    "iter_trees",
    "load_scheme",
    "parse_tree",
    "read_trees",
    "restore",
    "strip",
    "to_dependencies",
    "write_trees",
]
