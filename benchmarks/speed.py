"""Print the tables of docs/speed.md. Each measurement runs alone, in a process of its own."""

import argparse
import json
import os
import random
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
ANNOTATE = [sys.executable, "-m", "spacy_ctb", "annotate", "--output", os.devnull]
# A child's peak memory starts at its parent's size, so each runs under a small one.
LAUNCHER = """import resource, subprocess, sys
subprocess.check_call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def spawn(command: list[Any], **environment: str) -> tuple[float, float, str]:
    """Seconds, peak megabytes and output."""
    start = time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)],
        env=os.environ | environment,
        text=True,
    )
    output, _, kilobytes = output.rstrip().rpartition("\n")
    return time.perf_counter() - start, int(kilobytes) / 1024, output


def measure(name: str, *arguments: Any, **environment: str) -> tuple[float, float, Any]:
    """Run one of the functions below in a new process."""
    seconds, memory, output = spawn(
        [sys.executable, __file__, "--", name, *arguments], **environment
    )
    return seconds, memory, json.loads(output)


def _lines(path: str) -> list[str]:
    return Path(path).read_text(encoding="utf-8").splitlines()


def _without_torch() -> None:
    """thinc imports torch wherever it is installed, which a base install would not pay for."""
    sys.modules["torch"] = None  # type: ignore[assignment]


def pipeline(model: str, path: str, processes: str = "1") -> float:
    """Text in and annotation out: for our pipelines that includes printing the trees."""
    if "bert" not in model:
        _without_torch()
    import spacy_ctb

    nlp = spacy_ctb.load(model)

    def annotate(lines: list[str], n_process: int = 1) -> None:
        for doc in nlp.pipe(lines, n_process=n_process):
            if "ec_detector" in nlp.pipe_names:
                list(map(str, doc._.trees))

    lines = _lines(path)
    annotate(lines[:1])
    return timed(annotate, lines, int(processes))[0] if len(lines) > 1 else 0.0


def benepar(model: str, path: str) -> dict[str, float]:
    """The stock component on one Doc, which is how it batches; then our two components."""
    warnings.filterwarnings("ignore", message=".*arg_constraints")
    import benepar  # noqa: F401
    import spacy
    from spacy.tokens import Doc

    from spacy_ctb.models.benepar_model import current_transformers

    nlp = spacy.load(model, exclude=["ctb_benepar"])
    with current_transformers():
        config = {"model": f"{model}/ctb_benepar/model", "subbatch_max_tokens": 1000}
        nlp.add_pipe("benepar", after="ctb_sentencizer", config=config)
    lines = ["".join(line.split()) for line in _lines(path)]
    nlp(lines[0])
    seconds, docs = timed(lambda: [nlp.get_pipe("ctb_sentencizer")(nlp.make_doc(x)) for x in lines])
    doc, times = Doc.from_docs(docs, ensure_whitespace=False), {"words": seconds}
    for name in ("benepar", "function_tagger", "ec_detector"):
        times[name] = timed(nlp.get_pipe(name), doc)[0]
    return times


def parts(path: str) -> dict[str, list[float]]:
    """Each part's median seconds for one sentence, and its seconds for all."""
    _without_torch()
    import spacy_ctb
    from spacy_ctb.formats.outputs import FORMATS, render
    from spacy_ctb.runtime import batch_work

    nlp, times = spacy_ctb.load(), {}

    def step(name: str, function: Callable[[list[Any]], Any], items: list[Any]) -> Any:
        alone = [timed(function, [item]) for item in items[:51]]
        with batch_work():
            seconds, results = timed(function, items[51:])
        times[name] = [median(each for each, _ in alone), seconds / len(items[51:])]
        return [result for _, each in alone for result in each] + results

    docs = step("tokenizer", lambda lines: list(map(nlp.make_doc, lines)), _lines(path))
    for name, pipe in nlp.pipeline:
        docs = step(name, lambda x, pipe=pipe: list(pipe.pipe(x, batch_size=1000)), docs)
    for name in ("trees", "empty_categories", "constituents", "predicates", "dependency_view"):
        step(f"doc._.{name}", lambda x, name=name: [len(doc._.get(name)) for doc in x], docs)
    for form in FORMATS:
        step(form, lambda x, form=form: render(x, form, first=1, keep_blanks=False), docs)
    return times


def readers(path: str) -> dict[str, float]:
    import nltk

    from spacy_ctb.trees import iter_trees

    def ours() -> None:
        for _ in iter_trees([path]):
            pass

    def theirs() -> None:
        with open(path, encoding="utf-8") as lines:
            for line in lines:
                nltk.Tree.fromstring(line)

    return {"spacy_ctb": timed(ours)[0], "nltk.Tree.fromstring": timed(theirs)[0]}


