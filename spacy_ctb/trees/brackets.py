"""Reading and writing bracketed treebanks."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import TreeError
from ..files import display_name, list_files, open_output, read_lines
from .labels import OUTER_LABELS
from .tree import Tree, unescape

MAX_DEPTH = 1000
MAX_NODES = 5_000_000

# ASCII white space only: U+3000 and its kin can be words.
_TOKEN = re.compile(
    r"\(\s*([^\s()]++)\s++([^\s()]++)\s*\)|(\()\s*+([^\s()]*)|(\))|([^\s()]+)", re.ASCII
)
# A header element with its text, or a lone tag. CTB's markup is not XML.
_MARKUP = re.compile(r"(?:\s*(?:<(\w+)[^<>]*>\s*+[^(<][^<]*</\1>|<[/!?]?[A-Za-z][^<>]*>))+")


def read_trees(path: str | Path, encoding: str = "utf-8") -> list[Tree]:
    """Read the trees of a file, or of every file below a folder."""
    return list(iter_trees([path], encoding))


def iter_trees(paths: Iterable[str | Path], encoding: str = "utf-8") -> Iterator[Tree]:
    for file in list_files(paths):
        yield from parse_lines(read_lines(file, encoding), display_name(file))


def parse_tree(text: str) -> Tree:
    """Read one tree from a string."""
    trees = list(parse_lines(text.split("\n"), "<string>"))
    if len(trees) != 1:
        raise TreeError(f"expected one tree but found {len(trees)} in {text[:40]!r}")
    return trees[0]


def write_trees(trees: Iterable[Tree], path: str | Path) -> None:
    """Write one tree a line, as UTF-8."""
    with open_output(Path(path)) as stream:
        stream.writelines(f"{tree}\n" for tree in trees)


def parse_lines(lines: Iterable[str], file: str) -> Iterator[Tree]:
    """Yield trees, which may span lines or share one, passing over the markup between them."""
    stack: list[Tree] = []
    first_line = nodes = 0
    in_markup = False

    def fail(line: int, problem: str) -> TreeError:
        return TreeError(f"{file}:{line}: {problem}")

    for number, line in enumerate(lines, 1):
        if "<" in line and (markup := _MARKUP.match(line)):
            if stack:
                break
            in_markup = True
            line = line[markup.end() :]
        if in_markup and not stack and not line.lstrip().startswith(("(", ")")):
            continue
        nodes = (nodes if stack else 0) + line.count("(")
        if nodes > MAX_NODES:
            raise fail(
                first_line if stack else number, f"over {MAX_NODES:,} nodes; put a tree a line"
            )
        finished = []
        for pos, word, opening, label, closing, stray in _TOKEN.findall(line):
            if not stack:
                first_line = number
            if opening:
                if len(stack) == MAX_DEPTH:
                    raise fail(first_line, f"over {MAX_DEPTH} brackets are open; add the missing )")
                stack.append(Tree(label))
                continue
            if word:
                node = Tree(pos, (), unescape(word) if "RB-" in word else word)
            elif closing:
                if not stack:
                    raise fail(number, "a ) closes nothing; remove it or add the missing (")
                node = stack.pop()
                if problem := _malformed(node, is_outer=not stack):
                    raise fail(number, problem)
            elif stack:
                if not _take_stray(stack[-1], stray):
                    raise fail(number, f"{stray[:20]!r} is not in a leaf; write each as (POS word)")
                continue
            elif in_markup or stray.isspace():
                continue
            else:
                raise fail(number, f"{stray[:20]!r} is outside any tree; expected (IP …) brackets")
            if stack:
                stack[-1].children.append(node)
            else:
                root = _without_outer_bracket(node)
                root.file, root.line = file, first_line
                finished.append(root)
        # Held to the line's end, so that a tree closed too early is never handed out.
        yield from finished
    if stack:
        raise fail(first_line, "the tree that starts here is never closed; add the missing )")


def _take_stray(node: Tree, text: str) -> bool:
    """Accept a label or word that a line break parted from its bracket."""
    if text.isspace() and (node.children or not node.label):
        return True  # Full-width spaces used as indentation.
    if node.children or (node.word and not node.word.isspace()):
        return False
    if node.label:
        node.word = unescape(text)
    else:
        node.label = text
    return True


def _malformed(node: Tree, is_outer: bool) -> str | None:
    if node.children and node.word.isspace():
        node.word = ""
    if node.children and node.word:
        return f"{node.word[:20]!r} is not in a leaf; write each as (POS word)"
    if not node.children and not node.word:
        return f"({node.label[:20]}) holds nothing; write each leaf as (POS word)"
    if not node.label and not is_outer:
        return "a bracket inside a tree has no label; add one, or close the tree before it"
    return None


def _without_outer_bracket(root: Tree) -> Tree:
    while root.label in OUTER_LABELS and len(root.children) == 1:
        root = root.children[0]
    root.label = root.label or "TOP"
    return root
