"""CoNLL-U, with the empty categories as empty nodes."""

import unicodedata
from collections.abc import Iterable

from spacy.tokens import Doc

from ..trees import Dependency, to_dependencies
from ..trees.labels import EMPTY_POS, parse_empty
from ..views import SentenceView, named_views


def to_conllu(docs: Doc | Iterable[Doc]) -> str:
    """The heads are ours; relations and parts of speech get UD's names, with ours kept beside."""
    return "".join(conllu_block(view, name) for view, name in named_views(docs))


def _clean(text: str) -> str:
    """The format wants NFC, and has no room for tabs or line breaks."""
    return unicodedata.normalize("NFC", " ".join(text.split())) or "_"


def _node_ids(arcs: list[Dependency]) -> list[str]:
    ids, words, empties = [], 0, 0
    for arc in arcs:
        words, empties = (words, empties + 1) if arc.leaf.category == EMPTY_POS else (words + 1, 0)
        ids.append(f"{words}.{empties}" if empties else str(words))
    return ids


def conllu_block(view: SentenceView, name: str) -> str:
    arcs = to_dependencies(view.tree, view.scheme)
    ids = _node_ids(arcs)
    word_ids = {id(arc.leaf): node_id for arc, node_id in zip(arcs, ids, strict=True)}
    pos_names, relation_names = (view.scheme.ud.get(kind, {}) for kind in ("pos", "relations"))
    text, rows = "", []
    for arc, node_id in zip(arcs, ids, strict=True):
        is_root = ids[arc.head] == node_id
        head = "0" if is_root else ids[arc.head]
        relation = relation_names.get(f"{arc.relation}/{arc.phrase.category}")
        relation = "root" if is_root else relation or relation_names.get(arc.relation, "dep")
        misc = {"Rel": arc.relation}
        if arc.phrase.tags and arc.phrase.children:
            misc["Tags"] = ",".join(arc.phrase.tags)
        if arc.leaf.category == EMPTY_POS:
            form = pos = parse_empty(arc.leaf.word)[0]
            basic = ["_", "_"]
            if antecedent := view.antecedent(view.structure.parent(arc.leaf) or arc.leaf):
                misc["Antecedent"] = word_ids[id(view.structure.head_leaf(antecedent))]
        else:
            form, pos, basic = _clean(arc.leaf.word), arc.leaf.category, [head, relation]
            token = view.span(arc.leaf)[0]
            is_last = token.i == len(view.doc) - 1
            has_space = bool(token.whitespace_) or (not is_last and token.nbor().text.isspace())
            text += form + " " * has_space
            if not has_space:
                misc["SpaceAfter"] = "No"
        names = [pos_names.get(pos, "X"), arc.leaf.label]
        notes = "|".join(f"{key}={value}" for key, value in sorted(misc.items()))
        rows.append(
            "\t".join([node_id, form, "_", *names, "_", *basic, f"{head}:{relation}", notes])
        )
    return "\n".join([f"# sent_id = {name}", f"# text = {text.rstrip()}", *rows, "", ""])