class Report:
    """`files` holds the same shuffled sentences at three sizes: one, few and many."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        import spacy_ctb
        from spacy_ctb.files import list_files, read_lines

        self.options, self.folder = options, folder
        lines = [line for file in list_files([options.text]) for line in read_lines(file)]
        random.Random(1).shuffle(lines)
        sizes = {"one": 1, "few": options.few, "some": options.some, "many": options.many}
        self.files = {name: folder / f"{name}.txt" for name in sizes}
        # Words are counted once, by zh_ctb_sm on a sample, so that all rows share one measure.
        sample = list(spacy_ctb.load().pipe(lines[: options.some]))
        words_per_character = sum(map(len, sample)) / sum(len(doc.text) for doc in sample)
        self.words = {}
        for name, size in sizes.items():
            self.files[name].write_text("\n".join(lines[:size]), encoding="utf-8")
            self.words[name] = words_per_character * sum(map(len, lines[:size]))
        self.inputs = {
            "trees": [str(tree) for doc in sample for tree in doc._.trees],
            "words": [" ".join(token.text for token in doc) for doc in sample],
            "jsonl": [json.dumps({"text": doc.text}) for doc in sample],
        }
        self.show(
            ["input", "sentences", "words"], [[n, sizes[n], f"{self.words[n]:,.0f}"] for n in sizes]
        )

    def show(self, header: list[str], rows: list[list[Any]]) -> None:
        from spacy_ctb.formats.tables import table

        print(table(header, rows), end="\n\n", flush=True)

    def rate(self, size: str, seconds: float) -> str:
        return f"{self.words[size] / seconds:,.0f}"

    def pipelines(self) -> None:
        rows = []
        models = {"zh_ctb_sm": "many", self.options.spacy: "many", "zh_ctb_bert": "few"}
        for model, size in models.items():
            start_up, first_memory, _ = measure("pipeline", model, self.files["one"])
            _, memory, seconds = measure("pipeline", model, self.files[size])
            name = "zh_core_web_sm" if model == self.options.spacy else model
            figures = [f"{start_up:.1f}", f"{first_memory:.0f}", f"{memory:.0f}"]
            rows.append([name, size, self.rate(size, seconds), *figures])
        _, memory, times = measure("benepar", self.options.benepar, self.files["few"])
        rate = self.rate("few", times["words"] + times["benepar"])
        rows.append(["stock benepar", "few", rate, "", "", f"{memory:.0f}"])
        self.show(["pipeline", "input", "words/s", "start-up, s", "MB at start", "peak MB"], rows)
        share = (times["function_tagger"] + times["ec_detector"]) / sum(times.values())
        print(f"function_tagger and ec_detector take {share:.1%} of the time after benepar.\n")

    def processes(self) -> None:
        rows, many = [], self.files["many"]
        for count in ("1", "2"):
            in_python = measure("pipeline", "zh_ctb_sm", many, count, **ONE_THREAD)[2]
            seconds, memory, _ = spawn([*ANNOTATE, many, "--jobs", count], **ONE_THREAD)
            rates = [self.rate("many", each) for each in (in_python, seconds)]
            rows.append([count, *rates, f"{memory:.0f}"])
        header = ["one-thread processes", "`n_process`, words/s", "`--jobs`, words/s", "peak MB"]
        self.show(header, rows)

    def parts(self) -> None:
        words = self.words["some"] / self.options.some
        times = measure("parts", self.files["some"])[2]
        rows = [[n, f"{a * 1e3:.2f}", f"{b / words * 1e6:.1f}"] for n, (a, b) in times.items()]
        self.show(["in Python", "one sentence, ms", "some, µs a word"], rows)

    def commands(self) -> None:
        runs = {
            f"--format {x}": (self.files["some"], "--format", x)
            for x in ("brackets", "conllu", "jsonl", "html", "docbin")
        }
        for kind, lines in self.inputs.items():
            (path := self.folder / kind).write_text("\n".join(lines), encoding="utf-8")
            runs[f"--input {kind}"] = (path, "--input", kind)
        rows = [["one sentence", *spawn([*ANNOTATE, self.files["one"]])[:2]]]
        rows += [[name, *spawn([*ANNOTATE, *arguments])[:2]] for name, arguments in runs.items()]
        cells = [[name, f"{seconds:.1f}", f"{memory:.0f}"] for name, seconds, memory in rows]
        self.show(["spacy-ctb annotate, on some", "seconds", "peak MB"], cells)

    def readers(self) -> None:
        trees, path = self.inputs["trees"], self.folder / "many.mrg"
        path.write_text("\n".join(random.choices(trees, k=100_000)), encoding="utf-8")
        times = measure("readers", path)[2]
        self.show(["reading 100,000 trees", "seconds"], [[n, f"{x:.1f}"] for n, x in times.items()])


def main() -> None:
    tables = ("pipelines", "processes", "parts", "commands", "readers")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", help="a file or folder with one sentence a line")
    parser.add_argument("--spacy", default="zh_core_web_sm", help="its name or folder")
    parser.add_argument("--benepar", default="training/zh_ctb_benepar")
    parser.add_argument("--many", type=int, default=20_000)
    parser.add_argument("--some", type=int, default=2_000)
    parser.add_argument("--few", type=int, default=1_000)
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        report = Report(options, Path(folder))
        for name in options.only:
            getattr(report, name)()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--"]:
        print(json.dumps(globals()[sys.argv[2]](*sys.argv[3:])))
    else:
        main()
