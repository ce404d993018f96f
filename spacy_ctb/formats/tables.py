"""Scores as Markdown tables, which read well in a terminal too."""

from collections.abc import Iterable, Sequence
from typing import Any

_MEASURES = {
    "token": "words",
    "bracket": "brackets",
    "function": "function tags",
    "ec": "ECs",
    "ec_head": "ECs with head",
    "index": "indices",
}


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Floats are shown as percentages."""
    cells = [[f"{100 * x:.1f}" if isinstance(x, float) else str(x) for x in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(header, *cells, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    return "\n".join(
        f"| {' | '.join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])} |"
        for first, *rest in (header, rule, *cells)
    )


def score_tables(scores: dict[str, Any]) -> str:
    rows = [[name, *(scores[f"{key}_{x}"] for x in "prf")] for key, name in _MEASURES.items()]
    rows.insert(1, ["parts of speech", "", "", scores["tag_acc"]])
    tables = [table(["", "P", "R", "F1"], rows)]
    for key in ("function", "ec_head"):
        by_type = scores[f"{key}_per_type"].items()
        rows = [[kind, x["gold"], x["p"], x["r"], x["f"]] for kind, x in by_type]
        tables.append(table([_MEASURES[key], "gold", "P", "R", "F1"], rows))
    return "\n\n".join(tables)
