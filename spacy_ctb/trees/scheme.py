"""Schemes: whatever is particular to one treebank, read from a TOML file."""

import tomllib
from functools import lru_cache
from pathlib import Path

from ..characters import plain_form
from ..errors import CtbError
from ..files import read_lines

DEFAULT_SCHEME = "ctb"
_BUILT_IN = Path(__file__).parent / "schemes"
_RULE_TESTS = ("tag", "category", "parent", "head", "side")
_GAP_KEYS = """operator trace moved shared controlled indexed operator_phrases relative_tags
    noun_phrases verb_phrases clausal parentheticals generic_verbs"""
_VERB_KEYS = """categories states state_verbs passive disposal questions adverbs negations
    modal_adverbs light"""


class Scheme:
    """`reference` is what Docs and pipelines store: a built-in name, or the file's whole text."""

    def __init__(self, reference: str, source: str) -> None:
        data = tomllib.loads(source)
        self.reference = reference
        self.name: str = data["name"]
        self.punctuation = frozenset(data["punctuation"].split())
        self.conjunctions = frozenset(data["conjunctions"].split())
        self.clauses: list[str] = data["clauses"].split()
        self.gaps = _label_sets(data.get("gaps", {}), _GAP_KEYS)
        self.verbs = _label_sets(data.get("verbs", {}), _VERB_KEYS)
        self.ud: dict[str, dict[str, str]] = {
            kind: {label: name for name, labels in names.items() for label in labels.split()}
            for kind, names in data.get("ud", {}).items()
        }
        self.glosses: dict[str, dict[str, str]] = data.get("glosses", {})
        self.tag_groups: list[list[str]] = [group.split() for group in data["tag_groups"]]
        self._heads = {
            category: [_head_step(step) for step in steps]
            for category, steps in data["heads"].items()
        }
        self._relations = [
            {key: value.split() if key in _RULE_TESTS else value for key, value in rule.items()}
            for rule in data["relations"]
        ]
        # The same few rewrite rules make up most of any corpus.
        self.head_child = lru_cache(maxsize=50_000)(self._find_head_child)
        self.relation = lru_cache(maxsize=50_000)(self._find_relation)

    def __reduce__(self) -> tuple[object, ...]:
        return scheme_from_reference, (self.reference,)

    def _find_head_child(self, category: str, children: tuple[str, ...]) -> int:
        """Which of a phrase's overt children is its head."""
        rightward = range(len(children))
        for from_left, wanted in self._heads.get(category, ()):
            for index in rightward if from_left else reversed(rightward):
                if children[index] in wanted:
                    return index
        content = (index for index in rightward if children[index] not in self.punctuation)
        return max(content, default=len(children) - 1)

    def _find_relation(self, tags: tuple[str, ...], coordinated: bool, **facts: str) -> str:
        """Name a dependent's relation. `facts` are its category, parent, head and side."""
        for rule in self._relations:
            matched = [tag for tag in tags if tag in rule.get("tag", ())]
            if (
                (matched or "tag" not in rule)
                and rule.get("coordinated", coordinated) == coordinated
                and all(value in rule[key] for key, value in facts.items() if key in rule)
            ):
                return str(rule.get("relation") or matched[0])
        return "UNK"

    @staticmethod
    def is_listed(word: str, words: frozenset[str]) -> bool:
        """Whether a word is in one of the scheme's lists, in either script and any case."""
        return plain_form(word) in words


def _label_sets(table: dict[str, str], keys: str) -> dict[str, frozenset[str]]:
    if unknown := table.keys() - keys.split():
        raise ValueError(f"{min(unknown)!r} is not a setting")
    return {key: frozenset(table.get(key, "").split()) for key in keys.split()}


def _head_step(step: str) -> tuple[bool, frozenset[str]]:
    side, *labels = step.split()
    if side not in ("left", "right"):
        raise ValueError(f"the head rule {step!r} must start with left or right")
    return side == "left", frozenset(labels)


@lru_cache(maxsize=32)
def scheme_from_reference(reference: str) -> Scheme:
    if "\n" in reference:
        return Scheme(reference, reference)
    return Scheme(reference, (_BUILT_IN / f"{reference}.toml").read_text(encoding="utf-8"))


def load_scheme(name: str | Path = DEFAULT_SCHEME) -> Scheme:
    """Load a built-in scheme by name, or your own by path."""
    built_in = sorted(file.stem for file in _BUILT_IN.glob("*.toml"))
    if name in built_in:
        return scheme_from_reference(str(name))
    if not Path(name).is_file():
        raise CtbError(f"{name}: no such scheme; use {', '.join(built_in)} or a TOML file's path")
    source = "".join(f"{line}\n" for line in read_lines(Path(name)))
    try:
        return scheme_from_reference(source + "\n")
    except (KeyError, ValueError, AttributeError) as error:
        problem = f"it has no {error}" if isinstance(error, KeyError) else error
        raise CtbError(f"{name}: not a scheme: {problem}; start from a copy of ctb.toml") from None
