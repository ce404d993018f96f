import gzip
import json
import signal

import pytest
from conftest import CONTROL, RELATIVE, TREEBANK, TREES, run

from spacy_ctb import parse_tree
from spacy_ctb.cli import main
from spacy_ctb.training.corpus import read_gold_trees


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Run a command in this process, in a folder that has gold.mrg."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.mrg").write_text("\n".join(TREES), encoding="utf-8")
    handler = signal.getsignal(signal.SIGTERM)
    yield lambda *arguments: (main(list(map(str, arguments))), *capfd.readouterr())
    signal.signal(signal.SIGTERM, handler)


def words_of(output):
    return [line and parse_tree(line).words() for line in output.splitlines()]


def test_standard_input_is_running_text():
    result = run("annotate", stdin="下雨了。快回家吧！\r\n\r\n好。")
    assert ["".join(words) for words in words_of(result.stdout)] == [
        "下雨了。",
        "快回家吧！",
        "好。",
    ]
    assert result.stderr == ""


def test_lines_give_one_line_each(cli):
    _, output, _ = cli("annotate", "--input", "lines", "--text", "下雨了。快回家吧！\n \n(a b)")
    assert ["".join(words) for words in words_of(output)] == ["下雨了。快回家吧！", "", "(ab)"]


def test_words_are_kept(cli):
    _, output, _ = cli("annotate", "--input", "words", "--text", "下 雨了 。\u3000快回家\t吧")
    assert words_of(output) == [["下", "雨了", "。", "快回家", "吧"]]


def test_tags_and_gaps_in_given_trees_are_replaced(cli):
    wrong = RELATIVE.replace("NP-SBJ", "NP-LOC-7").replace("*T*-1", "*RNR*-7")
    assert cli("annotate", "--input", "trees", "--text", f"(ROOT\n{wrong})")[1] == RELATIVE + "\n"


def test_inline_keeps_text_apart_from_empty_categories(cli):
    trees = f"{CONTROL} (NP (NN *pro*) (PU *))"
    _, output, _ = cli("annotate", "--input", "trees", "--format", "inline", "--text", trees)
    assert output.splitlines() == ["*pro* 明天 想 *PRO* 去 苏州 。", r"\*pro* \*"]


def test_another_encoding_in_and_a_file_out(cli, tmp_path):
    (tmp_path / "in.txt").write_bytes("下雨了。".encode("gb18030"))
    assert cli("annotate", "in.txt", "--encoding", "gb18030", "--output", "out/a.mrg") == (
        0,
        "",
        "",
    )
    assert "".join(*words_of((tmp_path / "out/a.mrg").read_text("utf-8"))) == "下雨了。"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("annotate open.mrg --input trees --output out", "open.mrg:2: the tree that starts here"),
        ("annotate gbk.txt --output out", "gbk.txt:2: not utf-8 text"),
        ("annotate gbk.txt --encoding nope --output out", "unknown encoding 'nope'"),
        ("annotate absent.txt --output out", "absent.txt: no such file"),
        ("annotate 下雨了。", "use --text"),
        ("annotate gold.mrg --model absent --output out", "absent: no such pipeline"),
        ("annotate gold.mrg --model broken --output out", "broken: cannot load"),
        ("annotate out --output out", "is also an input"),
        ("annotate gold.mrg --output out/a", "cannot be written"),
        ("annotate gold.mrg --text 好", "not both"),
        ("annotate gold.mrg --input jsonl --output out", "gold.mrg:1: not JSON"),
        ("annotate cut.gz --output out", "cut.gz:1: not a whole gzip file"),
        ("annotate gold.mrg --scheduler nowhere", "needs input files, and a folder"),
        ("search < gold.mrg", "not a tgrep pattern"),
        ("evaluate open.mrg", "open.mrg:2:"),
        ("evaluate empty.mrg", "holds no trees"),
        ("evaluate bad.spacy", "bad.spacy: not a DocBin"),
        ("evaluate gold.mrg --scheme nope", "nope: no such scheme"),
        ("check open.mrg", "open.mrg:2:"),
        ("check empty.mrg", "holds no trees"),
        ("convert open.mrg --output corpus", "open.mrg:2:"),
        ("convert gold.mrg --output corpus --split sun-sui", "needs CTB's file names"),
    ],
)
def test_bad_input_gets_one_line_and_spoils_no_file(cli, tmp_path, arguments, message):
    (tmp_path / "open.mrg").write_text(f"{CONTROL}\n{CONTROL[:-1]}\n{CONTROL}", encoding="utf-8")
    (tmp_path / "gbk.txt").write_bytes("ok\n下雨了。".encode("gb18030"))
    (tmp_path / "empty.mrg").touch()
    (tmp_path / "cut.gz").write_bytes(gzip.compress(CONTROL.encode())[:20])
    (tmp_path / "bad.spacy").write_text("no")
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "config.cfg").write_text("no")
    (tmp_path / "out").write_text("kept")
    before = sorted(tmp_path.iterdir())
    status, output, errors = cli(*arguments.split())
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert message in errors
    assert sorted(tmp_path.iterdir()) == before
    assert (tmp_path / "out").read_text() == "kept"


