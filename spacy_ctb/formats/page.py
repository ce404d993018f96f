"""One self-contained HTML page: each sentence inline, as a tree and as dependency arcs."""

from collections.abc import Iterable

from spacy.displacy.render import DependencyRenderer
from spacy.tokens import Doc

from ..trees import Tree, load_scheme, to_dependencies
from ..trees.drawing import colour_of, draw_tree, markup, text_width
from ..trees.glosses import gloss
from ..trees.labels import EMPTY_POS, parse_empty
from ..views import SentenceView, named_views

_HEAD = """<!DOCTYPE html>
<html lang="zh">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Empty categories and function tags</title>
<style>
body { font-family: sans-serif; margin: 1.5em; color: #111; background: #fff }
header { font-size: 13px; color: #444; line-height: 2 }
header span { margin-right: 1.2em; white-space: nowrap }
section { border-top: 1px solid #ddd; margin-top: 1em; content-visibility: auto;
  contain-intrinsic-size: auto 800px }
p { font-size: 20px; line-height: 1.9; overflow-wrap: anywhere }
mark { color: #fff; font-size: 13px; padding: 2px 5px; border-radius: 4px; white-space: nowrap }
summary { color: #555; font-size: 13px; cursor: pointer; margin: .4em 0 }
details div { overflow-x: auto }
mark[title], text:has(title) { cursor: help }
</style>
"""
_WIDEST_WORD = 4  # In ems. displaCy spaces words evenly, and its arcs grow with that space.
PAGE_END = "</html>\n"


def to_html(docs: Doc | Iterable[Doc]) -> str:
    return page_start() + "".join(section(*each) for each in named_views(docs)) + PAGE_END


def page_start() -> str:
    legend = (
        f"<span>{_badge(kind, kind, None)} {markup(meaning)}</span> "
        for kind, meaning in load_scheme().glosses["empties"].items()
    )
    return f'{_HEAD}<header lang="en">{"".join(legend)}</header>\n'


def section(view: SentenceView, name: str) -> str:
    return (
        f'<section id="s{name}">\n<p>{_inline(view)}</p>\n'
        f"{_panel('tree', draw_tree(view.tree, view.scheme, view.links))}"
        f"{_panel('dependencies', _arcs(view, name))}</section>\n"
    )


def _panel(name: str, picture: str) -> str:
    return f'<details open><summary lang="en">{name}</summary><div>{picture}</div></details>\n'


def _badge(kind: str, text: str, tip: str | None) -> str:
    title = f' title="{markup(tip)}"' if tip else ""
    return f'<mark style="background:{colour_of(kind)}"{title}>{markup(text)}</mark>'


def _inline(view: SentenceView) -> str:
    def spell(leaf: Tree) -> str:
        if leaf.category != EMPTY_POS:
            return markup(leaf.word)
        kind = parse_empty(leaf.word)[0]
        antecedent = view.antecedent(view.structure.parent(leaf) or leaf)
        words = view.span(antecedent).text if antecedent else ""
        shown = f"{kind} = {words[:12]}{'…' * (len(words) > 12)}" if words else kind
        return _badge(kind, shown, gloss(kind, "empties", view.scheme))

    return " ".join(map(spell, view.tree.leaves()))


def _tipped(label: str, tip: str | None, colour: str = "currentColor") -> str:
    return f'<tspan fill="{colour}"><title>{markup(tip or label)}</title>{markup(label)}</tspan>'


def _fitted(word: str) -> str:
    """A long word is shortened, and shown whole on hover."""
    if text_width(word) <= _WIDEST_WORD:
        return markup(word)
    return _tipped(f"{word[: _WIDEST_WORD - 1]}…", word)


class _ArcRenderer(DependencyRenderer):
    """displaCy's arcs, with words and labels that arrive as markup of our own."""

    def get_arc(self, x_start: int, y: int, y_curve: int, x_end: int) -> str:
        """Compact arcs would fill only a third of the height that displaCy sets aside."""
        return super().get_arc(x_start, y, y - 3 * (y - y_curve), x_end)

    def render_word(self, text: str, tag: str, lemma: str | None, i: int) -> str:
        x, y = self.offset_x + i * self.distance, self.offset_y + self.word_spacing
        return (
            f'<text text-anchor="middle" x="{x}" y="{y}">{text}</text>'
            f'<text text-anchor="middle" font-size="11" x="{x}" y="{y + 18}">{tag}</text>'
        )


def _arcs(view: SentenceView, name: str) -> str:
    words, arcs, scheme = [], [], view.scheme
    dependencies = to_dependencies(view.tree, scheme)
    for index, (leaf, head, relation, _) in enumerate(dependencies):
        text = _fitted(leaf.word)
        if leaf.category == EMPTY_POS:
            text = _tipped(leaf.word, gloss(leaf.word, "empties", scheme), colour_of(leaf.word))
        words.append({"text": text, "tag": _tipped(leaf.label, gloss(leaf.label, "pos", scheme))})
        # Arcs to punctuation say nothing, and would double the picture's height.
        if head != index and leaf.category not in scheme.punctuation:
            arcs.append(
                {
                    "start": min(index, head),
                    "end": max(index, head),
                    "label": _tipped(relation, gloss(relation, "relations", scheme)),
                    "dir": "left" if index < head else "right",
                }
            )
    options = {"compact": True, "distance": 16 * _WIDEST_WORD}
    renderer = _ArcRenderer(
        options | {"word_spacing": 22, "arrow_spacing": 4, "arrow_width": 8, "arrow_stroke": 1}
    )
    renderer.lang = "zh"
    return renderer.render_svg(f"arcs{name}", words, arcs)
