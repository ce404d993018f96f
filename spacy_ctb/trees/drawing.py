"""A tree as SVG. Drawn here because the tree libraries offer no tooltip or style for one node."""

import unicodedata
from html import escape

from .antecedents import Links, find_links
from .dependencies import Structure
from .glosses import gloss
from .labels import EMPTY_POS, parse_empty
from .scheme import Scheme, load_scheme
from .tree import Tree

_COLOURS = {
    "*pro*": "#c2410c",
    "*PRO*": "#a16207",
    "*OP*": "#7e22ce",
    "*T*": "#1d4ed8",
    "*": "#047857",
    "*RNR*": "#be185d",
}
_FONT, _ROW, _MARGIN, _LANE = 14, 38, 12, 9


def colour_of(empty: str) -> str:
    return _COLOURS.get(parse_empty(empty)[0], "#0e7490")


def text_width(text: str) -> float:
    """In ems."""
    return sum(1 if unicodedata.east_asian_width(c) in "WFA" else 0.68 for c in text)


def markup(text: str) -> str:
    """Escape text. XML has no way to write a control character, so those are shown by a box."""
    return escape("".join("\ufffd" if c < " " or c in "\ufffe\uffff" else c for c in text))


def draw_tree(tree: Tree, scheme: Scheme | None = None, links: Links | None = None) -> str:
    """Words lie on one line, with an arrow under them from each gap to its antecedent."""
    structure = Structure(tree, scheme or load_scheme())
    if links is None:
        links = find_links(structure, use_indices=True)
    layout = _Layout(structure)
    parts = [part for node in structure.nodes for part in _draw_node(node, structure, layout)]
    linked = [node for node in structure.nodes if id(node) in links]
    lanes: list[list[tuple[float, float]]] = []
    for gap in linked:
        parts.append(_draw_link(gap, links[id(gap)], layout, lanes))
    width, height = layout.width + 2 * _MARGIN, layout.floor + 26 + _LANE * len(lanes)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="ctb-tree" width="{width:.0f}" '
        f'height="{height}" viewBox="{-_MARGIN} 0 {width:.0f} {height}" font-size="{_FONT}" '
        'font-family="sans-serif" text-anchor="middle" style="background:#fff">'
        f"{''.join(parts)}</svg>"
    )


class _Layout:
    """Each node gets a band as wide as its label or its children need."""

    def __init__(self, structure: Structure) -> None:
        widths: dict[int, float] = {}
        for node in reversed(structure.nodes):
            own = _FONT * max(0.86 * text_width(node.label), 1.15 * text_width(node.word)) + 10
            widths[id(node)] = max(own, sum(widths[id(child)] for child in node.children))
        root = structure.nodes[0]
        self.width = widths[id(root)]
        self.left, self.y = {id(root): 0.0}, {id(root): 20}
        for node in structure.nodes:
            spare = widths[id(node)] - sum(widths[id(child)] for child in node.children)
            left = self.left[id(node)] + spare / 2
            for child in node.children:
                self.left[id(child)], self.y[id(child)] = left, self.y[id(node)] + _ROW
                left += widths[id(child)]
        self.right = {key: self.left[key] + width for key, width in widths.items()}
        self.x: dict[int, float] = {}
        for node in reversed(structure.nodes):
            ends = [self.x[id(child)] for child in node.children] or [self.middle(node)]
            self.x[id(node)] = (ends[0] + ends[-1]) / 2
        self.floor = max(self.y.values()) + 30

    def middle(self, node: Tree) -> float:
        return (self.left[id(node)] + self.right[id(node)]) / 2


def _line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.0f} {y1}L{x2:.0f} {y2}" stroke="{colour}"/>'


def _text(text: str, x: float, y: int, tip: str | None, style: str) -> str:
    title = f"<title>{markup(tip)}</title>" if tip else ""
    return f'<text x="{x:.0f}" y="{y}" {style}>{title}{markup(text)}</text>'


def _draw_node(node: Tree, structure: Structure, layout: _Layout) -> list[str]:
    x, y, scheme = layout.x[id(node)], layout.y[id(node)], structure.scheme
    tip = gloss(node.label, "phrases" if node.children else "pos", scheme)
    style = 'fill="#111" font-weight="bold"' if node.tags else 'fill="#555"'
    parts = [_text(node.label, x, y, tip, f'font-size="12" {style}')]
    parts += [
        _line(x, y + 5, layout.x[id(child)], y + _ROW - 13, "#888") for child in node.children
    ]
    if node.is_leaf:
        is_empty = node.category == EMPTY_POS
        tip = gloss(node.word, "empties", scheme) if is_empty else None
        style = f'class="empty" fill="{colour_of(node.word)}"' if is_empty else 'class="word"'
        parts.append(_line(x, y + 5, x, layout.floor - 17, "#ddd"))
        parts.append(_text(node.word, x, layout.floor, tip, f'font-size="16" {style}'))
    return parts


def _draw_link(
    gap: Tree, antecedent: Tree, layout: _Layout, lanes: list[list[tuple[float, float]]]
) -> str:
    """The arrow ends at a bar under the antecedent's words, and takes the first free lane."""
    start, end = layout.x[id(gap)] + 5, layout.middle(antecedent) - 5
    low, high = sorted((start, end))
    free = (n for n, lane in enumerate(lanes) if all(high < a or b < low for a, b in lane))
    number = next(free, len(lanes))
    if number == len(lanes):
        lanes.append([])
    lanes[number].append((low, high))
    top, bottom = layout.floor + 7, layout.floor + 22 + _LANE * number
    left, right = layout.left[id(antecedent)] + 4, layout.right[id(antecedent)] - 4
    return (
        f'<path class="link" fill="none" stroke="{colour_of(gap.children[0].word)}" '
        f'd="M{start:.0f} {top}V{bottom}H{end:.0f}V{top}m-4 7l4 -7l4 7'
        f'M{left:.0f} {top}H{right:.0f}"/>'
    )
