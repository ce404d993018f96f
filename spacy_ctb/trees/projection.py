"""Carrying gold function tags and empty categories onto another tree over the same words."""

from .heads import head_words
from .layers import BareTree, Layers, Run
from .scheme import Scheme


def match_nodes(gold: BareTree, other: BareTree) -> dict[int, int]:
    """Pair each gold node with a node over the same words, where there is one."""
    if gold.parents == other.parents:
        return {node: node for node in range(len(gold.parents))}
    other_chains = other.unary_chains()
    matches = dict(zip(gold.leaves, other.leaves, strict=True))
    for span, chain in gold.unary_chains().items():
        candidates = other_chains.get(span, [])
        if len(candidates) == len(chain):
            matches.update(zip(chain, candidates, strict=True))
            continue
        for node in chain:
            alike = [match for match in candidates if other.labels[match] == gold.labels[node]]
            if alike:
                matches[node] = alike[0]
    return matches


def project_functions(gold: Layers, other: BareTree) -> dict[int, str]:
    """The tags of every node that has a gold match, untagged ones included."""
    projected: dict[int, str] = {}
    functions = gold.functions or {}
    for node, match in match_nodes(gold.bare, other).items():
        projected[match] = projected.get(match) or functions.get(node, "")
    return projected


def project_empties(gold: Layers, other: BareTree, scheme: Scheme) -> list[Run]:
    """Move each run to the matching node, or else to a site with the same head and next word.

    A run that no site reaches is left out, and so counts as a miss.
    """
    matches = match_nodes(gold.bare, other)
    projected = []
    for run in gold.empties or ():
        position = gold.bare.position(run.node, run.gap)
        matched = [matches[run.node]] if run.node in matches else []
        sites = _sites_at(other, matched, position)
        if not sites:
            head = head_words(gold.bare, scheme)[run.node]
            nodes = [node for node, word in enumerate(head_words(other, scheme)) if word == head]
            nodes.sort(key=lambda node: other.labels[node] != gold.bare.labels[run.node])
            sites = _sites_at(other, nodes, position)
        projected += [run._replace(node=node, gap=gap) for node, gap in sites[:1]]
    return projected


def _sites_at(bare: BareTree, nodes: list[int], position: int) -> list[tuple[int, int]]:
    return [
        (node, gap)
        for node in nodes
        if bare.children[node]
        for gap in range(len(bare.children[node]) + 1)
        if bare.position(node, gap) == position
    ]
