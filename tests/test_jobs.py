"""Whole corpora: several processes, interruptions, and a real Dask cluster."""

import gzip
import io
import os
import signal
import subprocess
import sys
import time

import dask.bag
import pytest
from conftest import TREEBANK, run
from distributed import LocalCluster
from spacy.tokens import DocBin

import spacy_ctb
from spacy_ctb.jobs.annotation import Job

COMMAND = [sys.executable, "-m", "spacy_ctb", "annotate"]
LINES = ["".join(tree.words()) for tree in spacy_ctb.read_trees(TREEBANK / "news-general.mrg")]


def output_of(job, lines, processes=1):
    job.run([("test", lines)], stream := io.BytesIO(), processes)
    return stream.getvalue()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


@pytest.mark.parametrize("form", ["brackets", "conllu", "html"])
def test_chunks_and_processes_do_not_change_the_output(form):
    small_chunks = Job(format=form, chunk_characters=300)
    assert output_of(small_chunks, LINES[:40], 2) == output_of(Job(format=form), LINES[:40])


def test_docbin_chunks_are_merged(nlp):
    data = output_of(Job(format="docbin", chunk_characters=300), LINES[:20])
    docs = DocBin(store_user_data=True).from_bytes(data).get_docs(nlp.vocab)
    assert [doc._.trees for doc in docs] == [doc._.trees for doc in nlp.pipe(LINES[:20])]


def test_a_job_leaves_no_words_in_the_vocabulary():
    job = Job()
    output_of(job, LINES[:5])
    before = len(job.pipeline().vocab.strings)
    output_of(job, LINES[5:100])
    assert len(job.pipeline().vocab.strings) == before


@pytest.fixture
def long_file(tmp_path):
    (path := tmp_path / "long.txt").write_text("\n".join(LINES * 100), encoding="utf-8")
    return path


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_quietly_and_leaves_no_file(long_file, tmp_path, jobs):
    command = [*COMMAND, long_file, "--output", tmp_path / "out.mrg", "--jobs", jobs]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        wait_for(lambda: any(part.stat().st_size for part in tmp_path.glob(".*.part")))
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")
    assert list(tmp_path.iterdir()) == [long_file]


def test_a_closed_pipe_ends_quietly(long_file):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, long_file], **pipes) as process:
        assert process.stdout.readline().startswith(b"(")
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")


@pytest.fixture(scope="module")
def cluster():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as cluster:
        yield cluster


def test_shards_survive_a_killed_worker_and_are_not_made_twice(cluster, tmp_path):
    (source := tmp_path / "in" / "more").mkdir(parents=True)
    shards = {f"{number}.txt": LINES[number::2] * 3 for number in range(2)}
    shards["more/2.txt.gz"] = LINES[:30]
    for name, lines in shards.items():
        data = "\n".join(lines).encode()
        (source.parent / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    output = tmp_path / "out"
    arguments = [source.parent, "--output", output, "--scheduler", cluster.scheduler_address]
    with cluster.get_client() as client:
        victims = list(client.run(os.getpid).values())
    with subprocess.Popen([*COMMAND, *arguments]) as process:
        wait_for(lambda: len(list(output.glob(".?.txt.mrg.*.part"))) == 2)
        os.kill(victims[0], signal.SIGKILL)
        assert process.wait() == 0
    for name, lines in shards.items():
        assert (output / f"{name}.mrg").read_bytes() == output_of(Job(), lines)
    assert not list(output.rglob("*.part"))

    (output / "1.txt.mrg").unlink()
    assert "1 files annotated, 2 already done" in run("annotate", *arguments).stderr
    refused = run("annotate", *arguments, "--input", "lines", check=False)
    assert "other settings" in refused.stderr


def test_a_bag_of_texts(cluster, nlp):
    bag = spacy_ctb.annotate_bag(dask.bag.from_sequence(LINES[:6], npartitions=3))
    with cluster.get_client():
        records = bag.compute()
    assert [(x["text"], x["sentences"][0]["tree"]) for x in records] == [
        (line, str(nlp(line)._.trees[0])) for line in LINES[:6]
    ]
