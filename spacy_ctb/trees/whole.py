"""The layers put together again, with the links between gaps and their antecedents."""

from functools import cached_property

from .antecedents import Links, end_of_chain, find_links, write_indices
from .dependencies import Structure
from .layers import Layers, restore_parts
from .scheme import Scheme
from .tree import Tree


class WholeTree:
    """`nodes` has the Tree of each bare node, and `run_phrases` the phrases of each run."""

    def __init__(self, layers: Layers, scheme: Scheme) -> None:
        self.layers, self.scheme = layers, scheme
        self.nodes, self.run_phrases = restore_parts(layers)
        self.tree = self.nodes[0]
        marks = [f" {kind})" for kind in scheme.gaps["indexed"]]
        runs = layers.empties or () if layers.indices is None else ()
        if any(mark in run.brackets for run in runs for mark in marks):
            write_indices(self.structure, self.links)

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.tree, self.scheme)

    @cached_property
    def links(self) -> Links:
        return find_links(self.structure, use_indices=self.layers.indices is not None)

    def antecedent(self, gap: Tree) -> Tree | None:
        return end_of_chain(gap, self.links, self.structure)

    def word_range(self, node: Tree) -> tuple[int, int]:
        """The overt words under a node. For an empty one, both numbers are its position."""
        return self._word_ranges[id(node)]

    @cached_property
    def _word_ranges(self) -> dict[int, tuple[int, int]]:
        bare = self.layers.bare
        ranges = {id(node): span for node, span in zip(self.nodes, bare.spans, strict=True)}
        for run, phrases in zip(self.layers.empties or (), self.run_phrases, strict=True):
            position = bare.position(run.node, run.gap)
            ranges |= {id(node): (position, position) for x in phrases for node in x.walk()}
        return ranges