def test_evaluate_gives_only_what_is_asked(cli, tmp_path):
    (tmp_path / "odd.mrg").write_text("(ZP (ZZ 他来) (ZZ 了))", encoding="utf-8")
    scores = {
        given: json.loads(cli("evaluate", "odd.mrg", "--given", given, "--json")[1])
        for given in ("text", "words", "trees")
    }
    assert [(x["token_f"] == 1, x["bracket_f"] == 1) for x in scores.values()] == [
        (False, False),
        (True, False),
        (True, True),
    ]


def test_evaluate_scores_a_file(cli, tmp_path):
    (tmp_path / "mine.mrg").write_text("\n".join(TREES).replace("*PRO*", "*pro*"), encoding="utf-8")
    scores = json.loads(cli("evaluate", "gold.mrg", "--predicted", "mine.mrg", "--json")[1])
    assert (scores["function_f"], scores["ec_head_f"]) == pytest.approx((1, 6 / 7))
    assert (
        "| ECs with head   |  85.7 |" in cli("evaluate", "gold.mrg", "--predicted", "mine.mrg")[1]
    )


def test_check_is_strict_only_when_asked(cli, tmp_path):
    (tmp_path / "loose.mrg").write_text("\n(IP (VP (VV 走)))", encoding="utf-8")
    assert cli("check", "gold.mrg", "loose.mrg")[1].startswith("5 trees, 19 words, no problems")
    status, _, errors = cli("check", "--strict", "gold.mrg", "loose.mrg")
    assert status == 1
    assert errors.startswith("loose.mrg:2: IP over 走: an IP with a VP needs a subject")


def test_convert_loses_no_tree(cli):
    source = TREEBANK / "news-general.mrg"
    assert cli("convert", source, "--output", "corpus")[0] == 0
    parts = [read_gold_trees([f"corpus/{part}.spacy"]) for part in ("train", "dev", "test")]
    assert all(parts)
    assert sorted(str(t) for part in parts for t in part) == sorted(
        map(str, read_gold_trees([source]))
    )


def test_convert_follows_a_published_split(cli, tmp_path):
    (tmp_path / "ctb").mkdir()
    for number, tree in zip((81, 41, 901, 2000), TREES, strict=True):
        (tmp_path / "ctb" / f"chtb_{number:03}.fid").write_text(
            f"<S ID=1>\n( {tree})\n</S>", "utf-8"
        )
    _, _, errors = cli("convert", "ctb", "--output", "corpus", "--split", "xue-yang")
    parts = [read_gold_trees([f"corpus/{part}.spacy"]) for part in ("train", "dev", "test")]
    assert [str(*part) for part in parts] == TREES[:3]
    assert "1 trees are in files outside" in errors


def test_json_input_keeps_its_other_fields(cli, tmp_path):
    given = [{"id": 10**20, "body": "下雨了。\n走吧。", "note": ["\ud83d"]}, {"body": ""}]
    (tmp_path / "in.jsonl").write_text("\n\n".join(map(json.dumps, given)))
    _, output, _ = cli(
        *["annotate", "in.jsonl", "--input", "jsonl", "--field", "body", "--format", "jsonl"]
    )
    records = list(map(json.loads, output.splitlines()))
    assert [[x["start"] for x in record.pop("sentences")] for record in records] == [[0, 5], []]
    assert records == given


def test_offsets_of_given_words_count_their_spaces(cli):
    _, output, _ = cli("annotate", "--input", "words", "--format", "jsonl", "--text", " 下雨  了")
    assert [word["start"] for word in json.loads(output)["sentences"][0]["words"]] == [1, 5]


def test_the_least_confident_trees_come_first_and_read_back(cli, tmp_path):
    hard = "之乎把被了而也的不所以者于，得其把给让被为。"
    options = ["--format", "indented", "--least-confident", "--output", "out.mrg"]
    cli("annotate", "--text", f"我是学生。{hard}", *options)
    assert ["".join(tree.words()) for tree in read_gold_trees(["out.mrg"])] == [hard, "我是学生。"]
    assert "\n  (" in (tmp_path / "out.mrg").read_text(encoding="utf-8")


def test_search_gives_file_and_line(cli):
    assert cli("search", "/TMP/", "gold.mrg")[1] == "gold.mrg:2: (NP-TMP (NT 明天))\n"
