"""Named ways to divide a treebank into train, dev and test."""

import re
import zlib
from pathlib import Path

from ..errors import CtbError
from ..trees import Tree

PARTS = ("train", "dev", "test")
# The CTB file numbers of each part.
_BY_FILE = {
    "xue-yang": ("81-325 400-454 500-554 590-596 600-885 900-900", "41-80", "1-40 901-931"),
    "sun-sui": ("21-1100", "1101-1130", "1-20 1131-1151"),
    "constituency": ("1-270 440-1151", "301-325", "271-300"),
    "dependency": ("1-815 1001-1136", "886-931 1148-1151", "816-885 1137-1147"),
}
SPLITS = ("random", "none", *_BY_FILE)


def part_of(tree: Tree, split: str) -> str | None:
    """The part that a tree belongs to, or None if the split leaves its file out."""
    if split == "none":
        return "train"
    if split == "random":
        # By its text, so that a sentence stays in its part as the treebank grows.
        return {0: "dev", 1: "test"}.get(zlib.crc32("".join(tree.words()).encode()) % 20, "train")
    number = re.match(r"chtb_(\d+)", Path(tree.file or "").name)
    if not number:
        raise CtbError(f"{tree.file}: the {split} split needs CTB's file names, as in chtb_001.fid")
    for part, ranges in zip(PARTS, _BY_FILE[split], strict=True):
        for first, last in re.findall(r"(\d+)-(\d+)", ranges):
            if int(first) <= int(number[1]) <= int(last):
                return part
    return None
