"""`doc._.predicates`: each verb with its arguments as Spans, and the gaps filled in."""

from dataclasses import dataclass
from typing import Any, Literal

from spacy.tokens import Doc, Span

from .errors import CtbError
from .trees.antecedents import gap_type
from .trees.frames import Frame, Slot, find_frames
from .views import SentenceView, sentence_views

Source = Literal["overt", "traced", "shared", "dropped"]
_JOINER = " | "


@dataclass(frozen=True)
class Argument:
    """`role` is a relation such as SBJ or TMP. `span` is None only if `source` is "dropped"."""

    span: Span | None
    role: str
    source: Source

    @property
    def text(self) -> str | None:
        return None if self.span is None else self.span.text

    def to_row(self) -> dict[str, Any]:
        return span_row(self.span) | {"role": self.role, "source": self.source}


@dataclass(frozen=True)
class Predicate:
    """`subject` and `objects` are as the sentence has them; `agent` and `patient` undo the voice.

    `governor` is the verb whose complement this is, as 打算 for 收购 in 打算收购.
    """

    verb: Span
    subject: Argument | None
    objects: tuple[Argument, ...]
    times: tuple[Argument, ...]
    places: tuple[Argument, ...]
    adjuncts: tuple[Argument, ...]
    agent: Argument | None
    patient: Argument | None
    negated: bool
    modals: tuple[Span, ...]
    voice: str
    governor: Span | None

    def to_row(self) -> dict[str, Any]:
        """Plain values under the same keys for every predicate, ready for a DataFrame.

        Where there are several of a kind, the texts are joined and the offsets are the first's.
        """
        row = _columns("verb", span_row(self.verb)) | {
            "negated": self.negated,
            "modals": _JOINER.join(span.text for span in self.modals) or None,
            "voice": self.voice,
            "governor": None if self.governor is None else self.governor.text,
        }
        for name, arguments in self._arguments().items():
            first = arguments[0] if arguments else None
            text = _JOINER.join(each.text for each in arguments if each.text) or None
            values = span_row(first.span if first else None) | {"text": text}
            row |= _columns(name, values | {"source": first.source if first else None})
        return row

    def _arguments(self) -> dict[str, list[Argument]]:
        single = {"agent": self.agent, "patient": self.patient, "subject": self.subject}
        return {name: [value] if value else [] for name, value in single.items()} | {
            "object": sorted(self.objects, key=lambda each: each.span is None),
            "time": list(self.times),
            "place": list(self.places),
            "adjunct": list(self.adjuncts),
        }


def span_row(span: Span | None) -> dict[str, Any]:
    values = (None,) * 3 if span is None else (span.text, span.start_char, span.end_char)
    return dict(zip(("text", "start", "end"), values, strict=True))


def _columns(name: str, values: dict[str, Any]) -> dict[str, Any]:
    return {name if key == "text" else f"{name}_{key}": value for key, value in values.items()}


def _argument(view: SentenceView, slot: Slot) -> Argument:
    if view.structure.is_overt(slot.node):
        return Argument(view.span(slot.node), slot.role, "shared" if slot.is_shared else "overt")
    antecedent = view.antecedent(slot.node)
    if antecedent is None:
        return Argument(None, slot.role, "dropped")
    is_shared = gap_type(slot.node) in view.scheme.gaps["shared"]
    return Argument(view.span(antecedent), slot.role, "shared" if is_shared else "traced")


def _agent_and_patient(view: SentenceView, frame: Frame) -> tuple[Slot | None, Slot | None]:
    assert frame.verb is not None
    direct = next((slot for slot in frame.objects if slot.role == "COMP"), None)
    if frame.voice == "disposal":
        return frame.subject, frame.marked
    if frame.voice == "passive":
        # After 由 the verb may keep its object; after 被 the subject is what is affected.
        keeps_object = frame.marked is not None and frame.marked.role == "LGS"
        has_own = keeps_object and direct is not None and view.structure.is_overt(direct.node)
        return frame.marked, direct if has_own else frame.subject
    verbs = view.scheme.verbs
    is_listed = view.scheme.is_listed(frame.verb.word, verbs["state_verbs"])
    if is_listed or frame.verb.category in verbs["states"]:
        return None, None
    return frame.subject, direct


def _governor(view: SentenceView, frame: Frame, verbs: set[int]) -> Span | None:
    assert frame.verb is not None
    for node, came_from in view.structure.ancestors(frame.verb):
        if node.category in view.scheme.gaps["noun_phrases"]:
            break
        head = view.structure.head_child(node)
        if head and id(head) in verbs and view.structure.relation(came_from) in ("COMP", "PRD"):
            return view.span(head)
    return None


def _predicate(view: SentenceView, frame: Frame, verbs: set[int]) -> Predicate:
    assert frame.verb is not None
    agent, patient = _agent_and_patient(view, frame)
    adjuncts = [_argument(view, slot) for slot in frame.adjuncts]
    return Predicate(
        verb=view.span(frame.verb),
        subject=_argument(view, frame.subject) if frame.subject else None,
        objects=tuple(_argument(view, slot) for slot in frame.objects),
        times=tuple(each for each in adjuncts if each.role == "TMP"),
        places=tuple(each for each in adjuncts if each.role == "LOC"),
        adjuncts=tuple(each for each in adjuncts if each.role not in ("TMP", "LOC")),
        agent=_argument(view, agent) if agent else None,
        patient=_argument(view, patient) if patient else None,
        negated=frame.negated,
        modals=tuple(map(view.span, frame.modals)),
        voice=frame.voice,
        governor=_governor(view, frame, verbs),
    )


def sentence_predicates(view: SentenceView) -> list[Predicate]:
    if not view.scheme.verbs["categories"]:
        raise CtbError(
            f"the {view.scheme.name} scheme has no [verbs] table; add one for predicates"
        )
    frames = find_frames(view)
    verbs = {id(frame.verb) for frame in frames}
    return [_predicate(view, frame, verbs) for frame in frames]


def get_predicates(doclike: Doc | Span) -> list[Predicate]:
    found = [each for view in sentence_views(doclike) for each in sentence_predicates(view)]
    if isinstance(doclike, Doc):
        return found
    return [each for each in found if doclike.start <= each.verb.start < doclike.end]


Doc.set_extension("predicates", getter=get_predicates, force=True)
Span.set_extension("predicates", getter=get_predicates, force=True)
