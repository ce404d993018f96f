"""Who did what: each verb with the phrases around it, found by walking down the verb phrases."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from .antecedents import traces
from .tree import Tree
from .whole import WholeTree

_OBJECTS = ("COMP", "IO", "PRD")
_NOT_ADJUNCTS = (None, "SBJ", "UNK", "CJT", "CJTN", "PRT", "AUX", "VOC", *_OBJECTS)


class Slot(NamedTuple):
    """A phrase around a verb. It is shared if it is written with an earlier conjunct."""

    node: Tree
    role: str
    is_shared: bool = False


@dataclass(frozen=True)
class Frame:
    """What is known of a verb so far. `marked` is the phrase after 把, 被 or 由."""

    verb: Tree | None = None
    subject: Slot | None = None
    objects: tuple[Slot, ...] = ()
    adjuncts: tuple[Slot, ...] = ()
    modals: tuple[Tree, ...] = ()
    negated: bool = False
    voice: str = "active"
    marked: Slot | None = None

    def shared(self) -> "Frame":
        """The frame as a later conjunct has it."""
        return replace(
            self,
            subject=self.subject and self.subject._replace(is_shared=True),
            marked=self.marked and self.marked._replace(is_shared=True),
            adjuncts=tuple(slot._replace(is_shared=True) for slot in self.adjuncts),
        )


def find_frames(whole: WholeTree) -> list[Frame]:
    """A frame for each main verb, in text order."""
    return _Walker(whole).frames()


class _Walker:
    def __init__(self, whole: WholeTree) -> None:
        self.whole, self.structure, self.scheme = whole, whole.structure, whole.scheme
        self.verbs = whole.scheme.verbs
        self.verb_phrases = self.scheme.gaps["verb_phrases"]
        self.clausal = self.scheme.gaps["clausal"]
        # Topics that have a trace are arguments there, not adjuncts here.
        self.fronted = {id(whole.links.get(id(gap))) for gap in traces(self.structure)}
        # What a phrase higher up has handed down to a clause or verb phrase.
        self.handed: dict[int, Frame] = {}

    def frames(self) -> list[Frame]:
        found: list[Frame] = []
        for node in self.structure.nodes:
            frame = self.handed.get(id(node))
            is_root = self.structure.parent(node) is None
            if node.category in self.clausal or frame or (is_root and node.children):
                found += self._visit(node, frame or Frame())
        return sorted(found, key=lambda frame: self.whole.word_range(frame.verb or self.whole.tree))

    def _visit(self, node: Tree, frame: Frame) -> Iterator[Frame]:
        head = self.structure.head_child(node)
        if head is None or node.category not in self.clausal | self.verb_phrases:
            return
        if subject := self.structure.subject(node):
            if frame.voice != "active" and frame.marked is None:
                frame = replace(frame, marked=Slot(subject, "SBJ"))
            else:
                frame = replace(frame, subject=Slot(subject, "SBJ"))
        for child in node.children:
            frame = self._modify(frame, child)
        objects = self.structure.dependents(node, *_OBJECTS)
        if voice := self._voice_of(head):
            if frame.voice == "passive" and frame.marked:  # 被公司把工资扣了: 公司 does the 把.
                frame = replace(frame, subject=frame.marked)
            self._hand_down(objects, replace(frame, voice=voice, marked=None))
        elif head.category not in self.verbs["categories"]:
            conjuncts = [x for x in node.children if x is head or self._is_conjunct(x)]
            self._hand_down(conjuncts, frame)
        elif governed := [x for x in objects if x.category in self.verb_phrases]:
            self._hand_down(governed, self._under_auxiliary(frame, head))
        else:
            slots = tuple(Slot(x, self.structure.relation(x) or "") for x in objects)
            verbs = [x for x in node.children if x.category in self.verbs["categories"]]
            for verb in verbs:
                negated = frame.negated != self._is_negative(verb)
                yield replace(frame, verb=verb, objects=slots, negated=negated)
                frame = frame.shared()

    def _is_conjunct(self, node: Tree) -> bool:
        """A purpose phrase goes with the conjuncts, since it has the same subject."""
        relation = self.structure.relation(node)
        return relation == "CJT" or (relation == "PRP" and node.category in self.verb_phrases)

    def _hand_down(self, nodes: list[Tree], frame: Frame) -> None:
        for node in nodes:
            self.handed[id(node)] = frame
            frame = frame.shared()

    def _voice_of(self, node: Tree) -> str | None:
        return next((x for x in ("passive", "disposal") if node.category in self.verbs[x]), None)

    def _is_negative(self, node: Tree) -> bool:
        """听不懂 is negative, but 去不去 is a question."""
        if node.category in self.verbs["questions"]:
            return False
        listed = (self.scheme.is_listed(word, self.verbs["negations"]) for word in node.words())
        return sum(listed) % 2 == 1

    def _under_auxiliary(self, frame: Frame, verb: Tree) -> Frame:
        is_light = self.scheme.is_listed(verb.word, self.verbs["light"])
        modals = frame.modals if is_light else (*frame.modals, verb)
        return replace(frame, modals=modals, negated=frame.negated != self._is_negative(verb))

    def _modify(self, frame: Frame, child: Tree) -> Frame:
        relation = self.structure.relation(child)
        if relation is not None and (voice := self._voice_of(child)):
            return replace(frame, voice=voice)
        if relation in _NOT_ADJUNCTS or id(child) in self.fronted or self._is_conjunct(child):
            return frame
        if relation == "LGS":
            agent = next(iter(self.structure.dependents(child, "OBJ")), child)
            return replace(frame, voice="passive", marked=Slot(agent, "LGS"))
        adverb = self.structure.head_leaf(child)
        if adverb and child.category in self.verbs["adverbs"]:
            if self.scheme.is_listed(adverb.word, self.verbs["modal_adverbs"]):
                return self._under_auxiliary(frame, adverb)
            if self._is_negative(child):
                return replace(frame, negated=not frame.negated)
        if child.is_leaf:  # An adjunct is a phrase; a bare word here is a stray particle.
            return frame
        return replace(frame, adjuncts=(*frame.adjuncts, Slot(child, relation or "")))
