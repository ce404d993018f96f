import spacy
from conftest import TREEBANK, run

import spacy_ctb
from spacy_ctb.training.corpus import read_gold
from spacy_ctb.training.evaluation import score_pipeline

# A word, a tag and a gap that the bundled pipeline would never give.
CORRECTED = """
(IP (NP-SBJ (NN 青蓝花))
    (VP (NP-LOC (NT 夜里)) (VP (VV 开) (NP-OBJ (-NONE- *pro*))))
    (PU 。))
"""


def test_corrections_are_learnt_and_the_rest_is_kept(nlp, tmp_path):
    (tmp_path / "fixed.mrg").write_text(CORRECTED, encoding="utf-8")
    result = run("finetune", tmp_path / "fixed.mrg", "--output", tmp_path / "mine")
    assert "gives 1 of the 1 trees exactly (0 before)" in result.stderr
    tuned = spacy.load(tmp_path / "mine")
    assert tuned("青蓝花夜里开。")._.trees == [spacy_ctb.parse_tree(CORRECTED)]
    golds = list(read_gold(nlp.vocab, [TREEBANK / "fiction-modern.mrg"]))
    before, after = (
        score_pipeline(x, golds, "text", spacy_ctb.load_scheme()) for x in (nlp, tuned)
    )
    for key in ("token_f", "bracket_f", "function_f", "ec_head_f"):
        assert after[key] > before[key] - 0.025


def test_a_folder_of_other_files_is_not_written_into(tmp_path):
    (tmp_path / "fixed.mrg").write_text(CORRECTED, encoding="utf-8")
    result = run("finetune", tmp_path / "fixed.mrg", "--output", tmp_path, check=False)
    assert "something other than a pipeline" in result.stderr
