"""Print the tables of docs/accuracy.md. DATA is a folder laid out as that page describes."""

import argparse
import re
from pathlib import Path
from typing import Any

import opencc
import spacy
from spacy.language import Language
from spacy.scorer import PRFScore

import spacy_ctb
from spacy_ctb import Tree
from spacy_ctb.files import list_files, read_lines
from spacy_ctb.formats.inputs import Entry, make_doc
from spacy_ctb.formats.tables import table
from spacy_ctb.training.corpus import Given, make_input
from spacy_ctb.training.evaluation import score_pipeline
from spacy_ctb.training.scorers import Tally
from spacy_ctb.trees import Layers, restore, strip
from spacy_ctb.trees.noise import collapse_repeats
from spacy_ctb.trees.whole import WholeTree
from spacy_ctb.views import sentence_views

COLUMNS = {
    "token_f": "words",
    "tag_acc": "POS",
    "bracket_f": "brackets",
    "function_f": "function tags",
    "ec_f": "ECs",
    "ec_head_f": "ECs with head",
    "index_f": "indices",
}
SCHEME = spacy_ctb.load_scheme()
FULL_WIDTH = {code: code + 0xFEE0 for code in range(128) if chr(code).isalnum()}
HALF_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
PRONOUN = re.compile(r"<[^<>]*>_(S|O|Pa|[A-Za-z]+)")
CLAUSE_END = re.compile("[，。；：！？,]")


def row(name: str, scores: dict[str, Any]) -> list[Any]:
    return [name, *(scores[key] for key in COLUMNS)]


def show(title: str, rows: list[list[Any]]) -> None:
    print(table([title, *COLUMNS.values()], rows), end="\n\n", flush=True)


def score(nlp: Language, trees: list[Tree], given: Given) -> dict[str, Any]:
    golds = [spacy_ctb.doc_from_trees(nlp.vocab, tree) for tree in trees]
    return score_pipeline(nlp, golds, given, SCHEME)


def respelled(path: Path, convert: Any) -> list[Tree]:
    trees = spacy_ctb.read_trees(path)
    for leaf in (leaf for tree in trees for leaf in tree.leaves() if leaf.label != "-NONE-"):
        leaf.word = convert(leaf.word)
    return trees


def with_components(nlp: Language, *names: str) -> Language:
    for name in (*names, "function_tagger", "ec_detector"):
        nlp.add_pipe(name)
    return nlp


def on_changed_trees(nlp: Language, trees: list[Tree], change: Any) -> dict[str, Any]:
    """The components' scores when the bare trees are changed as another parser's might be."""
    tally = Tally()
    for gold in map(strip, trees):
        doc = spacy_ctb.doc_from_trees(nlp.vocab, restore(Layers(change(gold.bare))))
        (view,) = sentence_views(nlp(make_input(nlp, doc, "trees")))
        tally.add([gold], [view.layers], SCHEME)
    return tally.scores()


def relabel(bare: Any, phrases: str = "", every_pos: bool = False) -> Any:
    labels = [
        "ZZ" if (label in phrases.split() if children else every_pos) else label
        for label, children in zip(bare.labels, bare.children, strict=True)
    ]
    return type(bare)(bare.words, labels, bare.parents)


def dropped_pronouns(nlp: Language, folder: Path) -> PRFScore:
    """Clause by clause: is a subject or object marked as dropped, and is a *pro* found?"""
    lines = [line for file in list_files([folder]) for line in read_lines(file)]
    docs = nlp.pipe(make_doc(nlp, Entry(PRONOUN.sub("", line)), "text") for line in lines)
    agreement = PRFScore()
    for line, doc in zip(lines, docs, strict=True):
        clauses = enumerate(CLAUSE_END.split(line))
        marked = {number for number, text in clauses if {"S", "O"} & set(PRONOUN.findall(text))}
        offsets = (x.char_offset for x in doc._.empty_categories if x.type == "*pro*")
        agreement.score_set({len(CLAUSE_END.findall(doc.text[:at])) for at in offsets}, marked)
    return agreement


def indices_given_gaps(path: Path, scheme_name: str) -> float:
    tally, scheme = Tally(), spacy_ctb.load_scheme(scheme_name)
    for gold in map(strip, spacy_ctb.read_trees(path)):
        runs = [run._replace(brackets=run.without_indices()) for run in gold.empties or ()]
        indexed = WholeTree(Layers(gold.bare, gold.functions, runs, None), scheme).tree
        tally.add([gold], [strip(indexed)], scheme)
    return float(tally.scores()["index_f"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--part", default="test", help="test or dev")
    parser.add_argument("--spacy", help="zh_core_web_sm, or its folder")
    parser.add_argument("--benepar", help="the pipeline that the benepar workflow made")
    options = parser.parse_args()
    path = options.data / "real_text" / f"{options.part}.mrg"
    trees = spacy_ctb.read_trees(path)
    ours = {name: spacy_ctb.load(name) for name in ("zh_ctb_bert", "zh_ctb_sm")}
    others = {}
    if options.spacy:
        words_only = spacy.load(options.spacy, exclude=["tok2vec", "tagger", "parser", "ner"])
        others["zh_core_web_sm's words"] = with_components(words_only, "ctb_parser")
    if options.benepar:
        others["benepar pipeline"] = spacy_ctb.load(options.benepar)

    givens: tuple[Given, ...] = ("text", "words", "trees")
    rows = [row(f"{n}, given {x}", score(nlp, trees, x)) for x in givens for n, nlp in ours.items()]
    rows += [row(f"{n}, given text", score(nlp, trees, "text")) for n, nlp in others.items()]
    show(f"real_text/{path.name}", rows)

    forms = {
        "traditional": opencc.OpenCC("s2tw").convert,
        "full-width": lambda word: word.translate(FULL_WIDTH),
        "half-width": lambda word: word.translate(HALF_WIDTH),
    }
    rows = [
        row(f"{name}, {form}", score(nlp, respelled(path, convert), "text"))
        for name, nlp in ours.items()
        for form, convert in forms.items()
    ]
    show("given text, respelled", rows)

    changes = {
        "repeated categories collapsed": collapse_repeats,
        "ADVP, QP and PP renamed": lambda bare: relabel(bare, "ADVP QP PP"),
        "every POS unknown": lambda bare: relabel(bare, every_pos=True),
    }
    components = with_components(spacy.blank("zh"))
    found = {name: on_changed_trees(components, trees, x) for name, x in changes.items()}
    rows = [[name, x["ec_f"], x["ec_per_type"]["*OP*"]["f"]] for name, x in found.items()]
    print(table(["given changed trees", "ECs", "`*OP*`"], rows), end="\n\n")

    clauses = spacy_ctb.read_trees(options.data / "manual" / "clauses.mrg")
    rows = [row(f"{name}, given text", score(nlp, clauses, "text")) for name, nlp in ours.items()]
    show("manual/clauses.mrg", rows)

    agreements = {n: dropped_pronouns(nlp, options.data / "mzprt") for n, nlp in ours.items()}
    rows = [[name, x.precision, x.recall, x.fscore] for name, x in agreements.items()]
    print(table(["mZPRT", "P", "R", "F1"], rows), end="\n\n")

    craft = indices_given_gaps(options.data / "craft" / f"{options.part}.mrg", "ptb")
    print(table(["given trees, tags and gaps", "indices"], [["CRAFT", craft]]))


if __name__ == "__main__":
    main()
