"""The manual's examples run, and print what the manual shows after them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block is left out if a comment before it says what it needs that tests do not have.
EXAMPLE = re.compile(
    r"(<!-- needs .*? -->\n)?```(python|sh)\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL
)


def examples(page):
    found = EXAMPLE.findall(page.read_text(encoding="utf-8"))
    return [example for needs, *example in found if not needs]


@pytest.mark.parametrize("page", filter(examples, PAGES), ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    names = {}
    for language, code, shown in examples(page):
        if language == "python":
            exec(code, names)
            printed = capsys.readouterr().out
        else:
            printed = subprocess.check_output(["bash", "-e", "-c", code], encoding="utf-8")
        if shown:
            assert printed.strip() == shown.strip(), code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
