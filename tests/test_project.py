"""The workflows of project.yml, in a copy of the project, with a small treebank and few steps."""

import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import distribution

import pytest
import spacy
from conftest import ROOT, TREEBANK, run

import spacy_ctb
from spacy_ctb.training.corpus import make_corpus

SMALL = {
    "treebank": "my trees.mrg",
    "parser_steps": 3,
    "component_steps": 3,
    "bert_steps": 3,
    "student_steps": 3,
    "benepar_epochs": 1,
}
TEXT = "他想回家。"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name in ("project.yml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for name in ("configs", "spacy_ctb"):
        shutil.copytree(ROOT / name, folder / name)
    (folder / "assets" / "text").mkdir(parents=True)
    (folder / "assets" / "text" / "ours.txt").write_text(TEXT, encoding="utf-8")
    lines = (TREEBANK / "dialogue-general.mrg").read_text(encoding="utf-8").splitlines()
    (folder / SMALL["treebank"]).write_text("\n".join(lines[:80]), encoding="utf-8")
    return folder


def workflow(project, name, **variables):
    overrides = [x for key, value in (SMALL | variables).items() for x in (f"--vars.{key}", value)]
    return run("project", "run", name, ".", *overrides, module="spacy", cwd=project).stdout


def open_wheel(project, name, folder):
    """Load the packaged pipeline from its wheel alone, with no import of ours."""
    (wheel,) = project.glob(f"packages/{name}-*/dist/*.whl")
    zipfile.ZipFile(wheel).extractall(folder)
    program = f"import spacy; print(*spacy.load({name!r})({TEXT!r})._.trees)"
    tree = subprocess.check_output([sys.executable, "-c", program], cwd=folder, encoding="utf-8")
    assert "".join(spacy_ctb.parse_tree(tree).words()) == TEXT
    return next(folder.glob("*.dist-info/METADATA")).read_text(encoding="utf-8")


def test_all_trains_scores_and_packages(project, tmp_path):
    assert workflow(project, "all").count("| ECs with head ") == 6
    assert "Requires-Dist: spacy-ctb>=" in open_wheel(project, "zh_ctb_sm", tmp_path)
    (own_wheel,) = project.glob("packages/spacy_ctb-*.whl")
    assert {
        "spacy_ctb/trees/schemes/ctb.toml",
        "spacy_ctb/pretrained/zh_ctb_sm/ec_detector/model",
    } <= set(zipfile.ZipFile(own_wheel).namelist())


def test_the_benepar_pipeline_is_trained_and_packaged_whole(project, tiny_bert, tmp_path):
    workflow(project, "benepar", encoder=tiny_bert)
    workflow(project, "package", pipeline="training/zh_ctb_benepar")
    shutil.rmtree(project / "training" / "benepar-model")
    shutil.rmtree(project / "training" / "pkuseg")
    assert "spacy-ctb[benepar]" in open_wheel(project, "zh_ctb_benepar", tmp_path)


def test_a_bert_teacher_is_trained_and_distilled(project, tiny_bert):
    workflow(project, "bert", encoder=tiny_bert, encoder_width=48)
    (project / "text").mkdir()
    (project / "text" / "a.txt").write_text(f"{TEXT}鹦鹉飞了。\n{TEXT}", encoding="utf-8")
    workflow(project, "distil", teacher="training/zh_ctb_bert")
    silver = spacy_ctb.read_trees(project / "corpus" / "silver" / "trees.mrg")
    assert sorted("".join(tree.words()) for tree in silver) == [TEXT, "鹦鹉飞了。"]
    assert len(spacy.load(project / "training" / "zh_ctb_sm")(TEXT)._.trees) == 1


def test_the_reader_can_supply_a_parsers_trees(nlp, tmp_path):
    (tmp_path / "odd.mrg").write_text("(ZP-SBJ (ZZ 他) (ZZ 来))", encoding="utf-8")
    path = str(tmp_path / "odd.mrg")
    (gold,) = make_corpus(path)(nlp)
    (parsed,) = make_corpus(path, given="words", parser="ctb_parser")(nlp)
    assert str(gold.predicted._.trees[0]) == "(ZP (ZZ 他) (ZZ 来))"
    assert parsed.predicted._.trees[0].label == "IP"
    assert parsed.reference._.trees[0].label == "ZP-SBJ"


def test_every_entry_point_is_registered_under_its_name():
    points = [x for x in distribution("spacy-ctb").entry_points if x.group.startswith("spacy_")]
    assert len(points) > 10
    for point in points:
        assert callable(point.load())
        if point.group == "spacy_factories":
            assert spacy.Language.has_factory(point.name)
        else:
            assert point.name in getattr(spacy.registry, point.group[6:]).get_all()
