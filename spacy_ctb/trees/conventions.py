"""The labelling conventions of docs/conventions.md, as far as a program can check them."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from .labels import EMPTY_POS, parse_empty, parse_label
from .tree import Tree


def _labels(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COMPOUNDS = "VRD VCD VSB VCP VNV VPT"
_PHRASES = _labels(
    f"IP CP NP VP PP LCP QP CLP DP ADJP ADVP DNP DVP UCP PRN LST FRAG WHNP WHPP INTJ {_COMPOUNDS}"
)
# The phrases that may hold each part of speech. FRAG is flat and may hold any.
_HOLDERS = {
    pos: _labels(f"{holders} FRAG") if holders else _PHRASES
    for group, holders in {
        "VV VA VC VE": f"VP {_COMPOUNDS}",
        "BA LB SB MSP": "VP",
        "AS": f"VP {_COMPOUNDS}",
        "DER": "VP VPT",
        "NN NR NT PN": "NP",
        "JJ": "ADJP",
        "AD": "ADVP VNV VPT",
        "CS": "ADVP",
        "CD": "QP LST VNV",
        "OD": "QP LST",
        "M": "CLP",
        "DT": "DP",
        "P": "PP",
        "LC": "LCP",
        "DEC": "CP",
        "DEG": "DNP",
        "DEV": "DVP",
        "SP": "CP IP",
        "IJ": "INTJ",
        "CC ETC PU ON FW": "",
    }.items()
    for pos in group.split()
}
_ROLES = _labels("SBJ OBJ IO PRD EXT TPC FOC TMP LOC DIR MNR PRP BNF LGS CND ADV APP VOC IJ")
_SETTINGS = _labels("TMP LOC MNR")
_TAG_ORDER = (
    dict.fromkeys(("PN", "TTL"), 0)
    | dict.fromkeys(("Q", "IMP"), 1)
    | dict.fromkeys((*_ROLES, "HLN"), 2)
    | {"WH": 3}
)
_TAG_HOLDERS = {
    "PN": _labels("NP"),
    "Q": _labels("IP CP FRAG NP VP"),
    "IMP": _labels("IP CP"),
    "OBJ": _PHRASES - {"PP", "VP"},
    "PRD": _PHRASES - {"VP"},
    "ADV": _PHRASES - {"PP"},
    "LGS": _labels("PP"),
    "BNF": _labels("PP"),
}
_UNINDEXED = _labels("*pro* *PRO* *OP* *?*")
_TRACES = _labels("*T* * *RNR*")


def breaches(tree: Tree) -> Iterator[str]:
    """Yield a message for each convention that a tree breaks."""
    for node in tree.walk():
        if node.is_leaf:
            problems = list(_leaf_problems(node))
        else:
            problems = [*_label_problems(node), *_shape_problems(node, node is tree)]
            problems += [
                problem for child in node.children for problem in _child_problems(node, child)
            ]
        for problem in problems:
            yield f"{node.label} over {''.join(node.words())[:12] or 'nothing overt'}: {problem}"
    yield from _index_problems(tree)


def _leaf_problems(leaf: Tree) -> Iterator[str]:
    if leaf.label == EMPTY_POS:
        kind, index = parse_empty(leaf.word)
        if kind not in _UNINDEXED | _TRACES:
            yield f"{kind} is not an empty category"
        elif (index is None) == (kind in _TRACES):
            yield f"{kind} {'needs an' if index is None else 'takes no'} index"
    elif leaf.category not in _HOLDERS:
        yield "not one of the 33 parts of speech"
    elif leaf.label not in (leaf.category, f"{leaf.category}-SHORT"):
        yield "a part of speech takes no tag or index but SHORT"


def _label_problems(node: Tree) -> Iterator[str]:
    if node.category not in _PHRASES:
        yield "not a phrase label"
    for tag in node.tags:
        if tag not in _TAG_ORDER:
            yield f"{tag} is not a function tag of phrases"
        elif node.category not in _TAG_HOLDERS.get(tag, _PHRASES):
            yield f"{node.category} does not take {tag}"
    ranks = [_TAG_ORDER[tag] for tag in node.tags if tag in _TAG_ORDER]
    if ranks != sorted(set(ranks)):
        yield "the order is PN or TTL, Q or IMP, one role, WH"
    if node.category in ("ADVP", "DVP") and _ROLES.intersection(node.tags):
        yield "ADVP and DVP take no role"


def _shape_problems(node: Tree, is_root: bool) -> Iterator[str]:
    children = node.children
    categories = [child.category for child in children]
    if EMPTY_POS in categories:
        if len(children) > 1:
            yield "an empty category is the only child of its phrase"
        if (children[0].word == "*OP*") != (node.category in ("WHNP", "WHPP")):
            yield "*OP*, and nothing else, goes under WHNP or WHPP"
        return
    subjects = sum("SBJ" in child.tags for child in children)
    if node.category == "IP":
        if subjects > 1 or categories.count("VP") > 1:
            yield "an IP has one subject and one VP"
        elif "VP" in categories and not subjects:
            yield "an IP with a VP needs a subject, overt or empty"
        elif "VP" not in categories and (subjects or not {"IP", "CP"} & set(categories)):
            yield "an IP has a subject and a VP, or else holds clauses"
        for before, child in pairwise(children):
            is_adjunct = before.category in ("NP", "LCP", "PP") and _SETTINGS & set(before.tags)
            if is_adjunct and "SBJ" in child.tags and child.is_empty:
                yield f"{before.label} has no comma, so it goes in the VP, after the empty subject"
    elif subjects:
        yield "a subject is a child of IP"
    if node.category == "CP" and not {"DEC", "SP", "WHNP", "WHPP", "ADVP", "CP"} & set(categories):
        yield "a CP needs 的, a particle, an operator or an initial CS"
    needed = {"PP": "P", "LCP": "LC", "DNP": "DEG", "DVP": "DEV"}.get(node.category)
    if needed and not {needed, node.category} & set(categories):
        yield f"its {needed} is missing"
    if not is_root and "HLN" in node.tags:
        yield "HLN goes on the root"
    at_edge = {children[0].word, children[-1].word}
    if not is_root and node.category != "PRN" and "，" in at_edge:
        yield "a comma goes between phrases, not at the edge of one"


def _child_problems(node: Tree, child: Tree) -> Iterator[str]:
    if child.is_leaf and node.category not in _HOLDERS.get(child.category, {node.category}):
        yield f"({child.label} {child.word}) cannot be a child of {node.category}"
    roles = _ROLES.intersection(child.tags)
    is_complement = any(sister.label in ("P", "LC", "DEG") for sister in node.children)
    if roles and is_complement:
        yield f"{child.label}: the complement of P, LC or DEG takes no role"
    elif roles - {"APP"} and node.category == "NP":
        yield f"{child.label}: inside NP the only role is APP"


def _index_problems(tree: Tree) -> Iterator[str]:
    antecedents: Counter[str] = Counter()
    operators = set()
    traces = []
    for node in tree.walk():
        index = parse_label(node.label).coindex
        if node.label == EMPTY_POS:
            traces.append(parse_empty(node.word))
        elif index:
            antecedents[index] += 1
        if node.category in ("WHNP", "WHPP"):
            operators.add(index)
    if None in operators:
        yield "an operator has no index"
    for kind, index in traces:
        if index and antecedents[index] != 1:
            yield f"{kind}-{index} needs exactly one phrase with that index"
        elif index and index in operators and kind != "*T*":
            yield f"{kind}-{index} is bound by an operator, so it is *T*"
    for index in sorted(antecedents.keys() - {index for _, index in traces}):
        yield f"index {index} has no trace"
