"""Labels in plain words."""

from .labels import parse_empty, parse_label
from .scheme import Scheme, load_scheme


def gloss(label: str, kind: str, scheme: Scheme) -> str | None:
    """Explain a label of a known kind: empties, tags, phrases, pos or relations."""
    glosses = scheme.glosses.get(kind, {})
    if kind == "empties":
        return glosses.get(parse_empty(label)[0])
    if kind in ("tags", "relations"):
        return glosses.get(label) or scheme.glosses.get("tags", {}).get(label)
    parsed = parse_label(label)
    if parsed.category not in glosses:
        return None
    tags = (gloss(tag, "tags", scheme) or tag for tag in parsed.tags)
    return ", ".join((glosses[parsed.category], *tags))


def explain(label: str, scheme: Scheme | None = None) -> str | None:
    """Explain any label, such as `NP-PN-SBJ` or `*T*-1`. One with two uses gets both."""
    scheme = scheme or load_scheme()
    found = (gloss(label, kind, scheme) for kind in scheme.glosses)
    return "; or ".join(dict.fromkeys(filter(None, found))) or None
