"""What each empty category stands for within its sentence, and the indices that show it.

A *gap* is the phrase directly over an empty leaf. A *link* leads from a gap to a phrase, which
may be a gap too: in 她写的小说 the trace leads to the operator, and the operator to 小说.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator

from .dependencies import Structure
from .labels import EMPTY_POS, parse_empty, parse_label
from .tree import Tree

Links = dict[int, Tree]


def gap_type(node: Tree) -> str | None:
    """The type of the empty category that is all that a phrase holds."""
    if len(node.children) == 1 and node.children[0].category == EMPTY_POS:
        return parse_empty(node.children[0].word)[0]
    return None


def find_links(structure: Structure, *, use_indices: bool) -> Links:
    """Link gaps by their id. With `use_indices`, the tree's own indices decide for traces."""
    links = _Linker(structure).links()
    if use_indices:
        for gap in traces(structure):
            links.pop(id(gap), None)
        links |= _read_indices(structure)
    return links


def end_of_chain(gap: Tree, links: Links, structure: Structure) -> Tree | None:
    """The overt phrase that a gap stands for, if there is one."""
    node: Tree | None = gap
    for _ in range(len(links)):  # Bounded, since a treebank's indices may form a loop.
        node = links.get(id(node))
        if node is None or structure.is_overt(node):
            return node
    return None


def index_bearer(gap: Tree, links: Links, structure: Structure) -> Tree | None:
    """Where a chain of traces ends. Treebanks differ in whether its steps share one index."""
    node = links.get(id(gap))
    for _ in range(len(links)):
        if node and id(node) in links and gap_type(node) in structure.scheme.gaps["indexed"]:
            node = links[id(node)]
        else:
            break
    return node


def traces(structure: Structure) -> list[Tree]:
    """The gaps of the types that carry an index."""
    indexed = structure.scheme.gaps["indexed"]
    return [node for node in structure.nodes if gap_type(node) in indexed]


def write_indices(structure: Structure, links: Links) -> None:
    """Number antecedents from left to right, on their labels and on their traces' leaves."""
    bound = defaultdict(list)
    for gap in traces(structure):
        if id(gap) in links:
            bound[id(links[id(gap)])].append(gap)
    for index, node in enumerate((node for node in structure.nodes if id(node) in bound), 1):
        node.label += f"-{index}"
        for gap in bound[id(node)]:
            gap.children[0].word += f"-{index}"


def _read_indices(structure: Structure) -> Links:
    """A trace's index is on its leaf or, in some treebanks, on its phrase."""
    indexed = structure.scheme.gaps["indexed"]
    bearers = defaultdict(list)
    for node in structure.nodes:
        bearers[parse_label(node.label).coindex].append(node)
    links = {}
    for gap in traces(structure):
        index = parse_empty(gap.children[0].word)[1] or parse_label(gap.label).coindex
        others = [node for node in bearers[index] if index and node is not gap]
        if others:
            links[id(gap)] = max(
                others, key=lambda node: (structure.is_overt(node), gap_type(node) not in indexed)
            )
    return links


