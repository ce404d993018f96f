"""The HTML page, in a real browser."""

import shutil
from xml.etree import ElementTree

import pytest
from conftest import RELATIVE, TREEBANK, gold
from playwright.sync_api import sync_playwright

from spacy_ctb import parse_tree, read_trees, to_html

MARKUP = "<script>window.ran=1</script>"
HOSTILE = f'(NP-<b>" (NN {MARKUP}) (<i> &amp;) (NN \x01))'
BOXES = "all => all.map(x => x.getBoundingClientRect()).map(x => [x.x, x.y, x.right, x.bottom])"


@pytest.fixture(scope="module")
def page():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs chromium on the PATH")
    longest = max(read_trees(TREEBANK / "news-society.mrg"), key=lambda tree: len(tree.words()))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 900, "height": 6000})
        page.requests = []
        page.on("request", page.requests.append)
        page.set_content(to_html(gold(RELATIVE, HOSTILE, "(IJ 嗯)", str(longest))))
        yield page
        browser.close()


def test_each_sentence_is_shown_three_ways(page):
    assert page.locator("section").count() == 4
    first = page.locator("#s1-1")
    assert first.locator("p").inner_text() == "*OP* = 马 他 画 *T* = 马 的 马 真 好看 。"
    assert first.locator(".ctb-tree .link").count() == 2
    assert first.locator(".displacy-arrow").count() == 7
    colours = first.locator("mark").evaluate_all("x => x.map(m => getComputedStyle(m).background)")
    assert len(set(colours)) == 2
    assert page.requests == []


def test_labels_explain_themselves(page):
    tips = set(page.locator("#s1-1 svg title").all_text_contents())
    assert {"noun phrase, subject", "的 after a clause", "relative clause"} <= tips


def test_text_stays_text(page):
    assert page.evaluate("window.ran") is None
    assert page.locator("script, b, i").count() == 0
    for part in ("p", ".ctb-tree", ".displacy"):
        text = page.locator(f"#s1-2 {part}").text_content()
        assert MARKUP in text
        assert "&amp;" in text


def test_a_long_tree_scrolls_and_no_labels_overlap(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 900
    boxes = page.locator("#s1-4 .ctb-tree text").evaluate_all(BOXES)
    assert max(box[2] for box in boxes) > 2000
    overlaps = [
        (a, b)
        for number, a in enumerate(boxes)
        for b in boxes[:number]
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    ]
    assert overlaps == []


def test_jupyter_gets_well_formed_svg():
    texts = "".join(ElementTree.fromstring(parse_tree(HOSTILE)._repr_svg_()).itertext())
    assert MARKUP in texts