class _Linker:
    def __init__(self, structure: Structure) -> None:
        self.structure, self.scheme = structure, structure.scheme
        self.gaps = structure.scheme.gaps

    def links(self) -> Links:
        rules: dict[str, Callable[[Tree], Tree | None]] = {
            "trace": self._topic,
            "moved": self._nearest_subject,
            "shared": self._shared_phrase,
            "controlled": self._controller,
        }
        by_type = {kind: rule for name, rule in rules.items() for kind in self.gaps[name]}
        links = self._bind_operators()
        for node in self.structure.nodes:
            is_operator = self._is_operator(node) and not self.structure.is_overt(node)
            rule = self._modified_noun if is_operator else by_type.get(gap_type(node) or "")
            if rule and id(node) not in links and (found := rule(node)):
                links[id(node)] = found
        return links

    def _is_operator(self, node: Tree) -> bool:
        parent = self.structure.parent(node)
        wanted = self.gaps["operator_phrases"]
        return node.category in wanted and parent is not None and parent.category not in wanted

    def _bind_operators(self) -> Links:
        """From the innermost out, each operator takes the nearest free trace in its clause."""
        links: Links = {}
        for operator in filter(self._is_operator, reversed(self.structure.nodes)):
            free = [
                node
                for node in _by_depth(self._later_sisters(operator))
                if gap_type(node) in self.gaps["trace"] and id(node) not in links
            ]
            # WHNP binds an NP and WHPP a PP, where there is a choice.
            alike = [node for node in free if node.category in operator.category]
            for gap in (alike or free)[:1]:
                links[id(gap)] = operator
        return links

    def _topic(self, gap: Tree) -> Tree | None:
        """A trace that no operator took: of a topic, a focus, or a second gap of one operator."""
        is_clausal = gap.category in self.gaps["clausal"]
        for node, came_from in self.structure.ancestors(gap):
            fronted = [
                child
                for child in node.children
                if child is not came_from
                and (self.structure.relation(child) in ("TPC", "FOC") or self._is_operator(child))
            ]
            alike = [x for x in fronted if (x.category in self.gaps["clausal"]) == is_clausal]
            if alike or (fronted and not is_clausal):
                return (alike or fronted)[-1]
            if is_clausal and came_from.category in self.gaps["parentheticals"]:
                return node
            if self.gaps["relative_tags"].intersection(came_from.tags):
                return self._head_noun(node, came_from)
        return None

    def _modified_noun(self, operator: Tree) -> Tree | None:
        """The noun that a relative clause modifies, or the subject of a long passive."""
        for node, came_from in self.structure.ancestors(operator):
            if node.category in self.gaps["noun_phrases"]:
                return self._head_noun(node, came_from)
            if node.category in self.gaps["verb_phrases"]:
                return self._nearest_subject(came_from)
            if node.category in self.scheme.clauses:
                break
        return None

    def _head_noun(self, phrase: Tree, modifier: Tree) -> Tree | None:
        head = self.structure.head_child(phrase)
        return None if head is modifier else head

    def _nearest_subject(self, start: Tree) -> Tree | None:
        for node, came_from in self.structure.ancestors(start):
            if node.category in self.gaps["noun_phrases"]:
                break
            subject = self.structure.subject(node)
            if subject and subject is not came_from:
                return subject
        return None

    def _shared_phrase(self, gap: Tree) -> Tree | None:
        """The highest phrase like the gap in the next conjunct that has no such gap."""
        for _, conjunct in self.structure.ancestors(self.structure.parent(gap) or gap):
            for sister in self._later_sisters(conjunct):
                nodes = list(_by_depth([sister]))
                if any(gap_type(node) in self.gaps["shared"] for node in nodes):
                    continue
                for node in nodes:
                    if node.category == gap.category and set(gap.tags) <= set(node.tags):
                        return node
        return None

    def _controller(self, gap: Tree) -> Tree | None:
        """The object before the gap's clause, or else the subject above it. None if generic."""
        for node, clause in self.structure.ancestors(self.structure.parent(gap) or gap):
            relation = self.structure.relation(clause)
            if relation in ("SBJ", "PRD", "TPC"):
                return None
            if relation == "COMP" and node.category in self.gaps["verb_phrases"]:
                if objects := self._objects_before(clause, node):
                    return objects[-1]
                verb = self.structure.head_leaf(node)
                if verb and self.scheme.is_listed(verb.word, self.gaps["generic_verbs"]):
                    return None
            if node.category not in self.scheme.clauses or self.structure.subject(node):
                return self._nearest_subject(clause)
        return None

    def _objects_before(self, clause: Tree, phrase: Tree) -> list[Tree]:
        later = {id(node) for node in (clause, *self._later_sisters(clause))}
        return [
            child
            for child in self.structure.dependents(phrase, "COMP", "IO")
            if id(child) not in later and child.category in self.gaps["noun_phrases"]
        ]

    def _later_sisters(self, node: Tree) -> list[Tree]:
        sisters = (self.structure.parent(node) or node).children
        return next((sisters[i + 1 :] for i, sister in enumerate(sisters) if sister is node), [])


def _by_depth(roots: list[Tree]) -> Iterator[Tree]:
    queue = deque(roots)
    while queue:
        yield (node := queue.popleft())
        queue += node.children
